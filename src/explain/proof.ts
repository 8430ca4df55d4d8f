/** The test that each claim must pass in the end, so that one which only resembles a cause is not told. */

import { largestBy } from '../core/collections.ts';
import type { Edit } from '../frame/edits.ts';
import { isNumbered } from '../frame/object-names.ts';
import { joinMasks, type Mask } from '../image/mask.ts';
import { changedPixelsOf, MAX_LEFT_IF_CLEAN } from './changed-pixels.ts';
import type { Claim } from './claims.ts';
import { isEdit, isFilter, isOmission, isTint } from './edit-claims.ts';
import { differenceMap, spoiltCellShare } from './fit/evidence.ts';
import { remainderOf } from './noise.ts';
import { isWide } from './residual.ts';
import {
  alignmentOf,
  allBut,
  changeBetween,
  errorOf,
  evaluate,
  gainOf,
  type Hypothesis,
  hasCamera,
  isSupported,
  isWidespread,
  leavesOnlyNoise,
  ratioOf,
  type SearchContext,
  SUPPORT,
  shareOf,
} from './search.ts';

/**
 * In the end an edit's pixels may have this many times the mean error of the others, up to `levels`, or else it must leave
 * at most `share` of their error. Its gain must also be `gainOverRest` of all the error that is left, or in the first
 * case it may leave `minorShare` instead.
 */
export const PROOF = {
  timesElsewhere: 2.5,
  levels: 10,
  share: 0.45,
  gainOverRest: 0.25,
  minorShare: 0.3,
};
/**
 * Under noise, an edit with no fitted value may instead reach `ratio` and remove `share` of the error. `shareIfWide` will do
 * for one of many draws whose pixels then have at most `timesElsewhere` the error of the others.
 */
const EVIDENT = { ratio: 0.85, share: 0.25, shareIfWide: 0.04, timesElsewhere: 6 };
/**
 * The share of their pixels' error that some changes may leave. That of a gain holds even where only noise is left, since
 * antialiasing dims what is thin, such as rain.
 */
const MAX_LEFT_OF = { gain: 0.7, flip: 0.4, texture: 0.2, textureIfLossless: 0.08 };
/** Beside an error that has no name, a texture's pixels may have this many times the mean error of the others. */
const MAX_TIMES_OF_A_TEXTURE = 1.5;
/** An edit fails if it leaves more than both of these, since its pixels then hold what is wrong with the picture. */
const GLARING = { timesElsewhere: 8, leftShare: 0.2 };
/** The `improvementRatio` that another texture filter needs under antialiasing, and for a few draws under any noise. */
const MIN_RATIO_OF_A_FILTER = { antialiased: 0.65, ofAFew: 0.92 };
/** Of the picture's cells. See `isMimic`. */
const MIN_ALIGNED_SHARE = 0.6;
/** The share of the picture's cells that a claim may spoil. See `spoilsCells`. */
const MAX_SPOILT_SHARE = 0.06;
/** See `leadOf`. With no cause, the best change removes up to 0.05 of the error. */
const LEAD = { share: 0.07, ratio: 0.2 };
/** See `underPaintOf`. */
const MAX_BESIDE_PAINT = 0.25;

export function isMajor(simpler: Hypothesis, now: Hypothesis): boolean {
  return gainOf(simpler, now) >= PROOF.gainOverRest * errorOf(now);
}

/** Whether it makes parts of the picture wrong that were right, as an hour does to the sky when only the ground is darker. */
export function spoilsCells({ kind }: Claim, simpler: Hypothesis, { fit }: Hypothesis): boolean {
  const pair = { expected: fit.expected, actual: simpler.fit.noisy, mask: joinMasks(fit.mask, simpler.fit.mask) };
  return kind !== 'camera' && spoiltCellShare(pair, fit.noisy) > MAX_SPOILT_SHARE;
}

export function isTelling(before: Hypothesis, after: Hypothesis): boolean {
  return isSupported(before, after) && standsOut(before, after);
}

/** A change of a few pixels only fits what two rasterisers decide differently, unless those pixels stand out from the noise. */
export function standsOut(before: Hypothesis, after: Hypothesis): boolean {
  if (!after.fit.noise || isWidespread(before, after)) return true;
  const { outliers } = remainderOf(before.fit);
  return outliers !== undefined && shareOutside(outliers, before, after) < 1 / 2;
}

/** Backward elimination. An edit must also leave its pixels about right, or it only resembles the true cause. */
export async function withoutUnproven(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  const final = { ...search, isFinal: true };
  let now = await evaluate(final, start.claims);
  for (const claim of start.claims.toReversed()) {
    const simpler = await evaluate(final, allBut(now, claim));
    if (holds(claim, simpler, now)) continue;
    search.withheld.add(claim);
    now = simpler;
  }
  return evaluate(search, now.claims);
}

/** A withheld claim that removes more than noise lets any. It may be the wrong one, but the pictures do not match. */
export async function leadOf(search: SearchContext, now: Hypothesis): Promise<Claim | undefined> {
  if (now.claims.length + now.fit.claims.length > 0 || !leavesOnlyNoise(now)) return undefined;
  const leads: { claim: Claim; share: number }[] = [];
  for (const claim of search.withheld) {
    const next = await evaluate(search, [claim]);
    const share = shareOf(now, next);
    if (share >= LEAD.share && ratioOf(now, next) >= LEAD.ratio && isWidespread(now, next))
      leads.push({ claim, share });
  }
  return largestBy(leads, ({ share }) => share)?.claim;
}

/** `simpler` under the panel or letters of `now`, if those cover most of what tells the two apart. */
export function underPaintOf(now: Hypothesis, simpler: Hypothesis): Hypothesis | undefined {
  const { mask, claims } = now.fit;
  const paint = claims.find(({ overlay }) => overlay?.hasKnownShape);
  if (!paint || shareOutside(mask, simpler, now) > MAX_BESIDE_PAINT) return undefined;
  return {
    ...simpler,
    fit: { ...simpler.fit, mask, claims: [...simpler.fit.claims.filter(({ overlay }) => !overlay), paint] },
  };
}

/** Of all the levels by which a step changes the picture. */
function shareOutside(mask: Mask | undefined, before: Hypothesis, after: Hypothesis): number {
  const change = changeBetween(before, after);
  const levels = (mask?: Mask): number => differenceMap({ ...change, mask }).reduce((sum, each) => sum + each, 0);
  return levels(mask) / levels();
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
  // Of so many materials and objects, one always gains a little by chance.
  const isNarrow = ['material', 'texture'].includes(edit.selector) || isNumbered(edit.name);
  if ((noise && isNarrow && ratioOf(simpler, now) < SUPPORT.ratio) || isStrayFilter(edit, simpler, now)) return false;
  // Noise is strongest where there is most detail, so it alone can make an edit's pixels seem wrong.
  if (noise && leavesOnlyNoise(now) && !(isGain && leftShare > MAX_LEFT_OF.gain)) return true;
  // Of so many textures one always resembles the true fault.
  if (edit.change === 'texture' || isTint(edit)) {
    const standsApart = timesElsewhere > PROOF.timesElsewhere;
    if (noise ? leftShare > MAX_LEFT_OF.texture : standsApart && leftShare > MAX_LEFT_OF.textureIfLossless)
      return false;
    if (noise && !remainderOf(now.fit).noiseName && timesElsewhere > MAX_TIMES_OF_A_TEXTURE) return false;
  }
  if (timesElsewhere > GLARING.timesElsewhere && leftShare > GLARING.leftShare) return false;
  // Any other place of a pattern puts about half of it right.
  if (edit.change === 'flip' && leftShare > MAX_LEFT_OF.flip && !leavesOnlyNoise(now)) return false;
  // Under a fitted camera our rain falls elsewhere. Leaving it out then helps, and leaves as much of theirs.
  if (hasCamera(now) && gainOf(simpler, now) < errorOf(now)) return false;
  // Noise also hides how little a change leaves. One with no fitted value may go by its ratio instead.
  const leastShare = isNarrow || timesElsewhere > EVIDENT.timesElsewhere ? EVIDENT.share : EVIDENT.shareIfWide;
  const isEvident = shareOf(simpler, now) >= leastShare && ratioOf(simpler, now) >= EVIDENT.ratio;
  if (noise && isEvident && !isGain && edit.change !== 'texture') return true;
  if (timesElsewhere <= PROOF.timesElsewhere && levels <= PROOF.levels)
    return isMajor(simpler, now) || leftShare <= (isGain ? MAX_LEFT_IF_CLEAN : PROOF.minorShare);
  const mostLeft = isTint(edit) ? MAX_LEFT_IF_CLEAN : isGain ? PROOF.minorShare : PROOF.share;
  return leftShare === 0 || (leftShare <= mostLeft && isMajor(simpler, now));
}

/** An engine sets its filter for many draws, while two rasterisers choose mip levels differently for a few. */
export function isStrayFilter(edit: Edit, simpler: Hypothesis, now: Hypothesis): boolean {
  if (edit.change !== 'filter' || isWide(edit) || !now.fit.noise) return false;
  return simpler.claims.length > 0 || ratioOf(simpler, now) < MIN_RATIO_OF_A_FILTER.ofAFew;
}

/** Beside an error that has no name, some hour, object or rule always helps, and leaves its pixels wrong or spoils others. */
export function isMimic(claim: Claim, simpler: Hypothesis, now: Hypothesis): boolean {
  if (!isEdit(claim) && spoilsCells(claim, simpler, now) && !remainderOf(now.fit).noiseName) return true;
  // Antialiasing with more samples than ours reads finer mip levels, which another filter resembles.
  if (isFilter(claim) && now.fit.noise?.sampling && ratioOf(simpler, now) < MIN_RATIO_OF_A_FILTER.antialiased)
    return true;
  // Where the rest of the picture hardly lines up, whatever is near seems to have moved or gone.
  const isGone = claim.kind === 'object' || isOmission(claim);
  if (isGone && !remainderOf(now.fit).noiseName && alignmentOf(now).share < MIN_ALIGNED_SHARE) return true;
  if (claim.kind !== 'object' && claim.kind !== 'rule') return false;
  const { noiseText, noiseName } = remainderOf(now.fit);
  const { leftShare } = changedPixelsOf(simpler, now);
  // A rule changes most pixels, so a few wrong places do not speak against it.
  if (claim.kind === 'rule') return !noiseName && leftShare > PROOF.share && !isMajor(simpler, now);
  // A fitted camera leaves near objects a little out of place.
  if (claim.change?.moveObjects && now.fit.noise && hasCamera(now) && !isMajor(simpler, now))
    return leftShare > (noiseText ? PROOF.minorShare : MAX_LEFT_IF_CLEAN);
  return !noiseText && leftShare > PROOF.share;
}
