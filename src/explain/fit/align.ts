/**
 * Image registration to a fraction of a pixel: Lucas-Kanade alignment on a band-pass pyramid. It matches detail and not
 * levels, so another tone or hour does not disturb it. It goes from coarse to fine, so the pictures may lie far apart.
 */
import { remember } from '../../core/collections.ts';
import type { Mask } from '../../image/mask.ts';
import type { PicturePair } from '../../image/metrics.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { LeastSquares } from './least-squares.ts';

/** The pyramid ends at a level whose longer side is at most this. Every shift is tried there. */
const COARSEST_SIDE = 72;
/** A picture or a level with a shorter side than this has too few pixels to align. */
const MIN_SIDE = 12;
/** Detail is the Laplacian of a pixel and its four neighbours at this distance. */
const LAPLACIAN_RADIUS = 2;
/** The largest shift that is searched, as a share of each side. */
const MAX_SHIFT = 0.2;
/** Gauss-Newton steps on one level, unless the caller asks for another number. */
const MAX_STEPS = 8;
/** The steps have converged when the points move by less than this on average. */
const CONVERGED_PIXELS = 0.002;
/** The scale of the Cauchy loss: a residual of this size, on the detail's scale of −1 to 1, has half the weight. */
export const CAUCHY_SCALE = 0.3;
/** A point with a smaller gradient of detail is flat, and says nothing about where it lies. */
const MIN_GRADIENT = 0.05;
/** `projectFlow` uses at most this many of the points. */
const MAX_PROJECTED_POINTS = 300;

/** The quick test of `isAligned`. */
const QUICK_TEST = {
  /** About this many pixels are sampled. */
  samples: 6000,
  /** An edge of this many levels counts half as much as the hardest. */
  halfEdgeLevels: 4,
  /** Below this correlation of their edges, the pictures may lie apart. */
  minCorrelation: 0.5,
  /** The peak of the correlation may lean to one side by this share of its height. More is a shift by part of a pixel. */
  maxAsymmetry: 0.12,
};

interface PyramidLevel extends Size {
  readonly values: Float32Array;
}

/** A picture's detail at its own size, at half of that, and so on. */
export type DetailPyramid = readonly PyramidLevel[];

/** One way in which pixels can move: how far right and down one unit of it takes the pixel at x, y. */
export type FlowField = (x: number, y: number) => readonly [number, number];

export const RIGHT: FlowField = () => [1, 0];
export const DOWN: FlowField = () => [0, 1];

export interface Alignment {
  /** Of each motion. */
  readonly amounts: readonly number[];
  /** The mean absolute residual: 0 for equal detail, and about 0.5 for pictures that have nothing in common. */
  readonly mismatch: number;
  /** The share of the points that stay in the picture. Each other one counts with a residual of `CAUCHY_SCALE`. */
  readonly inside: number;
  /** The pixels that it was measured at. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

export function canAlign({ width, height }: Size): boolean {
  return Math.min(width, height) >= MIN_SIDE;
}

/** A search aligns many pictures with one target, and some of them more than once. */
const pyramids = new WeakMap<Picture, DetailPyramid>();

export function detailPyramidOf(picture: Picture): DetailPyramid {
  return remember(pyramids, picture, () => {
    const planes: PyramidLevel[] = [];
    for (let plane = brightnessOf(picture); ; plane = halved(plane)) {
      planes.push(detailPlane(plane));
      const { width, height } = plane;
      if (Math.max(width, height) <= COARSEST_SIDE || Math.min(width, height) < 2 * MIN_SIDE) return planes;
    }
  });
}

/** Whether the pictures have the same edges in the same places. It is quick, and spares most pairs the pyramid. */
export function isAligned({ expected, actual, mask }: PicturePair): boolean {
  const { width, height } = expected;
  const stride = Math.max(1, Math.floor((width * height) / QUICK_TEST.samples)) | 1;
  const edgeAt = ({ pixels }: Picture, pixel: number, step: number): number => {
    const rise = pixels[4 * (pixel + step) + 1] - pixels[4 * pixel + 1];
    return rise / (Math.abs(rise) + QUICK_TEST.halfEdgeLevels);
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
      here >= QUICK_TEST.minCorrelation * Math.sqrt(theirs * ours) &&
      Math.abs(before - after) <= QUICK_TEST.maxAsymmetry * (here - Math.min(before, after))
    );
  });
}

/** Cross-correlation of every shift on the coarsest level. The score is 1 for a perfect match, and near 0 for none. */
export function coarseShift(
  from: DetailPyramid,
  to: DetailPyramid,
  flip: boolean = false,
): { shift: number[]; score: number } {
  const level = from.length - 1;
  const [reachX, reachY] = [from[level].width, from[level].height].map((side) => Math.ceil(MAX_SHIFT * side));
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
export function align(
  from: DetailPyramid,
  to: DetailPyramid,
  motions: readonly FlowField[],
  options: AlignOptions,
): Alignment {
  const { start, mask, pointCount, levels = from.length, steps = MAX_STEPS } = options;
  let result: Alignment = { amounts: start, mismatch: 1, inside: 0, points: [] };
  for (let level = Math.min(levels, from.length) - 1; level >= 0; level--) {
    const scale = 2 ** level;
    const inPicture = (at: number): number => (at + 0.5) * scale - 0.5;
    const isSeen = (x: number, y: number): boolean =>
      !mask?.[Math.floor(inPicture(y)) * from[0].width + Math.floor(inPicture(x))];
    const features = featurePoints(from[level], pointCount, isSeen);
    const points = features.map(([x, y]) => [inPicture(x), inPicture(y)] as const);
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
      ...gaussNewton(from[level], to[level], Int32Array.from(features.flat()), moves, result.amounts, steps),
      points,
    };
  }
  return result;
}

/**
 * The least-squares projection of `flow` onto `motions`: the amounts that come nearest to moving the points as it does.
 * The residual is a root mean square in pixels. Without motions, it is how far `flow` moves the points.
 */
export function projectFlow(
  flow: FlowField,
  motions: readonly FlowField[],
  points: Alignment['points'],
): { amounts: number[]; residual: number } {
  const equations = new LeastSquares(motions.length);
  const some = points.filter((_, at) => at % Math.ceil(points.length / MAX_PROJECTED_POINTS) === 0);
  for (const [x, y] of some) {
    const [wanted, moves] = [flow(x, y), motions.map((motion) => motion(x, y))];
    for (const axis of [0, 1]) {
      const row = moves.map((move) => move[axis]);
      equations.add(row, wanted[axis]);
    }
  }
  const amounts = equations.solve();
  const residuals = sumOfFlows([flow, ...motions], [-1, ...amounts]);
  const squares = some.reduce((sum, [x, y]) => sum + Math.hypot(...residuals(x, y)) ** 2, 0);
  return { amounts, residual: Math.sqrt(squares / (some.length || 1)) };
}

export function sumOfFlows(motions: readonly FlowField[], amounts: readonly number[]): FlowField {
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

function gaussNewton(
  from: PyramidLevel,
  to: PyramidLevel,
  features: Int32Array,
  moves: Float32Array,
  start: readonly number[],
  steps: number,
): Omit<Alignment, 'points'> {
  const { width, height, values } = from;
  const count = start.length;
  const amounts = Float64Array.from(start);
  const row = new Float64Array(count);
  const landed = new Float32Array(features.length);
  let mismatch = 1;
  let outside = 0;
  for (let step = 0; ; step++) {
    const equations = new LeastSquares(count);
    let residuals = 0;
    let moved = 0;
    outside = 0;
    for (let point = 0; point < features.length; point += 2) {
      let x = features[point];
      let y = features[point + 1];
      const at = y * width + x;
      for (let k = 0, move = point * count; k < count; k++, move += 2) {
        x += amounts[k] * moves[move];
        y += amounts[k] * moves[move + 1];
      }
      moved += Math.abs(x - landed[point]) + Math.abs(y - landed[point + 1]);
      landed[point] = x;
      landed[point + 1] = y;
      if (!(x >= 1 && y >= 1 && x < width - 2 && y < height - 2)) {
        residuals += CAUCHY_SCALE;
        outside++;
        continue;
      }
      const residual = values[at] - bilinear(to, x, y);
      // The mean of both pictures' gradients converges from further away than either (efficient second-order minimisation).
      const slopeX = (values[at + 1] - values[at - 1] + bilinear(to, x + 1, y) - bilinear(to, x - 1, y)) / 4;
      const slopeY = (values[at + width] - values[at - width] + bilinear(to, x, y + 1) - bilinear(to, x, y - 1)) / 4;
      for (let k = 0, move = point * count; k < count; k++, move += 2)
        row[k] = slopeX * moves[move] + slopeY * moves[move + 1];
      equations.add(row, residual, 1 / (1 + (residual / CAUCHY_SCALE) ** 2));
      residuals += Math.abs(residual);
    }
    mismatch = features.length > 0 ? (2 * residuals) / features.length : 1;
    if (step === steps || 2 * moved <= CONVERGED_PIXELS * features.length) break;
    for (const [k, change] of equations.solve().entries()) amounts[k] += change;
  }
  return { amounts: [...amounts], mismatch, inside: 1 - (2 * outside) / (features.length || 1) };
}

function bilinear({ width, values }: PyramidLevel, x: number, y: number): number {
  const left = x | 0;
  const top = y | 0;
  const at = top * width + left;
  const upper = values[at] + (x - left) * (values[at + 1] - values[at]);
  const lower = values[at + width] + (x - left) * (values[at + width + 1] - values[at + width]);
  return upper + (y - top) * (lower - upper);
}

/** About `count` points spread over the plane, each the steepest on the diagonal of its square. */
function featurePoints(
  { width, height, values }: PyramidLevel,
  count: number,
  isSeen: (x: number, y: number) => boolean,
): [number, number][] {
  const side = Math.max(1, Math.round(Math.sqrt((width * height) / count)));
  const edge = LAPLACIAN_RADIUS + 1;
  const features: [number, number][] = [];
  for (let top = edge; top + side <= height - edge; top += side) {
    for (let left = edge; left + side <= width - edge; left += side) {
      let steepest = MIN_GRADIENT;
      let found = -1;
      for (let along = 0; along < side; along++) {
        const at = (top + along) * width + left + along;
        const slope = Math.abs(values[at + 1] - values[at - 1]) + Math.abs(values[at + width] - values[at - width]);
        if (slope <= steepest) continue;
        steepest = slope;
        found = along;
      }
      if (found >= 0 && isSeen(left + found, top + found)) features.push([left + found, top + found]);
    }
  }
  return features;
}

function correlation(from: PyramidLevel, to: PyramidLevel, right: number, down: number, flip: boolean): number {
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
function brightnessOf({ width, height, pixels }: Picture): PyramidLevel {
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) values[at] = pixels[4 * at] + 2 * pixels[4 * at + 1] + pixels[4 * at + 2];
  return { width, height, values };
}

function halved(plane: PyramidLevel): PyramidLevel {
  const [width, height] = [plane.width >> 1, plane.height >> 1];
  const [old, stride] = [plane.values, plane.width];
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 2 * y * stride; x < width; x++, at += 2)
      values[y * width + x] = old[at] + old[at + 1] + old[at + stride] + old[at + stride + 1];
  }
  return { width, height, values };
}

/** The Laplacian, compressed to between −1 and 1, so that a faint texture counts nearly as much as a hard edge. */
function detailPlane({ width, height, values: old }: PyramidLevel): PyramidLevel {
  const values = new Float32Array(width * height);
  const rows = LAPLACIAN_RADIUS * width;
  let total = 0;
  for (let y = LAPLACIAN_RADIUS; y < height - LAPLACIAN_RADIUS; y++) {
    for (let at = y * width + LAPLACIAN_RADIUS, end = (y + 1) * width - LAPLACIAN_RADIUS; at < end; at++) {
      values[at] =
        4 * old[at] - old[at - LAPLACIAN_RADIUS] - old[at + LAPLACIAN_RADIUS] - old[at - rows] - old[at + rows];
      total += Math.abs(values[at]);
    }
  }
  const usual = total / values.length || 1;
  for (let at = 0; at < values.length; at++) values[at] /= Math.abs(values[at]) + usual;
  return { width, height, values };
}
