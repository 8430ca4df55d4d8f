import { bytesOf } from '../../core/collections.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

/** Corners in model space, counter-clockwise from above, without the closing repeat. */
type RingInput = readonly Vec3[];

/** A building's ground plan. Shipped ones have one ring of each kind. */
export function writeBas(innerRings: readonly RingInput[], outerRings: readonly RingInput[]): Uint8Array {
  const out = new ByteWriter();
  const writeRing = (ring: RingInput): ByteWriter => out.u32(ring.length).f32(...ring.flat(), ...ring[0]);
  // An inner ring ends in two stale editor references a corner.
  out.list(innerRings, (ring) => writeRing(ring).zeros(8 * ring.length));
  return out.list(outerRings, writeRing).finish();
}

export interface ControlPointInput {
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

/** A material table. A mesh names its rows by position. */
export function writeWear(materials: readonly string[], lightmaps: readonly string[] = []): Uint8Array {
  const lines = [...section(materials), ...(lightmaps.length > 0 ? ['', 'LIGHTMAPS', ...section(lightmaps)] : [])];
  return Buffer.from(`${lines.join('\r\n')}\r\n`, 'latin1');
}

function section(names: readonly string[]): string[] {
  return [`${names.length}`, ...names.map((name, row) => `${row} ${name}`)];
}

/** The payload of a `SWAV` entry: a RIFF WAVE file of 16-bit mono samples, given from −1 to 1. */
export function writeSwav(samples: ArrayLike<number>, samplesPerSecond: number = 8000): Uint8Array {
  const data = bytesOf(Int16Array.from(samples, (sample) => Math.round(32767 * sample)));
  const [pcm, channels, bytesPerSample] = [1, 1, 2];
  const out = new ByteWriter()
    .name('RIFF', 4)
    .u32(36 + data.length)
    .name('WAVEfmt ', 8)
    .u32(16);
  out
    .u16(pcm, channels)
    .u32(samplesPerSecond, samplesPerSecond * bytesPerSample)
    .u16(bytesPerSample, 16);
  return out.name('data', 4).u32(data.length).bytes(data).finish();
}
