/** When edits are looked for at all, which earlier claims they may replace, and the test that each must pass in the end. */
import { type Edit, editClaim, editText } from '../frame/edits.ts';
import { isNumbered } from '../frame/object-names.ts';
import { adjustPicture } from '../image/adjust.ts';
import { joinMasks, type Mask, sharedMask } from '../image/mask.ts';
import { chebyshevDistance, l1Distance, meanErrorOf } from '../image/metrics.ts';
import { wordsOf } from '../image/picture.ts';
import type { Claim } from './claims.ts';
import { differenceMap, spoiltCellShare } from './fit/evidence.ts';
import { withNoise } from './fit/noise.ts';
import { remainderOf } from './noise.ts';
import {
  barePairOf,
  changeBetween,
  evaluate,
  gainOf,
  type Hypothesis,
  hasCamera,
  isSupported,
  isWidespread,
  ratioOf,
  type SearchContext,
  SUPPORT,
  shareOf,
} from './search.ts';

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
const PROOF = {
  timesElsewhere: 2.5,
  levels: 10,
  share: 0.45,
  gainOverRest: 0.25,
  minorShare: 0.3,
  ratioUnderNoise: 0.85,
};
/** Antialiasing dims what is thin, such as rain, so even under noise a gain may leave only this share of its pixels' error. */
const MAX_LEFT_OF_A_GAIN = 0.7;

/** The `improvementRatio` that another texture filter needs under antialiasing. */
const MIN_RATIO_OF_A_FILTER = 0.65;
/** An hour that leaves more of its pixels' error may only stand in for an edit. */
const MAX_LEFT_OF_AN_HOUR = 0.75;
/** The share of the picture's cells that a claim may spoil. See `spoilsCells`. */
const MAX_SPOILT_SHARE = 0.06;

export interface EditClaim extends Claim {
  readonly edit: Edit;
}

export function drawClaim(edit: Edit): EditClaim {
  const text = (picture: string): string => `in ${picture}, ${editClaim(edit)}`;
  return { kind: 'draw', edit, change: { edits: [editText(edit)] }, text };
}

export const isEdit = (claim: Claim): claim is EditClaim => 'edit' in claim;
export const allBut = ({ claims }: Hypothesis, claim: Claim): Claim[] => claims.filter((other) => other !== claim);

function isFilter(claim: Claim): boolean {
  return isEdit(claim) ? claim.edit.change === 'filter' : claim.change?.rules?.['texture-filter'] !== undefined;
}

/** Known causes have removed much of the error, and leave only noise or what a fitted camera or place always leaves. */
export async function isSettled(search: SearchContext, now: Hypothesis): Promise<boolean> {
  // Where there is one fault, there are often more. And another filter may hold for only some of the draws.
  if (now.claims.some((claim) => isEdit(claim) || isFilter(claim))) return false;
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
  return meanErrorOf(barePairOf(fit));
}

/** Drops the claims that may only stand in for an edit. */
export async function withoutDoubtful(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  const hasSeveralObjects = start.claims.filter(({ object }) => object).length > 1;
  let now = start;
  for (const claim of start.claims.toReversed()) {
    const simpler = await evaluate(search, allBut(now, claim));
    // A missing pass makes several objects seem absent.
    const isOneOfSeveral = hasSeveralObjects && claim.change?.hideObjects;
    if (isOneOfSeveral || isDoubtful(claim, simpler, now) || spoilsCells(claim, simpler, now)) now = simpler;
  }
  return now;
}

/** It leaves its pixels wrong, makes many a little wrong, or is an object beside a far larger error. */
function isDoubtful({ kind, change }: Claim, simpler: Hypothesis, now: Hypothesis): boolean {
  const leaves = (share: number): boolean => changedPixelsOf(simpler, now).leftShare > share;
  if (kind === 'object') {
    if (leaves(change?.hideObjects ? MAX_LEFT_IF_CLEAN : PROOF.minorShare)) return true;
    return !isMajor(simpler, now) && !remainderOf(now.fit).noiseName;
  }
  const robustErrorOf = ({ fit }: Hypothesis): number =>
    differenceMap(barePairOf(fit)).reduce((sum, levels) => sum + Math.log1p(levels), 0);
  if (robustErrorOf(simpler) < robustErrorOf(now)) return true;
  if (kind === 'rule') return leaves(PROOF.minorShare);
  return kind === 'phase' && leaves(MAX_LEFT_OF_AN_HOUR) && !leavesOnlyNoise(now);
}

function isMajor(simpler: Hypothesis, now: Hypothesis): boolean {
  return gainOf(simpler, now) >= PROOF.gainOverRest * errorOf(now);
}

/** Whether it makes parts of the picture wrong that were right, as an hour does to the sky when only the ground is darker. */
function spoilsCells({ kind }: Claim, simpler: Hypothesis, { fit }: Hypothesis): boolean {
  const pair = { expected: fit.expected, actual: simpler.fit.noisy, mask: joinMasks(fit.mask, simpler.fit.mask) };
  return kind !== 'camera' && spoiltCellShare(pair, fit.noisy) > MAX_SPOILT_SHARE;
}

/** An edit of a few pixels only fits what two rasterisers decide differently, unless those pixels stand out from the noise. */
export function isTelling(before: Hypothesis, after: Hypothesis): boolean {
  if (!isSupported(before, after)) return false;
  if (!after.fit.noise || isWidespread(before, after)) return true;
  const { outliers } = remainderOf(before.fit);
  const change = changeBetween(before, after);
  const levels = (mask?: Mask): number => differenceMap({ ...change, mask }).reduce((sum, each) => sum + each, 0);
  return outliers !== undefined && 2 * levels(outliers) < levels();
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
    if (!holds(claim, simpler, now)) now = simpler;
  }
  return evaluate(search, now.claims);
}

function holds(claim: Claim, simpler: Hypothesis, now: Hypothesis): boolean {
  if (claim.kind === 'object') return gainOf(simpler, now) > 0;
  if (!isEdit(claim)) return isSupported(simpler, now);
  return isTelling(simpler, now) && isProven(claim.edit, simpler, now);
}

function isProven(edit: Edit, simpler: Hypothesis, now: Hypothesis): boolean {
  const { noise } = now.fit;
  const { leftShare, levels, timesElsewhere } = changedPixelsOf(simpler, now);
  // Its fitted numbers let a gain mimic any light, and with one for each channel another texture too.
  const isGain = edit.change === 'gain';
  const isTint = isGain && edit.value.includes(',');
  // Of so many materials and objects, one always gains a little by chance.
  const isNarrow = ['material', 'texture'].includes(edit.selector) || isNumbered(edit.name);
  if (noise && isNarrow && ratioOf(simpler, now) < SUPPORT.ratio) return false;
  // Noise is strongest where there is most detail, so it alone can make an edit's pixels seem wrong.
  if (noise && leavesOnlyNoise(now) && !(isGain && leftShare > MAX_LEFT_OF_A_GAIN)) return true;
  // Under a fitted camera our rain falls elsewhere. Leaving it out then helps, and leaves as much of theirs.
  if (hasCamera(now) && gainOf(simpler, now) < errorOf(now)) return false;
  // Noise also hides how little a change leaves. One with no fitted value may go by its ratio instead.
  const isEvident = shareOf(simpler, now) >= PROOF.gainOverRest && ratioOf(simpler, now) >= PROOF.ratioUnderNoise;
  if (noise && isEvident && !isGain && edit.change !== 'texture') return true;
  if (timesElsewhere <= PROOF.timesElsewhere && levels <= PROOF.levels)
    return isMajor(simpler, now) || leftShare <= (isGain ? MAX_LEFT_IF_CLEAN : PROOF.minorShare);
  return leftShare === 0 || (leftShare <= (isTint ? MAX_LEFT_IF_CLEAN : PROOF.share) && isMajor(simpler, now));
}

/** Beside an error that has no name, some hour, object or rule always helps, and leaves its pixels wrong or spoils others. */
export function isMimic(claim: Claim, simpler: Hypothesis, now: Hypothesis): boolean {
  if (!isEdit(claim) && spoilsCells(claim, simpler, now) && !remainderOf(now.fit).noiseName) return true;
  // Antialiasing with more samples than ours reads finer mip levels, which another filter resembles.
  if (isFilter(claim) && now.fit.noise?.sampling && ratioOf(simpler, now) < MIN_RATIO_OF_A_FILTER) return true;
  if (claim.kind !== 'object' && claim.kind !== 'rule') return false;
  if (isMajor(simpler, now)) return false;
  // A rule changes most pixels, so a few wrong places do not speak against it.
  const { noiseText, noiseName } = remainderOf(now.fit);
  // A fitted camera leaves near objects a little out of place.
  const isNudged = claim.change?.moveObjects && now.fit.noise && hasCamera(now);
  const maxLeft = isNudged ? MAX_LEFT_IF_CLEAN : PROOF.share;
  return !(claim.kind === 'rule' ? noiseName : noiseText) && changedPixelsOf(simpler, now).leftShare > maxLeft;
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
