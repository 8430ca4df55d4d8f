/** Finds where an object stands in the target, by sliding its own pixels, each at its own depth, over the picture. */

import { distance, type PicturePair } from '../image/metrics.ts';
import { wordsOf } from '../image/picture.ts';
import { align, canAlign, detailOf, type Motion } from './fit/align.ts';
import { differenceMap, noiseCeiling } from './fit/evidence.ts';
import type { Drawn } from './redraw.ts';

/** In the world. */
export type Move = [number, number, number];

const FEWEST_POINTS = 8;
const COARSE_POINTS = 60;
const FINE_POINTS = 600;
const MOST_PLACES = 4000;
/** How much larger or smaller the object may have become. */
const SCALES = [0.55, 0.67, 0.82, 1, 1.22, 1.5, 1.85];
/** In sizes of the object. */
const REACH = 10;
/** In the world. No camera sees further. */
const FURTHEST = 10_000;
/** Along its outline an object's detail is partly that of what stays behind it, so aligning falls short. */
const OVERSHOOT = 1.5;
const PLACES_REFINED = 6;
/** Of what the object would gain if it matched perfectly. */
const LEAST_MATCH = 0.3;

interface Shown extends Drawn {
  isOwn(pixel: number): boolean;
}

/** The target, and the frame drawn without the object. */
interface Background extends PicturePair {
  readonly nearness: Float32Array;
}

/** A pixel of the object: right, down and ahead of the eye, and its colour. */
interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly color: number;
}

/** The pixel that the object's anchor goes to, and the logarithm of how much larger the object gets. */
type Place = readonly [x: number, y: number, growth: number];

/** The moves that are worth drawing; none if the object is nowhere to be seen. */
export function findMoves(shown: Shown, background: Background): Move[] {
  const { picture, camera } = shown;
  const { width, height } = picture;
  const focal = width / 2 / Math.tan(camera.fov / 2);
  const points = pointsOf(shown, background, focal);
  if (points.length < FEWEST_POINTS) return [];
  const middle = (['x', 'y'] as const).map(
    (axis) => points.reduce((sum, point) => sum + point[axis] / point.z, 0) / points.length,
  );
  const offCentre = ({ x, y, z }: Point): number => Math.hypot(x / z - middle[0], y / z - middle[1]);
  const anchor = points.reduce((best, point) => (offCentre(point) < offCentre(best) ? point : best));
  const home: Place = [width / 2 + (focal * anchor.x) / anchor.z, height / 2 + (focal * anchor.y) / anchor.z, 0];
  const offsetOf = ([x, y, growth]: Place): number[] => {
    const z = anchor.z / Math.exp(growth);
    return [((x - width / 2) * z) / focal - anchor.x, ((y - height / 2) * z) / focal - anchor.y, z - anchor.z];
  };
  const [few, many] = [COARSE_POINTS, FINE_POINTS].map((count) => thinned(points, count));
  const matchOf = (place: Place, some: readonly Point[]): Match => match(some, offsetOf(place), focal, background);
  const gainOf = (place: Place, some: readonly Point[]): number => matchOf(place, some).gain * Math.exp(place[2]);

  const size = Math.sqrt(points.length);
  const { places, step } = likelyPlaces(background, home, REACH * size, size / 8);
  const [best] = places
    .flatMap(([x, y]) => SCALES.map((scale): Place => [x, y, Math.log(scale)]))
    .map((place) => ({ place, gain: gainOf(place, few) }))
    .sort((a, b) => b.gain - a.gain)
    .slice(0, PLACES_REFINED)
    .concat({ place: home, gain: 0 })
    .map(({ place }) => climb(place, step, size, (each) => gainOf(each, many)))
    .sort((a, b) => b.gain - a.gain);
  const { gain, possible } = matchOf(best.place, many);
  if (!(gain > LEAST_MATCH * possible)) return [];

  const moveOf = (place: Place): number[] => {
    const [x, y, z] = offsetOf(place);
    return camera.right.map((right, axis) => x * right - y * camera.up[axis] + z * camera.forward[axis]);
  };
  // Size tells distance poorly. Most things move along the ground, so the place on that line of sight that keeps the
  // object's height is tried as well.
  const [found, further] = [0, -0.1].map((more) => moveOf([best.place[0], best.place[1], best.place[2] + more]));
  const along = found[2] / (found[2] - further[2]);
  const level = Math.abs(along) < 2 ? [found.map((value, axis) => value + along * (further[axis] - value))] : [];
  return distinctMoves([...level, found], [0, 0, 0]);
}

/** For an object that `soFar` has brought near its place: what aligning its pixels makes of that, level and not. */
export function refineMove(shown: Shown, { expected, mask }: PicturePair, soFar: Move): Move[] {
  const { picture, camera, isOwn } = shown;
  const { width, height } = picture;
  if (!canAlign(picture)) return [];
  const focal = width / 2 / Math.tan(camera.fov / 2);
  const near = shown.nearness();
  const motions = [0, 1, 2].map(
    (axis): Motion =>
      (x, y) => {
        const nearness = near[Math.floor(y) * width + Math.floor(x)];
        const [right, up, ahead] = [camera.right[axis], camera.up[axis], camera.forward[axis]];
        return [
          (focal * right - (x - width / 2) * ahead) * nearness,
          (-focal * up - (y - height / 2) * ahead) * nearness,
        ];
      },
  );
  const others = new Uint8Array(width * height).map((_, pixel) => Number(!isOwn(pixel) || mask?.[pixel] === 1));
  const ownCount = others.reduce((count, other) => count + 1 - other, 0);
  const options = { mask: others, pointCount: (FINE_POINTS * others.length) / (ownCount || 1), levels: 2 };
  const [from, to] = [picture, expected].map(detailOf);
  const moves = (soFar[2] === 0 ? [2, 3] : [3]).map((count) => {
    const { amounts } = align(from, to, motions.slice(0, count), { ...options, start: Array(count).fill(0) });
    return soFar.map((value, axis) => value + OVERSHOOT * (amounts[axis] ?? 0));
  });
  return distinctMoves(moves, soFar);
}

function distinctMoves(moves: readonly (readonly number[])[], known: Move): Move[] {
  const rounded = moves.map((move) => move.map((value) => Number(value.toFixed(2)) + 0) as Move);
  const isSane = (move: Move): boolean => move.every((value) => Math.abs(value) < FURTHEST);
  return rounded.filter(
    (move, at) => isSane(move) && String(move) !== String(known) && String(move) !== String(rounded[at - 1]),
  );
}

/** Only where the object wrote depth: its smoke and glow have none. */
function pointsOf({ picture, isOwn, nearness }: Shown, background: Background, focal: number): Point[] {
  const { width, height } = picture;
  const [colors, near] = [wordsOf(picture), nearness()];
  const points: Point[] = [];
  for (let pixel = 0; pixel < colors.length; pixel++) {
    if (!isOwn(pixel) || !(near[pixel] > background.nearness[pixel])) continue;
    const z = 1 / near[pixel];
    const [x, y] = [(pixel % width) - width / 2, Math.floor(pixel / width) - height / 2];
    points.push({ x: (x * z) / focal, y: (y * z) / focal, z, color: colors[pixel] });
  }
  return points;
}

function thinned<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, at) => items[Math.floor(((at + ((at * 0.618) % 1)) * items.length) / count)],
  );
}

/** Pixels near `home` where the target shows something that the background lacks, and how far apart they lie. */
function likelyPlaces(
  background: Background,
  home: Place,
  reach: number,
  leastStep: number,
): { places: number[][]; step: number } {
  const { width, height } = background.expected;
  const differences = differenceMap(background);
  const ceiling = noiseCeiling(differences);
  for (let step = Math.max(1, Math.floor(leastStep)); ; step++) {
    const places: number[][] = [];
    for (let y = 0; y < height; y += step) {
      for (let x = 0; x < width; x += step) {
        if (differences[y * width + x] > ceiling && Math.hypot(x - home[0], y - home[1]) <= reach) places.push([x, y]);
      }
    }
    if (places.length <= MOST_PLACES) return { places, step };
  }
}

interface Match {
  /** How much better the object's colours fit the target than the background's do, and the most that could be. */
  readonly gain: number;
  readonly possible: number;
}

function match(
  points: readonly Point[],
  [dx, dy, dz]: readonly number[],
  focal: number,
  background: Background,
): Match {
  const { width, height } = background.expected;
  const [theirs, behind] = [wordsOf(background.expected), wordsOf(background.actual)];
  let gain = 0;
  let possible = 0;
  for (const point of points) {
    const z = point.z + dz;
    const x = width / 2 + (focal * (point.x + dx)) / z;
    const y = height / 2 + (focal * (point.y + dy)) / z;
    if (!(z > 0 && x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) continue;
    for (let corner = 0; corner < 4; corner++) {
      const weight = (corner & 1 ? x % 1 : 1 - (x % 1)) * (corner & 2 ? y % 1 : 1 - (y % 1));
      const pixel = ((y | 0) + (corner >> 1)) * width + (x | 0) + (corner & 1);
      // The slack keeps a foot from counting as under the ground that it stands on.
      if (background.mask?.[pixel] || background.nearness[pixel] * z > 1.1) continue;
      gain += weight * (distance(theirs[pixel], behind[pixel]) - distance(theirs[pixel], point.color));
      possible += weight * distance(point.color, behind[pixel]);
    }
  }
  return { gain, possible };
}

/** Goes uphill along each axis, in steps that halve down to a tenth of a pixel. */
function climb(
  start: Place,
  firstStep: number,
  size: number,
  gainOf: (place: Place) => number,
): { place: Place; gain: number } {
  let best = { place: start, gain: gainOf(start) };
  for (let step = firstStep; step > 0.1; ) {
    const [x, y, growth] = best.place;
    const sides = [-step, step].flatMap((by): Place[] => [
      [x + by, y, growth],
      [x, y + by, growth],
      [x, y, growth + (2 * by) / size],
    ]);
    const [next] = sides.map((place) => ({ place, gain: gainOf(place) })).sort((a, b) => b.gain - a.gain);
    if (next.gain > best.gain && Math.abs(next.place[2]) < 1) best = next;
    else step /= 2;
  }
  return best;
}
