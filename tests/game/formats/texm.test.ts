import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { type TexmFormat, writeTexm } from '../../../src/demo/writers/texm.ts';
import { parseTexm } from '../../../src/game/formats/texm.ts';
import { few, record, word } from './arbitraries.ts';
import { ascii, expectRefusal, FILE, hex, joined, patched, u16, u32 } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseTexm(bytes, FILE);

function texm(format: number, body: Uint8Array, { width = 1, height = 1, levels = 1, exporterFlags = 0 } = {}) {
  return joined(ascii('Texm'), u32(width, height, levels, 0, exporterFlags, 0, format), body);
}

const ONE_TEXEL = texm(8888, hex('67 45 23 F1'));
const PALETTE = patched(new Uint8Array(1024), 4 * 57, [40, 100, 76, 9]);

describe('pixel formats', () => {
  test.each<[number, Uint8Array, number[]]>([
    [8888, hex('67 45 23 F1'), [0x23, 0x45, 0x67, 0xf1]],
    [888, hex('67 45 23 00'), [0x23, 0x45, 0x67, 0xff]],
    [4444, u16(0xf246), [0x22, 0x44, 0x66, 0xff]],
    [565, u16(0xf800), [255, 0, 0, 255]],
    [565, u16(0x1963), [24, 44, 24, 255]],
    [556, u16(0x07c1), [0, 255, 4, 255]],
    [88, hex('12 34'), [0x12, 0x12, 0x12, 0x34]],
    [0, joined(PALETTE, hex('39')), [76, 100, 40, 255]],
  ])('format %i', (format, body, rgba) => expect([...parse(texm(format, body)).texels]).toEqual(rgba));

  test('palette index 0 is clear only under its exporter flag', () => {
    const alpha = (exporterFlags: number) => parse(texm(0, joined(PALETTE, hex('00')), { exporterFlags })).texels[3];
    expect([alpha(0), alpha(0x01000000)]).toEqual([255, 0]);
  });

  test('what is written is read back, to the bits that its format keeps', () => {
    const bits: [TexmFormat, number[]][] = [
      [8888, [8, 8, 8, 8]],
      [888, [8, 8, 8, 0]],
      [4444, [4, 4, 4, 4]],
      [565, [5, 6, 5, 0]],
      [556, [5, 5, 6, 0]],
    ];
    const pages = few(record({ x: word, y: word, width: word, height: word }));
    fc.assert(
      fc.property(
        fc.constantFrom(...bits),
        fc.uint8Array({ minLength: 24, maxLength: 24 }),
        pages,
        ([format, kept], rgba, pages) => {
          const read = parse(writeTexm({ width: 3, height: 2, rgba, format, pages }));
          const topBits = (texels: Uint8Array) => texels.map((value, i) => value >> (8 - kept[i % 4]));
          expect(read).toMatchObject({ width: 3, height: 2, levelCount: 1, pages });
          expect(topBits(read.texels)).toEqual(topBits(rgba));
        },
      ),
    );
  });

  test('a texel written with a palette comes back as its nearest entry', () => {
    const bytes = writeTexm({ width: 1, height: 1, rgba: [200, 10, 0, 255], format: 0, palette: [0x0000ff, 0xff0000] });
    expect([...parse(bytes).texels]).toEqual([255, 0, 0, 255]);
  });
});

describe('levels and pages', () => {
  test('256×256 in 8888 with 7 levels is 349,536 bytes, and the chain stops at 4×4', () => {
    const bytes = writeTexm({ width: 256, height: 256, rgba: new Uint8Array(4 * 256 * 256), levelCount: 7 });
    expect(bytes.length).toBe(349_536);
    expect(parse(bytes)).toMatchObject({ levelCount: 7, texels: { length: 349_536 - 32 } });
  });

  test('a side stops shrinking at 1', () => {
    const rgba = [0, 20, 40, 60].flatMap((grey) => [grey, grey, grey, 255]);
    const { texels } = parse(writeTexm({ width: 4, height: 1, rgba, levelCount: 3 }));
    expect([...texels].filter((_, i) => i % 4 === 0)).toEqual([0, 20, 40, 60, 10, 50, 30]);
  });

  test('levels after the first of 1×1 are passed over', () => {
    const read = parse(joined(texm(8888, u32(1, 2, 3), { levels: 3 }), ascii('Page'), u32(1), u16(0, 1, 0, 1)));
    expect(read).toMatchObject({ levelCount: 1, texels: { length: 4 }, pages: [{ width: 1 }] });
  });

  test('a page is stored as x, width, y, height', () => {
    const { pages } = parse(joined(ONE_TEXEL, ascii('Page'), u32(2), u16(0, 128, 128, 128, 64, 64, 0, 128)));
    expect(pages).toEqual([
      { x: 0, y: 128, width: 128, height: 128 },
      { x: 64, y: 0, width: 64, height: 128 },
    ]);
  });

  test('the header words that nothing reads may hold anything', () => {
    expect(parse(patched(ONE_TEXEL, 16, u32(32, 0x04800000, 0x80706050)))).toEqual(parse(ONE_TEXEL));
  });
});

describe('refusals', () => {
  test.each<[string, Uint8Array, RegExp]>([
    ['another magic', patched(ONE_TEXEL, 0, ascii('TEXM')), /offset 0: expected the bytes "Texm"/],
    ['a side of 0', patched(ONE_TEXEL, 8, u32(0)), /offset 4: the size is 1×0/],
    ['a side past the limit', patched(ONE_TEXEL, 4, u32(LIMITS.textureSide + 1)), /a side must be 1 to/],
    ['no level', patched(ONE_TEXEL, 12, u32(0)), /offset 12: 0 mip levels/],
    ['2³¹ levels', patched(ONE_TEXEL, 12, u32(2 ** 31)), /2147483648 mip levels/],
    ['the font’s outside palette', patched(ONE_TEXEL, 28, u32(2)), /offset 28: pixel format 2/],
    ['a fade palette', texm(0, joined(PALETTE, hex('00')), { exporterFlags: 0x02000000 }), /fade palettes/],
    ['missing texels', patched(ONE_TEXEL, 4, u32(2)), /offset 32: expected 8 more bytes/],
    ['another chunk than Page', joined(ONE_TEXEL, ascii('Junk')), /offset 36: 4 bytes follow/],
    ['more pages than fit', joined(ONE_TEXEL, ascii('Page'), u32(2), u16(0, 1, 0, 1)), /2 pages cannot fit/],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});
