/** What the searches that draw again have in common. */

import { type Mask, sharedMask } from '../image/mask.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { resample } from '../image/resample.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { confirmation, differenceMap } from './fit/evidence.ts';
import { fitPicture, type PictureFit, type Target } from './picture-fit.ts';
import type { Drawn, Redraw } from './redraw.ts';

/** See `confirmation`. A true change reaches 1 on a clean picture, and noise takes some of that away. */
const LEAST_CONFIRMATION = 0.5;
/** Of the error that there would be without the change. */
const LEAST_GAIN = 0.01;
const ROUNDING_LEVELS = 2;

export interface Search {
  readonly target: Target;
  readonly redraw: Redraw;
  /** Whether there is time for more draws. */
  mayGoOn(): boolean;
}

/** Some claims about the scene, the frame drawn with them, and what the pictures then say. */
export interface Hypothesis {
  readonly claims: readonly Claim[];
  readonly drawn: Drawn;
  readonly fit: PictureFit;
}

export function changeOf(claims: readonly Claim[]): SceneChange {
  return claims.map(({ change = {} }) => change).reduce(joinChanges, {});
}

export async function suppose({ target, redraw }: Search, claims: readonly Claim[]): Promise<Hypothesis> {
  const drawn = await redraw.draw(changeOf(claims));
  return { claims, drawn, fit: fitPicture(target, drawn, true) };
}

/** How much lower the error is, on the pixels that one of the two shows. A mask must not hide the harm that a change does. */
export function gainOf({ fit: before }: Hypothesis, { fit: after }: Hypothesis): number {
  const mask = sharedMask(before.mask, after.mask);
  return meanErrorOf({ ...before, mask }) - meanErrorOf({ ...after, mask });
}

export function isBorneOut(before: Hypothesis, after: Hypothesis, leastGain: number = LEAST_GAIN): boolean {
  const pair = { ...before.fit, mask: sharedMask(before.fit.mask, after.fit.mask) };
  return (
    gainOf(before, after) > leastGain * meanErrorOf(pair) && confirmation(pair, after.fit.actual) >= LEAST_CONFIRMATION
  );
}

/** Whether nothing is left to explain. Another program's gamma or blur rounds otherwise than ours, and that much stays. */
export function isSettled({ claims, fit }: Hypothesis): boolean {
  const rounding = claims.length + fit.claims.length > 0 ? ROUNDING_LEVELS : 0;
  return differenceMap(fit).every((levels) => levels <= rounding);
}

/** The target and a mask of it, moved back to where the frame has each pixel. */
export function inFramePlace(fit: PictureFit, mask: Mask | undefined): { expected: Picture; mask: Mask | undefined } {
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
