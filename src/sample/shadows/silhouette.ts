import { cross, f32, roundHalfEven, unit, type Vec3, vec3 } from '../../core/math.ts';
import type { ShadowPage } from '../sample-schema.ts';
import type { Caster } from './casters.ts';

const OPAQUE = 15;

/** `x` and `y` span the page in the world, `z` points at the light, and `texels` has one hex digit of alpha each. */
export type Silhouette = NonNullable<ShadowPage['silhouette']>;

/** The caster as the light sees it, drawn on the CPU as the game draws it. */
export function drawSilhouette({ sphere, axes, points }: Caster, travel: Vec3, side: number): Silhouette | null {
  const z = travel.map((value) => -value);
  const leans = axes.map((axis) => Math.abs(vec3.dot(axis, travel)));
  const up = unit(cross(axes[leans.indexOf(Math.min(...leans))] ?? z, z));
  const across = up && unit(cross(z, up));
  if (!up || !across) return null;

  const diameter = 2 * sphere.radius;
  const offsetAlong = (axis: Vec3, point: Vec3): number =>
    (vec3.dot(point, axis) - vec3.dot(sphere.center, axis)) / diameter;
  const onPage = points.map((point) => [
    (offsetAlong(across, point) + 0.5) * side,
    (0.5 - offsetAlong(up, point)) * side,
  ]);
  const texels = new Uint8Array(side * side);
  for (let i = 0; i < onPage.length; i += 3) fillTriangle(texels, side, onPage.slice(i, i + 3));
  blur(texels, side);
  return {
    x: across.map((value) => f32(diameter * value)),
    y: up.map((value) => f32(-diameter * value)),
    z: z.map(f32),
    texels: Array.from(texels, (alpha) => alpha.toString(16)).join(''),
  };
}

export function fillTriangle(texels: Uint8Array, side: number, corners: readonly number[][]): void {
  const [a, b, c] = corners;
  const facesAway = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) < 0;
  if (facesAway) return;
  const bottom = Math.min(side, roundHalfEven(Math.max(a[1], b[1], c[1])));
  for (let row = Math.max(0, roundHalfEven(Math.min(a[1], b[1], c[1]))); row < bottom; row++) {
    const y = row + 0.5;
    const crossings = corners.flatMap((from, i) => {
      const to = corners[(i + 1) % 3];
      return from[1] <= y === to[1] <= y ? [] : [from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1])];
    });
    if (crossings.length < 2) continue;
    const first = Math.max(0, roundHalfEven(Math.min(...crossings)));
    const last = Math.min(side - 1, roundHalfEven(Math.max(...crossings)));
    if (first <= last) texels.fill(OPAQUE, row * side + first, row * side + last + 1);
  }
}

/** In place, as in the game; the last row and column stay as they are. */
export function blur(texels: Uint8Array, side: number): void {
  for (let y = 0; y < side - 1; y++) {
    for (let i = y * side; i < (y + 1) * side - 1; i++)
      texels[i] = (texels[i] + texels[i + 1] + texels[i + side] + texels[i + side + 1]) >> 2;
  }
}
