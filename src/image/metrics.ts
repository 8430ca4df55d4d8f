import pixelmatch from 'pixelmatch';
import type { Mask } from './mask.ts';
import { type Picture, type Rect, wordsOf } from './picture.ts';

/** One for each difference from −255 to 255. */
const BINS = 511;

/** Two pictures of one size. */
export interface PicturePair {
  readonly expected: Picture;
  readonly actual: Picture;
  /** Leaves at least one pixel in. */
  readonly mask?: Mask;
}

/** Differences of the stored bytes, in levels of 0 to 255. */
interface LevelMetrics {
  /** The pixels that no mask leaves out. Means and shares are taken over these. */
  readonly pixels: number;
  /** The pixels that differ at all. */
  readonly differing: number;
  /** The smallest rectangle around them. */
  readonly bounds: Rect | null;
  /** The mean absolute error over all three channels. */
  readonly meanError: number;
  readonly meanErrorRgb: readonly number[];
  /** Actual less expected: above 0 where the actual picture is too bright. */
  readonly biasRgb: readonly number[];
  /** In dB; null for equal pictures. */
  readonly psnr: number | null;
  readonly largest: number;
}

export interface Metrics extends LevelMetrics {
  /** The pixels that pixelmatch takes to be visibly changed. */
  readonly changed: number;
}

/** `threshold` is pixelmatch's own, from 0 to 1. */
export function measure(pair: PicturePair, threshold?: number): Metrics {
  const { expected, actual, mask } = pair;
  const levels = measureLevels(pair);
  // The game smooths no edge, so looking for anti-aliasing would only excuse real differences, and double the time.
  const options = { threshold, ignoreMask: mask, includeAA: true };
  const changed =
    levels.differing && pixelmatch(expected.pixels, actual.pixels, undefined, actual.width, actual.height, options);
  return { ...levels, changed };
}

export function measureLevels({ expected, actual, mask }: PicturePair): LevelMetrics {
  const { histogram, differing, bounds } = countDifferences(expected, actual, mask);
  const pixels = expected.width * expected.height - (mask ? countMasked(mask) : 0);
  const sumsOf = (weigh: (difference: number) => number): number[] =>
    [0, 1, 2].map((channel) =>
      histogram
        .subarray(BINS * channel, BINS * (channel + 1))
        .reduce((sum, count, bin) => sum + count * weigh(bin - 255), 0),
    );
  const meanOf = (sums: number[]): number => (sums[0] + sums[1] + sums[2]) / (3 * pixels);
  const absolute = sumsOf(Math.abs);
  return {
    pixels,
    differing,
    bounds,
    meanError: meanOf(absolute),
    meanErrorRgb: absolute.map((sum) => sum / pixels),
    biasRgb: sumsOf((difference) => difference).map((sum) => sum / pixels),
    psnr: differing > 0 ? 10 * Math.log10((255 * 255) / meanOf(sumsOf((difference) => difference * difference))) : null,
    largest: histogram.reduce((most, count, at) => Math.max(most, count && Math.abs((at % BINS) - 255)), 0),
  };
}

interface DifferenceCounts extends Pick<LevelMetrics, 'differing' | 'bounds'> {
  /** For red, green and blue in turn, how many of the differing pixels are off by −255 to 255. */
  readonly histogram: Int32Array;
}

function countDifferences(expected: Picture, actual: Picture, mask: Mask | undefined): DifferenceCounts {
  const { width, height } = expected;
  const before = wordsOf(expected);
  const after = wordsOf(actual);
  const histogram = new Int32Array(3 * BINS);
  if (expected === actual) return { histogram, differing: 0, bounds: null };
  const columns = new Uint8Array(width);
  const rows = new Uint8Array(height);
  let differing = 0;
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const old = before[pixel];
      const now = after[pixel];
      if (old === now || mask?.[pixel]) continue;
      differing++;
      columns[x] = rows[y] = 1;
      histogram[255 + (now & 255) - (old & 255)]++;
      histogram[BINS + 255 + ((now >> 8) & 255) - ((old >> 8) & 255)]++;
      histogram[2 * BINS + 255 + ((now >> 16) & 255) - ((old >> 16) & 255)]++;
    }
  }
  const [left, top] = [columns.indexOf(1), rows.indexOf(1)];
  const bounds: Rect = [left, top, columns.lastIndexOf(1) + 1 - left, rows.lastIndexOf(1) + 1 - top];
  return { histogram, differing, bounds: differing > 0 ? bounds : null };
}

function countMasked(mask: Mask): number {
  let count = 0;
  for (let pixel = 0; pixel < mask.length; pixel++) count += mask[pixel];
  return count;
}

/** The `meanError` of `measure` by itself, which is several times as fast. */
export function meanErrorOf({ expected, actual, mask }: PicturePair): number {
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  let sum = 0;
  let masked = 0;
  for (let pixel = 0; pixel < ours.length; pixel++) {
    if (mask?.[pixel]) masked++;
    else sum += l1Distance(theirs[pixel], ours[pixel]);
  }
  return sum / (3 * (ours.length - masked) || 1);
}

/** R, G and B, if all pixels that the mask leaves have the same. */
export function onlyColorOf(picture: Picture, mask: PicturePair['mask']): Uint8Array | undefined {
  const words = wordsOf(picture);
  const first = mask ? mask.indexOf(0) : 0;
  const isEven = words.every((word, pixel) => word === words[first] || mask?.[pixel]);
  return isEven ? picture.pixels.subarray(4 * first, 4 * first + 3) : undefined;
}

/** Between two pixels: the sum of the differences in their channels. Spelt out, it is twice as fast as with a helper. */
export function l1Distance(a: number, b: number): number {
  return (
    Math.abs((a & 255) - (b & 255)) +
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) +
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255))
  );
}

/** Between two pixels: the largest difference in a channel. */
export function chebyshevDistance(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}

/** The pixels that differ by more than `levels`, and whose eight neighbours do too: an erosion, which drops thin lines. */
export function countInPatches({ expected, actual, mask }: PicturePair, levels: number): number {
  const { width, height } = expected;
  // For each column, how many rows in succession have had three such pixels side by side there.
  const heights = new Int32Array(width);
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  let count = 0;
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0, run = 0; x < width; x++, pixel++) {
      run = chebyshevDistance(theirs[pixel], ours[pixel]) > levels && !mask?.[pixel] ? run + 1 : 0;
      heights[x] = run >= 3 ? heights[x] + 1 : 0;
      if (heights[x] >= 3) count++;
    }
  }
  return count;
}
