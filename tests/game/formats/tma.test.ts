import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { type MissionInput, writeTma } from '../../../src/demo/writers/tma.ts';
import { parseTma } from '../../../src/game/formats/tma.ts';
import { dword, few, name, record, vector } from './arbitraries.ts';
import { expectRefusal, FILE, hex, joined, patched, u32 } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseTma(bytes, FILE);
const mapStem = 'DATA\\MAPS\\Tut_1\\land';
const EMPTY = writeTma({ mapStem });
const HOST = { id: 0x80000001, vertex: 1 };
const FULL: MissionInput = {
  mapStem,
  routes: [
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    [],
  ],
  clans: [
    { name: 'Nature', zoneCount: 2 },
    { name: 'Player', allies: ['Nature'] },
  ],
  objects: [
    {
      kind: 1,
      source: 'a.dat',
      clan: 1,
      id: 9,
      scale: [2, 2, 2],
      name: 'hero',
      keepHeight: true,
      host: HOST,
      properties: ['Life'],
    },
  ],
  lodes: [[1, 2, 3]],
};

test('a mission with no records is 44 bytes, its map stem and its description', () => {
  expect(writeTma({ mapStem, description: 'about' }).length).toBe(44 + mapStem.length + 5);
  expect(parse(EMPTY)).toMatchObject({ objects: [], mapStem, lodes: [] });
});

test('an object with empty strings and no properties is 80 bytes', () => {
  expect(writeTma({ mapStem, objects: [{ kind: 3, source: '' }] }).length - EMPTY.length).toBe(80);
});

test.each([1, 2, 3, 4, 5, 6])('clans of version %i are passed over', (clanVersion) => {
  expect(parse(writeTma({ ...FULL, clanVersion }))).toEqual(parse(writeTma(FULL)));
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])('object version %i has the fields of its time', (objectVersion) => {
  const since = <Value>(version: number, value: Value, before: Value) => (objectVersion >= version ? value : before);
  expect(parse(writeTma({ ...FULL, objectVersion }))).toMatchObject({
    mapStem,
    lodes: since(5, [[1, 2, 3]], []),
    objects: [
      {
        resource: 'a.dat',
        clan: since(3, 1, 0),
        id: since(4, 9, 0),
        name: since(7, 'hero', ''),
        keepsHeight: since(8, true, false),
        host: since(9, HOST, null),
        scale: since(10, [2, 2, 2], [1, 1, 1]),
      },
    ],
  });
});

test('junk in the description, a leftover clan and repeated property names are accepted', () => {
  const objects = [{ kind: 2, source: 's_tree_04', clan: -842150451, properties: ['NOT USED', 'NOT USED'] }];
  const read = parse(writeTma({ mapStem, objects, description: '\0\xcd\xcd\\old\\path\xcd' }));
  expect(read.objects).toMatchObject([{ resource: 's_tree_04', host: null }]);
});

test('what is written is read back', () => {
  const object = record({
    kind: fc.nat(3),
    source: name(60),
    position: vector,
    angles: vector,
    scale: vector,
    clan: fc.integer(),
    id: dword,
    name: name(20),
    keepHeight: fc.boolean(),
    host: record({ id: dword, vertex: fc.nat() }),
  });
  fc.assert(
    fc.property(few(object), (objects) => {
      expect(parse(writeTma({ ...FULL, objects })).objects).toEqual(
        objects.map(({ source, keepHeight, ...same }) => ({ ...same, resource: source, keepsHeight: keepHeight })),
      );
    }),
  );
});

describe('refusals', () => {
  const tooMany = Array(LIMITS.missionObjects + 1).fill({ kind: 3, source: '' });
  test.each<[string, Uint8Array, RegExp]>([
    ['another file version', patched(EMPTY, 0, u32(2)), /offset 0: the file version is 2/],
    ['2³¹ routes', patched(EMPTY, 4, u32(2 ** 31)), /offset 4: 2147483648 routes cannot fit/],
    ['a later clan version', patched(EMPTY, 8, u32(7)), /offset 8: the clan version is 7/],
    ['a later object version', patched(EMPTY, 16, u32(11)), /offset 16: the object version is 11/],
    ['2³¹ objects', patched(EMPTY, 20, u32(2 ** 31)), /offset 20: 2147483648 objects cannot fit/],
    ['more objects than the limit', writeTma({ mapStem, objects: tooMany }), /objects; the limit is/],
    ['a string longer than the file', patched(EMPTY, 24, u32(1000)), /offset 24: 1000 string bytes/],
    ['a truncated file', EMPTY.subarray(0, -1), /only 3 are left/],
    ['bytes after the last field', joined(EMPTY, hex('00')), /1 bytes follow/],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});
