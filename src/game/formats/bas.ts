import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteReader, type OnOddity } from './byte-reader.ts';

/** Rings in model space, without their closing corner. The ground slopes from the outer ring to the inner one. */
export interface GroundPlan {
  readonly inner: readonly (readonly Vec3[])[];
  readonly outer: readonly (readonly Vec3[])[];
}

export function parseGroundPlan(bytes: Uint8Array, where: string, onOddity?: OnOddity): GroundPlan {
  const reader = new ByteReader(bytes, where);
  const inner = reader.repeat(reader.count(16, 'inner rings'), () => {
    const ring = readRing(reader);
    // Each corner has two references that only the game's editor used.
    reader.skip(8 * ring.length);
    return ring;
  });
  const outer = reader.repeat(reader.count(16, 'outer rings'), () => readRing(reader));
  reader.expectEnd(onOddity);
  return { inner, outer };
}

function readRing(reader: ByteReader): Vec3[] {
  const corners = reader.repeat(reader.count(12, 'corners', LIMITS.foundationCorners), () => reader.vec3());
  reader.skip(12);
  return corners;
}
