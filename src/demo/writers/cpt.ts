import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

interface ControlPointInput {
  readonly name?: string;
  readonly node?: number;
  readonly position?: Vec3;
  /** Its length is a size. Default (1, 0, 0), which gives an effect the node's own axes. */
  readonly direction?: Vec3;
}

export function writeCpt(points: readonly ControlPointInput[]): Uint8Array {
  const out = new ByteWriter();
  out.list(points, ({ node = 0, position = [0, 0, 0], direction = [1, 0, 0] }) => {
    out.u32(0, node, -1).f32(...position, ...direction);
  });
  for (const { name = '' } of points) out.name(name, 32);
  return out.finish();
}
