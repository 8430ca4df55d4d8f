import pixelmatch from 'pixelmatch';
import type { Picture } from '../core/picture.ts';
import type { Mask } from './mask.ts';
import type { Rect } from './rect.ts';

/** Two pictures of one size. */
export interface PicturePair {
  readonly expected: Picture;
  readonly actual: Picture;
  /** Leaves at least one pixel in. */
  readonly mask?: Mask;
}

/** Differences of the stored bytes, in levels of 0 to 255. */
export interface LevelMetrics {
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
  /** The pixels that pixelmatch takes to be visibly changed, which excludes anti-aliased edges. */
  readonly changed: number;
}

/** `threshold` is pixelmatch's own, from 0 to 1. */
export function measure(pair: PicturePair, threshold?: number): Metrics {
  const { expected, actual, mask } = pair;
  const levels = measureLevels(pair);
  const options = { threshold, ignoreMask: mask };
  const changed =
    levels.differing && pixelmatch(expected.pixels, actual.pixels, undefined, actual.width, actual.height, options);
  return { ...levels, changed };
}

export function measureLevels({ expected, actual, mask }: PicturePair): LevelMetrics {
  const { width, height } = expected;
  const [expectedWords, actualWords] = [wordsOf(expected), wordsOf(actual)];
  const [absolute, signed] = [new Float64Array(3), new Float64Array(3)];
  let [pixels, differing, squared, largest] = [width * height, 0, 0, 0];
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      if (mask?.[pixel]) pixels--;
      else if (expectedWords[pixel] !== actualWords[pixel]) {
        differing++;
        left = Math.min(left, x);
        right = Math.max(right, x + 1);
        top = Math.min(top, y);
        bottom = y + 1;
        for (let channel = 0; channel < 3; channel++) {
          const difference = actual.pixels[4 * pixel + channel] - expected.pixels[4 * pixel + channel];
          absolute[channel] += Math.abs(difference);
          signed[channel] += difference;
          squared += difference * difference;
          largest = Math.max(largest, Math.abs(difference));
        }
      }
    }
  }
  return {
    pixels,
    differing,
    bounds: differing > 0 ? [left, top, right - left, bottom - top] : null,
    meanError: (absolute[0] + absolute[1] + absolute[2]) / (3 * pixels),
    meanErrorRgb: Array.from(absolute, (sum) => sum / pixels),
    biasRgb: Array.from(signed, (sum) => sum / pixels),
    psnr: differing > 0 ? 10 * Math.log10((255 * 255 * 3 * pixels) / squared) : null,
    largest,
  };
}

function wordsOf({ pixels }: Picture): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
}
