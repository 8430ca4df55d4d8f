import { cross, f32, roundHalfEven, unit, type Vec3, vec3 } from '../../../core/math.ts';
import { turn } from '../../mission/terrain/plan-geometry.ts';
import type { ShadowPage } from '../sample-schema.ts';
import type { Caster } from './casters.ts';

/** A page has four bits of alpha. */
export const OPAQUE = 15;
const HEX_DIGITS = Buffer.from('0123456789abcdef');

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
  const [centerAcross, centerUp] = [vec3.dot(sphere.center, across), vec3.dot(sphere.center, up)];
  const onPage = (point: Vec3): number[] => [
    ((vec3.dot(point, across) - centerAcross) / diameter + 0.5) * side,
    (0.5 - (vec3.dot(point, up) - centerUp) / diameter) * side,
  ];
  const texels = new Uint8Array(side * side);
  for (let i = 0; i < points.length; i += 3)
    fillTriangle(texels, side, [onPage(points[i]), onPage(points[i + 1]), onPage(points[i + 2])]);
  blur(texels, side);
  return {
    x: across.map((value) => f32(diameter * value)),
    y: up.map((value) => f32(-diameter * value)),
    z: z.map(f32),
    texels: Buffer.from(texels.map((alpha) => HEX_DIGITS[alpha])).toString('latin1'),
  };
}

/** 0 to 15 for each texel, row by row. */
export function alphasOf({ texels }: Silhouette): Uint8Array {
  return new Uint8Array(Buffer.from(texels, 'latin1')).map((digit) =>
    digit > HEX_DIGITS[9] ? digit - HEX_DIGITS[10] + 10 : digit - HEX_DIGITS[0],
  );
}

export function fillTriangle(texels: Uint8Array, side: number, corners: readonly number[][]): void {
  const [a, b, c] = corners;
  const facesAway = turn(a, b, c) < 0;
  if (facesAway) return;
  const bottom = Math.min(side, roundHalfEven(Math.max(a[1], b[1], c[1])));
  for (let row = Math.max(0, roundHalfEven(Math.min(a[1], b[1], c[1]))); row < bottom; row++) {
    const y = row + 0.5;
    let leftmost = Infinity;
    let rightmost = -Infinity;
    for (let i = 0; i < 3; i++) {
      const from = corners[i];
      const to = corners[(i + 1) % 3];
      const startsAbove = from[1] <= y;
      const endsAbove = to[1] <= y;
      if (startsAbove === endsAbove) continue;
      const x = from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1]);
      leftmost = Math.min(leftmost, x);
      rightmost = Math.max(rightmost, x);
    }
    const last = Math.min(side - 1, roundHalfEven(rightmost));
    for (let x = Math.max(0, roundHalfEven(leftmost)); x <= last; x++) texels[row * side + x] = OPAQUE;
  }
}

/** In place, as in the game; the last row and column stay as they are. */
export function blur(texels: Uint8Array, side: number): void {
  for (let y = 0; y < side - 1; y++) {
    for (let i = y * side; i < (y + 1) * side - 1; i++)
      texels[i] = (texels[i] + texels[i + 1] + texels[i + side] + texels[i + side + 1]) >> 2;
  }
}
