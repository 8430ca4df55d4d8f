/** Pairs the triangles that have the same corners, in the world or on the screen. */
import { ascending } from '../../../core/collections.ts';
import { BoxGrid, Visit } from './box-grid.ts';
import { ALIKE, Link, ORDERS, ROUNDING_PIXELS, type TrianglePairs } from './pairs.ts';
import type { SourceDraw, Triangles } from './triangles.ts';

/** In the world's units. Single precision is a hundred times finer across a whole map. */
export const WORLD_TOLERANCE = 0.01;
/** In pixels: what rounding leaves, and what another rule for pixel centres or snapping does. */
const FINE_PIXELS = 1 / 16;
const COARSE_PIXELS = 0.75;
/** A coarse match may be off by this share of the triangle's size. Small ones lie so close together that any would fit. */
const MAX_COARSE_ERROR_SHARE = 0.1;
/** Bounds one search where many triangles share a place, so that pairing stays linear. */
const MAX_CANDIDATES = 256;
/** A pair that costs less differs only by rounding, so no better one is looked for. */
const NEGLIGIBLE_COST = 0.01;

/** Finds triangles by their corners. `points` are x, y and z of each vertex. */
export class CornerIndex {
  readonly #corners: Int32Array;
  readonly #points: Float64Array;
  readonly #tolerance: number;
  readonly #grid: BoxGrid;

  constructor({ corners }: Triangles, points: Float64Array, triangles: readonly number[], tolerance: number) {
    this.#corners = corners;
    this.#points = points;
    this.#tolerance = tolerance;
    // `keyOf` adds up to 0.57 of the height, so a key moves by less than 1.6 times what its corners do.
    const reach = 1.6 * tolerance;
    this.#grid = new BoxGrid(triangles.length, 8 * tolerance);
    const nine = new Float64Array(9);
    // Backwards, so that of equal triangles the first is found first.
    for (const triangle of triangles.toReversed()) {
      readCorners(corners, points, triangle, nine);
      const [x, y] = [keyOf(nine, 0), keyOf(nine, 1)];
      this.#grid.add(triangle, x - reach, y - reach, x + reach, y + reach);
    }
  }

  /**
   * Shows `visit` each triangle with the corners `nine`, in each order in which it fits: corner k of `nine` is its
   * corner `ORDERS[order][k]`. `visit` gives true to stop. A triangle that `isTaken` is dropped for good.
   */
  search(
    nine: Float64Array,
    isTaken: (triangle: number) => boolean,
    visit: (triangle: number, order: number, error: number) => boolean,
  ): void {
    this.#grid.search(keyOf(nine, 0), keyOf(nine, 1), MAX_CANDIDATES, (triangle) => {
      if (isTaken(triangle)) return Visit.Remove;
      for (let order = 0; order < ORDERS.length; order++) {
        let error = 0;
        for (let i = 0; i < 9 && error <= this.#tolerance; i++) {
          const vertex = this.#corners[3 * triangle + ORDERS[order][Math.floor(i / 3)]];
          error = Math.max(error, Math.abs(this.#points[3 * vertex + (i % 3)] - nine[i]));
        }
        if (error <= this.#tolerance && visit(triangle, order, error)) return Visit.Stop;
      }
      return Visit.Next;
    });
  }
}

export function readCorners(corners: Int32Array, points: Float64Array, triangle: number, nine: Float64Array): void {
  for (let i = 0; i < 9; i++) nine[i] = points[3 * corners[3 * triangle + Math.floor(i / 3)] + (i % 3)];
}

/** The centre, seen from an odd angle so that walls and floors both spread out. */
function keyOf(nine: Float64Array, axis: number): number {
  return (
    (nine[axis] + nine[3 + axis] + nine[6 + axis] + (axis === 0 ? 0.31 : 0.57) * (nine[2] + nine[5] + nine[8])) / 3
  );
}

interface Space {
  readonly ours: Float64Array;
  readonly theirs: Float64Array;
  readonly tolerance: number;
  /** Which of our draws take part. */
  includes(source: SourceDraw): boolean;
  /** Narrows the pairs that are within the tolerance. */
  accepts?(our: number, their: number, error: number): boolean;
}

interface Candidate {
  readonly our: number;
  readonly order: number;
  readonly cost: number;
}

/** Gives the function that finds the best partner for one of theirs among those of ours that are not paired yet. */
function finderOf(pairs: TrianglePairs, space: Space): (their: number) => Candidate | null {
  const ourRest = pairs.ourRest((our) => space.includes(pairs.ours.sourceOf(our)));
  const index = new CornerIndex(pairs.ours, space.ours, ourRest, space.tolerance);
  const nine = new Float64Array(9);
  const isTaken = (our: number): boolean => pairs.isFound[our] === 1;
  return (their) => {
    let best: Candidate | null = null;
    readCorners(pairs.theirs.corners, space.theirs, their, nine);
    index.search(nine, isTaken, (our, order, error) => {
      if (space.accepts?.(our, their, error) === false) return false;
      const cost = pairs.costOf(our, their, pairs.differenceAtCorners(our, their, order)) + error / space.tolerance;
      if (!best || cost < best.cost) best = { our, order, cost };
      return cost < NEGLIGIBLE_COST;
    });
    return best;
  };
}

/** Pairs that are alike go first, so that a changed triangle cannot take the partner of one that lies on it. */
function pairIn(pairs: TrianglePairs, space: Space, theirs: readonly number[]): number {
  if (theirs.length === 0) return 0;
  const find = finderOf(pairs, space);
  let count = 0;
  let waiting = theirs;
  for (const mostCost of [ALIKE, Infinity]) {
    waiting = waiting.filter((their) => {
      const found = find(their);
      if (!found || found.cost >= mostCost) return found !== null;
      pairs.link(found.our, their, Link.Same, found.order);
      count++;
      return false;
    });
  }
  return count;
}

/** Gives the number of new pairs. */
export function pairInWorld(pairs: TrianglePairs): number {
  const { ours, theirs } = pairs;
  const placed = pairs.theirRest((their) => !theirs.sourceOf(their).isFlat && !theirs.sourceOf(their).draw.inverseW);
  return pairIn(
    pairs,
    { ours: ours.places, theirs: theirs.places, tolerance: WORLD_TOLERANCE, includes: hasDepth },
    placed,
  );
}

const hasDepth = ({ isFlat }: SourceDraw): boolean => !isFlat;

/** Between the draws of each side that are named. Gives the number of new pairs. */
export function pairOnScreen(
  pairs: TrianglePairs,
  includes: Space['includes'],
  includesTheirs: Space['includes'],
): number {
  const { ours, theirs } = pairs;
  const theirRest = (): number[] => pairs.theirRest((their) => includesTheirs(theirs.sourceOf(their)));
  if (!ours.draws.some(includes) || theirRest().length === 0) return 0;
  const space = { ours: ours.pixels(), theirs: theirs.pixels(), includes };
  // A triangle that lost a corner to clipping is nearly the same, but its other pieces need the partner too.
  const fits = (our: number, _: number, error: number): boolean =>
    error <= ROUNDING_PIXELS || !ours.isCut[our] || ours.sourceOf(our).isFlat;
  const fitsCoarsely = (our: number, their: number, error: number): boolean =>
    fits(our, their, error) && error <= MAX_COARSE_ERROR_SHARE * Math.sqrt(theirs.areas[their]);
  return (
    pairIn(pairs, { ...space, tolerance: FINE_PIXELS, accepts: fits }, theirRest()) +
    pairIn(pairs, { ...space, tolerance: COARSE_PIXELS, accepts: fitsCoarsely }, theirRest())
  );
}

/** What takes their projection to ours. */
export interface Calibration {
  /** In pixels. Programs differ by half a pixel in where they take its centre to be. */
  readonly shiftX: number;
  readonly shiftY: number;
  /** Of w, which any multiple of the depth can serve as. */
  readonly scale: number;
}

/** Plenty for a median, and few beside the triangles of a frame. */
const MAX_SAMPLES = 500;
/** In pixels. A smaller triangle could match its neighbour within `COARSE_PIXELS`. */
const MIN_SAMPLE_AREA = 8;
/** Two scales of w that are this close, as a share, differ only by rounding. */
const W_SCALE_TOLERANCE = 1e-3;
/** Fewer could agree by chance. */
const MIN_AGREEING_SHARE = 0.05;

/** From some large triangles that are paired, or that could be. Null if too few of them agree. */
export function calibrate(pairs: TrianglePairs, isOnScreen: Space['includes']): Calibration | null {
  const { ours, theirs, links, partners, orders } = pairs;
  const pixels = { ours: ours.pixels(), theirs: theirs.pixels() };
  const large = Array.from(theirs.areas.keys()).filter(
    (their) => theirs.areas[their] >= MIN_SAMPLE_AREA && hasDepth(theirs.sourceOf(their)),
  );
  const samples = large.filter((_, i) => i % Math.ceil(large.length / MAX_SAMPLES) === 0);
  const searches = (their: number): boolean => isOnScreen(theirs.sourceOf(their));
  const find = samples.some(searches)
    ? finderOf(pairs, { ...pixels, tolerance: COARSE_PIXELS, includes: hasDepth })
    : null;
  const found = samples.flatMap((their) => {
    const isPaired = links[their] === Link.Same;
    const pair = isPaired ? { our: partners[their], order: orders[their] } : searches(their) && find?.(their);
    if (!pair) return [];
    const [ourVertex, theirVertex] = [ours.corners[3 * pair.our + ORDERS[pair.order][0]], theirs.corners[3 * their]];
    const shifts = [0, 1].map((i) =>
      isPaired ? 0 : pixels.ours[3 * ourVertex + i] - pixels.theirs[3 * theirVertex + i],
    );
    const scale = ours.w(ourVertex) / theirs.w(theirVertex);
    return scale > 0 && scale < Infinity ? [[...shifts, scale]] : [];
  });
  const [shiftX, shiftY, scale] = [0, 1, 2].map((i) => medianOf(found.map((values) => values[i])));
  const agreeing = found.filter(
    ([x, y, each]) =>
      Math.hypot(x - shiftX, y - shiftY) <= FINE_PIXELS && Math.abs(each / scale - 1) <= W_SCALE_TOLERANCE,
  );
  return agreeing.length > MIN_AGREEING_SHARE * samples.length ? { shiftX, shiftY, scale } : null;
}

function medianOf(values: number[]): number {
  return values.sort(ascending)[values.length >> 1];
}

/** Links what they draw once more over a triangle that is paired, as in a second pass. */
export function pairRepeats(pairs: TrianglePairs): void {
  const { ours, theirs } = pairs;
  const rest = pairs.theirRest((their) => !theirs.sourceOf(their).isFlat);
  if (rest.length === 0) return;
  const found = Array.from(ours.areas.keys()).filter((our) => pairs.isFound[our] && !ours.sourceOf(our).isFlat);
  const index = new CornerIndex(ours, ours.places, found, WORLD_TOLERANCE);
  const nine = new Float64Array(9);
  for (const their of rest) {
    readCorners(theirs.corners, theirs.places, their, nine);
    let best: { our: number; order: number } | undefined;
    index.search(
      nine,
      () => false,
      (our, order) => {
        // A decal has the very corners of the ground under it, and only its textures tell which of them is repeated.
        const isSame = pairs.comparisonOf(our, their).hasSameTextures;
        if (isSame || !best) best = { our, order };
        return isSame;
      },
    );
    if (best) pairs.link(best.our, their, Link.Repeat, best.order);
  }
}
