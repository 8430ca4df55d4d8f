import { clamp, lerp, type Mat4, transformPoint, type Vec3, vec3 } from './math.ts';

export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** The box around a flat list of x, y, z. With no points, `min` is +∞ and `max` is −∞. */
export function boxAround(coordinates: ArrayLike<number>): Box {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = axis; i < coordinates.length; i += 3) {
      low = Math.min(low, coordinates[i]);
      high = Math.max(high, coordinates[i]);
    }
    min[axis] = low;
    max[axis] = high;
  }
  return { min, max };
}

export function cornersOf({ min, max }: Box): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) => min.map((low, axis) => ((corner >> axis) & 1 ? max[axis] : low)));
}

export interface Sphere {
  readonly center: Vec3;
  readonly radius: number;
}

/** The radius is NaN or infinite when any coordinate is. */
export function sphereAround(coordinates: ArrayLike<number>): Sphere {
  const { min, max } = boxAround(coordinates);
  return { center: [0, 1, 2].map((i) => (min[i] + max[i]) / 2), radius: vec3.distance(min, max) / 2 };
}

/** An upper bound on how much a matrix stretches any direction, which holds under shear too. */
export function largestStretch(m: Mat4): number {
  const dot = (a: number, b: number): number => Math.abs(m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2]);
  const [xy, yz, zx] = [dot(0, 4), dot(4, 8), dot(8, 0)];
  return Math.sqrt(Math.max(dot(0, 0) + xy + zx, dot(4, 4) + xy + yz, dot(8, 8) + yz + zx));
}

export function transformSphere(matrix: Mat4, { center, radius }: Sphere): Sphere {
  return { center: transformPoint(matrix, center), radius: radius * largestStretch(matrix) };
}

export function segmentTouches({ center, radius }: Sphere, from: Vec3, to: Vec3): boolean {
  let along = 0;
  for (let i = 0; i < 3; i++) along += (center[i] - from[i]) * (to[i] - from[i]);
  const share = clamp(along / vec3.distanceSq(from, to) || 0, 0, 1);
  const nearest = from.map((value, i) => lerp(value, to[i], share));
  return vec3.distanceSq(center, nearest) <= radius * radius;
}

type Corner = readonly number[];

/** The part of a convex polygon where `distanceOf` is not negative. Every number of a corner is interpolated. */
export function clipPolygon(corners: readonly Corner[], distanceOf: (corner: Corner) => number): Corner[] {
  const distances = corners.map(distanceOf);
  const kept: Corner[] = [];
  for (const [i, from] of corners.entries()) {
    const next = (i + 1) % corners.length;
    const [start, end] = [distances[i], distances[next]];
    if (start >= 0) kept.push(from);
    if (start >= 0 !== end >= 0)
      kept.push(from.map((value, k) => lerp(value, corners[next][k], start / (start - end))));
  }
  return kept;
}

interface TriangleHit {
  /** How far along the segment, from 0 to 1. */
  readonly share: number;
  /** Of the triangle's three corners. */
  readonly weights: readonly number[];
}

/** Where a segment meets a triangle, from either side (Möller and Trumbore). */
export function hitTriangle(from: Vec3, to: Vec3, a: Vec3, b: Vec3, c: Vec3): TriangleHit | null {
  const [dx, dy, dz] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const [bx, by, bz] = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
  const [cx, cy, cz] = [c[0] - a[0], c[1] - a[1], c[2] - a[2]];
  const [sx, sy, sz] = [from[0] - a[0], from[1] - a[1], from[2] - a[2]];
  const [px, py, pz] = [dy * cz - dz * cy, dz * cx - dx * cz, dx * cy - dy * cx];
  const [qx, qy, qz] = [sy * bz - sz * by, sz * bx - sx * bz, sx * by - sy * bx];
  const determinant = bx * px + by * py + bz * pz;
  const u = (sx * px + sy * py + sz * pz) / determinant;
  const v = (dx * qx + dy * qy + dz * qz) / determinant;
  const share = (cx * qx + cy * qy + cz * qz) / determinant;
  return u >= 0 && v >= 0 && u + v <= 1 && share >= 0 && share <= 1 ? { share, weights: [1 - u - v, u, v] } : null;
}
