import type { Vec3 } from './math.ts';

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
