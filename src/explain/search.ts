/** What the searches that draw again have in common: a hypothesis, and the test that it must pass. */

import { remember } from '../core/collections.ts';
import { type Mask, sharedMask } from '../image/mask.ts';
import { chebyshevDistance, meanErrorOf, type PicturePair } from '../image/metrics.ts';
import { type Picture, wordsOf } from '../image/picture.ts';
import { moveValues, resample } from '../image/resample.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { improvementRatio } from './fit/evidence.ts';
import { type LineUp, lineUpOf } from './fit/line-up.ts';
import { improvementUnder, withNoise } from './fit/noise.ts';
import { type FitTarget, fitPicture, type PictureFit } from './picture-fit.ts';
import type { Redraw, Trial } from './redraw.ts';

/** The `improvementRatio` that a change of the scene needs. A true one reaches 1 on a clean picture, and less with noise. */
const MIN_IMPROVEMENT = 0.5;
/** A change must remove this share of the error that there would be without it. */
const MIN_GAIN = 0.01;
/** Another program's fog, gamma or blur rounds differently from ours, and leaves pixels off by this much. */
export const ROUNDING_LEVELS = 2;

export interface SearchContext {
  readonly target: FitTarget;
  readonly redraw: Redraw;
  /** Whether the search may still draw. */
  hasBudget(): boolean;
  /** Nothing more will be mended, so a tone that holds in only part of the picture is not fitted. */
  readonly isFinal?: boolean;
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

/** See `Redraw.prefetch`. */
export function prefetch({ redraw }: SearchContext, hypotheses: readonly (readonly Claim[])[]): void {
  redraw.prefetch('draw', hypotheses.map(changeOf));
}

/**
 * The fall of the mean error, with the target's noise in both pictures. Only what both mask is left out, so that a new mask
 * cannot hide the harm that a change does.
 */
export function gainOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  const pair = pairToBeat(before, after);
  return meanErrorOf(pair) - meanErrorOf({ ...pair, actual: after.noisy });
}

export function isSupported(
  { fit: before }: Hypothesis,
  { fit: after }: Hypothesis,
  minGain: number = MIN_GAIN,
): boolean {
  const pair = pairToBeat(before, after);
  if (after.noise) {
    const { ratio, share } = improvementUnder(after.noise, pair, after.noisy);
    return share > minGain && ratio >= MIN_IMPROVEMENT;
  }
  const error = meanErrorOf(pair);
  const gain = error - meanErrorOf({ ...after, mask: pair.mask });
  return gain > minGain * error && improvementRatio(pair, after.actual) >= MIN_IMPROVEMENT;
}

/** The `improvementRatio` of a picture that stands in for `fit.actual`, before anything is fitted to it. */
export function improvementOf(fit: PictureFit, changed: Picture): number {
  const { noise } = fit;
  const pair = { expected: fit.expected, actual: fit.noisy, mask: fit.bareMask };
  return noise ? improvementUnder(noise, pair, withNoise(changed, noise)).ratio : improvementRatio(pair, changed);
}

/** Both are held to the noise of `after`, since a picture that is still wrong can pass for a softer one. */
function pairToBeat(before: PictureFit, after: PictureFit): PicturePair {
  const { noise } = after;
  const isSame = noise?.softness === before.noise?.softness && noise?.hasHalvedChroma === before.noise?.hasHalvedChroma;
  const actual = isSame ? before.noisy : noise ? withNoise(before.actual, noise) : before.actual;
  return { expected: before.expected, actual, mask: sharedMask(before.mask, after.mask) };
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
