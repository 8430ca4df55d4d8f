import { cross, f32, roundHalfEven, unit, type Vec3, vec3 } from '../../../core/math.ts';
import { worldPositions } from '../../mission/objects.ts';
import type { ShadowPage } from '../sample-schema.ts';
import type { Caster } from './casters.ts';

/** A page has four bits of alpha. */
export const OPAQUE = 15;
const HEX_DIGITS = Buffer.from('0123456789abcdef');
const VALUE_OF_DIGIT = new Uint8Array(256).map((_, digit) => HEX_DIGITS.indexOf(digit));

/** `x` and `y` span the page in the world, `z` points at the light, and `texels` has one hex digit of alpha each. */
export type Silhouette = NonNullable<ShadowPage['silhouette']>;

/** The caster as the light sees it, drawn on the CPU as the game draws it. */
export function drawSilhouette({ sphere, axes, surfaces }: Caster, travel: Vec3, side: number): Silhouette | null {
  const z = travel.map((value) => -value);
  const leans = axes.map((axis) => Math.abs(vec3.dot(axis, travel)));
  const up = unit(cross(axes[leans.indexOf(Math.min(...leans))] ?? z, z));
  const across = up && unit(cross(z, up));
  if (!up || !across) return null;

  const diameter = 2 * sphere.radius;
  const [centerAcross, centerUp] = [vec3.dot(sphere.center, across), vec3.dot(sphere.center, up)];
  // Each point's x and y give way to its place on the page.
  const points = worldPositions(surfaces);
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const height = points[i + 2];
    points[i] = ((x * across[0] + y * across[1] + height * across[2] - centerAcross) / diameter + 0.5) * side;
    points[i + 1] = (0.5 - (x * up[0] + y * up[1] + height * up[2] - centerUp) / diameter) * side;
  }
  const texels = new Uint8Array(side * side);
  let first = 0;
  for (const { surface } of surfaces) {
    const { indices, positions } = surface;
    for (let i = 0; i < indices.length; i += 3)
      fillTriangle(
        texels,
        side,
        points,
        first + 3 * indices[i],
        first + 3 * indices[i + 1],
        first + 3 * indices[i + 2],
      );
    first += positions.length;
  }
  blur(texels, side);
  for (let i = 0; i < texels.length; i++) texels[i] = HEX_DIGITS[texels[i]];
  return {
    x: across.map((value) => f32(diameter * value)),
    y: up.map((value) => f32(-diameter * value)),
    z: z.map(f32),
    texels: Buffer.from(texels.buffer).toString('latin1'),
  };
}

/** 0 to 15 for each texel, row by row. */
export function alphasOf({ texels }: Silhouette): Uint8Array {
  const alphas = Buffer.from(texels, 'latin1');
  for (let i = 0; i < alphas.length; i++) alphas[i] = VALUE_OF_DIGIT[alphas[i]];
  return alphas;
}

/** `a`, `b` and `c` say where each corner's x stands in `points`; its y follows. */
export function fillTriangle(
  texels: Uint8Array,
  side: number,
  points: Float64Array,
  a: number,
  b: number,
  c: number,
): void {
  const ax = points[a];
  const ay = points[a + 1];
  const by = points[b + 1];
  const cy = points[c + 1];
  const facesAway = (points[b] - ax) * (cy - ay) - (by - ay) * (points[c] - ax) < 0;
  if (facesAway) return;
  const bottom = Math.min(side, roundHalfEven(Math.max(ay, by, cy)));
  for (let row = Math.max(0, roundHalfEven(Math.min(ay, by, cy))); row < bottom; row++) {
    const y = row + 0.5;
    let leftmost = Infinity;
    let rightmost = -Infinity;
    for (let edge = 0; edge < 3; edge++) {
      const from = edge === 0 ? a : edge === 1 ? b : c;
      const to = edge === 0 ? b : edge === 1 ? c : a;
      const startsAbove = points[from + 1] <= y;
      const endsAbove = points[to + 1] <= y;
      if (startsAbove === endsAbove) continue;
      const x =
        points[from] + ((points[to] - points[from]) * (y - points[from + 1])) / (points[to + 1] - points[from + 1]);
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
