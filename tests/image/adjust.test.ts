import { expect, test } from 'vitest';
import { adjustPicture, maskUncovered } from '../../src/image/adjust.ts';
import { moveValues, resample } from '../../src/image/resample.ts';
import { pictureOf } from '../support/builders.ts';

const row = (...levels) => pictureOf(levels.length, 1, (x) => Array(3).fill(levels[x]));
const reds = ({ pixels }) => [...pixels].filter((_, at) => at % 4 === 0);
const adjusted = (picture, adjustments, other = picture) => adjustPicture(picture, adjustments, other);

test.each([
  ['a gamma above 1 brightens', { gamma: 2 }, [0, 64, 255], [0, 128, 255]],
  ['gain comes before offset, and levels saturate', { gain: 2, offset: -10 }, [0, 64, 255], [0, 118, 255]],
  ['a shift repeats the edge', { shift: [1, 0] }, [10, 20, 30], [10, 10, 20]],
  ['half a pixel mixes two neighbours', { shift: [-0.5, 0] }, [10, 20, 30], [15, 25, 30]],
  ['a box is the mean of its width', { blur: 'box:3' }, [0, 0, 90, 0, 0], [0, 30, 30, 30, 0]],
  ['a Gaussian spreads by its sigma', { blur: 'gauss:1' }, [0, 0, 0, 250, 0, 0, 0], [1, 14, 61, 100, 61, 14, 1]],
  ['scaling shrinks by area and enlarges bilinearly', { blur: 'scale:2' }, [0, 0, 60, 100], [0, 20, 60, 80]],
  ['pixelating repeats the shrunk pixels', { blur: 'pixelate:2' }, [0, 10, 60, 100], [5, 5, 80, 80]],
])('%s', (_, adjustments, before, after) => expect(reds(adjusted(row(...before), adjustments))).toEqual(after));

test('a tone by channel counts the channels after they are swapped', () => {
  const picture = pictureOf(1, 1, () => [10, 20, 30]);
  expect([...adjusted(picture, { swapRedBlue: true, gain: [2, 1, 1] }).pixels]).toEqual([60, 20, 10, 255]);
});

test('a picture is flipped before it is shifted, and its owners go with it', () => {
  const column = pictureOf(1, 3, (_, y) => [y, 0, 0]);
  const moves = { flip: true, shift: [0, 1] };
  expect(reds(adjusted(column, moves))).toEqual([2, 2, 1]);
  expect([...moveValues(Int32Array.of(0, 1, 2), column, moves)]).toEqual([2, 2, 1]);
});

// 103 lies between the 5-bit values 12 (96 or 99 as a byte) and 13 (104 or 107).
test.each([
  ['truncated', [96, 99, 103, 103, 103, 103]],
  ['rounded', [103, 103, 104, 107, 103, 103]],
  ['dithered', [96, 99, 104, 107, 103, 103]],
])('%s 16-bit colour takes over only the forms that our level can have', (colourDepth, expected) => {
  const other = row(96, 99, 104, 107, 101, 115);
  expect(reds(adjusted(row(...Array(6).fill(103)), { colourDepth }, other))).toEqual(expected);
});

test('the edges that a shift uncovers are left out, beside what was masked', () => {
  const mask = Uint8Array.of(0, 0, 0, 1, 0, 0);
  expect([...maskUncovered(mask, { width: 3, height: 2 }, { shift: [-1, 1] })]).toEqual([1, 1, 1, 1, 0, 1]);
});

test('a grid gives the same pixels as the whole picture', () => {
  const picture = pictureOf(9, 7, (x, y) => [(x * 71 + y * y * 13) % 256, 0, 0]);
  const resampling = { flip: true, shift: [1.5, -1], blur: 'scale:1.5' };
  const whole = reds(resample(picture, resampling));
  const part = reds(resample(picture, resampling, { columns: [0, 5], rows: [2, 6] }));
  expect(part).toEqual([18, 23, 54, 59].map((at) => whole[at]));
});
