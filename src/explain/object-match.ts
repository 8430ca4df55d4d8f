/** Finds where an object stands in the target by template matching: its pixels, each at its own depth, slide over the picture. */
import { l1Distance, type PicturePair } from '../image/metrics.ts';
import { wordsOf } from '../image/picture.ts';
import { align, canAlign, detailPyramidOf, type FlowField } from './fit/align.ts';
import { differenceMap, noiseThreshold } from './fit/evidence.ts';
import { GOLDEN_RATIO_FRACTION, minBy, toDecimals } from './fit/numbers.ts';
import type { Trial } from './redraw.ts';

/** In the world. */
export type Translation = [number, number, number];

/** An object with fewer pixels is too small to be matched. */
const MIN_POINTS = 8;
/** The template has this many points while every candidate is scored, and this many while the best are refined. */
const COARSE_POINTS = 60;
const FINE_POINTS = 600;
/** The grid of candidates has at most this many steps across the object, and is coarser if it would have more positions. */
const GRID = { stepsPerSize: 16, maxPositions: 4000 };
/** How much larger or smaller the object may have become. */
const SCALES = [0.55, 0.67, 0.82, 1, 1.22, 1.5, 1.85];
/** How far it may have moved in the picture, in multiples of its own size. */
const SEARCH_RADIUS = 10;
/** In the world. No camera sees further. */
const MAX_DISTANCE = 10_000;
/** Along its outline an object's detail is partly that of what stays behind it, so alignment falls short by about this. */
const OVERSHOOT = 1.5;
/** This many of the best candidates are refined, down to steps of this many pixels. */
const CANDIDATES_REFINED = 16;
const MIN_STEP_PIXELS = 0.1;
/** The best candidate must gain this share of what a perfect match would. */
const MIN_MATCH = 0.15;
/** A point is hidden if it is this many times as far as the background, so that a foot is not under its own ground. */
const OCCLUSION_RATIO = 1.1;
/** The line of sight is probed by this step of log scale. A level position more steps away than this is not tried. */
const LEVEL_PROBE = { logScale: -0.1, maxSteps: 2 };

/** A frame that shows the object. */
interface TrialWithObject extends Trial {
  isOwn(pixel: number): boolean;
}

/** The target, and the frame drawn without the object. */
interface Background extends PicturePair {
  readonly inverseDepth: Float32Array;
}

/** A pixel of the object: right, down and ahead of the eye, and its colour. */
interface TemplatePoint {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly color: number;
}

/** The pixel that the object's anchor goes to, and the logarithm of how much larger the object gets. */
type TemplatePose = readonly [x: number, y: number, logScale: number];

/** The moves that are worth drawing; none if the object is nowhere to be seen. */
export function findMoves(view: TrialWithObject, background: Background): Translation[] {
  const { picture, camera } = view;
  const { width, height } = picture;
  const focal = width / 2 / Math.tan(camera.fov / 2);
  const points = templateOf(view, background, focal);
  if (points.length < MIN_POINTS) return [];
  const middle = (['x', 'y'] as const).map(
    (axis) => points.reduce((sum, point) => sum + point[axis] / point.z, 0) / points.length,
  );
  const offCentre = ({ x, y, z }: TemplatePoint): number => Math.hypot(x / z - middle[0], y / z - middle[1]);
  const anchor = minBy(points, offCentre);
  const home: TemplatePose = [width / 2 + (focal * anchor.x) / anchor.z, height / 2 + (focal * anchor.y) / anchor.z, 0];
  const offsetOf = ([x, y, logScale]: TemplatePose): number[] => {
    const z = anchor.z / Math.exp(logScale);
    return [((x - width / 2) * z) / focal - anchor.x, ((y - height / 2) * z) / focal - anchor.y, z - anchor.z];
  };
  const [few, many] = [COARSE_POINTS, FINE_POINTS].map((count) => subsample(points, count));
  const scoreOf = (pose: TemplatePose, some: readonly TemplatePoint[]): TemplateScore =>
    score(some, offsetOf(pose), focal, background);
  const gainOf = (pose: TemplatePose, some: readonly TemplatePoint[]): number =>
    scoreOf(pose, some).gain * Math.exp(pose[2]);

  const size = Math.sqrt(points.length);
  const { positions, step } = candidatePositions(background, home, SEARCH_RADIUS * size, size / GRID.stepsPerSize);
  const [best] = positions
    .flatMap(([x, y]) => SCALES.map((scale): TemplatePose => [x, y, Math.log(scale)]))
    .map((pose) => ({ pose, gain: gainOf(pose, few) }))
    .sort((a, b) => b.gain - a.gain)
    .slice(0, CANDIDATES_REFINED)
    .concat({ pose: home, gain: 0 })
    .map(({ pose }) => compassSearch(pose, step, size, (each) => gainOf(each, many)))
    .sort((a, b) => b.gain - a.gain);
  const { gain, possible } = scoreOf(best.pose, many);
  if (!(gain > MIN_MATCH * possible)) return [];

  const moveOf = (pose: TemplatePose): number[] => {
    const [x, y, z] = offsetOf(pose);
    return camera.right.map((right, axis) => x * right - y * camera.up[axis] + z * camera.forward[axis]);
  };
  // Size tells distance poorly. Most things move along the ground, so the place on that line of sight that keeps the
  // object's height is tried as well.
  const [found, further] = [0, LEVEL_PROBE.logScale].map((more) =>
    moveOf([best.pose[0], best.pose[1], best.pose[2] + more]),
  );
  const along = found[2] / (found[2] - further[2]);
  // Where the line of sight is all but level itself, the object keeps its distance instead.
  const level =
    Math.abs(along) < LEVEL_PROBE.maxSteps
      ? found.map((value, axis) => value + along * (further[axis] - value))
      : moveOf([best.pose[0], best.pose[1], 0]).with(2, 0);
  return distinctMoves([level, found], [0, 0, 0]);
}

/** Refines the move `soFar` by aligning the object's pixels. A level move is refined both as level and as free. */
export function refineMove(view: TrialWithObject, { expected, mask }: PicturePair, soFar: Translation): Translation[] {
  const { picture, camera, isOwn } = view;
  const { width, height } = picture;
  if (!canAlign(picture)) return [];
  const focal = width / 2 / Math.tan(camera.fov / 2);
  const near = view.inverseDepth();
  const motions = [0, 1, 2].map(
    (axis): FlowField =>
      (x, y) => {
        const inverseDepth = near[Math.floor(y) * width + Math.floor(x)];
        const [right, up, ahead] = [camera.right[axis], camera.up[axis], camera.forward[axis]];
        return [
          (focal * right - (x - width / 2) * ahead) * inverseDepth,
          (-focal * up - (y - height / 2) * ahead) * inverseDepth,
        ];
      },
  );
  const others = new Uint8Array(width * height).map((_, pixel) => Number(!isOwn(pixel) || mask?.[pixel] === 1));
  const ownCount = others.reduce((count, other) => count + 1 - other, 0);
  const options = { mask: others, pointCount: (FINE_POINTS * others.length) / (ownCount || 1), levels: 2 };
  const [from, to] = [picture, expected].map(detailPyramidOf);
  const moves = (soFar[2] === 0 ? [2, 3] : [3]).map((count) => {
    const { amounts } = align(from, to, motions.slice(0, count), { ...options, start: Array(count).fill(0) });
    return soFar.map((value, axis) => value + OVERSHOOT * (amounts[axis] ?? 0));
  });
  return distinctMoves(moves, soFar);
}

function distinctMoves(moves: readonly (readonly number[])[], known: Translation): Translation[] {
  const rounded = moves.map((move) => move.map((value) => toDecimals(value, 2)) as Translation);
  const isSane = (move: Translation): boolean => move.every((value) => Math.abs(value) < MAX_DISTANCE);
  return rounded.filter(
    (move, at) => isSane(move) && String(move) !== String(known) && String(move) !== String(rounded[at - 1]),
  );
}

/** Only where the object wrote depth: its smoke and glow have none. */
function templateOf(
  { picture, isOwn, inverseDepth }: TrialWithObject,
  background: Background,
  focal: number,
): TemplatePoint[] {
  const { width, height } = picture;
  const [colors, near] = [wordsOf(picture), inverseDepth()];
  const points: TemplatePoint[] = [];
  for (let pixel = 0; pixel < colors.length; pixel++) {
    if (!isOwn(pixel) || !(near[pixel] > background.inverseDepth[pixel])) continue;
    const z = 1 / near[pixel];
    const [x, y] = [(pixel % width) - width / 2, Math.floor(pixel / width) - height / 2];
    points.push({ x: (x * z) / focal, y: (y * z) / focal, z, color: colors[pixel] });
  }
  return points;
}

function subsample<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, at) => items[Math.floor(((at + ((at * GOLDEN_RATIO_FRACTION) % 1)) * items.length) / count)],
  );
}

/** Pixels near `home` where the target shows something that the background lacks, and how far apart they lie. */
function candidatePositions(
  background: Background,
  home: TemplatePose,
  radius: number,
  minStep: number,
): { positions: number[][]; step: number } {
  const { width, height } = background.expected;
  const differences = differenceMap(background);
  const threshold = noiseThreshold(differences);
  for (let step = Math.max(1, Math.floor(minStep)); ; step++) {
    const positions: number[][] = [];
    for (let y = 0; y < height; y += step) {
      for (let x = 0; x < width; x += step) {
        if (differences[y * width + x] > threshold && Math.hypot(x - home[0], y - home[1]) <= radius)
          positions.push([x, y]);
      }
    }
    if (positions.length <= GRID.maxPositions) return { positions, step };
  }
}

interface TemplateScore {
  /** How much better the object's colours fit the target than the background's do, and the most that could be. */
  readonly gain: number;
  readonly possible: number;
}

function score(
  points: readonly TemplatePoint[],
  [dx, dy, dz]: readonly number[],
  focal: number,
  background: Background,
): TemplateScore {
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
      if (background.mask?.[pixel] || background.inverseDepth[pixel] * z > OCCLUSION_RATIO) continue;
      gain += weight * (l1Distance(theirs[pixel], behind[pixel]) - l1Distance(theirs[pixel], point.color));
      possible += weight * l1Distance(point.color, behind[pixel]);
    }
  }
  return { gain, possible };
}

/** Goes uphill along each axis, and halves the step whenever no neighbour is better. */
function compassSearch(
  start: TemplatePose,
  firstStep: number,
  size: number,
  gainOf: (pose: TemplatePose) => number,
): { pose: TemplatePose; gain: number } {
  let best = { pose: start, gain: gainOf(start) };
  for (let step = firstStep; step > MIN_STEP_PIXELS; ) {
    const [x, y, logScale] = best.pose;
    const sides = [-step, step].flatMap((by): TemplatePose[] => [
      [x + by, y, logScale],
      [x, y + by, logScale],
      [x, y, logScale + (2 * by) / size],
    ]);
    const [next] = sides.map((pose) => ({ pose, gain: gainOf(pose) })).sort((a, b) => b.gain - a.gain);
    if (next.gain > best.gain && Math.abs(next.pose[2]) < 1) best = next;
    else step /= 2;
  }
  return best;
}
