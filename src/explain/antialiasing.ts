/**
 * Finds the antialiasing that the target was drawn with, by drawing with each kind. A filter on our picture only resembles
 * it: that knows nothing thinner than a pixel, nor the finer mip levels of a larger frame, which then pass for a fault.
 */
import { clamp } from '../core/math.ts';
import { SAMPLINGS, type Sampling } from '../frame/sampling.ts';
import { sigmaOf } from './fit/adjustments.ts';
import { differenceMap } from './fit/evidence.ts';
import { remainderOf } from './noise.ts';
import {
  alignmentOf,
  barePairOf,
  evaluate,
  type Hypothesis,
  isExplained,
  isToned,
  type SearchContext,
} from './search.ts';

/** A larger frame takes too long to be drawn four times over. */
const MAX_PIXELS = 1920 * 1200;
/** Antialiasing must leave less than this share of the error that there is without it. */
const MAX_LEFT = 0.92;
/** In pixels. A blur of up to this may be antialiasing. */
const MAX_SIGMA = 0.7;
/** Only the levels of a difference between these count. Fewer are rounding, and more are a fault that would drown the edges. */
const COUNTED_LEVELS = [1, 24] as const;

/** `now`, drawn with the antialiasing that fits best, which may be none. */
export async function withAntialiasing(search: SearchContext, now: Hypothesis): Promise<Hypothesis> {
  const { noise, expected } = now.fit;
  if (expected.width * expected.height > MAX_PIXELS || isExplained(now) || !alignmentOf(now).linesUp) return now;
  const isSuspected = isSofter(now) || noise?.sampling !== undefined;
  if (!isSuspected && remainderOf(now.fit).noiseName) return now;
  const drawn = async (sampling?: Sampling): Promise<{ next: Hypothesis; error: number }> => {
    const context = { ...search, redraw: search.redraw.antialiased(sampling) };
    const next = sampling === now.trial.sampling ? now : await evaluate(context, now.claims);
    return { next, error: clippedErrorOf(next) / (sampling ? MAX_LEFT : 1) };
  };
  const plain = await drawn();
  let best = plain;
  for (const sampling of Object.keys(SAMPLINGS) as Sampling[]) {
    const tried = await drawn(sampling);
    // A tone that is fitted only now has lowered the error by itself.
    if (tried.error < best.error && (isToned(plain.next) || !isToned(tried.next))) best = tried;
    // The kinds are much alike, so where one does harm and nothing speaks for any, the others are spared.
    if (!isSuspected && best === plain && MAX_LEFT * tried.error > plain.error) break;
  }
  return best.next;
}

/** Whether the target has less fine detail than our picture, and no more than antialiasing would take away. */
export function isSofter({ fit: { noise, adjustments } }: Hypothesis): boolean {
  // To shift our picture by half a pixel is to blur it.
  if (adjustments.shift?.every((pixels) => pixels === -0.5)) return true;
  return adjustments.blur ? sigmaOf(adjustments.blur) <= MAX_SIGMA : Boolean(noise?.softness);
}

function clippedErrorOf({ fit }: Hypothesis): number {
  const differences = differenceMap(barePairOf(fit));
  return differences.reduce((sum, levels) => sum + clamp(levels, ...COUNTED_LEVELS) - COUNTED_LEVELS[0], 0);
}
