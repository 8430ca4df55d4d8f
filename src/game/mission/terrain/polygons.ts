import Delaunator from 'delaunator';
import earcut from 'earcut';
import Constrainautor from '#constrainautor';
import { edgesOf, sumOf } from '../../../core/collections.ts';
import { clipPolygon } from '../../../core/geometry.ts';
import { piecesOutside } from './clipper.ts';
import { centroid, contains, type PlanPoint, type Ring, signedArea, turn } from './plan-geometry.ts';

/** Anything smaller is a rounding artefact along a straight run of corners. */
export const LEAST_AREA = 1e-7;

/** The area that two rings have in common. */
export function overlapArea(a: Ring, b: Ring): number {
  const triangles = trianglesOf(earcut(a.flatMap((point) => [point[0], point[1]])), a);
  const within = (triangle: Ring): Ring =>
    edgesOf(triangle).reduce((ring, [from, to]) => clipPolygon(ring, (point) => turn(from, to, point)), b);
  return sumOf(triangles, (triangle) => Math.abs(signedArea(within(triangle))));
}

/** The part of a triangle outside a ring, as counter-clockwise triangles; null when that is all of it. */
export function trianglesOutside(triangle: Ring, ring: Ring): PlanPoint[][] | null {
  const pieces = piecesOutside(triangle, ring).flatMap((rings) => {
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
