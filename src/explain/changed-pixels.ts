/** How a claim fares on the pixels that it changes, beside the others. */
import { sharedMask } from '../image/mask.ts';
import { chebyshevDistance, l1Distance } from '../image/metrics.ts';
import { wordsOf } from '../image/picture.ts';
import type { Hypothesis } from './search.ts';

/** An edit or an object is clean if it leaves no more than this share of the error on the pixels that it changes. */
export const MAX_LEFT_IF_CLEAN = 0.12;

/** The pixels that a claim changes. */
interface ChangedPixels {
  /** Of all that are measured. */
  readonly share: number;
  /** Their error after it, over their error before. */
  readonly leftShare: number;
  /** Their mean error after it, and that over the mean error of the other pixels. */
  readonly levels: number;
  readonly timesElsewhere: number;
  /** The most levels by which it changes a channel. */
  readonly largest: number;
}

export function changedPixelsOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): ChangedPixels {
  const mask = sharedMask(before.mask, after.mask);
  const [theirs, old, ours] = [after.expected, before.actual, after.actual].map(wordsOf);
  const [noisyOld, noisyOurs] = [before.noisy, after.noisy].map(wordsOf);
  const [inside, outside] = [0, 1].map(() => ({ pixels: 0, before: 0, after: 0 }));
  let largest = 0;
  for (let pixel = 0; pixel < theirs.length; pixel++) {
    if (mask?.[pixel]) continue;
    const sums = old[pixel] === ours[pixel] ? outside : inside;
    sums.pixels++;
    if (sums === inside) largest = Math.max(largest, chebyshevDistance(old[pixel], ours[pixel]));
    sums.before += l1Distance(theirs[pixel], noisyOld[pixel]);
    sums.after += l1Distance(theirs[pixel], noisyOurs[pixel]);
  }
  return {
    largest,
    share: inside.pixels / (inside.pixels + outside.pixels),
    leftShare: inside.after / inside.before,
    levels: inside.after / (3 * inside.pixels),
    timesElsewhere: (inside.after * outside.pixels) / (inside.pixels * outside.after),
  };
}
