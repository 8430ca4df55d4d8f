/** Fits the value of a gain to a trial that was drawn with another. */
import { sumOf } from '../core/collections.ts';
import { clamp } from '../core/math.ts';
import type { Picture } from '../image/picture.ts';
import { toDecimals } from './fit/numbers.ts';
import { type Group, pixelsOf, type Residual } from './residual.ts';

/** Below this a gain mimics missing draws, and above it most colours saturate. */
const GAINS = { min: 0.1, max: 4 };
/** Each channel gets its own gain only if that leaves less than this share of what one gain leaves. */
const MAX_ERROR_BY_CHANNEL = 0.8;
/** Gains of the channels that lie closer than this differ only by rounding. */
const MIN_GAIN_SPREAD = 0.035;
const CHANNELS = [0, 1, 2];

export interface GainFit {
  /** As `--edit` takes it. */
  readonly value: string;
  /** The fall of the summed error that it predicts, and the error that it leaves. */
  readonly gained: number;
  readonly left: number;
}

/**
 * A level is linear in the gain until it saturates, so each level votes for the gain that puts it right.
 *
 * @param changed the sampled picture with the gain `drawn`
 */
export function fitGain(residual: Residual, group: Group, changed: Picture, drawn: string): GainFit {
  const { expected, actual } = residual;
  const [red, green = red, blue = red] = drawn.split(',').map(Number);
  const steps = [red - 1, green - 1, blue - 1];
  const pixels = pixelsOf(residual, group);
  // By the gain in hundredths that would put a level right, how fast those levels change with the gain.
  const histograms = CHANNELS.map(() => new Float64Array(100 * GAINS.max + 1));
  const slopeAt = (at: number): number => steps[at & 3] && (changed.pixels[at] - actual.pixels[at]) / steps[at & 3];
  for (const pixel of pixels) {
    for (let at = 4 * pixel; at < 4 * pixel + 3; at++) {
      const slope = slopeAt(at);
      if (slope === 0) continue;
      const gain = 1 + (expected.pixels[at] - actual.pixels[at]) / slope;
      histograms[at & 3][Math.round(100 * clamp(gain, GAINS.min, GAINS.max))] += Math.abs(slope);
    }
  }
  const errorWith = (gains: readonly number[]): number => {
    let sum = 0;
    for (const pixel of pixels) {
      for (let at = 4 * pixel; at < 4 * pixel + 3; at++) {
        const level = Math.min(255, actual.pixels[at] + (gains[at & 3] - 1) * slopeAt(at));
        sum += Math.abs(expected.pixels[at] - level);
      }
    }
    return sum;
  };
  const one = typicalGain(histograms[0].map((_, bin) => sumOf(histograms, (each) => each[bin])));
  const three = histograms.map(typicalGain);
  const [before, withOne, withThree] = [[1, 1, 1], [one, one, one], three].map(errorWith);
  const isTinted =
    Math.max(...three) - Math.min(...three) > MIN_GAIN_SPREAD && withThree < MAX_ERROR_BY_CHANNEL * withOne;
  const [value, left] = isTinted ? [three, withThree] : [one, withOne];
  return { value: String(value), gained: before - left, left };
}

/** The interquartile mean. A median would stay at a gain that is nearly right, where most levels round alike. */
function typicalGain(histogram: Float64Array): number {
  const total = histogram.reduce((sum, weight) => sum + weight, 0);
  let [below, sum] = [0, 0];
  for (const [bin, weight] of histogram.entries()) {
    const [from, to] = [below, below + weight].map((each) => clamp(each, total / 4, (3 * total) / 4));
    sum += (to - from) * bin;
    below += weight;
  }
  return total === 0 ? 1 : toDecimals(sum / (total / 2) / 100, 2);
}
