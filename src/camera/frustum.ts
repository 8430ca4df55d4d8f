import type { Sphere } from '../core/bounds.ts';
import type { Mat4 } from '../core/math.ts';

/** Planes a, b, c, d with unit normals that point inwards. */
export type Frustum = readonly (readonly number[])[];

export function frustumOf(clipFromWorld: Mat4): Frustum {
  const [x, y, z, w] = [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((start) => clipFromWorld[start + row]));
  const inside = (row: number[], sign: number): number[] => w.map((value, i) => value + sign * row[i]);
  return [inside(x, 1), inside(x, -1), inside(y, 1), inside(y, -1), z, inside(z, -1)].map((plane) => {
    const length = Math.sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2]);
    return plane.map((value) => value / length);
  });
}

/** True only when the sphere is wholly outside one plane, so nothing visible is ever dropped. */
export function isOutside(frustum: Frustum, { center, radius }: Sphere): boolean {
  for (const plane of frustum) {
    if (plane[0] * center[0] + plane[1] * center[1] + plane[2] * center[2] + plane[3] < -radius) return true;
  }
  return false;
}
