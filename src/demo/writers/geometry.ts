import { bytesOf } from '../../core/collections.ts';
import type { Box } from '../../core/geometry.ts';
import { type Vec3, vec3 } from '../../core/math.ts';
import type { ByteWriter } from './byte-writer.ts';

/** What models and the ground store in the same way. */

export function packNormals(normals: ArrayLike<number>): Uint8Array {
  const packed = new Int8Array((4 * normals.length) / 3);
  for (let i = 0; i < normals.length; i++) packed[i + Math.floor(i / 3)] = Math.round(127 * normals[i]);
  return bytesOf(packed);
}

/** Holds 0 to 64 repeats, and wraps beyond them. */
export function packUvs(uvs: ArrayLike<number>): Uint8Array {
  const packed = new Uint16Array(uvs.length);
  for (let i = 0; i < uvs.length; i++) packed[i] = Math.round(1024 * uvs[i]);
  return bytesOf(packed);
}

/** The unit normal of the side from which the corners run counter-clockwise; zero if there is no area. */
export function triangleNormal(positions: ArrayLike<number>, a: number, b: number, c: number): Vec3 {
  const ux = positions[3 * b] - positions[3 * a];
  const uy = positions[3 * b + 1] - positions[3 * a + 1];
  const uz = positions[3 * b + 2] - positions[3 * a + 2];
  const vx = positions[3 * c] - positions[3 * a];
  const vy = positions[3 * c + 1] - positions[3 * a + 1];
  const vz = positions[3 * c + 2] - positions[3 * a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  return [x / length, y / length, z / length];
}

/** Three signed words, for the triangle whose corners start at `indices[first]`. */
export function packedFaceNormal(positions: ArrayLike<number>, indices: readonly number[], first: number): number[] {
  const normal = triangleNormal(positions, indices[first], indices[first + 1], indices[first + 2]);
  return [Math.round(32767 * normal[0]) | 0, Math.round(32767 * normal[1]) | 0, Math.round(32767 * normal[2]) | 0];
}

/** The last word of a triangle record whose edges have no neighbours. */
export const NO_SHARED_EDGES = 0x3f;

export function writeSphere(out: ByteWriter, { min, max }: Box): void {
  out.f32(...vec3.midpoint(min, max), vec3.distance(min, max) / 2);
}

/** What follows a slot's ranges: its box, the sphere around that, and words that nothing draws with. */
export function writeSlotBounds(out: ByteWriter, box: Box): void {
  writeSphere(out.f32(...box.min, ...box.max), box);
  out.zeros(20);
}
