/** When edits are looked for at all, which earlier claims they may replace, and the test that each must pass in the end. */
import { type Edit, editClaim, editText } from '../frame/edits.ts';
import { adjustPicture } from '../image/adjust.ts';
import { joinMasks, sharedMask } from '../image/mask.ts';
import { chebyshevDistance, l1Distance, meanErrorOf } from '../image/metrics.ts';
import { wordsOf } from '../image/picture.ts';
import type { Claim } from './claims.ts';
import { differenceMap } from './fit/evidence.ts';
import { withNoise } from './fit/noise.ts';
import { remainderOf } from './noise.ts';
import { evaluate, gainOf, type Hypothesis, isSupported, type SearchContext } from './search.ts';

/** Shares of the error. See `isSettled`. */
const MAX_LEFT_IF_SETTLED = { asNoise: 0.7, byAFit: 0.2 };
/** The mean error that another rasteriser usually leaves. */
const RASTERISER_LEVELS = 0.3;
/** An edit is tested only if it promises to remove this share of all the error. */
export const MIN_PROMISED_SHARE = 0.01;
/** An edit or an object is clean if it leaves no more than this share of the error on the pixels that it changes. */
export const MAX_LEFT_IF_CLEAN = 0.12;
/**
 * In the end an edit's pixels may have this many times the mean error of the others, up to `levels`, or else it must leave
 * at most `share` of their error. Its gain must also be `gainOverRest` of all the error that is left, or in the first
 * case it may leave `minorShare` instead.
 */
const PROOF = { timesElsewhere: 2.5, levels: 10, share: 0.45, gainOverRest: 0.25, minorShare: 0.3 };
/** Antialiasing dims what is thin, such as rain, so even under noise a gain may leave only this share of its pixels' error. */
const MAX_LEFT_OF_A_GAIN = 0.7;

export interface EditClaim extends Claim {
  readonly edit: Edit;
}

export function drawClaim(edit: Edit): EditClaim {
  const text = (picture: string): string => `in ${picture}, ${editClaim(edit)}`;
  return { kind: 'draw', edit, change: { edits: [editText(edit)] }, text };
}

export const isEdit = (claim: Claim): claim is EditClaim => 'edit' in claim;
export const allBut = ({ claims }: Hypothesis, claim: Claim): Claim[] => claims.filter((other) => other !== claim);

/** Known causes have removed much of the error, and leave only noise or what a fitted camera or place always leaves. */
export async function isSettled(search: SearchContext, now: Hypothesis): Promise<boolean> {
  // Where there is one fault, there are often more.
  if (now.claims.some(isEdit)) return false;
  const { expected, bareMask: mask, noise } = now.fit;
  const own = adjustPicture(await search.redraw.picture({}), search.target.adjustments, expected);
  const before = meanErrorOf({ expected, actual: noise ? withNoise(own, noise) : own, mask });
  const isFitted = now.claims.some(({ kind, change }) => kind === 'camera' || change?.moveObjects);
  if (isFitted && errorOf(now) < MAX_LEFT_IF_SETTLED.byAFit * before) return true;
  // A mask may hide wrong draws, so what it removes does not count.
  if (bareErrorOf(now) >= MAX_LEFT_IF_SETTLED.asNoise * before) return false;
  const { noiseText, outliers } = remainderOf(now.fit);
  if (!outliers) return noiseText !== undefined;
  // A large frame nearly always has a spot that noise does not cover, with too little error for any edit to be claimed.
  const elsewhere = meanErrorOf({ ...now.fit, actual: now.fit.noisy, mask: joinMasks(now.fit.mask, outliers) });
  return errorOf(now) - elsewhere < MIN_PROMISED_SHARE * Math.max(errorOf(now), RASTERISER_LEVELS);
}

export function leavesOnlyNoise({ fit }: Hypothesis): boolean {
  return remainderOf(fit).noiseText !== undefined;
}

export function errorOf({ fit }: Hypothesis): number {
  return meanErrorOf({ ...fit, actual: fit.noisy });
}

export function bareErrorOf({ fit }: Hypothesis): number {
  return meanErrorOf({ ...fit, actual: fit.noisy, mask: fit.bareMask });
}

/**
 * Drops the claims that lower the mean error only by making many pixels a little wrong, objects that are not clean, and
 * those that are absent beside others, as a missing pass would make them.
 */
export async function withoutDoubtful(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  const robustErrorOf = ({ fit }: Hypothesis): number =>
    differenceMap({ ...fit, actual: fit.noisy, mask: fit.bareMask }).reduce(
      (sum, levels) => sum + Math.log1p(levels),
      0,
    );
  let now = start;
  for (const claim of start.claims.toReversed()) {
    const simpler = await evaluate(search, allBut(now, claim));
    const isAbsent = claim.change?.hideObjects !== undefined;
    const isDoubtful =
      claim.kind === 'object'
        ? changedPixelsOf(simpler, now).leftShare > (isAbsent ? MAX_LEFT_IF_CLEAN : PROOF.minorShare) ||
          (isAbsent && start.claims.filter(({ object }) => object).length > 1)
        : robustErrorOf(simpler) < robustErrorOf(now);
    if (isDoubtful) now = simpler;
  }
  return now;
}

/** Drops an hour or a rule that only stood in for the edits, and now does harm. */
export async function withoutOutdone(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  for (const claim of start.claims.filter(({ kind }) => kind === 'phase' || kind === 'rule')) {
    const simpler = await evaluate(search, allBut(now, claim));
    if (!isSupported(simpler, now)) now = simpler;
  }
  return now;
}

/** Backward elimination. An edit must also leave its pixels about right, or it only resembles the true cause. */
export async function withoutUnproven(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  const final = { ...search, isFinal: true };
  let now = await evaluate(final, start.claims);
  for (const claim of start.claims.toReversed()) {
    const simpler = await evaluate(final, allBut(now, claim));
    const { leftShare, levels, timesElsewhere } = changedPixelsOf(simpler, now);
    const isMajor = gainOf(simpler, now) >= PROOF.gainOverRest * errorOf(now);
    const isLikeOthers = timesElsewhere <= PROOF.timesElsewhere && levels <= PROOF.levels;
    // Its fitted numbers let a gain mimic any light.
    const isGain = isEdit(claim) && claim.edit.change === 'gain';
    const isProven = isLikeOthers
      ? isMajor || leftShare <= (isGain ? MAX_LEFT_IF_CLEAN : PROOF.minorShare)
      : leftShare === 0 || (leftShare <= PROOF.share && isMajor);
    // Under a fitted camera our rain falls elsewhere. Leaving it out then helps, and leaves as much of theirs.
    const isMisplaced = now.claims.some(({ kind }) => kind === 'camera') && gainOf(simpler, now) < errorOf(now);
    const holds = claim.kind === 'object' ? gainOf(simpler, now) > 0 : isSupported(simpler, now);
    // Noise is strongest where there is most detail, so it alone can make an edit's pixels seem wrong.
    const isExcused = now.fit.noise && leavesOnlyNoise(now) && !(isGain && leftShare > MAX_LEFT_OF_A_GAIN);
    const isDoubted = (isMisplaced || !isProven) && !isExcused;
    if (!holds || (isEdit(claim) && isDoubted)) now = simpler;
  }
  return evaluate(search, now.claims);
}

/** Beside a far larger error that has no name, some object or rule always helps a little, and leaves its pixels wrong. */
export function isMimic(claim: Claim, simpler: Hypothesis, now: Hypothesis): boolean {
  if (claim.kind !== 'object' && claim.kind !== 'rule') return false;
  if (gainOf(simpler, now) >= PROOF.gainOverRest * errorOf(now)) return false;
  // A rule changes most pixels, so a few wrong places do not speak against it.
  const { noiseText, noiseName } = remainderOf(now.fit);
  return !(claim.kind === 'rule' ? noiseName : noiseText) && changedPixelsOf(simpler, now).leftShare > PROOF.share;
}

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
