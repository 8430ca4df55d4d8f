/** What the searches that draw again have in common: a hypothesis, and the test that it must pass. */

import { isDeepStrictEqual } from 'node:util';
import { remember } from '../core/collections.ts';
import { joinMasks, type Mask, sharedMask } from '../image/mask.ts';
import { chebyshevDistance, meanErrorOf, type PicturePair } from '../image/metrics.ts';
import { type Picture, wordsOf } from '../image/picture.ts';
import { moveValues, resample } from '../image/resample.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { differenceMap, improvementRatio } from './fit/evidence.ts';
import { type LineUp, lineUpOf } from './fit/line-up.ts';
import { type Improvement, improvementUnder, isRepeated, losesDetail, withNoise } from './fit/noise.ts';
import { remainderOf } from './noise.ts';
import { type FitTarget, fitPicture, type PictureFit } from './picture-fit.ts';
import type { Redraw, Trial } from './redraw.ts';

/**
 * The `improvementRatio` that a change of the scene needs, and the share of the error that it must remove. A true one
 * reaches a ratio of 1 on a clean picture.
 */
export const SUPPORT = { ratio: 0.5, share: 0.01 };
/** Noise wipes out much of a faint change, so less will do where little else is left. A false change has a ratio below 0. */
const FAINT_SUPPORT = { usual: { ratio: 0.3, share: 0.03 }, ofVideo: { ratio: 0.12, share: 0.0025 } };
/** A codec speaks a little for any change that removes detail, as it does itself. So a faint one needs this ratio. */
const SOFTENING = { ratio: 0.75, share: 0.04 };
/** A change that makes a fitted tone needless must remove this share of what that tone leaves. */
const MIN_GAIN_OVER_A_TONE = 0.25;
/** Under noise, a change of fewer levels, both on the mean and at its largest, can only fit the rounding. */
const MIN_CHANGE = { mean: 0.025, largest: 20 };
/** Of what a step changes. See `areAlike`. */
const MAX_ALIKE_SHARE = 0.04;
/** Another program's fog, gamma or blur rounds differently from ours, and leaves pixels off by this much. */
export const ROUNDING_LEVELS = 2;

export interface SearchContext {
  readonly target: FitTarget;
  readonly redraw: Redraw;
  /** Whether the search may still draw. */
  hasBudget(): boolean;
  /** Nothing more will be mended, so a tone that holds in only part of the picture is not fitted. */
  readonly isFinal?: boolean;
  /** Gathers the claims that were borne out, and then failed their proof. */
  readonly withheld: Set<Claim>;
}

/** Some claims about the scene, the frame drawn with them, and the fit of that frame to the target. */
export interface Hypothesis {
  readonly claims: readonly Claim[];
  readonly trial: Trial;
  readonly fit: PictureFit;
}

/** Looks for claims of one kind. It gives `now` itself if it finds none that is supported. */
export type SceneSearch = (search: SearchContext, now: Hypothesis) => Promise<Hypothesis>;

export function changeOf(claims: readonly Claim[]): SceneChange {
  return claims.map(({ change = {} }) => change).reduce(joinChanges, {});
}

export async function evaluate(search: SearchContext, claims: readonly Claim[]): Promise<Hypothesis> {
  const { target, redraw, isFinal } = search;
  const trial = await redraw.draw(changeOf(claims));
  return { claims, trial, fit: fitPicture(target, trial, !isFinal) };
}

/** With the pixels that a fitted overlay leaves out, since those may be the very ones that a claim puts right. */
export function unmasked(hypothesis: Hypothesis): Hypothesis {
  const { fit } = hypothesis;
  return hasOverlay(hypothesis) ? { ...hypothesis, fit: { ...fit, mask: fit.bareMask } } : hypothesis;
}

export function hasOverlay({ fit }: Hypothesis): boolean {
  return fit.mask !== fit.bareMask;
}

export const allBut = ({ claims }: Hypothesis, claim: Claim): Claim[] => claims.filter((other) => other !== claim);

export function leavesOnlyNoise({ fit }: Hypothesis): boolean {
  return remainderOf(fit).noiseText !== undefined;
}

export function errorOf({ fit }: Hypothesis): number {
  return meanErrorOf({ ...fit, actual: fit.noisy });
}

export function bareErrorOf({ fit }: Hypothesis): number {
  return meanErrorOf(barePairOf(fit));
}

export function hasCamera({ claims }: Hypothesis): boolean {
  return claims.some(({ kind }) => kind === 'camera');
}

/** The target and our picture with its noise, with nothing left out for an overlay. */
export function barePairOf({ expected, noisy, bareMask }: PictureFit): PicturePair {
  return { expected, actual: noisy, mask: bareMask };
}

/** See `Redraw.prefetch`. */
export function prefetch({ redraw }: SearchContext, hypotheses: readonly (readonly Claim[])[]): void {
  redraw.prefetch('draw', hypotheses.map(changeOf));
}

/**
 * The fall of the mean error, with the target's noise in both pictures. Only what both mask is left out, so that a new mask
 * cannot hide the harm that a change does.
 */
export function gainOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  return improvementBetween(before, after).gain;
}

/** `gainOf` as a share of the error. Under noise, both count only as far as they stand out from it. */
export function shareOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  return improvementBetween(before, after).share;
}

/** As `improvementRatio`. */
export function ratioOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  return improvementBetween(before, after).ratio;
}

/** Whether the target bears out the step from one hypothesis to the other, and that step is more than rounding. */
export function isSupported(before: Hypothesis, after: Hypothesis, minGain?: number): boolean {
  if (!isBorneOut(before, after, minGain)) return false;
  if (!after.fit.noise) return true;
  return (
    isWidespread(before, after) ||
    differenceMap(changeBetween(before, after)).some((levels) => levels >= MIN_CHANGE.largest)
  );
}

export function isBorneOut(before: Hypothesis, after: Hypothesis, minGain?: number): boolean {
  const { ratio, share } = improvementBetween(before.fit, after.fit);
  const isVideo = isUnderVideo(after);
  const faint = isVideo ? FAINT_SUPPORT.ofVideo : FAINT_SUPPORT.usual;
  const meets = (least: typeof SUPPORT): boolean => share > (minGain ?? least.share) && ratio >= least.ratio;
  // The tone that mimicked the change goes too, which counts in the ratio as a change that did not help.
  if (share > MIN_GAIN_OVER_A_TONE && isToned(before) && !isToned(after)) return true;
  if (!meets(SUPPORT) && !meets(faint)) return false;
  if (isVideo && share < SOFTENING.share && softens(before, after)) return meets(SUPPORT) && ratio >= SOFTENING.ratio;
  if (meets(SUPPORT)) return true;
  // A faint gain is no evidence of a fitted number. What a fitted camera or blur leaves, or a tone fitted anew, gives as much.
  const isPlain =
    minGain === undefined &&
    !hasCamera(after) &&
    !after.fit.adjustments.blur &&
    isDeepStrictEqual(before.fit.adjustments, after.fit.adjustments);
  return isPlain && isWidespread(before, after) && remainderOf(after.fit).noiseName !== undefined;
}

/** Or under another codec whose loss we cannot repeat. */
export function isUnderVideo({ fit: { noise } }: Hypothesis): boolean {
  return noise !== undefined && !isRepeated(noise) && noise.softness === 0;
}

/** Coarser mip levels are softer, even where they hold more of the finest detail than a mix of two levels does. */
function softens(before: Hypothesis, after: Hypothesis): boolean {
  const [old, now] = [before, after].map(({ claims }) => changeOf(claims).rules?.['mip-skip']);
  const change = changeBetween(before, after);
  // A change of a level or two has more or less detail only by chance.
  return old !== now || (losesDetail(change) && differenceMap(change).some((levels) => levels > ROUNDING_LEVELS));
}

export function isToned({ fit }: Hypothesis): boolean {
  return fit.claims.some(({ kind }) => kind === 'tone');
}

export function isWidespread(before: Hypothesis, after: Hypothesis): boolean {
  return meanErrorOf(changeBetween(before, after)) >= MIN_CHANGE.mean;
}

/** Whether two steps from `simpler` give all but the same picture. Their errors would not tell, since noise hides faint harm. */
export function areAlike(simpler: Hypothesis, one: Hypothesis, other: Hypothesis): boolean {
  return meanErrorOf(changeBetween(one, other)) <= MAX_ALIKE_SHARE * meanErrorOf(changeBetween(simpler, one));
}

export function changeBetween(before: Hypothesis, after: Hypothesis): PicturePair {
  return { expected: after.trial.picture, actual: before.trial.picture };
}

const improvements = new WeakMap<PictureFit, WeakMap<PictureFit, Improvement>>();

function improvementBetween(before: PictureFit, after: PictureFit): Improvement {
  return remember(
    remember(improvements, before, () => new WeakMap()),
    after,
    () => {
      const pair = pairToBeat(before, after);
      if (after.noise) return improvementUnder(after.noise, pair, after.noisy);
      const error = meanErrorOf(pair);
      const gain = error - meanErrorOf({ ...after, mask: pair.mask });
      return { gain, share: gain / error, ratio: gain > 0 ? improvementRatio(pair, after.actual) : 0 };
    },
  );
}

/** The `improvementRatio` of a picture that stands in for `fit.actual`, before anything is fitted to it. */
export function improvementOf(fit: PictureFit, changed: Picture): number {
  const { noise } = fit;
  const pair = barePairOf(fit);
  return noise ? improvementUnder(noise, pair, withNoise(changed, noise)).ratio : improvementRatio(pair, changed);
}

/** Both are held to the noise of `after`, since a picture that is still wrong can pass for a softer one. */
function pairToBeat(before: PictureFit, after: PictureFit): PicturePair {
  const { noise } = after;
  const isSame = noise?.softness === before.noise?.softness && noise?.hasHalvedChroma === before.noise?.hasHalvedChroma;
  const actual = isSame ? before.noisy : noise ? withNoise(before.actual, noise) : before.actual;
  const feet = noise && before.driverPixels?.()?.feet;
  return { expected: before.expected, actual, mask: joinMasks(sharedMask(before.mask, after.mask), feet) };
}

const lineUps = new WeakMap<Hypothesis, LineUp>();

/** Whether the frame shows the scene from where the target does. Until then, no other claim about it can be tested. */
export function alignmentOf(hypothesis: Hypothesis): LineUp {
  return remember(lineUps, hypothesis, () => {
    const { fit, trial } = hypothesis;
    const depthBits = moveValues(new Int32Array(trial.inverseDepth().buffer), fit.expected, fit.adjustments);
    return lineUpOf({ ...fit, mask: fit.bareMask }, new Float32Array(depthBits.buffer));
  });
}

/** Whether nothing is left to explain. */
export function isExplained({ claims, fit }: Hypothesis): boolean {
  const rounding = claims.length + fit.claims.length > 0 ? ROUNDING_LEVELS : 0;
  const [theirs, ours] = [fit.expected, fit.actual].map(wordsOf);
  return theirs.every((word, pixel) => fit.mask?.[pixel] || chebyshevDistance(word, ours[pixel]) <= rounding);
}

/** The target and a mask of it, moved back to where the frame has each pixel. */
export function inFrameCoordinates(
  fit: PictureFit,
  mask: Mask | undefined,
): { expected: Picture; mask: Mask | undefined } {
  const { flip, shift = [0, 0] } = fit.adjustments;
  if (!flip && !fit.adjustments.shift) return { expected: fit.expected, mask };
  const back = { flip, shift: [-shift[0], flip ? shift[1] : -shift[1]] as const };
  const { width, height } = fit.expected;
  const moved = new Uint8Array(width * height).map((_, pixel) => {
    const [column, row] = [pixel % width, Math.floor(pixel / width)];
    const [x, y] = [column + Math.round(shift[0]), (flip ? height - 1 - row : row) + Math.round(shift[1])];
    return x < 0 || y < 0 || x >= width || y >= height ? 1 : (mask?.[y * width + x] ?? 0);
  });
  return { expected: resample(fit.expected, back), mask: moved };
}
