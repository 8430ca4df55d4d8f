/** When edits are looked for at all, and which earlier claims they may replace. */

import { adjustPicture } from '../image/adjust.ts';
import { joinMasks } from '../image/mask.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { changedPixelsOf, MAX_LEFT_IF_CLEAN } from './changed-pixels.ts';
import type { Claim } from './claims.ts';
import { isEdit, isFilter } from './edit-claims.ts';
import { differenceMap } from './fit/evidence.ts';
import { withNoise } from './fit/noise.ts';
import { remainderOf } from './noise.ts';
import { isMajor, PROOF, spoilsCells } from './proof.ts';
import {
  allBut,
  bareErrorOf,
  barePairOf,
  errorOf,
  evaluate,
  type Hypothesis,
  hasCamera,
  isExplained,
  isSupported,
  leavesOnlyNoise,
  type SearchContext,
} from './search.ts';

/** Shares of the error. See `isSettled`. */
const MAX_LEFT_IF_SETTLED = { asNoise: 0.7, byAFit: 0.2 };
/** The mean error that another rasteriser usually leaves. */
const RASTERISER_LEVELS = 0.3;
/** An edit is tested only if it promises to remove this share of all the error. */
export const MIN_PROMISED_SHARE = 0.01;
/** An hour that leaves more of its pixels' error may only stand in for an edit. */
const MAX_LEFT_OF_AN_HOUR = 0.75;

/** Known causes have removed much of the error, and leave only noise or what a fitted camera or place always leaves. */
export async function isSettled(search: SearchContext, now: Hypothesis): Promise<boolean> {
  const plain = await search.redraw.picture({});
  if (hidesSeveral(now) || leavesAPatch(now.claims, plain, now)) return false;
  if (isExplained(now)) return true;
  // Where there is one fault, there are often more. And another filter may hold for only some of the draws.
  if (now.claims.some((claim) => isEdit(claim) || isFilter(claim))) return false;
  const { expected, bareMask: mask, noise } = now.fit;
  const own = adjustPicture(plain, search.target.adjustments, expected);
  const before = meanErrorOf({ expected, actual: noise ? withNoise(own, noise) : own, mask });
  const leftByAFit = MAX_LEFT_IF_SETTLED.byAFit * before;
  if (hasCamera(now) && errorOf(now) < leftByAFit) return true;
  // A mask may hide wrong draws, so what it removes does not count.
  if (now.claims.some(({ change }) => change?.moveObjects) && bareErrorOf(now) < leftByAFit) return true;
  if (bareErrorOf(now) >= MAX_LEFT_IF_SETTLED.asNoise * before) return false;
  const { noiseText, outliers } = remainderOf(now.fit);
  if (!outliers) return noiseText !== undefined;
  // A large frame nearly always has a spot that noise does not cover, with too little error for any edit to be claimed.
  const elsewhere = meanErrorOf({ ...now.fit, actual: now.fit.noisy, mask: joinMasks(now.fit.mask, outliers) });
  return errorOf(now) - elsewhere < MIN_PROMISED_SHARE * Math.max(errorOf(now), RASTERISER_LEVELS);
}

/** A missing pass or material makes several objects seem absent. */
function hidesSeveral({ claims }: Hypothesis): boolean {
  return claims.filter(({ change }) => change?.hideObjects).length > 1;
}

/** Drops the claims that may only stand in for an edit. */
export async function withoutDoubtful(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  const hasSeveralObjects = start.claims.filter(({ object }) => object).length > 1;
  let now = start;
  for (const claim of start.claims.toReversed()) {
    const simpler = await evaluate(search, allBut(now, claim));
    const isOneOfSeveral = hasSeveralObjects && claim.change?.hideObjects;
    const doesHarm = spoilsCells(claim, simpler, now) || leavesAPatch([claim], simpler.trial.picture, now);
    // The rule sets the filter of all draws, and an engine may set that of only some.
    if (isOneOfSeveral || isFilter(claim) || doesHarm || isDoubtful(claim, simpler, now)) now = simpler;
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

/** Whether something seems painted just where an object was taken away, as a torch does when only its flame is missing. */
function leavesAPatch(claims: readonly Claim[], before: Picture, { fit }: Hypothesis): boolean {
  const overlay = fit.claims.find((claim) => claim.overlay)?.overlay;
  if (!claims.some(({ change }) => change?.hideObjects) || !overlay || overlay.hasKnownShape) return false;
  const changes = differenceMap({ expected: fit.actual, actual: adjustPicture(before, fit.adjustments, fit.expected) });
  const painted = changes.filter((_, pixel) => overlay.mask[pixel]);
  return 2 * painted.filter(Boolean).length > painted.length;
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
