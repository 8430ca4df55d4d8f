import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

/** Corners in model space, counter-clockwise from above, without the closing repeat. */
type Ring = readonly Vec3[];

/** A building's ground plan. Shipped ones have one ring of each kind. */
export function writeBas(innerRings: readonly Ring[], outerRings: readonly Ring[]): Uint8Array {
  const out = new ByteWriter();
  const writeRing = (ring: Ring): ByteWriter => out.u32(ring.length).f32(...ring.flat(), ...ring[0]);
  // An inner ring ends in two stale editor references a corner.
  out.list(innerRings, (ring) => writeRing(ring).zeros(8 * ring.length));
  return out.list(outerRings, writeRing).finish();
}
