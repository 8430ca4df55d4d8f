import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeWear } from '../../../src/demo/writers/small-formats.ts';
import { parseWear } from '../../../src/game/formats/wear.ts';
import { few, name } from './arbitraries.ts';
import { ascii, expectRefusal, FILE } from './bytes.ts';

const parse = (text: string) => parseWear(ascii(text), FILE);
const SHIPPED = '2\r\n0 B_PG4\r\n1 R_NP13\r\n\r\nLIGHTMAPS\r\n1\r\n0 fr_l_bunker_00.0\r\n';
const TABLE = { materials: ['B_PG4', 'R_NP13'], lightmaps: ['fr_l_bunker_00.0'] };

test('a table is written with CR LF and one blank line before LIGHTMAPS', () => {
  expect(new Uint8Array(writeWear(TABLE.materials, TABLE.lightmaps))).toEqual(ascii(SHIPPED));
});

test.each([
  ['as shipped', SHIPPED],
  ['with LF', SHIPPED.replaceAll('\r', '')],
  ['with no last line end', SHIPPED.trimEnd()],
  ['with blank lines and trailing blanks', SHIPPED.replaceAll('\r\n', ' \t\r\n\r\n')],
  ['with junk after a NUL', `${SHIPPED.trimEnd()}\0junk`],
  ['with junk after Ctrl-Z', `${SHIPPED.trimEnd()}\x1ajunk`],
  ['with further tokens on a row', SHIPPED.replace('B_PG4', 'B_PG4 a remark')],
  ['with ids that disagree with the positions', SHIPPED.replace('0 B_', '7\tB_').replace('1 R_', '0 R_')],
])('a table %s is read', (_, text) => expect(parse(text)).toEqual(TABLE));

test('names are Windows-1251', () => {
  expect(parse('1\n0 \xc4\xee\xec').materials).toEqual(['Дом']);
});

test('what is written is read back', () => {
  fc.assert(
    fc.property(few(name(35), 1), few(name(35)), (materials, lightmaps) => {
      expect(parseWear(writeWear(materials, lightmaps), FILE)).toEqual({ materials, lightmaps });
    }),
  );
});

test.each([
  ['utf8', 3 + 2 + 5],
  ['utf16le', 2 + 4 + 8],
] as const)(
  'a table that Notepad saved as %s with a byte order mark is read, and offsets count bytes',
  (encoding, offset) => {
    const saved = (text: string) => parseWear(Buffer.from(`\uFEFF${text}`, encoding), FILE);
    expect(saved(SHIPPED)).toEqual(TABLE);
    expect(() => saved('2\n0 Ж\nB')).toThrow(`offset ${offset}: expected an id and a name`);
  },
);

describe('refusals', () => {
  test.each([
    ['an empty file', '', /ends where a row count should be/],
    ['a count of 0', '0\n', /offset 0: expected a row count of 1 or more/],
    ['no count', 'B_PG4\n', /expected a row count/],
    ['fewer rows than counted', '2147483648\n0 A\n', /ends where row 1 of 2147483648 should be/],
    ['a row with no name', '1\n0\n', /offset 2: expected an id and a name/],
    ['a row with no id', '1\nA B\n', /expected an id and a name/],
    ['LIGHTMAPS with no table', '1\n0 A\n\nLIGHTMAPS\n', /ends where a row count should be/],
  ])('%s', (_, text, cause) => expectRefusal(() => parse(text), cause));
});
