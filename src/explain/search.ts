/** What the searches that draw again have in common: a hypothesis, and the test that it must pass. */
import { type Mask, sharedMask } from '../image/mask.ts';
import { chebyshevDistance, meanErrorOf } from '../image/metrics.ts';
import { type Picture, wordsOf } from '../image/picture.ts';
import { resample } from '../image/resample.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { improvementRatio } from './fit/evidence.ts';
import { type FitTarget, fitPicture, type PictureFit } from './picture-fit.ts';
import type { Redraw, Trial } from './redraw.ts';

/** The `improvementRatio` that a change of the scene needs. A true one reaches 1 on a clean picture, and less with noise. */
const MIN_IMPROVEMENT = 0.5;
/** A change must remove this share of the error that there would be without it. */
const MIN_GAIN = 0.01;
/** Another program's gamma or blur rounds differently from ours, and leaves pixels off by this much. */
const ROUNDING_LEVELS = 2;

export interface SearchContext {
  readonly target: FitTarget;
  readonly redraw: Redraw;
  /** Whether the search may still draw. */
  hasBudget(): boolean;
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

export async function evaluate({ target, redraw }: SearchContext, claims: readonly Claim[]): Promise<Hypothesis> {
  const trial = await redraw.draw(changeOf(claims));
  return { claims, trial, fit: fitPicture(target, trial, true) };
}

/** See `Redraw.prefetch`. */
export function prefetch({ redraw }: SearchContext, hypotheses: readonly (readonly Claim[])[]): void {
  redraw.prefetch('draw', hypotheses.map(changeOf));
}

/** The fall of the mean error. Only what both mask is left out, so that a new mask cannot hide the harm that a change does. */
export function gainOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  const mask = sharedMask(before.mask, after.mask);
  return meanErrorOf({ ...before, mask }) - meanErrorOf({ ...after, mask });
}

export function isSupported(before: Hypothesis, after: Hypothesis, minGain: number = MIN_GAIN): boolean {
  const pair = { ...before.fit, mask: sharedMask(before.fit.mask, after.fit.mask) };
  const error = meanErrorOf(pair);
  const gain = error - meanErrorOf({ ...after.fit, mask: pair.mask });
  return gain > minGain * error && improvementRatio(pair, after.fit.actual) >= MIN_IMPROVEMENT;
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
