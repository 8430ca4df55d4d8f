import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type MaterialInput, mat0Entry } from '../../../src/demo/writers/mat0.ts';
import { refuseOddity } from '../../../src/game/formats/byte-reader.ts';
import { parseMat0 } from '../../../src/game/formats/mat0.ts';
import { byte, few, name, record, word } from './arbitraries.ts';
import { ascii, expectRefusal, FILE, hex, joined, patched, u16, u32 } from './bytes.ts';

const PLAIN = mat0Entry('M').data;
const parse = (bytes: Uint8Array, attr1 = 0, attr2 = 6) => parseMat0(bytes, FILE, refuseOddity, { attr1, attr2 });
const scaled = (...bytes: number[]) => bytes.map((value) => Math.fround(value / 255));

function readBack(material: MaterialInput) {
  const { data, attr1, attr2 } = mat0Entry('M', material);
  return parse(data, attr1, attr2);
}

test.each([
  [6, 60],
  [3, 56],
  [2, 52],
  [1, 50],
])('one phase, block and key at version %i take %i bytes', (version, size) => {
  expect(mat0Entry('M', { version }).data.length).toBe(size);
  expect(readBack({ version })).toEqual(parse(PLAIN));
});

test('bits 2 to 5 of the flags are the category, and bit 1 makes textures opaque', () => {
  const materials = [0, 2, 4, 5, 8, 12, 16].map((attr1) => parse(PLAIN, attr1));
  expect(materials.map(({ category }) => category)).toEqual([0, 0, 1, 1, 2, 3, 4]);
  expect(materials.map(({ opaqueTextures }) => Number(opaqueTextures))).toEqual([0, 1, 0, 0, 0, 0, 0]);
});

test('a phase holds ambient, opacity, diffuse, specular, emissive, power, page and texture in that order', () => {
  const phase = joined(hex('DC 14 14 3C 4D 6A FF 01 0A 0B 0C 02 03 04 05 06 07 3F'), ascii('SUN4.0\0garbage!!'));
  expect(parse(patched(PLAIN, 14, phase)).phases).toEqual([
    {
      ambient: scaled(0xdc, 0x14, 0x14),
      opacity: expect.closeTo(0.6, 6),
      diffuse: scaled(0x4d, 0x6a, 0xff),
      specular: scaled(10, 11, 12),
      power: 7,
      page: 63,
      texture: 'SUN4.0',
    },
  ]);
});

test('an opacity of 100 is exactly 1', () => {
  expect(readBack({ phases: [{ opacity: 100 }] }).phases[0].opacity).toBe(1);
});

test('a texture name may fill its field, loses its blanks, and when empty forces page −1', () => {
  const phases = ['SIXTEEN_LETTER.0', ' A.0 ', ' '].map((texture) => ({ texture, page: 2 }));
  expect(readBack({ phases }).phases).toMatchObject([
    { texture: 'SIXTEEN_LETTER.0', page: 2 },
    { texture: 'A.0', page: 2 },
    { texture: '', page: -1 },
  ]);
});

test('a block holds the mode in three bits, the mask above them, and keys of phase and end time', () => {
  const phases = mat0Entry('M', { phases: [{}, {}, {}], blocks: [] }).data;
  const block = joined(u32((17 << 3) | 1), u16(3, 0, 50, 0, 2, 100, 0, 1, 100, 0));
  const keys = [
    { phase: 0, endMs: 50 },
    { phase: 2, endMs: 100 },
    { phase: 1, endMs: 100 },
  ];
  expect(parse(joined(patched(phases, 2, u16(1)), block)).blocks).toEqual([{ mode: 1, mask: 17, keys }]);
});

test('a material may have no block, a block with no key, or 29 phases and 19 blocks', () => {
  expect(readBack({ blocks: [] }).blocks).toEqual([]);
  expect(readBack({ blocks: [{ keys: [] }] }).blocks[0].keys).toEqual([]);
  const full = readBack({ phases: Array(29).fill({}), blocks: Array(19).fill({ keys: [[28, 0]] }) });
  expect([full.phases.length, full.blocks.length]).toEqual([29, 19]);
});

test('what is written is read back', () => {
  const colour = fc.tuple(byte, byte, byte);
  const phase = record({
    ambient: colour,
    diffuse: colour,
    specular: colour,
    power: byte,
    page: fc.nat(63),
    texture: name(16),
  });
  const block = record({
    mode: fc.nat(7),
    mask: fc.nat(31),
    keys: few(record({ phase: fc.constant(0), endMs: word })),
  });
  const withColours = <Colour>(
    given: Record<'ambient' | 'diffuse' | 'specular', number[]>,
    convert: (rgb: number[]) => Colour,
  ) => ({
    ...given,
    ambient: convert(given.ambient),
    diffuse: convert(given.diffuse),
    specular: convert(given.specular),
  });
  fc.assert(
    fc.property(few(phase, 1), few(block), fc.nat(4), (phases, blocks, category) => {
      const read = readBack({
        category,
        phases: phases.map((given) => withColours(given, ([r, g, b]) => (r << 16) | (g << 8) | b)),
        blocks: blocks.map((given) => ({ ...given, keys: given.keys.map(({ phase, endMs }) => [phase, endMs]) })),
      });
      expect(read).toMatchObject({
        category,
        blocks,
        phases: phases.map((given) => withColours(given, (rgb) => scaled(...rgb))),
      });
    }),
  );
});

describe('refusals', () => {
  test.each<[string, () => unknown, RegExp]>([
    ['category 5', () => parse(PLAIN, 20), /the category is 5/],
    ['no phase', () => readBack({ phases: [], blocks: [] }), /no phase/],
    ['a key that names a missing phase', () => readBack({ blocks: [{ keys: [[1, 0]] }] }), /phase 1 is out of range/],
    ['a truncated payload', () => parse(PLAIN.subarray(0, 59)), /only 1 are left/],
    ['bytes after the last block', () => parse(joined(PLAIN, hex('00'))), /offset 60: 1 bytes follow/],
  ])('%s', (_, read, cause) => expectRefusal(read, cause));
});
