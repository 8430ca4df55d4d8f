import type { Adjustments } from '../../image/adjust.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import type { Size } from '../../image/picture.ts';
import { evenGrid, type Resampling, resample } from '../../image/resample.ts';
import { expectedAt, fitAdjustments, seemsSofter } from './adjustments.ts';
import {
  align,
  canAlign,
  type Detail,
  DOWN,
  detailOf,
  flowOf,
  imitate,
  liesInPlace,
  type Motion,
  RIGHT,
  roughShift,
} from './align.ts';

const POINTS = 1200;
/** In pixels. Less than this is no shift. */
const LEAST_MOVE = 0.18;
/** Of a shift. A turn of the game's camera moves the edges of the picture unevenly by about twice this. */
const MOST_UNEVEN = 0.05;
const SURELY_EVEN = 0.03;
const MOST_UNEVEN_PIXELS = 0.15;
/** In pixels. A blur in one picture can make an even shift seem this uneven. */
const MOST_FEIGNED = 1;
/** In pixels. So much of that stays when our picture is blurred as well. */
const BLURRED_DOUBT = 0.2;
/** In pixels, for each unit of mismatch. Noise alone can seem to move the detail so far. */
const FEIGNED_BY_NOISE = 3;
const SURE_MATCH = 0.7;
const MOST_MISMATCH = 0.42;

export interface Placement {
  readonly moves: Pick<Resampling, 'flip' | 'shift'>;
  /** Its parts lie off by different amounts. A turned camera is not a shift, so there is none then. */
  readonly isWarped: boolean;
}

/**
 * Whether the actual picture is upside down, and how far it must move, as a whole, to lie on the expected one.
 *
 * @param given what the user has settled
 */
export function fitPlacement(pair: PicturePair, given: Adjustments): Placement {
  if (!canAlign(pair.expected) || liesInPlace(pair)) return { moves: {}, isWarped: false };
  const to = detailOf(pair.expected);
  const { guess, unevenness, ...placement } = attempt(pair, to, 0);
  // A sharp picture aligns badly with a blurred one, and may only seem warped.
  const mayBeBlurred = guess && (unevenness < MOST_FEIGNED || seemsSofter(pair));
  const blur = mayBeBlurred && fitAdjustments(pair, { ...placement.moves, shift: guess, ...given }).blur;
  if (!blur) return placement;
  // A scaler's grid does not shift along with the picture, so a Gaussian of about its strength stands in for it.
  const [kind, size] = blur.split(':');
  const actual = resample(pair.actual, { blur: kind === 'gauss' ? blur : `gauss:${Number(size) / 2.7}` });
  return attempt({ ...pair, actual }, to, BLURRED_DOUBT);
}

interface Attempt extends Placement {
  /** The nearest shift, where that was not good enough. */
  readonly guess?: readonly [number, number];
  /** In pixels. */
  readonly unevenness: number;
}

function attempt(pair: PicturePair, to: Detail, leastDoubt: number): Attempt {
  const { actual, mask } = pair;
  const upright = detailOf(actual);
  const asItIs = roughShift(upright, to);
  const turnedOver = asItIs.score > SURE_MATCH ? asItIs : roughShift(upright, to, true);
  const flip = turnedOver.score > Math.max(0.25, asItIs.score + 0.1);
  const moves = flip ? { flip } : {};
  const from = flip ? detailOf(resample(actual, { flip })) : upright;

  const options = { mask, pointCount: POINTS };
  const plain = align(from, to, [RIGHT, DOWN], { ...options, start: (flip ? turnedOver : asItIs).shift });
  const motions = [RIGHT, DOWN, ...warpsOf(actual)];
  const start = motions.map((_, at) => plain.amounts[at] ?? 0);
  const { amounts, mismatch, points } = align(from, to, motions, { ...options, start });
  const unevenness = imitate(flowOf(motions, amounts), [RIGHT, DOWN], points).miss;
  const [x, y] = plain.amounts;
  const offBy = ([right, down]: readonly number[]): number => Math.max(Math.abs(x - right), Math.abs(y - down));
  const length = Math.hypot(x, y);
  const isMatch = mismatch <= MOST_MISMATCH && Math.max(length, unevenness) >= LEAST_MOVE;

  // Programs disagree by half a pixel on where its centre lies.
  const half = [nearest(x, 0.5), nearest(y, 0.5)] as const;
  const isHalf = half.every((pixels) => Math.abs(pixels) === 0.5) && offBy(half) < 0.15;
  if (isMatch && isHalf && plain.mismatch < 1.04 * mismatch)
    return { moves: { ...moves, shift: half }, isWarped: false, unevenness };
  const shift = [nearest(x, 1), nearest(y, 1)] as const;
  // A poor match is measured less precisely.
  const doubt = leastDoubt + 0.25 * mismatch;
  const isEven =
    unevenness <= Math.min(MOST_UNEVEN * length, MOST_UNEVEN_PIXELS) + doubt && offBy(shift) <= 0.02 + doubt;
  const isShift = shift.some(Boolean) && Math.abs(x) < actual.width / 3 && Math.abs(y) < actual.height / 3;
  if (isMatch && isShift && isEven) return { moves: { ...moves, shift }, isWarped: false, unevenness };
  // Any other fraction is a camera's, unless it is far more even than a turn could be.
  if (isMatch && isShift && unevenness <= SURELY_EVEN * length && unevenness <= MOST_UNEVEN_PIXELS)
    return { moves: finerShift(pair, { ...moves, shift: [x, y] }), isWarped: false, unevenness };
  const isWarped = isMatch && !isEven && Math.max(length, unevenness) > FEIGNED_BY_NOISE * mismatch;
  return { moves, isWarped, unevenness, ...(isShift && { guess: shift }) };
}

/** Aligning is drawn a little towards whole pixels, so the last digit comes from the error itself. */
function finerShift(pair: PicturePair, rough: Required<Pick<Resampling, 'shift'>>): Placement['moves'] {
  const { expected, actual } = pair;
  const grid = evenGrid(expected, Math.ceil(Math.sqrt((expected.width * expected.height) / POINTS / 4)));
  const sample = expectedAt(pair, rough, grid);
  const [rights, downs] = rough.shift.map((pixels) =>
    [0, -1, 1, -2, 2].map((steps) => (Math.round(20 * pixels) + steps) / 20 + 0),
  );
  const tried = rights.flatMap((right) => downs.map((down) => ({ ...rough, shift: [right, down] as const })));
  const errors = tried.map((moves) => meanErrorOf({ ...sample, actual: resample(actual, moves, grid) }));
  return tried[errors.indexOf(Math.min(...errors))];
}

function nearest(value: number, step: number): number {
  return step * Math.round(value / step) + 0;
}

/** With a shift, these can follow any small turn or zoom of a camera. */
function warpsOf({ width, height }: Size): Motion[] {
  const warps: Motion[] = [
    (x) => [x, 0],
    (_, y) => [y, 0],
    (x) => [0, x],
    (_, y) => [0, y],
    (x, y) => [x * x, x * y],
    (x, y) => [x * y, y * y],
  ];
  return warps.map((warp) => (x, y) => warp((2 * x - width) / width, (2 * y - height) / width));
}
