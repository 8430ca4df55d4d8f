import { edgesOf } from '../../../core/collections.ts';
import { lerp, mod } from '../../../core/math.ts';
import { centroid, contains, type PlanPoint, type Ring, signedArea, turn } from './plan-geometry.ts';

/** A point this close to a side of the triangle, in units of the world, lies on it. */
const ON_SIDE = 1e-9;

/** An outline, counter-clockwise, and then the holes in it, clockwise. */
export type Piece = readonly Ring[];

/**
 * A stretch of the ring that runs through the triangle. Its ends are places on the triangle's rim: side k is k to k +
 * 1.
 */
interface Passage {
  readonly points: PlanPoint[];
  readonly entry: number;
  exit: number;
}

/**
 * The pieces of a triangle that lie outside a ring, which must not cross itself (Weiler and Atherton's walk).
 *
 * The order of the pieces and the corner that each starts at decide how it is triangulated, and so what stands in a
 * dump. Both go from left to right, then from the bottom up. Changing that would fail the goldens that users keep.
 */
export function piecesOutside(anyTriangle: Ring, anyRing: Ring): Piece[] {
  const [triangle, ring] = [anyTriangle, anyRing].map((points) =>
    fromLeftmost(signedArea(points) > 0 ? points : points.toReversed()),
  );
  if (triangle.length < 3 || ring.length < 3) return [[anyTriangle]];
  const passages = passagesOf(ring, triangle);
  if (passages === 'all inside') return [[triangle, fromLeftmost(ring.toReversed())]];
  if (passages.length === 0) return contains(ring, centroid(triangle)) ? [] : [[triangle]];

  // An outline follows a passage backwards to its entry, then the triangle's rim forwards to the next exit.
  const unused = new Set(passages);
  const outlines: Ring[] = [];
  for (const first of unused) {
    const points: PlanPoint[] = [];
    for (let passage = first; unused.delete(passage); ) {
      const { entry } = passage;
      const wayTo = (place: number): number => mod(place - entry, 3) || 3;
      points.push(...passage.points.toReversed());
      passage = passages.reduce((best, other) => (wayTo(other.exit) < wayTo(best.exit) ? other : best));
      for (let corner = Math.floor(entry) + 1; corner - entry < wayTo(passage.exit); corner++)
        points.push(triangle[corner % 3]);
    }
    outlines.push(fromLeftmost(points));
  }
  return outlines
    .filter((outline) => outline.length >= 3)
    .sort((a, b) => leftToRight(a[0], b[0]))
    .map((outline) => [outline]);
}

function passagesOf(ring: Ring, triangle: Ring): Passage[] | 'all inside' {
  const sides = edgesOf(triangle);
  const lengths = sides.map(([a, b]) => Math.sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1])));
  /** How far inside each side a point is. */
  const depthsOf = (point: PlanPoint): number[] =>
    sides
      .map(([a, b], side) => turn(a, b, point) / lengths[side])
      .map((depth) => (Math.abs(depth) < ON_SIDE ? 0 : depth));
  const placeOf = (point: PlanPoint): number => {
    const gaps = depthsOf(point).map(Math.abs);
    const side = gaps.indexOf(Math.min(...gaps));
    const [a, b] = sides[side];
    return (
      side + ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (lengths[side] * lengths[side])
    );
  };

  const depths = ring.map(depthsOf);
  const inner = ring.map((from, i) => {
    const next = (i + 1) % ring.length;
    const shares = sharesInside(depths[i], depths[next]);
    const at = (share: number): PlanPoint =>
      share === 1 ? ring[next] : [0, 1].map((axis) => lerp(from[axis], ring[next][axis], share));
    // What only runs along a side, or touches a corner, cuts nothing off.
    return shares && Math.min(...depthsOf(at((shares[0] + shares[1]) / 2))) > 0
      ? { shares, ends: shares.map(at) }
      : null;
  });
  // A corner that points at the rim and touches it parts two pieces, so one passage ends there and the next begins.
  const partsPieces = (i: number): boolean =>
    depths[i].includes(0) && turn(ring[mod(i - 1, ring.length)], ring[i], ring[(i + 1) % ring.length]) > 0;
  const goesOn = (i: number): boolean =>
    inner[i]?.shares[0] === 0 && inner.at(i - 1)?.shares[1] === 1 && !partsPieces(i);
  const start = ring.findIndex((_, i) => !goesOn(i));
  if (start < 0) return 'all inside';

  const passages: Passage[] = [];
  for (let step = 0; step < ring.length; step++) {
    const i = (start + step) % ring.length;
    const [from, to] = inner[i]?.ends ?? [];
    if (!from) continue;
    if (!goesOn(i)) passages.push({ points: [from], entry: placeOf(from), exit: 0 });
    const passage = passages[passages.length - 1];
    passage.points.push(to);
    passage.exit = placeOf(to);
  }
  return passages;
}

/** From where to where a segment is inside all sides, given the depths of its ends; null when it never is. */
function sharesInside(fromDepths: readonly number[], toDepths: readonly number[]): number[] | null {
  let [start, end] = [0, 1];
  for (const [side, from] of fromDepths.entries()) {
    const to = toDepths[side];
    if (from <= 0 && to <= 0) return null;
    if (from < 0) start = Math.max(start, from / (from - to));
    if (to < 0) end = Math.min(end, from / (from - to));
  }
  return start < end ? [start, end] : null;
}

function leftToRight(a: PlanPoint, b: PlanPoint): number {
  return Math.abs(a[0] - b[0]) > ON_SIDE ? a[0] - b[0] : a[1] - b[1];
}

/** The same ring, starting at its leftmost corner, and without the corners that repeat or lie on a straight run. */
function fromLeftmost(ring: Ring): Ring {
  const isSame = (a: PlanPoint, b: PlanPoint): boolean => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) < ON_SIDE;
  const distinct = edgesOf(ring).flatMap(([point, next]) => (isSame(point, next) ? [] : [[point[0], point[1]]]));
  const corners = distinct.filter(
    (point, i) => turn(distinct.at(i - 1) ?? point, point, distinct[(i + 1) % distinct.length]) !== 0,
  );
  const first = corners.reduce((best, point, i) => (leftToRight(point, corners[best]) < 0 ? i : best), 0);
  return [...corners.slice(first), ...corners.slice(0, first)];
}
