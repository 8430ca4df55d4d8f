/** Where to start the search for a camera that is too far off to be reached by small steps. */

import { RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import { type Alignment, align, CAUCHY_SCALE, coarseShift, type DetailPyramid, type FlowField } from './fit/align.ts';
import { minBy } from './fit/numbers.ts';

/** Starts are tried on this many of the coarsest levels, with about this many points. */
const LEVELS = 2;
const POINTS = 400;
/** Moves of the camera, as shares of the median distance of what it sees. */
const SIDEWAYS = [0, 0.07, 0.14, 0.22, 0.32, 0.45].flatMap((share) => (share ? [share, -share] : [0]));
const AHEAD = [0, 0.15, -0.15];
const UPWARDS = [0.07, -0.07, 0.16, -0.16];
/** The mismatch of detail that has nothing in common, which a point counts as once it has left the picture. */
const UNRELATED = 0.55;

type CameraStart = Pick<Alignment, 'amounts' | 'mismatch'>;

/**
 * Aligns the coarse detail from each of a grid of moves, with the turn that fits best and with none. Drawing is not
 * needed, since a pixel's depth says where a move takes it.
 *
 * @param motions turn right, up and clockwise; move right, up and ahead
 * @returns the best start, and the mismatch of staying in place
 */
export function bestStart(
  fromAll: DetailPyramid,
  toAll: DetailPyramid,
  motions: readonly FlowField[],
  inverseDepth: Float32Array,
): CameraStart & { readonly inPlace: number } {
  const [from, to] = [fromAll, toAll].map((pyramid) => pyramid.slice(-LEVELS));
  const scale = 2 ** (fromAll.length - from.length);
  const coarse = motions.map(
    (motion): FlowField =>
      (x, y) => {
        const [right, down] = motion((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5);
        return [right / scale, down / scale];
      },
  );
  const alignFrom = (start: readonly number[], steps?: number): CameraStart => {
    const { amounts, mismatch, inside } = align(from, to, coarse, { start, steps, pointCount: POINTS });
    return { amounts, mismatch: mismatch + (1 - inside) * (UNRELATED - CAUCHY_SCALE) };
  };

  const near = inverseDepth.filter((value, pixel) => pixel % 7 === 0 && value > 0).sort();
  const distance = 1 / (near[near.length >> 1] ?? 1);
  const { width, height } = fromAll[0];
  const pixelsPerDegree = [0, 1].map((axis) => motions[axis](width / 2, height / 2)[axis]);
  const turn = coarseShift(fromAll, toAll).shift.map((pixels, axis) => pixels / pixelsPerDegree[axis]);
  const moves = [
    ...SIDEWAYS.flatMap((right) => AHEAD.map((ahead) => [right, 0, ahead])),
    ...UPWARDS.map((up) => [0, up, 0]),
  ];
  const starts = moves.flatMap((move) => {
    // The best shift may be that of the middle distance, which the move itself accounts for in part.
    const rest = turn.map((degrees, axis) => degrees - move[axis] / RADIANS_PER_DEGREE);
    return [[0, 0], rest].map((turns) => [...turns, 0, ...move.map((share) => share * distance)]);
  });
  const best = minBy(
    starts.map((start) => alignFrom(start)),
    ({ mismatch }) => mismatch,
  );
  return { ...best, inPlace: alignFrom([0, 0, 0, 0, 0, 0], 0).mismatch };
}
