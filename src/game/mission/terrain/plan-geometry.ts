import { edgesOf, sumOf } from '../../../core/collections.ts';
import type { Box } from '../../../core/geometry.ts';

/** Geometry seen from above: only x and y of a point count. */
export type PlanPoint = readonly number[];
export type Ring = readonly PlanPoint[];

/** Twice the signed area of a triangle; positive when it is counter-clockwise. */
export function turn(a: PlanPoint, b: PlanPoint, c: PlanPoint): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

export function signedArea(ring: Ring): number {
  return ring.reduce((sum, point, i) => sum + turn(ring[0], point, ring[(i + 1) % ring.length]), 0) / 2;
}

export function boxesMeet(a: Box, b: Box): boolean {
  return a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1];
}

export function centroid(points: Ring): PlanPoint {
  return [0, 1].map((axis) => sumOf(points, (point) => point[axis]) / points.length);
}

/** Null for a triangle with no plan area. */
export function barycentric([a, b, c]: Ring, point: PlanPoint): number[] | null {
  const whole = turn(a, b, c);
  return whole === 0 ? null : [turn(point, b, c) / whole, turn(a, point, c) / whole, turn(a, b, point) / whole];
}

export function contains(ring: Ring, point: PlanPoint): boolean {
  // A ray from the point along +X crosses the ring an odd number of times.
  let isInside = false;
  for (let i = 0; i < ring.length; i++) {
    const a = ring[i];
    const b = ring[(i + 1) % ring.length];
    const startsAbove = a[1] > point[1];
    const endsAbove = b[1] > point[1];
    if (startsAbove !== endsAbove && turn(a, b, point) > 0 === endsAbove) isInside = !isInside;
  }
  return isInside;
}

/** How far along a→b it meets the segment c→d, from 0 to 1; null when it does not. */
export function crossing(a: PlanPoint, b: PlanPoint, c: PlanPoint, d: PlanPoint): number | null {
  const fromA = turn(c, d, a);
  const fromB = turn(c, d, b);
  if (fromA === fromB || fromA * fromB > 0 || turn(a, b, c) * turn(a, b, d) > 0) return null;
  return fromA / (fromA - fromB);
}

/** Moves each corner inwards by up to twice `distance`, along the mean of its edges' normals. */
export function inset(ring: Ring, distance: number): number[][] {
  const edges = edgesOf(ring).filter(([a, b]) => a[0] !== b[0] || a[1] !== b[1]);
  const winding = Math.sign(signedArea(ring));
  const normals = edges.map(([[ax, ay], [bx, by]]) => {
    const scale = (winding * distance) / Math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay));
    return [(ay - by) * scale, (bx - ax) * scale, 0];
  });
  return edges.map(([corner], i) => {
    const before = (i + edges.length - 1) % edges.length;
    return corner.map((value, axis) => value + normals[i][axis] + normals[before][axis]);
  });
}

const UNIT_SQUARE: Ring = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0.5],
  [-0.5, 0.5],
];

/** Whether a triangle touches the closed square from −0.5 to 0.5. */
export function touchesUnitSquare(triangle: Ring): boolean {
  const isBeyondASide = [0, 1].some(
    (axis) => triangle.every((point) => point[axis] < -0.5) || triangle.every((point) => point[axis] > 0.5),
  );
  const winding = Math.sign(signedArea(triangle));
  return (
    !isBeyondASide &&
    !edgesOf(triangle).some(([a, b]) => UNIT_SQUARE.every((corner) => winding * turn(a, b, corner) < 0))
  );
}
