/**
 * Statistics that tell whether the expected picture supports a change to the actual one. A lower error is not enough: a
 * blur lowers the error of any noise, and a gain lowers that of one dark lake.
 */
import { chebyshevDistance, l1Distance, type PicturePair } from '../../image/metrics.ts';
import { type Picture, wordsOf } from '../../image/picture.ts';

/** The grid in whose cells mean colours are compared. */
const CELLS = { across: 12, down: 8 };
/** A cell whose mean colour is off by no more than this is right: rounding alone gives that much. */
const ROUNDING_LEVELS = 0.5;
/** The part of a cell's scatter by which its mean may be off as well, since a cell of a sample has few pixels. */
const SCATTER_DIVISOR = 3;
/** In levels. A cell is right if it is off by no more than a codec's bias, and spoilt if that rises by this much. */
const SPOILT = { maxBefore: 1.75, minRise: 1.5 };
/** About this many pixels give the median difference. */
const MEDIAN_SAMPLES = 5000;
/** A pixel stands out from noise if it differs by more than `base` levels plus `medians` times the median difference. */
const NOISE_THRESHOLD = { base: 3, medians: 3 };

/**
 * Of all that `changed` does to the actual picture, the part that lowers the error. It is 1 if each level moved towards
 * the expected one and no further, near 0 for a change that has nothing to do with the error, and −1 at the least.
 */
export function improvementRatio({ expected, actual, mask }: PicturePair, changed: Picture): number {
  const [theirs, before, after] = [expected, actual, changed].map(wordsOf);
  let gained = 0;
  let moved = 0;
  for (let pixel = 0; pixel < theirs.length; pixel++) {
    if (before[pixel] === after[pixel] || mask?.[pixel]) continue;
    gained += l1Distance(theirs[pixel], before[pixel]) - l1Distance(theirs[pixel], after[pixel]);
    moved += l1Distance(before[pixel], after[pixel]);
  }
  return moved && gained / moved;
}

/**
 * For a claim about the whole picture: the share of its cells in which the residual of the mean colour is at most
 * `tolerance` times the change that `changed` made there. Cells that were right and stay so do not count.
 */
export function agreeingCellShare(pair: PicturePair, changed: Picture, tolerance: number): number {
  const [moves, residuals] = [
    cellDifferences({ ...pair, expected: changed }),
    cellDifferences({ ...pair, actual: changed }),
  ];
  const cells = residuals
    .map((residual, at) => ({ ...residual, move: moves[at].mean }))
    .filter(({ move, mean }) => Math.max(move, mean) > ROUNDING_LEVELS);
  const right = cells.filter(
    ({ move, mean, scatter }) => mean <= tolerance * move + ROUNDING_LEVELS / 2 + scatter / SCATTER_DIVISOR,
  );
  return right.length / (cells.length || 1);
}

/** The share of the picture's cells whose mean colour is wrong. Noise and fine detail do not change a mean. */
export function wrongCellShare(pair: PicturePair): number {
  const cells = cellDifferences(pair);
  return cells.filter(({ mean }) => mean > ROUNDING_LEVELS).length / (cells.length || 1);
}

/** The share of the picture's cells whose mean colour is right, and is wrong in `changed`. A true change spoils none. */
export function spoiltCellShare(pair: PicturePair, changed: Picture): number {
  const [before, after] = [pair, { ...pair, actual: changed }].map(cellDifferences);
  const spoilt = before.filter(({ mean }, at) => mean <= SPOILT.maxBefore && after[at].mean >= mean + SPOILT.minRise);
  return spoilt.length / (before.length || 1);
}

/** For each pixel, the largest difference in a channel. Masked pixels have none. */
export function differenceMap({ expected, actual, mask }: PicturePair): Uint8Array {
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  const map = new Uint8Array(ours.length);
  for (let pixel = 0; pixel < map.length; pixel++) {
    if (!mask?.[pixel]) map[pixel] = chebyshevDistance(theirs[pixel], ours[pixel]);
  }
  return map;
}

/** The difference above which a pixel stands out from what is wrong everywhere. */
export function noiseThreshold(differences: Uint8Array): number {
  const stride = Math.ceil(differences.length / MEDIAN_SAMPLES) | 1;
  const some = Uint8Array.from({ length: differences.length / stride }, (_, at) => differences[at * stride]).sort();
  return NOISE_THRESHOLD.base + NOISE_THRESHOLD.medians * some[some.length >> 1];
}

/**
 * For each cell that is not wholly masked. `mean` is the difference of the two mean colours, in levels. `scatter` is the
 * rest of the mean absolute error, which comes from differences that cancel.
 */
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
