import { crc32, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { decodePair } from '../../src/image/decode.ts';
import { decodePng, encodePng } from '../../src/image/png.ts';
import { flat, pictureOf } from '../support/builders.ts';

const pictures = fc
  .tuple(
    fc.integer({ min: 1, max: 9 }),
    fc.integer({ min: 1, max: 9 }),
    fc.uint8Array({ minLength: 243, maxLength: 243 }),
  )
  .map(([width, height, bytes]) =>
    pictureOf(width, height, (x, y) => [0, 1, 2].map((c) => bytes[3 * (9 * y + x) + c])),
  );

function pngOf(
  side: number[],
  depth: number,
  type: number,
  rows: number[] | Buffer,
  interlace = 0,
  palette?: number[],
) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, type, 0, 0, interlace]);
  header.writeUInt32BE(side[0], 0);
  header.writeUInt32BE(side[1], 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunkOf('IHDR', header),
    ...(palette ? [chunkOf('PLTE', palette)] : []),
    chunkOf('IDAT', deflateSync(Buffer.from(rows))),
    chunkOf('IEND'),
  ]);
}

function chunkOf(type, body = []) {
  const chunk = Buffer.concat([Buffer.from(`....${type}`), Buffer.from(body), Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

test('another decoder reads what is written, as 8-bit RGB', () => {
  fc.assert(
    fc.property(pictures, (picture) => {
      const png = encodePng(picture);
      expect(new Uint8Array(PNG.sync.read(Buffer.from(png)).data)).toEqual(picture.pixels);
      expect([png[24], png[25]]).toEqual([8, 2]);
    }),
  );
});

test('every filter of another encoder is read, and its alpha changes nothing', () => {
  fc.assert(
    fc.property(pictures, fc.integer({ min: -1, max: 4 }), fc.nat(255), (picture, filterType, alpha) => {
      const png = new PNG({ width: picture.width, height: picture.height });
      png.data = Buffer.from(picture.pixels.map((level, at) => (at % 4 === 3 ? alpha : level)));
      expect(decodePng(PNG.sync.write(png, { filterType }), 'a.png')).toEqual(picture);
    }),
  );
});

const blackAndWhite = [0, 0, 0, 255, 255, 255, 255, 255];
const twoColors = [1, 2, 3, 255, 4, 5, 6, 255];

test.each([
  ['a palette', pngOf([2, 1], 4, 3, [0, 0x10], 0, [4, 5, 6, 1, 2, 3]), twoColors],
  ['one bit of grey', pngOf([2, 1], 1, 0, [0, 0b0100_0000]), blackAndWhite],
  ['transparent grey', pngOf([2, 1], 8, 4, [0, 0, 0, 255, 0]), blackAndWhite],
  ['16 bits', pngOf([2, 1], 16, 2, [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]), twoColors],
  ['interlacing', pngOf([2, 1], 8, 2, [0, 1, 2, 3, 0, 4, 5, 6], 1), twoColors],
  ['far more data than pixels', pngOf([2, 1], 8, 0, Buffer.alloc(2 ** 22).fill(255, 2, 3)), blackAndWhite],
  ['bytes after IEND', Buffer.concat([pngOf([2, 1], 1, 0, [0, 64]), Buffer.from('thumbnail')]), blackAndWhite],
])('a PNG with %s is read', (_, png, pixels) => {
  expect([...decodePng(png, 'a.png').pixels]).toEqual(pixels);
});

const whole = encodePng(flat(8, 8, 100));

function withChunk(type) {
  return Buffer.concat([whole.subarray(0, 33), chunkOf(type), whole.subarray(33)]);
}

test('an unknown chunk that is not critical is passed over', () => {
  expect(decodePng(withChunk('abCd'), 'shot.png')).toEqual(flat(8, 8, 100));
});

test.each([
  ['a JPEG', Buffer.from([0xff, 0xd8, 0xff, 0xe0]), 'not a PNG but a JPEG'],
  ['a BMP', Buffer.from('BM'.padEnd(54, '\0')), 'not a PNG but a BMP'],
  ['a flipped bit', whole.map((byte, at) => (at === 45 ? byte ^ 1 : byte)), 'wrong checksum'],
  ['an unknown critical chunk', withChunk('CgBI'), 'unknown critical chunk "CgBI"'],
  ['a palette of 4 bytes', pngOf([1, 1], 8, 3, [0, 0], 0, [1, 2, 3, 4]), 'damaged: its palette has 4 bytes'],
  ['a palette of 257 colours', pngOf([1, 1], 8, 3, [0, 0], 0, Array(771).fill(1)), 'damaged: its palette'],
  ['too few rows', pngOf([1, 2], 8, 2, [0, 1, 2, 3]), 'not have enough data'],
  ['an unknown filter', pngOf([1, 1], 8, 2, [9, 1, 2, 3]), 'Unknown filter method 9'],
  ['a huge size', pngOf([100_000, 100_000], 8, 2, [0]), 'the limit is 8192'],
])('%s is refused with the file and the cause', (_, bytes, cause) => {
  expect(() => decodePng(bytes, 'shot.png')).toThrow(new RegExp(`^shot.png: .*${cause}`));
});

test('a PNG cut short anywhere is refused', () => {
  for (let length = 8; length < whole.length; length++) {
    const refusal = new InputError(`a.png: the PNG is truncated after ${length} bytes`);
    expect(() => decodePng(whole.subarray(0, length), 'a.png')).toThrow(refusal);
  }
});

test('a pair shares one picture only if sizes and samples are equal', () => {
  const file = (bytes) => ({ path: 'a.png', bytes });
  const wide = file(pngOf([2, 1], 8, 2, [0, 1, 2, 3, 5, 6, 7]));
  const [a, b] = decodePair(wide, file(pngOf([2, 1], 8, 2, [1, 1, 2, 3, 4, 4, 4]))).map(({ picture }) => picture);
  expect(b).toBe(a);
  expect([...a.pixels]).toEqual([1, 2, 3, 255, 5, 6, 7, 255]);
  expect(decodePair(wide, file(pngOf([1, 2], 8, 2, [0, 1, 2, 3, 0, 5, 6, 7])))[1].picture).toMatchObject({ width: 1 });
  expect(decodePair(wide, file(pngOf([2, 1], 8, 2, [0, 1, 2, 3, 5, 6, 8])))[1].picture.pixels[6]).toBe(8);
});

test.each([
  ['a palette', pngOf([2, 1], 8, 3, [0, 0, 1], 0, [1, 2, 3, 4, 5, 6]), [7], [7, 255]],
  ['a colour key', pngOf([2, 1], 8, 2, [0, 1, 2, 3, 4, 5, 6]), [0, 4, 0, 5, 0, 6], [255, 0]],
])('the transparency of %s is alpha, and changes no colour', (_, opaque, transparency, alphas) => {
  const at = opaque.indexOf('IDAT') - 4;
  const bytes = Buffer.concat([opaque.subarray(0, at), chunkOf('tRNS', transparency), opaque.subarray(at)]);
  const [a, b] = decodePair({ path: 'a.png', bytes: opaque }, { path: 'b.png', bytes });
  expect([a.alpha, b.picture, b.alpha.pixels[0], b.alpha.pixels[4]]).toEqual([undefined, a.picture, ...alphas]);
});
