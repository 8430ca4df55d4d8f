import type { Vec3 } from '../../core/math.ts';
import { ByteReader, type OnOddity } from './byte-reader.ts';

/** A place on a model, in the space of its node. */
export interface ControlPoint {
  readonly node: number;
  readonly position: Vec3;
  /** Not of unit length: its length sets the size of an effect on this point. */
  readonly direction: Vec3;
}

export function parseControlPoints(bytes: Uint8Array, where: string, onOddity?: OnOddity): ControlPoint[] {
  const reader = new ByteReader(bytes, where);
  const points = reader.repeat(reader.count(68, 'control points'), () => {
    reader.skip(4);
    const node = reader.i32();
    reader.skip(4);
    return { node, position: reader.vec3(), direction: reader.vec3() };
  });
  reader.skip(32 * points.length);
  reader.expectEnd(onOddity);
  return points;
}
