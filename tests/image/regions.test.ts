import { expect, test } from 'vitest';
import { parseRegions, regionMeans } from '../../src/image/regions.ts';
import { flat, pictureOf } from '../support/builders.ts';

const wall = { name: 'стена', rect: [1, 0, 3, 1] } as const;

test('a region is x, y, width, height, and its means have four decimals', () => {
  const native = pictureOf(5, 2, (x, y) => [x * x, 7, 200 * y]);
  expect(regionMeans([wall], native, flat(5, 2, 9))[0]).toEqual({
    ...wall,
    original_rgb: [4.6667, 7, 0],
    fparkan_rgb: [9, 9, 9],
  });
});

test('a thousand regions read each pixel no more often than one does', () => {
  const picture = pictureOf(8, 8, (x, y) => [x, y, 0]);
  let reads = 0;
  const counted = { ...picture, pixels: new Proxy(picture.pixels, { get: (pixels, key) => ++reads && pixels[key] }) };
  const regions = Array.from({ length: 1000 }, (_, i) => ({ name: `${i}`, rect: [0, i % 2, 8, 7] }));
  const means = regionMeans(regions, counted, picture);
  expect([reads, means[0].original_rgb, means[1].original_rgb]).toEqual([4 * 64, [3.5, 3, 0], [3.5, 4, 0]]);
});

test('an overhanging region is refused by name', () => {
  expect(() => regionMeans([wall], flat(3, 2, 0), flat(3, 2, 0))).toThrow('region "стена", 3×1 at 1,0, overhangs');
});

test.each([
  ['UTF-16 and CRLF', Buffer.from(`\uFEFF${JSON.stringify([wall], null, 2).replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['a note of its own', Buffer.from(JSON.stringify([{ ...wall, note: 'by the door' }]))],
  ['a list of one as PowerShell writes it', Buffer.from(JSON.stringify(wall))],
])('a regions file with %s is read', (_, bytes) => {
  expect(parseRegions(bytes, 'regions.json')).toEqual([wall]);
});

test.each([
  [[], 'is empty'],
  [[{ ...wall, name: ' ' }], '0.name: a region needs a name'],
  [[{ ...wall, rect: [-1, 0, 1, 1] }], '0.rect.0'],
  [[{ ...wall, rect: [0, 0.5, 1, 1] }], '0.rect.1'],
  [[{ ...wall, rect: [0, 0, 0, 1] }], '0.rect.2'],
  [[{ ...wall, rect: [0, 0, 1] }], '0.rect'],
])('%j is refused, naming the field', (value, message) => {
  expect(() => parseRegions(Buffer.from(JSON.stringify(value)), 'regions.json')).toThrow(message);
});
