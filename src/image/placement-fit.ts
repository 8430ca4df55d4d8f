import {
  align,
  canAlign,
  DOWN,
  detailOf,
  flowOf,
  imitate,
  liesInPlace,
  type Motion,
  RIGHT,
  roughShift,
} from './align.ts';
import type { PicturePair } from './metrics.ts';
import type { Size } from './picture.ts';
import { type Resampling, resample } from './resample.ts';

const POINTS = 1200;
/** In pixels. Less than this is no shift. */
export const LEAST_MOVE = 0.18;
/** Of a shift. A turn of the game's camera moves the edges of the picture unevenly by about twice this. */
const MOST_UNEVEN = 0.05;
const MOST_MISMATCH = 0.42;

export interface Placement {
  readonly moves: Pick<Resampling, 'flip' | 'shift'>;
  /** Its parts lie off by different amounts, and the shift is only the nearest to that. */
  readonly isWarped: boolean;
}

/** Whether the actual picture is upside down, and how far it must move, as a whole, to lie on the expected one. */
export function fitPlacement(pair: PicturePair): Placement {
  const { expected, actual, mask } = pair;
  if (!canAlign(expected) || liesInPlace(pair)) return { moves: {}, isWarped: false };
  const [upright, to] = [detailOf(actual), detailOf(expected)];
  const [asItIs, turnedOver] = [roughShift(upright, to), roughShift(upright, to, true)];
  const flip = turnedOver.score > Math.max(0.25, asItIs.score + 0.1);
  const from = flip ? detailOf(resample(actual, { flip })) : upright;
  const motions = [RIGHT, DOWN, ...warpsOf(expected)];
  const start = motions.map((_, at) => (flip ? turnedOver : asItIs).shift[at] ?? 0);
  const { amounts, mismatch, points } = align(from, to, motions, { start, mask, pointCount: POINTS });
  const even = imitate(flowOf(motions, amounts), [RIGHT, DOWN], points);
  const length = Math.hypot(...even.amounts);
  const moves = flip ? { flip } : {};
  if (mismatch > MOST_MISMATCH || Math.max(length, even.miss) < LEAST_MOVE) return { moves, isWarped: false };
  // A poor match is measured less precisely.
  const isWarped = even.miss > Math.min(MOST_UNEVEN * length, 0.15) + 0.25 * mismatch;
  const plain = align(from, to, [RIGHT, DOWN], { start: even.amounts, mask, pointCount: POINTS, levels: 2 });
  const [right, down] = plain.amounts.map((pixels) =>
    Math.abs(pixels - Math.round(pixels)) < LEAST_MOVE ? Math.round(pixels) + 0 : Math.round(4 * pixels) / 4,
  );
  return { moves: right === 0 && down === 0 ? moves : { ...moves, shift: [right, down] }, isWarped };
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
