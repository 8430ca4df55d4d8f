/**
 * From a step away, a walker sees the same hills and other ground. No gradient leads from there to his place, so thousands
 * of small moves are tried on one drawn frame, by reprojecting its pixels.
 */
import { largestBy, sumOf } from '../core/collections.ts';
import { clamp } from '../core/math.ts';
import { projectFlow } from '../explain/fit/align.ts';
import { correctCamera, RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import type { CameraGuess, DrawnGuess } from './drawer.ts';
import { type DetailPair, motionsOf } from './match.ts';
import { evenPoint } from './model/places.ts';

/** The moves reach so many units sideways, upwards and ahead. Most are shorter. */
const REACH = [2, 1, 2];
const MOVES = 5000;
/** So many of the best then climb by random steps, of this share of the reach and of half a pixel's turn. */
const CLIMB = { starts: 24, steps: 120, share: 0.1 };
/** The level of the pyramid is about so many pixels wide, and about so many of them are moved. */
const LEVEL_WIDTH = 160;
const POINTS = 1200;
/** Each move comes with the turn that keeps this furthest share of the picture in its place. */
const ANCHORED_SHARE = 0.35;

interface Shift {
  readonly move: readonly number[];
  /** In radians. */
  readonly turn: readonly number[];
  readonly score: number;
}

export function shifted(drawn: DrawnGuess, { ours, theirs, mask }: DetailPair): CameraGuess {
  const { guess, picture, inverseDepth } = drawn;
  const level = clamp(Math.round(Math.log2(picture.width / LEVEL_WIDTH)), 0, ours.length - 1);
  const { width, height, values } = ours[level];
  const seen = theirs[level].values;
  const scale = 2 ** level;
  const inPicture = (at: number): number => scale * (Math.floor(at / width) * picture.width + (at % width));
  // The detail is 0 along the picture's edges.
  const usable = [...values.keys()].filter(
    (at) => values[at] && !mask[inPicture(at)] && inverseDepth[inPicture(at)] > 0,
  );
  const chosen = usable.filter((_, index) => (index * 0.618034) % 1 < POINTS / usable.length);
  const far = chosen
    .map(inPicture)
    .sort((a, b) => inverseDepth[a] - inverseDepth[b])
    .slice(0, ANCHORED_SHARE * chosen.length);
  const anchors = far.map((pixel) => [pixel % picture.width, Math.floor(pixel / picture.width)] as const);
  const motions = motionsOf(drawn);
  const turnsOfMoves = motions.slice(3).map((move) => projectFlow(move, motions.slice(0, 3), anchors).amounts);

  // Right, up, nearness and detail. The first two are in focal lengths.
  const focal = width / 2 / Math.tan(guess.camera.fov / 2);
  const points = Float32Array.from(
    chosen.flatMap((at) => [
      ((at % width) - width / 2) / focal,
      (height / 2 - Math.floor(at / width)) / focal,
      inverseDepth[inPicture(at)],
      values[at],
    ]),
  );
  const covered = Uint8Array.from(values.keys(), (at) => mask[inPicture(at)]);
  const agreementAfter = ([right, up, ahead]: readonly number[], [yaw, pitch, roll]: readonly number[]): number => {
    let sum = 0;
    for (let at = 0; at < points.length; at += 4) {
      const x = points[at] - right * points[at + 2];
      const y = points[at + 1] - up * points[at + 2];
      const z = 1 - ahead * points[at + 2];
      const zoom = focal / (z + yaw * x + pitch * y);
      const column = width / 2 + 0.5 + zoom * (x - yaw * z - roll * y);
      const row = height / 2 + 0.5 - zoom * (y - pitch * z + roll * x);
      if (!(zoom > 0 && column >= 0 && row >= 0 && column < width && row < height)) continue;
      const pixel = (row | 0) * width + (column | 0);
      if (!covered[pixel]) sum += points[at + 3] * seen[pixel];
    }
    return sum;
  };

  const tried = (index: number, from: Shift, share: number): Shift => {
    const [point, other] = [evenPoint(index), evenPoint(7 * index)];
    const step = REACH.map((reach, axis) => share * reach * (2 * point[axis] - 1) * Math.sqrt(point[3]));
    const move = from.move.map((amount, axis) => amount + step[axis]);
    const turn = from.turn.map(
      (amount, axis) =>
        amount -
        sumOf(step, (length, along) => length * turnsOfMoves[along][axis]) +
        (share < 1 ? (2 * other[axis] - 1) / (2 * focal) : 0),
    );
    return { move, turn, score: agreementAfter(move, turn) };
  };
  const still = { move: [0, 0, 0], turn: [0, 0, 0], score: 0 };
  const starts = Array.from({ length: MOVES }, (_, index) => tried(index, still, 1)).sort((a, b) => b.score - a.score);
  const climbed = starts.slice(0, CLIMB.starts).map((start) => {
    let top = start;
    for (let index = 0; index < CLIMB.steps; index++) {
      const next = tried(index, top, CLIMB.share);
      if (next.score > top.score) top = next;
    }
    return top;
  });
  const best = largestBy(climbed, ({ score }) => score) as Shift;
  const [yaw, pitch, roll] = best.turn.map((radians) => radians / RADIANS_PER_DEGREE);
  const [right, up, ahead] = best.move;
  return {
    ...guess,
    camera: correctCamera(guess.camera, { turnCamera: [yaw, pitch, roll], moveCamera: [right, up, ahead] }),
  };
}
