/**
 * Finds how one picture lies in another, to a small part of a pixel. It matches detail and not levels, so another tone
 * or hour does not disturb it, and it goes from coarse to fine, so the pictures may lie far apart.
 */

import type { Mask } from '../../image/mask.ts';
import type { PicturePair } from '../../image/metrics.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { LeastSquares } from './least-squares.ts';

const COARSEST_WIDTH = 72;
const LEAST_SIDE = 12;
/** Detail is a pixel less its four neighbours at this distance. */
const DETAIL_REACH = 2;
/** Of each side. */
const FURTHEST_SHIFT = 0.2;
const MOST_STEPS = 8;
const SETTLED_PIXELS = 0.002;
/** A miss of this size, on the detail's scale of −1 to 1, counts half. */
const OUTLIER = 0.3;

interface Plane extends Size {
  readonly values: Float32Array;
}

/** A picture's detail at its own size, at half of that, and so on. */
export type Detail = readonly Plane[];

/** One way in which pixels can move: how far right and down one unit of it takes the pixel at x, y. */
export type Motion = (x: number, y: number) => readonly [number, number];

export const RIGHT: Motion = () => [1, 0];
export const DOWN: Motion = () => [0, 1];

export interface Alignment {
  /** Of each motion. */
  readonly amounts: readonly number[];
  /** What is left: 0 for equal detail, and about 0.5 for pictures that have nothing in common. */
  readonly mismatch: number;
  /** The pixels that it was measured at. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

export function canAlign({ width, height }: Size): boolean {
  return Math.min(width, height) >= LEAST_SIDE;
}

export function detailOf(picture: Picture): Detail {
  const planes: Plane[] = [];
  for (let plane = brightnessOf(picture); ; plane = halved(plane)) {
    planes.push(detailPlane(plane));
    if (Math.max(plane.width, plane.height) <= COARSEST_WIDTH || Math.min(plane.width, plane.height) < 2 * LEAST_SIDE)
      return planes;
  }
}

/** A quick look at a few thousand pixels, which spares most pairs the rest: the same edges, and neither to one side. */
export function liesInPlace({ expected, actual, mask }: PicturePair): boolean {
  const { width, height } = expected;
  const stride = Math.max(1, Math.floor((width * height) / 6000)) | 1;
  const edgeAt = ({ pixels }: Picture, pixel: number, step: number): number => {
    const rise = pixels[4 * (pixel + step) + 1] - pixels[4 * pixel + 1];
    return rise / (Math.abs(rise) + 4);
  };
  return [1, width].every((step) => {
    let [before, here, after, theirs, ours] = [0, 0, 0, 0, 0];
    for (let pixel = width; pixel < width * (height - 2); pixel += stride) {
      if (mask?.[pixel]) continue;
      const [their, our] = [edgeAt(expected, pixel, step), edgeAt(actual, pixel, step)];
      before += our * edgeAt(expected, pixel - step, step);
      after += our * edgeAt(expected, pixel + step, step);
      here += their * our;
      theirs += their * their;
      ours += our * our;
    }
    return (
      here >= 0.5 * Math.sqrt(theirs * ours) && Math.abs(before - after) <= 0.12 * (here - Math.min(before, after))
    );
  });
}

/** Tries every shift on the coarsest level. The score is 1 for a perfect match, and near 0 for none. */
export function roughShift(from: Detail, to: Detail, flip: boolean = false): { shift: number[]; score: number } {
  const level = from.length - 1;
  const [reachX, reachY] = [from[level].width, from[level].height].map((side) => Math.ceil(FURTHEST_SHIFT * side));
  let best = { shift: [0, 0], score: correlation(from[level], to[level], 0, 0, flip) };
  for (let down = -reachY; down <= reachY; down++) {
    for (let right = -reachX; right <= reachX; right++) {
      const score = correlation(from[level], to[level], right, down, flip);
      if (score > best.score) best = { shift: [right << level, down << level], score };
    }
  }
  return best;
}

interface AlignOptions {
  readonly start: readonly number[];
  readonly mask?: Mask;
  readonly pointCount: number;
  /** Works on this many levels, from the finest. By default on all. */
  readonly levels?: number;
  /** At most so many on each level. With 0 it only measures. */
  readonly steps?: number;
}

/** The amounts of `motions` that take the pixels of `from` to their places in `to`, by Gauss-Newton steps. */
export function align(from: Detail, to: Detail, motions: readonly Motion[], options: AlignOptions): Alignment {
  const { start, mask, pointCount, levels = from.length, steps = MOST_STEPS } = options;
  let result: Alignment = { amounts: start, mismatch: 1, points: [] };
  for (let level = Math.min(levels, from.length) - 1; level >= 0; level--) {
    const scale = 2 ** level;
    const inPicture = (at: number): number => (at + 0.5) * scale - 0.5;
    const isSeen = (x: number, y: number): boolean =>
      !mask?.[Math.floor(inPicture(y)) * from[0].width + Math.floor(inPicture(x))];
    const places = steepPlaces(from[level], pointCount, isSeen);
    const points = places.map(([x, y]) => [inPicture(x), inPicture(y)] as const);
    const moves = new Float32Array(2 * motions.length * points.length);
    let at = 0;
    for (const [x, y] of points) {
      for (const motion of motions) {
        const move = motion(x, y);
        moves[at++] = move[0] / scale;
        moves[at++] = move[1] / scale;
      }
    }
    result = {
      ...settle(from[level], to[level], Int32Array.from(places.flat()), moves, result.amounts, steps),
      points,
    };
  }
  return result;
}

/**
 * The amounts of `motions` that come nearest to moving the points as `flow` does, and the pixels by which they miss it,
 * as a root mean square. Without motions, that is how far `flow` moves them.
 */
export function imitate(
  flow: Motion,
  motions: readonly Motion[],
  points: Alignment['points'],
): { amounts: number[]; miss: number } {
  const equations = new LeastSquares(motions.length);
  const some = points.filter((_, at) => at % Math.ceil(points.length / 300) === 0);
  for (const [x, y] of some) {
    const [wanted, moves] = [flow(x, y), motions.map((motion) => motion(x, y))];
    for (const axis of [0, 1]) {
      const row = moves.map((move) => move[axis]);
      equations.add(row, wanted[axis]);
    }
  }
  const amounts = equations.solve();
  const missed = flowOf([flow, ...motions], [-1, ...amounts]);
  const squares = some.reduce((sum, [x, y]) => sum + Math.hypot(...missed(x, y)) ** 2, 0);
  return { amounts, miss: Math.sqrt(squares / (some.length || 1)) };
}

export function flowOf(motions: readonly Motion[], amounts: readonly number[]): Motion {
  return (x, y) => {
    const sum: [number, number] = [0, 0];
    for (const [index, motion] of motions.entries()) {
      const move = motion(x, y);
      sum[0] += amounts[index] * move[0];
      sum[1] += amounts[index] * move[1];
    }
    return sum;
  };
}

function settle(
  from: Plane,
  to: Plane,
  places: Int32Array,
  moves: Float32Array,
  start: readonly number[],
  steps: number,
): Omit<Alignment, 'points'> {
  const { width, height, values } = from;
  const count = start.length;
  const amounts = Float64Array.from(start);
  const row = new Float64Array(count);
  const landed = new Float32Array(places.length);
  let mismatch = 1;
  for (let step = 0; ; step++) {
    const equations = new LeastSquares(count);
    let missed = 0;
    let moved = 0;
    for (let point = 0; point < places.length; point += 2) {
      let x = places[point];
      let y = places[point + 1];
      const at = y * width + x;
      for (let k = 0, move = point * count; k < count; k++, move += 2) {
        x += amounts[k] * moves[move];
        y += amounts[k] * moves[move + 1];
      }
      moved += Math.abs(x - landed[point]) + Math.abs(y - landed[point + 1]);
      landed[point] = x;
      landed[point + 1] = y;
      if (!(x >= 1 && y >= 1 && x < width - 2 && y < height - 2)) {
        missed += OUTLIER;
        continue;
      }
      const miss = values[at] - valueAt(to, x, y);
      // The mean of both pictures' slopes reaches further than either.
      const slopeX = (values[at + 1] - values[at - 1] + valueAt(to, x + 1, y) - valueAt(to, x - 1, y)) / 4;
      const slopeY = (values[at + width] - values[at - width] + valueAt(to, x, y + 1) - valueAt(to, x, y - 1)) / 4;
      for (let k = 0, move = point * count; k < count; k++, move += 2)
        row[k] = slopeX * moves[move] + slopeY * moves[move + 1];
      equations.add(row, miss, 1 / (1 + (miss / OUTLIER) ** 2));
      missed += Math.abs(miss);
    }
    mismatch = places.length > 0 ? (2 * missed) / places.length : 1;
    if (step === steps || 2 * moved <= SETTLED_PIXELS * places.length) break;
    for (const [k, change] of equations.solve().entries()) amounts[k] += change;
  }
  return { amounts: [...amounts], mismatch };
}

function valueAt({ width, values }: Plane, x: number, y: number): number {
  const left = x | 0;
  const top = y | 0;
  const at = top * width + left;
  const upper = values[at] + (x - left) * (values[at + 1] - values[at]);
  const lower = values[at + width] + (x - left) * (values[at + width + 1] - values[at + width]);
  return upper + (y - top) * (lower - upper);
}

/** About `count` places spread over the plane, each the steepest on the diagonal of its square. */
function steepPlaces(
  { width, height, values }: Plane,
  count: number,
  isSeen: (x: number, y: number) => boolean,
): [number, number][] {
  const side = Math.max(1, Math.round(Math.sqrt((width * height) / count)));
  const edge = DETAIL_REACH + 1;
  const places: [number, number][] = [];
  for (let top = edge; top + side <= height - edge; top += side) {
    for (let left = edge; left + side <= width - edge; left += side) {
      let steepest = 0.05;
      let found = -1;
      for (let along = 0; along < side; along++) {
        const at = (top + along) * width + left + along;
        const slope = Math.abs(values[at + 1] - values[at - 1]) + Math.abs(values[at + width] - values[at - width]);
        if (slope <= steepest) continue;
        steepest = slope;
        found = along;
      }
      if (found >= 0 && isSeen(left + found, top + found)) places.push([left + found, top + found]);
    }
  }
  return places;
}

function correlation(from: Plane, to: Plane, right: number, down: number, flip: boolean): number {
  const { width, height } = from;
  let both = 0;
  let squares = 0;
  for (let y = Math.max(0, down); y < Math.min(height, height + down); y++) {
    const start = (flip ? height - 1 - y + down : y - down) * width - right;
    for (let x = Math.max(0, right), end = Math.min(width, width + right); x < end; x++) {
      const ours = from.values[start + x];
      const theirs = to.values[y * width + x];
      both += ours * theirs;
      squares += ours * ours + theirs * theirs;
    }
  }
  return squares && (2 * both) / squares;
}

/** Red and blue count alike, so swapping them changes nothing. */
function brightnessOf({ width, height, pixels }: Picture): Plane {
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) values[at] = pixels[4 * at] + 2 * pixels[4 * at + 1] + pixels[4 * at + 2];
  return { width, height, values };
}

function halved(plane: Plane): Plane {
  const [width, height] = [plane.width >> 1, plane.height >> 1];
  const [old, stride] = [plane.values, plane.width];
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 2 * y * stride; x < width; x++, at += 2)
      values[y * width + x] = old[at] + old[at + 1] + old[at + stride] + old[at + stride + 1];
  }
  return { width, height, values };
}

/** Squeezed to between −1 and 1, so that a faint texture counts nearly as much as a hard edge. */
function detailPlane({ width, height, values: old }: Plane): Plane {
  const values = new Float32Array(width * height);
  const rows = DETAIL_REACH * width;
  let total = 0;
  for (let y = DETAIL_REACH; y < height - DETAIL_REACH; y++) {
    for (let at = y * width + DETAIL_REACH, end = (y + 1) * width - DETAIL_REACH; at < end; at++) {
      values[at] = 4 * old[at] - old[at - DETAIL_REACH] - old[at + DETAIL_REACH] - old[at - rows] - old[at + rows];
      total += Math.abs(values[at]);
    }
  }
  const usual = total / values.length || 1;
  for (let at = 0; at < values.length; at++) values[at] /= Math.abs(values[at]) + usual;
  return { width, height, values };
}
