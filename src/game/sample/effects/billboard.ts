import { cross, type Mat4, sideOf, transformPoint, unit, type Vec3, vec3 } from '../../../core/math.ts';
import { Orientation } from '../../mission/effect-program.ts';

export const QUAD_CORNERS: readonly Vec3[] = [
  [-0.5, 0.5, 0],
  [-0.5, -0.5, 0],
  [0.5, -0.5, 0],
  [0.5, 0.5, 0],
];
export const QUAD_UVS = [0, 0.99, 0, 0, 0.99, 0, 0.99, 0.99];

/**
 * Takes a point into an effect's space as the game does, by projecting it on each axis. That inverts the matrix only
 * when the axes are at right angles.
 */
export function toEffectSpace(m: Mat4, point: Vec3): Vec3 {
  const [x, y, z] = [point[0] - m[12], point[1] - m[13], point[2] - m[14]];
  return [0, 4, 8].map(
    (i) => (m[i] * x + m[i + 1] * y + m[i + 2] * z) / (m[i] * m[i] + m[i + 1] * m[i + 1] + m[i + 2] * m[i + 2]),
  );
}

/** The three axes of a sprite; null when it is hidden. `toEye` runs from the sprite to the eye. */
export function basisOf(orientation: number, axis: Vec3, toEye: Vec3): Vec3[] | null {
  if (orientation === Orientation.Fixed) return [sideOf(axis), cross(axis, sideOf(axis)), axis];
  if (orientation === Orientation.Beam) {
    if (Math.abs(vec3.dot(toEye, axis)) === 1) return null;
    const across = unit(cross(toEye, axis)) ?? sideOf(axis);
    return [axis, across, cross(axis, across)];
  }
  const normal = unit(toEye);
  return normal && [sideOf(normal), cross(normal, sideOf(normal)), normal];
}

interface Billboard {
  readonly position: Vec3;
  /** Along the effect's axes and not the sprite's, so an uneven frame stretches even a facing sprite. */
  readonly size: Vec3;
  readonly basis: readonly Vec3[];
}

export function placeCorners(
  matrix: Mat4,
  { position, size, basis: [x, y, z] }: Billboard,
  corners: readonly Vec3[],
): Vec3[] {
  return corners.map(([u, v, w]) =>
    transformPoint(
      matrix,
      position.map((value, i) => value + size[i] * (x[i] * u + y[i] * v + z[i] * w)),
    ),
  );
}
