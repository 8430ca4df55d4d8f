import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { foldCase } from '../../../src/game/formats/names.ts';
import { parseNres, sourceOf, typeName } from '../../../src/game/formats/nres.ts';
import { dword, few, name, record } from './arbitraries.ts';
import { ascii, expectRefusal, FILE, hex, joined, patched, u32, u32At } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseNres(sourceOf(bytes), FILE);
const entry = (name: string, size = 0) => ({ name, type: 'Texm', data: new Uint8Array(size).fill(7) });
const TWO = writeNres([entry('three', 3), entry('eight', 8)]);
const DIRECTORY = 32;

describe('the layout', () => {
  test('payloads of 3 and 8 bytes lie at 16 and 24, and the directory at 32 ends a file of 160', () => {
    expect(parse(TWO)).toMatchObject([
      { name: 'three', offset: 16, size: 3 },
      { name: 'eight', offset: 24, size: 8 },
    ]);
    expect(TWO.subarray(DIRECTORY, DIRECTORY + 4)).toEqual(ascii('Texm'));
    expect(TWO.length).toBe(160);
  });

  test('an archive with no entries is its 16-byte header', () => {
    const empty = hex('4E 52 65 73 00 01 00 00 00 00 00 00 10 00 00 00');
    expect(writeNres([])).toEqual(empty);
    expect(parse(empty)).toEqual([]);
  });

  test('the sort column lists the entries by lower-cased name', () => {
    const bytes = writeNres([entry('B_A'), entry('BA'), entry('a')]);
    expect([0, 1, 2].map((i) => u32At(bytes, 16 + 64 * i + 60))).toEqual([2, 0, 1]);
  });

  test('a type is four letters in reading order', () => {
    const [material] = parse(patched(TWO, DIRECTORY, u32(0x3054414d)));
    expect(typeName(material)).toBe('MAT0');
  });

  test('names are Windows-1251, and only A to Z fold', () => {
    const [{ name }] = parse(writeNres([entry('\xc4\xee\xec.MSH')]));
    expect(foldCase(name)).toBe('Дом.msh');
  });

  test('no payload is read', () => {
    const reads: number[][] = [];
    const read = (offset: number, length: number) => {
      reads.push([offset, length]);
      return TWO.subarray(offset, offset + length);
    };
    parseNres({ size: TWO.length, read }, FILE);
    expect(reads).toEqual([
      [0, 16],
      [DIRECTORY, 128],
    ]);
  });

  test('what is written is read back', () => {
    const input = record({
      name: name(35),
      type: dword,
      attr1: dword,
      attr2: dword,
      attr3: dword,
      data: fc.uint8Array(),
    });
    fc.assert(
      fc.property(few(input), (inputs) => {
        const bytes = writeNres(inputs);
        const read = parse(bytes).map(({ offset, size, ...rest }) => ({
          ...rest,
          data: bytes.slice(offset, offset + size),
        }));
        expect(read).toEqual(inputs);
      }),
    );
  });
});

describe('oddities of shipped archives', () => {
  test('entries may be empty and share a name', () => {
    expect(parse(writeNres([entry('same'), entry('same')]))).toMatchObject([{ size: 0 }, { size: 0 }]);
  });

  test('a region that no entry covers may hold anything', () => {
    const bytes = joined(TWO.subarray(0, DIRECTORY), new Uint8Array(1000).fill(0xcd), TWO.subarray(DIRECTORY));
    expect(parse(patched(bytes, 12, u32(bytes.length)))).toEqual(parse(TWO));
  });

  test('bytes after the NUL of a name, and the sort column, mean nothing', () => {
    const junk = patched(patched(TWO, DIRECTORY + 26, ascii('junk')), DIRECTORY + 60, u32(999));
    expect(parse(junk)).toEqual(parse(TWO));
  });
});

describe('refusals', () => {
  test.each<[string, Uint8Array, RegExp]>([
    ['an empty file', new Uint8Array(), /only 0 are left/],
    ['the font archives’ magic', patched(TWO, 0, ascii('NL')), /offset 0: expected the bytes "NRes"/],
    ['another version', patched(TWO, 4, u32(0x101)), /offset 4: the version is 257/],
    ['a negative count', patched(TWO, 8, u32(-1)), /offset 8: -1 entries/],
    ['a count of 2³¹ − 1', patched(TWO, 8, u32(0x7fffffff)), /offset 8: 2147483647 entries cannot fit/],
    ['a directory that reaches into the header', patched(TWO, 8, u32(3)), /3 entries cannot fit/],
    [
      'a truncated file',
      TWO.subarray(0, 159),
      /offset 12: it has 159 bytes, where its header says 160; it was cut short/,
    ],
    ['a name with no NUL', patched(TWO, DIRECTORY + 20, ascii('x'.repeat(36))), /offset 32: the entry name has no NUL/],
    ['a payload inside the header', patched(TWO, DIRECTORY + 56, u32(15)), /"three".*outside the data area/],
    ['a payload that runs into the directory', patched(TWO, DIRECTORY + 64 + 12, u32(9)), /offset 96: entry "eight"/],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));

  test('more entries than the limit, before the directory is read', () => {
    const count = LIMITS.archiveEntries + 1;
    const header = joined(ascii('NRes'), u32(0x100, count, 16 + 64 * count));
    expectRefusal(() => parseNres({ size: 16 + 64 * count, read: () => header }, FILE), /the limit is/);
  });
});
