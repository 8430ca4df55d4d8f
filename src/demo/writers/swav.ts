import { ByteWriter, bytesOf } from './byte-writer.ts';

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
