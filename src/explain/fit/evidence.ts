/**
 * Whether a change to a picture is borne out by the picture that it is held to. A lower error is not enough: a blur
 * lowers the error of any noise, and a gain that of any one dark lake.
 */
import { contrast, distance, type PicturePair } from '../../image/metrics.ts';
import { type Picture, wordsOf } from '../../image/picture.ts';

const CELLS = { across: 12, down: 8 };
/** In levels. Rounding alone gives a part of a picture this much. */
const NOISE = 0.5;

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
  const cells = misses
    .map((miss, at) => ({ ...miss, move: moves[at].mean }))
    .filter(({ move, mean }) => Math.max(move, mean) > NOISE);
  // Differences that go both ways make the mean of a few pixels uncertain.
  const right = cells.filter(({ move, mean, scatter }) => mean <= slack * move + NOISE / 2 + scatter / 3);
  return right.length / (cells.length || 1);
}

/** The share of the picture's parts whose mean colour is wrong. Noise and fine detail do not change a mean. */
export function wrongParts(pair: PicturePair): number {
  const cells = cellDifferences(pair);
  return cells.filter(({ mean }) => mean > NOISE).length / (cells.length || 1);
}

/** For each pixel, the largest difference in a channel. Masked pixels have none. */
export function differenceMap({ expected, actual, mask }: PicturePair): Uint8Array {
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  const map = new Uint8Array(ours.length);
  for (let pixel = 0; pixel < map.length; pixel++) {
    if (!mask?.[pixel]) map[pixel] = contrast(theirs[pixel], ours[pixel]);
  }
  return map;
}

/** The difference above which a pixel stands out from what is wrong everywhere. */
export function noiseCeiling(differences: Uint8Array): number {
  const stride = Math.ceil(differences.length / 5000) | 1;
  const some = Uint8Array.from({ length: differences.length / stride }, (_, at) => differences[at * stride]).sort();
  return 3 + 3 * some[some.length >> 1];
}

/** For each part that is not wholly masked: how many levels apart the two mean colours are, and how many more its pixels. */
function cellDifferences({ expected, actual, mask }: PicturePair): { mean: number; scatter: number }[] {
  const { width, height } = expected;
  const cells = Array.from({ length: CELLS.across * CELLS.down }, () => ({ sums: [0, 0, 0], absolute: 0, count: 0 }));
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = CELLS.across * Math.floor((y * CELLS.down) / height);
    for (let x = 0; x < width; x++, pixel++) {
      if (mask?.[pixel]) continue;
      const cell = cells[row + Math.floor((x * CELLS.across) / width)];
      for (let channel = 0; channel < 3; channel++) {
        const difference = expected.pixels[4 * pixel + channel] - actual.pixels[4 * pixel + channel];
        cell.sums[channel] += difference;
        cell.absolute += Math.abs(difference);
      }
      cell.count += 3;
    }
  }
  return cells
    .filter(({ count }) => count > 0)
    .map(({ sums: [red, green, blue], absolute, count }) => {
      const mean = (Math.abs(red) + Math.abs(green) + Math.abs(blue)) / count;
      return { mean, scatter: absolute / count - mean };
    });
}
