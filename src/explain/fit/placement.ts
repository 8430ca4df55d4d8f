/** Finds a flip and a shift of the whole picture, and tells a shift from the uneven motion of a turned camera. */
import type { Adjustments } from '../../image/adjust.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import type { Size } from '../../image/picture.ts';
import { evenGrid, type Resampling, resample } from '../../image/resample.ts';
import { expectedAt, fitAdjustments, seemsSofter, sigmaOf } from './adjustments.ts';
import {
  align,
  canAlign,
  coarseShift,
  type DetailPyramid,
  DOWN,
  detailPyramidOf,
  type FlowField,
  isAligned,
  projectFlow,
  RIGHT,
  sumOfFlows,
} from './align.ts';
import { minBy } from './numbers.ts';

/** About this many points are aligned. */
const POINTS = 1200;
/** Pictures that lie off by less than this are in place. */
const MIN_MOTION_PIXELS = 0.18;
/** With a higher mismatch after alignment, the pictures have too little detail in common to tell. */
const MAX_MISMATCH = 0.42;
/** A shift is shorter than each side over this. */
const MAX_SHIFT_DIVISOR = 3;

/** Unevenness is the part of the motion that no shift accounts for. It tells a shift from a turned camera. */
const UNEVENNESS = {
  /** For a shift by whole pixels, as a share of it. A turn of the game's camera gives about twice this. */
  maxShare: 0.05,
  /** The same for a shift by any other fraction than a half, which is more likely a camera's. */
  maxShareOfFraction: 0.03,
  /** For any shift, however long. */
  maxPixels: 0.15,
  /** A blur in one picture can make an even shift seem uneven by up to this. */
  pixelsFromBlur: 1,
  /** This much of that remains when our picture is blurred as well. */
  pixelsAfterBlur: 0.2,
};
/** For each unit of mismatch: how imprecise a measured shift is, and how far noise alone can seem to move the detail. */
const PIXELS_PER_MISMATCH = { uncertainty: 0.25, noise: 3 };
/** A warp is real if it leaves less than this share of the mismatch. Some warp always fits a codec's blocks a little better. */
const MAX_MISMATCH_RATIO_OF_WARP = 0.85;
/** A shift this near to whole pixels, besides its uncertainty, is one by whole pixels. */
const WHOLE_PIXEL_TOLERANCE = 0.02;
/** A shift is half a pixel each way if it is that near to it, and has at most this ratio to the mismatch of any warp. */
const HALF_PIXEL = { tolerance: 0.15, maxMismatchRatio: 1.04 };
/** A fraction of a shift is given in steps of one over this. */
const STEPS_PER_PIXEL = 20;

/** Scores of `coarseShift`. */
const FLIP = {
  /** Above this score of the upright picture, a flip is not tried. */
  maxUprightScore: 0.7,
  /** The flipped picture must reach this score, and beat the upright one by the margin. */
  minScore: 0.25,
  margin: 0.1,
};

export interface PlacementFit {
  readonly moves: Pick<Resampling, 'flip' | 'shift'>;
  /** Its parts lie off by different amounts. A turned camera is not a shift, so there is none then. */
  readonly isWarped: boolean;
}

/**
 * Whether the actual picture is upside down, and how far it must move, as a whole, to lie on the expected one.
 *
 * @param given the adjustments that the user gave
 */
export function fitPlacement(pair: PicturePair, given: Adjustments): PlacementFit {
  if (!canAlign(pair.expected) || isAligned(pair)) return { moves: {}, isWarped: false };
  const to = detailPyramidOf(pair.expected);
  const { guess, unevenness, ...placement } = estimateShift(pair, to, 0);
  // A sharp picture aligns badly with a blurred one, and may only seem warped.
  const mayBeBlurred = guess && (unevenness < UNEVENNESS.pixelsFromBlur || seemsSofter(pair));
  const blur = mayBeBlurred && fitAdjustments(pair, { ...placement.moves, shift: guess, ...given }).blur;
  if (!blur) return placement;
  // A scaler's grid does not shift along with the picture, so a Gaussian of about its strength stands in for it.
  const actual = resample(pair.actual, { blur: `gauss:${sigmaOf(blur)}` });
  return estimateShift({ ...pair, actual }, to, UNEVENNESS.pixelsAfterBlur);
}

interface ShiftEstimate extends PlacementFit {
  /** The nearest shift, where that was not good enough. */
  readonly guess?: readonly [number, number];
  /** In pixels. */
  readonly unevenness: number;
}

function estimateShift(pair: PicturePair, to: DetailPyramid, minUncertainty: number): ShiftEstimate {
  const { actual, mask } = pair;
  const upright = detailPyramidOf(actual);
  const unflipped = coarseShift(upright, to);
  const flipped = unflipped.score > FLIP.maxUprightScore ? unflipped : coarseShift(upright, to, true);
  const flip = flipped.score > Math.max(FLIP.minScore, unflipped.score + FLIP.margin);
  const moves = flip ? { flip } : {};
  const from = flip ? detailPyramidOf(resample(actual, { flip })) : upright;

  const options = { mask, pointCount: POINTS };
  const plain = align(from, to, [RIGHT, DOWN], { ...options, start: (flip ? flipped : unflipped).shift });
  const motions = [RIGHT, DOWN, ...warpsOf(actual)];
  const start = motions.map((_, at) => plain.amounts[at] ?? 0);
  const { amounts, mismatch, points } = align(from, to, motions, { ...options, start });
  const unevenness = projectFlow(sumOfFlows(motions, amounts), [RIGHT, DOWN], points).residual;
  const [x, y] = plain.amounts;
  const offBy = ([right, down]: readonly number[]): number => Math.max(Math.abs(x - right), Math.abs(y - down));
  const length = Math.hypot(x, y);
  const isMatch = mismatch <= MAX_MISMATCH && Math.max(length, unevenness) >= MIN_MOTION_PIXELS;

  // Programs disagree by half a pixel on where its centre lies.
  const half = [nearest(x, 0.5), nearest(y, 0.5)] as const;
  const isHalf = half.every((pixels) => Math.abs(pixels) === 0.5) && offBy(half) < HALF_PIXEL.tolerance;
  if (isMatch && isHalf && plain.mismatch < HALF_PIXEL.maxMismatchRatio * mismatch)
    return { moves: { ...moves, shift: half }, isWarped: false, unevenness };
  const shift = [nearest(x, 1), nearest(y, 1)] as const;
  const uncertainty = minUncertainty + PIXELS_PER_MISMATCH.uncertainty * mismatch;
  const isEven =
    unevenness <= Math.min(UNEVENNESS.maxShare * length, UNEVENNESS.maxPixels) + uncertainty &&
    offBy(shift) <= WHOLE_PIXEL_TOLERANCE + uncertainty;
  const isShift =
    shift.some(Boolean) &&
    Math.abs(x) < actual.width / MAX_SHIFT_DIVISOR &&
    Math.abs(y) < actual.height / MAX_SHIFT_DIVISOR;
  if (isMatch && isShift && isEven) return { moves: { ...moves, shift }, isWarped: false, unevenness };
  if (isMatch && isShift && unevenness <= UNEVENNESS.maxShareOfFraction * length && unevenness <= UNEVENNESS.maxPixels)
    return { moves: refineShift(pair, { ...moves, shift: [x, y] }), isWarped: false, unevenness };
  const inPlace = align(from, to, [RIGHT, DOWN], { ...options, start: [0, 0], levels: 1, steps: 0 });
  const isBeyondNoise = Math.max(length, unevenness) > PIXELS_PER_MISMATCH.noise * mismatch;
  const isWarped = isMatch && !isEven && isBeyondNoise && mismatch < MAX_MISMATCH_RATIO_OF_WARP * inPlace.mismatch;
  return { moves, isWarped, unevenness, ...(isShift && { guess: shift }) };
}

/** Alignment is biased towards whole pixels, so the last digit comes from a grid search on the error itself. */
function refineShift(pair: PicturePair, rough: Required<Pick<Resampling, 'shift'>>): PlacementFit['moves'] {
  const { expected, actual } = pair;
  const grid = evenGrid(expected, Math.ceil(Math.sqrt((expected.width * expected.height) / POINTS / 4)));
  const sample = expectedAt(pair, rough, grid);
  const [rights, downs] = rough.shift.map((pixels) =>
    [0, -1, 1, -2, 2].map((steps) => (Math.round(STEPS_PER_PIXEL * pixels) + steps) / STEPS_PER_PIXEL + 0),
  );
  const tried = rights.flatMap((right) => downs.map((down) => ({ ...rough, shift: [right, down] as const })));
  return minBy(tried, (moves) => meanErrorOf({ ...sample, actual: resample(actual, moves, grid) }));
}

function nearest(value: number, step: number): number {
  return step * Math.round(value / step) + 0;
}

/** With a shift, these six give the quadratic flow model, which can follow any small turn or zoom of a camera. */
function warpsOf({ width, height }: Size): FlowField[] {
  const warps: FlowField[] = [
    (x) => [x, 0],
    (_, y) => [y, 0],
    (x) => [0, x],
    (_, y) => [0, y],
    (x, y) => [x * x, x * y],
    (x, y) => [x * y, y * y],
  ];
  return warps.map((warp) => (x, y) => warp((2 * x - width) / width, (2 * y - height) / width));
}
