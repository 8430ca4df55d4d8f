/**
 * Whether a change to a picture is borne out by the picture that it is held to. A lower error is not enough: a blur
 * lowers the error of any noise, and a gain that of any one dark lake.
 */
import type { PicturePair } from './metrics.ts';
import type { Picture } from './picture.ts';

const CELLS = { across: 12, down: 8 };
/** In levels. Rounding alone gives a part of a picture this much. */
const NOISE = 0.5;

/** The same number as `measure` gives, and several times as fast. */
export function meanErrorOf({ expected, actual, mask }: PicturePair): number {
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  let sum = 0;
  let masked = 0;
  for (let pixel = 0; pixel < ours.length; pixel++) {
    if (mask?.[pixel]) masked++;
    else if (theirs[pixel] !== ours[pixel]) sum += distance(theirs[pixel], ours[pixel]);
  }
  return sum / (3 * (ours.length - masked) || 1);
}

/**
 * Of all that `changed` does to the actual picture, the part that lowers the error. It is 1 if each level moved towards
 * the expected one and no further, near 0 for a change that has nothing to do with the error, and −1 at the least.
 */
export function confirmation({ expected, actual, mask }: PicturePair, changed: Picture): number {
  const [theirs, before, after] = [expected, actual, changed].map(wordsOf);
  let gained = 0;
  let moved = 0;
  for (let pixel = 0; pixel < theirs.length; pixel++) {
    if (before[pixel] === after[pixel] || mask?.[pixel]) continue;
    gained += distance(theirs[pixel], before[pixel]) - distance(theirs[pixel], after[pixel]);
    moved += distance(before[pixel], after[pixel]);
  }
  return moved && gained / moved;
}

/**
 * For a claim about the whole picture: the share of its parts in which the mean colour that is left wrong is at most
 * `slack` of what `changed` did there. Parts that were right and stay so do not count.
 */
export function agreement(pair: PicturePair, changed: Picture, slack: number): number {
  const [moves, misses] = [
    cellDifferences({ ...pair, expected: changed }),
    cellDifferences({ ...pair, actual: changed }),
  ];
  const cells = moves.map((move, at) => [move, misses[at]]).filter(([move, miss]) => Math.max(move, miss) > NOISE);
  return cells.filter(([move, miss]) => miss <= slack * move + NOISE / 2).length / (cells.length || 1);
}

/** The share of the picture's parts whose mean colour is wrong. Noise and fine detail do not change a mean. */
export function wrongParts(pair: PicturePair): number {
  const cells = cellDifferences(pair);
  return cells.filter((miss) => miss > NOISE).length / (cells.length || 1);
}

/** For each pixel, the largest difference in a channel. Masked pixels have none. */
export function differenceMap({ expected, actual, mask }: PicturePair): Uint8Array {
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  const map = new Uint8Array(ours.length);
  for (let pixel = 0; pixel < map.length; pixel++) {
    if (theirs[pixel] !== ours[pixel] && !mask?.[pixel]) map[pixel] = contrast(theirs[pixel], ours[pixel]);
  }
  return map;
}

/** The difference above which a pixel stands out from what is wrong everywhere. */
export function noiseCeiling(differences: Uint8Array): number {
  const stride = Math.ceil(differences.length / 5000) | 1;
  const some = Uint8Array.from({ length: differences.length / stride }, (_, at) => differences[at * stride]).sort();
  return 3 + 3 * some[some.length >> 1];
}

export function wordsOf({ pixels }: Picture): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
}

/** Between two pixels: the sum of the differences in their channels. */
export function distance(a: number, b: number): number {
  return (
    Math.abs((a & 255) - (b & 255)) +
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) +
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255))
  );
}

/** Between two pixels: the largest difference in a channel. */
export function contrast(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}

/** For each part that is not wholly masked, how many levels apart the two mean colours are. */
function cellDifferences({ expected, actual, mask }: PicturePair): number[] {
  const { width, height } = expected;
  const sums = new Float64Array(4 * CELLS.across * CELLS.down);
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = CELLS.across * Math.floor((y * CELLS.down) / height);
    for (let x = 0; x < width; x++, pixel++) {
      if (mask?.[pixel]) continue;
      const cell = 4 * (row + Math.floor((x * CELLS.across) / width));
      for (let channel = 0; channel < 3; channel++)
        sums[cell + channel] += expected.pixels[4 * pixel + channel] - actual.pixels[4 * pixel + channel];
      sums[cell + 3] += 3;
    }
  }
  const cells: number[] = [];
  for (let at = 0; at < sums.length; at += 4) {
    if (sums[at + 3]) cells.push((Math.abs(sums[at]) + Math.abs(sums[at + 1]) + Math.abs(sums[at + 2])) / sums[at + 3]);
  }
  return cells;
}
