/** Pairs triangles that show the same surface but are cut another way, as by a program that clips on the CPU. */
import { sumOf } from '../../../core/collections.ts';
import { boxAround } from '../../../core/geometry.ts';
import { isInterfacePass } from '../../recorded.ts';
import { BoxGrid, Visit } from './box-grid.ts';
import { ALIKE, Link, ROUNDING_PIXELS, type TrianglePairs, UV_TOLERANCE } from './pairs.ts';
import type { Triangles } from './triangles.ts';

/** x and y in pixels, and 1/w. */
type ScreenPoint = readonly number[];

/** How far outside a triangle a point still counts as on it: what snapping vertices to a sixteenth leaves. */
const EDGE_PIXELS = 1 / 16;
/** A share of the distance. */
const DEPTH_TOLERANCE = 5e-4;
/** A share of 1/w, far wider than `DEPTH_TOLERANCE`, for the quick test against a triangle's bounds. */
const DEPTH_BOUNDS_MARGIN = 0.01;
/** Bounds one search where many layers cover a pixel, so that pairing stays linear. */
const MAX_CANDIDATES = 1024;
/** A smaller triangle lies within the tolerances of too much to be paired by its place alone. */
const MIN_TELLING_AREA = 4;

export function centerOf(outline: readonly ScreenPoint[]): ScreenPoint {
  return [0, 1, 2].map((i) => sumOf(outline, (point) => point[i]) / outline.length);
}

/** Finds the triangles that pass through a point in view. */
class SurfaceIndex {
  readonly #triangles: Triangles;
  readonly #grid: BoxGrid;
  readonly #weights = new Float64Array(3);
  /** The least and the greatest x, y and 1/w of each, with their tolerances. Most candidates fail on these alone. */
  readonly #bounds: Float32Array;
  readonly #wanted: readonly number[];

  constructor(triangles: Triangles, wanted: readonly number[]) {
    this.#triangles = triangles;
    this.#wanted = wanted;
    this.#grid = new BoxGrid(wanted.length, 1);
    this.#bounds = new Float32Array(6 * wanted.length);
    for (let i = wanted.length - 1; i >= 0; i--) {
      const { min, max } = boxAround(triangles.outline(wanted[i]).flat());
      const depths = triangles.sourceOf(wanted[i]).isFlat
        ? [0, Infinity]
        : [(1 - DEPTH_BOUNDS_MARGIN) * min[2], (1 + DEPTH_BOUNDS_MARGIN) * max[2]];
      const [left, top, right, bottom] = [
        min[0] - EDGE_PIXELS,
        min[1] - EDGE_PIXELS,
        max[0] + EDGE_PIXELS,
        max[1] + EDGE_PIXELS,
      ];
      this.#bounds.set([left, right, top, bottom, depths[0], depths[1]], 6 * i);
      this.#grid.add(i, left, top, right, bottom);
    }
  }

  /** A flat point meets only flat triangles, at any depth. */
  at(point: ScreenPoint, isFlat: boolean): number[] {
    const found: number[] = [];
    const bounds = this.#bounds;
    this.#grid.search(point[0], point[1], MAX_CANDIDATES, (i) => {
      for (let axis = 2; axis >= 0; axis--) {
        if (point[axis] < bounds[6 * i + 2 * axis] || point[axis] > bounds[6 * i + 2 * axis + 1]) return Visit.Next;
      }
      const triangle = this.#wanted[i];
      if (this.covers(triangle, point) && this.isInPlane(triangle, point, isFlat)) found.push(triangle);
      return Visit.Next;
    });
    return found;
  }

  covers(triangle: number, [x, y]: ScreenPoint): boolean {
    return this.#triangles.weigh(triangle, x, y, this.#weights) <= EDGE_PIXELS;
  }

  isInPlane(triangle: number, [x, y, inverseW]: ScreenPoint, isFlat: boolean): boolean {
    if (this.#triangles.sourceOf(triangle).isFlat) return true;
    if (isFlat) return false;
    const here = this.#inverseWAt(triangle, x, y);
    const error = Math.abs(here - inverseW) - DEPTH_TOLERANCE * inverseW;
    // Seen from the side, a surface's depth changes much within the rounding of a position.
    return (
      error <= 0 ||
      error <=
        Math.abs(this.#inverseWAt(triangle, x + ROUNDING_PIXELS, y) - here) +
          Math.abs(this.#inverseWAt(triangle, x, y + ROUNDING_PIXELS) - here)
    );
  }

  #inverseWAt(triangle: number, x: number, y: number): number {
    this.#triangles.weigh(triangle, x, y, this.#weights);
    return this.#weights[0] + this.#weights[1] + this.#weights[2];
  }
}

/** With `mustBeAlike`, only pairs that differ in colour at most. */
export function pairPieces(pairs: TrianglePairs, mustBeAlike: boolean): void {
  const { ours, theirs } = pairs;
  const ourRest = pairs.ourRest((our) => ours.areas[our] > 0);
  const theirRest = pairs.theirRest(
    (their) => theirs.areas[their] > 0 && (mustBeAlike || !isInterfacePass(theirs.sourceOf(their).draw.pass)),
  );
  if (ourRest.length === 0 || theirRest.length === 0) return;
  const index = new SurfaceIndex(ours, ourRest);
  const pieces = theirRest.filter((their) => {
    const { isFlat } = theirs.sourceOf(their);
    const outline = theirs.outline(their);
    const center = centerOf(outline);
    let [best, leastCost] = [-1, mustBeAlike ? ALIKE : Infinity];
    for (const our of index.at(center, isFlat)) {
      if (ours.sourceOf(our).isFlat !== isFlat) continue;
      if (!outline.every((corner) => index.isInPlane(our, corner, isFlat))) continue;
      const difference = pairs.differenceAtPixel(our, their, center);
      const isTelling = theirs.areas[their] >= MIN_TELLING_AREA || difference.uv <= UV_TOLERANCE;
      const cost = pairs.costOf(our, their, difference);
      if (isTelling && cost < leastCost) [best, leastCost] = [our, cost];
    }
    if (best < 0) return false;
    // A corner may lie on a neighbour, where a quad is cut along its other diagonal.
    const { object } = ours.sourceOf(best).draw.label;
    const isOnObject = (corner: ScreenPoint): boolean =>
      index.covers(best, corner) ||
      index.at(corner, isFlat).some((our) => ours.sourceOf(our).draw.label.object === object);
    if (!outline.every(isOnObject)) return false;
    pairs.link(best, their, Link.Piece);
    return true;
  });
  findCovered(pairs, pieces);
}

/** A piece has one partner, but may cover more of our triangles. */
function findCovered(pairs: TrianglePairs, pieces: readonly number[]): void {
  const { ours, theirs, partners } = pairs;
  if (pieces.length === 0) return;
  const index = new SurfaceIndex(theirs, pieces);
  for (const our of pairs.ourRest((triangle) => ours.areas[triangle] > 0)) {
    const { isFlat, draw } = ours.sourceOf(our);
    const covers = (their: number): boolean =>
      ours.sourceOf(partners[their]).draw.label.object === draw.label.object &&
      pairs.comparisonOf(our, their).causes.length <= pairs.comparisonOf(partners[their], their).causes.length;
    if (index.at(centerOf(ours.outline(our)), isFlat).some(covers)) pairs.isFound[our] = 1;
  }
}
