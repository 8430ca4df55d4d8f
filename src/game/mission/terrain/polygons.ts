import { createRequire } from 'node:module';
import Delaunator from 'delaunator';
import earcut from 'earcut';
import polygonClipping, { type Polygon } from 'polygon-clipping';
import { edgesOf, sumOf } from '../../../core/collections.ts';
import { centroid, contains, crossing, type PlanPoint, type Ring, signedArea } from './plan-geometry.ts';

// The package's types are its TypeScript source, which does not compile under our settings.
const Constrainautor: new (delaunay: Delaunator<ArrayLike<number>>, edges: number[][]) => unknown = createRequire(
  import.meta.url,
)('@kninnug/constrainautor');

/** Anything smaller is a rounding artefact along a straight run of corners. */
export const LEAST_AREA = 1e-7;

const polygonOf = (ring: Ring): Polygon => [ring.map((point) => [point[0], point[1]])];

export function overlapArea(a: Ring, b: Ring): number {
  if (relationOf(a, b) === 'apart') return 0;
  const pieces = polygonClipping.intersection(polygonOf(a), polygonOf(b));
  return sumOf(pieces.flat(), signedArea);
}

/** Exact clipping is slow, and most shapes need none. `within` is of `a` in `b`. */
function relationOf(a: Ring, b: Ring): 'apart' | 'within' | 'other' {
  const isBefore = (first: Ring, second: Ring, axis: number): boolean => {
    const end = first.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return second.every((point) => point[axis] >= end);
  };
  if ([0, 1].some((axis) => isBefore(a, b, axis) || isBefore(b, a, axis))) return 'apart';
  const edges = edgesOf(b);
  if (edgesOf(a).some((own) => edges.some((edge) => crossing(own[0], own[1], edge[0], edge[1]) !== null)))
    return 'other';
  if (contains(b, a[0])) return 'within';
  return contains(a, b[0]) ? 'other' : 'apart';
}

/** The part of a triangle outside a ring, as counter-clockwise triangles; null when that is all of it. */
export function trianglesOutside(triangle: Ring, ring: Ring): PlanPoint[][] | null {
  const relation = relationOf(triangle, ring);
  if (relation !== 'other') return relation === 'within' ? [] : null;
  const pieces = polygonClipping.difference(polygonOf(triangle), polygonOf(ring)).flatMap((closedRings) => {
    const rings = closedRings.map((closed) => closed.slice(0, -1));
    const points = rings.flat();
    const holeStarts = rings.slice(1).map((_, hole) => rings.slice(0, hole + 1).flat().length);
    return trianglesOf(earcut(points.flat(), holeStarts), points);
  });
  const lostArea = pieces.reduce((area, piece) => area - signedArea(piece), Math.abs(signedArea(triangle)));
  return lostArea > LEAST_AREA ? pieces : null;
}

/** The constrained Delaunay triangulation of the area between two rings, counter-clockwise. */
export function trianglesBetween<Point extends PlanPoint>(outer: readonly Point[], inner: readonly Point[]): Point[][] {
  const keyOf = (point: Point): string => `${point[0]} ${point[1]}`;
  const points = [...new Map([...inner, ...outer].map((point) => [keyOf(point), point])).values()];
  const numbers = new Map(points.map((point, number) => [keyOf(point), number]));
  const edges = [outer, inner]
    .flatMap((ring) => edgesOf(ring.map((point) => numbers.get(keyOf(point)) ?? 0)))
    .filter(([from, to]) => from !== to);

  const delaunay = new Delaunator(points.flatMap((point) => [point[0], point[1]]));
  new Constrainautor(delaunay, edges);
  return trianglesOf(delaunay.triangles, points).filter(
    (triangle) => contains(outer, centroid(triangle)) && !contains(inner, centroid(triangle)),
  );
}

function trianglesOf<Point extends PlanPoint>(indices: ArrayLike<number>, points: readonly Point[]): Point[][] {
  const triangles: Point[][] = [];
  for (let i = 0; i < indices.length; i += 3) {
    const triangle = [points[indices[i]], points[indices[i + 1]], points[indices[i + 2]]];
    const area = signedArea(triangle);
    if (Math.abs(area) > LEAST_AREA) triangles.push(area > 0 ? triangle : triangle.reverse());
  }
  return triangles;
}
