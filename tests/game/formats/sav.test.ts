import { expect, test } from 'vitest';
import { SavedClass, writeSav } from '../../../src/demo/writers/sav.ts';
import { parseSave } from '../../../src/game/formats/sav.ts';
import { ascii, expectRefusal, FILE, f32, hex, joined, patched, u32, u32At } from './bytes.ts';

const FOLDER = 'missions/campaign/campaign.05/mission.01/';
const SECTION = 10 + FOLDER.length + 4;
const RECORD = SECTION + 48;

const saveOf = (...objects) => writeSav({ missionFolder: FOLDER, clockMs: 61_000, objects });
const parse = (bytes) => parseSave(bytes, FILE);
const TREE = { class: SavedClass.Scenery, prototype: 's_tree_55', position: [511.25, 163, 221.75], scale: [2, 2, 2] };
const tank = (...parts) => ({ class: SavedClass.Unit, prototype: 'hull', parts });

test('a scenery record with chunks of 3, 12 and 143 bytes has 450 bytes, claims 174, and has its position at 327', () => {
  const name = (text) => patched(new Uint8Array(128).fill(0xee), 0, ascii(`${text}\0`));
  const pose = joined(u32(0x10000ff0), f32(1, 0, 0, 0), new Uint8Array(123));
  const blank = joined(
    u32(0x1a000007),
    name('OBJECTS.RLB'),
    name('s_tree_55'),
    u32(0, -1, 174, 0, 3, 3, 12, 143),
    hex('00 01 01'),
    f32(2, 2, 2),
    pose,
  );
  const record = patched(blank, 327, f32(...TREE.position));
  const file = joined(
    ascii('SLOT'),
    hex('01 02'),
    u32(FOLDER.length),
    ascii(FOLDER),
    u32(48 + 450, 1, 61_000),
    new Uint8Array(40),
    record,
  );
  expect(record.length).toBe(450);
  expect(parse(file)).toEqual({
    missionFolder: FOLDER,
    clockMs: 61_000,
    roundCount: 0,
    objects: [
      {
        kind: 2,
        parts: [{ prototype: 's_tree_55', parent: null, socket: -1 }],
        scale: TREE.scale,
        rotation: [1, 0, 0, 0],
        position: TREE.position,
      },
    ],
  });
  expect([u32At(saveOf(TREE), RECORD + 268), parse(saveOf(TREE))]).toEqual([174, parse(file)]);
});

test('of 216 records like those of six real saves, 137 are placed in file order and 47 rounds are counted', () => {
  const counts = [
    [0x11, 6],
    [0x17, 6],
    [0x13, 40],
    [0x19, 47],
    [0x14, 60],
    [0x1a, 37],
    [0x1b, 20],
  ];
  const records = counts.flatMap(([objectClass, count]) => Array(count).fill({ class: objectClass, prototype: 'any' }));
  const { objects, roundCount } = parse(saveOf(...records));
  expect([objects.map(({ kind }) => kind).join(''), roundCount]).toEqual([
    '0'.repeat(40) + '1'.repeat(60) + '2'.repeat(37),
    47,
  ]);
});

test('the chunks of a record that is not placed may hold anything, and it may be a parent', () => {
  const terrain = { class: SavedClass.Terrain, chunks: [hex('ff')] };
  expect(parse(saveOf(terrain, { ...TREE, parent: 0x11000001 })).objects).toHaveLength(1);
});

test('parts form a tree by their ids, in whatever order they come', () => {
  const bytes = saveOf(
    tank(
      { prototype: 'gun', id: 2, parent: 9, attach: 4 },
      { prototype: 'turret', id: 9, attach: 1 },
      { prototype: 'engine', id: 5, attach: 0 },
    ),
  );
  expect(parse(bytes).objects[0].parts).toEqual([
    { prototype: 'hull', parent: null, socket: -1 },
    { prototype: 'turret', parent: 0, socket: 1 },
    { prototype: 'gun', parent: 1, socket: 4 },
    { prototype: 'engine', parent: 0, socket: 0 },
  ]);
});

test.each([
  ['another magic', 0, ascii('SLOP'), 0, /"SLOT"/],
  ['another version', 4, [2], 4, /version is 2/],
  ['a folder that leaves the game', 10, ascii('../'), 6, /folder/],
  ['a section longer than the file', SECTION - 4, u32(9999), SECTION - 4, /cannot fit/],
  [
    'a section that ends inside a record',
    SECTION - 4,
    u32(48 + 449),
    RECORD + 268,
    /claims 174 bytes, but .* 173 left/,
  ],
  [
    'a section that ends after its last record',
    SECTION - 4,
    u32(48 + 451),
    RECORD + 450,
    /last 1 bytes are too few for a record/,
  ],
  ['another section version', SECTION, u32(2), SECTION, /version is 2/],
  ['another archive', RECORD + 4, ascii('x'), RECORD + 4, /no prototype/],
  ['no prototype', RECORD + 132, [0], RECORD + 4, /no prototype/],
  ['a parent that has not come', RECORD + 260, u32(5), RECORD + 260, /parent/],
  ['a size that is not the sum of its chunks', RECORD + 268, u32(173), RECORD + 268, /claims 173 .* need 174/],
  ['more chunks than fit', RECORD + 276, u32(2 ** 31), RECORD + 276, /cannot fit/],
  ['two lists of parts', RECORD + 292, [2], RECORD + 292, /2 lists/],
  ['counts that are not those of its chunks', RECORD + 294, [2], RECORD + 292, /call for 4 chunks/],
  ['a scale of another size', RECORD + 284, u32(16, 139), RECORD + 295, /scale has 16/],
  ['a scale that is not finite', RECORD + 295, f32(Number.NaN), RECORD + 295, /scale is not finite/],
  ['another pose marker', RECORD + 307, u32(0), RECORD + 307, /marker is 0x0, expected 0x10000ff0/],
  ['a rotation that is none', RECORD + 311, f32(3), RECORD + 311, /unit length/],
  ['a position that is not finite', RECORD + 331, f32(Infinity), RECORD + 327, /position is not finite/],
])('a save with %s is refused at its offset', (_, at, patch, offset, cause) => {
  expectRefusal(() => parse(patched(saveOf(TREE), at, patch)), new RegExp(`offset ${offset}: .*${cause.source}`));
});

const part = (id, parent = 0) => ({ prototype: 'gun', id, parent, attach: 0 });

test.each([
  ['two parts of one id', tank(part(1), part(1)), /id 1 is taken/],
  ["a part with the root's id", tank(part(0)), /id 0 is taken/],
  ['a part without a parent', tank(part(1, 7)), /part 1 does not hang on the root/],
  ['parts that carry each other', tank(part(1, 2), part(2, 1)), /part 1 does not hang on the root/],
  ['too many parts', tank(...Array.from({ length: 1024 }, (_, i) => part(i + 1))), /1025 parts; the limit is 1024/],
  ['a ragged list of parts', { ...TREE, chunks: [hex('01 00 00'), new Uint8Array(75)] }, /76-byte records/],
  ['no chunk', { ...TREE, chunks: [] }, /no chunk for its counts/],
  ['no pose', { ...TREE, chunks: [hex('00 01 00'), f32(1, 1, 1)] }, /no chunk for its pose/],
])('an object with %s is refused', (_, object, cause) => expectRefusal(() => parse(saveOf(object)), cause));

test('a save with more objects than a mission may have is refused', () => {
  expectRefusal(() => parse(saveOf(...Array(10_001).fill(TREE))), /more than 10000 objects/);
});
