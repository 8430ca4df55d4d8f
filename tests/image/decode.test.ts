import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { decodePicture } from '../../src/image/decode.ts';
import { meanErrorOf } from '../../src/image/metrics.ts';
import { pictureOf } from '../support/builders.ts';

const fixture = (name) => readFileSync(packagePath('tests', 'fixtures', 'pictures', name));
const GRADIENT = pictureOf(21, 13, (x, y) => [(255 * x) / 20, (255 * y) / 12, 64].map(Math.round));

/** With the mean error that each may have: rounding alone, or what its format loses. */
const READ = Object.entries({
  'source.png': 1,
  'palette.png': 2,
  '24.bmp': 1,
  '32.bmp': 1,
  'os2.bmp': 1,
  '565.bmp': 4,
  'rle.bmp': 2,
  'lossless.webp': 1,
  'lossy.webp': 3,
  'alpha.webp': 3,
  'baseline.jpg': 3,
  'progressive.jpg': 3,
  'restart.jpg': 3,
  'cmyk.jpg': 3,
});

test.each(READ)('%s is read by its content, whatever it is called', (name, allowed) => {
  const picture = decodePicture(fixture(name), 'shot.tga');
  expect(picture).toMatchObject({ width: 21, height: 13 });
  expect(meanErrorOf({ expected: GRADIENT, actual: picture })).toBeLessThan(allowed);
  expect(picture.pixels.filter((_, at) => at % 4 === 3)).toEqual(new Uint8Array(21 * 13).fill(255));
});

function edited(name, edit) {
  const bytes = fixture(name);
  edit(bytes);
  return bytes;
}

test('a BMP with a negative height has its top row first', () => {
  const { pixels } = decodePicture(
    edited('24.bmp', (bytes) => bytes.writeInt32LE(-13, 22)),
    'a.bmp',
  );
  expect([...pixels.subarray(0, 2)]).toEqual([0, 255]);
});

test("a JPEG's thumbnail and what follows its end are passed over", () => {
  const [whole, thumbnail] = [fixture('baseline.jpg'), fixture('progressive.jpg')];
  const segment = Buffer.concat([Buffer.from([0xff, 0xe5, 0, 0]), thumbnail]);
  segment.writeUInt16BE(2 + thumbnail.length, 2);
  const bytes = Buffer.concat([whole.subarray(0, 2), segment, whole.subarray(2), thumbnail]);
  expect(decodePicture(bytes, 'a.jpg')).toEqual(decodePicture(whole, 'a.jpg'));
});

/** What the file reads as, or nothing if it is refused by name. */
function attempt(bytes) {
  try {
    return decodePicture(bytes, 'shot');
  } catch (error) {
    if (error instanceof InputError && error.message.startsWith('shot: ')) return undefined;
    throw error;
  }
}

test.each(READ)('%s, cut short anywhere, never reads as another picture', (name) => {
  const whole = fixture(name);
  const picture = decodePicture(whole, name);
  for (let length = 0; length < whole.length; length++) {
    const cut = attempt(whole.subarray(0, length));
    if (cut) expect(cut).toEqual(picture);
  }
});

test.each(['baseline.jpg', 'restart.jpg', 'cmyk.jpg'])('%s is refused if data is lost before its end', (name) => {
  const whole = fixture(name);
  expect(() => decodePicture(Buffer.concat([whole.subarray(0, -30), whole.subarray(-2)]), name)).toThrow(/damaged/);
});

/** A wrong checksum would keep a changed PNG from the codec. */
function mendChecksums(png) {
  for (let at = 8, end = 0; at + 12 <= png.length; at = end) {
    end = at + 12 + png.readUInt32BE(at);
    if (end <= png.length) png.writeUInt32BE(crc32(png.subarray(at + 4, end - 4)), end - 4);
  }
}

// A panic in the codec would end this whole process.
test.each(READ)('%s, with any bytes changed, is read or refused by name', (name) => {
  const changes = fc.array(fc.tuple(fc.oneof(fc.nat(64), fc.nat(2000)), fc.nat(255)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(changes, (list) => {
      const bytes = fixture(name);
      for (const [at, value] of list) bytes[at % bytes.length] = value;
      if (name.endsWith('.png')) mendChecksums(bytes);
      const picture = attempt(bytes);
      return !picture || picture.pixels.length === 4 * picture.width * picture.height;
    }),
  );
});

test.each([
  ['24.bmp', (bytes) => bytes.writeInt32LE(-8193, 22)],
  ['os2.bmp', (bytes) => bytes.writeUInt16LE(8193, 18)],
  ['baseline.jpg', (bytes) => bytes.writeUInt16BE(8193, bytes.indexOf('ffc0', 0, 'hex') + 5)],
  ['progressive.jpg', (bytes) => bytes.writeUInt16BE(8193, bytes.indexOf('ffc2', 0, 'hex') + 7)],
  ['lossy.webp', (bytes) => bytes.writeUInt16LE(8193, 28)],
  ['lossless.webp', (bytes) => bytes.writeUInt16LE(8192, 21)],
  ['alpha.webp', (bytes) => bytes.writeUInt16LE(8192, 27)],
])('%s is refused by its header if it is past the limit', (name, edit) => {
  expect(() => decodePicture(edited(name, edit), name)).toThrow(`${name}: the longer side is 8193; the limit is 8192`);
});

test.each([
  ['shot.TGA', Buffer.from('00000200000000000000000001000100180000ff00', 'hex'), 'TGA files are not read; convert it'],
  ['shot.png', Buffer.from('GIF89a'), 'not a PNG, JPEG, BMP or WebP; if it is a picture, convert it to PNG'],
  ['shot.jpg', fixture('arith.jpg'), 'arithmetic or 12-bit JPEG is not read; convert it to PNG'],
  ['shot.jpg', fixture('three-scans.jpg'), 'unusual layout of its colours is not read; convert it to PNG'],
  ['shot.jpg', fixture('coarse-luma.jpg'), 'unusual layout of its colours is not read; convert it to PNG'],
  ['shot.jpg', fixture('thirds.jpg'), 'unusual layout of its colours is not read; convert it to PNG'],
  ['shot.webp', fixture('anim.webp'), 'an animation'],
])('%s that cannot be read says what to do', (name, bytes, remedy) => {
  expect(() => decodePicture(bytes, name)).toThrow(remedy);
});
