import { cross, handedness, pointAt, transformPoint, vec3 } from '../../core/math.ts';
import { FaceFlag } from '../../formats/land.ts';
import { BatchFlag } from '../../formats/msh.ts';
import { Cull } from '../pipeline-key.ts';
import type { Vantage } from '../views.ts';
import type { WorldRange } from './world-range.ts';

/** Which triangles of a range to drop; null for all of them. A mirror turns front faces clockwise. */
export function cullOf(range: WorldRange, { eye, isMirrored }: Pick<Vantage, 'eye' | 'isMirrored'>): number | null {
  const { kind, flags, world, surface } = range;
  if (kind === 'effect') return Cull.None;
  if (kind === 'terrain') return isMirrored && !(flags & FaceFlag.TwoSided) ? Cull.CounterClockwise : Cull.None;
  if (flags & BatchFlag.TwoSided) return Cull.None;

  const sign = handedness(world);
  if (flags & BatchFlag.FacesAsOne) {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      transformPoint(world, pointAt(surface.positions, surface.indices[corner])),
    );
    const normal = cross(vec3.subtract(b, a), vec3.subtract(c, a));
    return sign * vec3.dot(vec3.subtract(eye, a), normal) > 0 ? Cull.None : null;
  }
  if (sign === 0) return Cull.None;
  const keepsHandedness = sign > 0;
  return keepsHandedness === isMirrored ? Cull.CounterClockwise : Cull.Clockwise;
}
