import { ByteReader } from './byte-reader.ts';

/** The playing time of a RIFF WAVE entry of `sounds.lib`, which says when a one-shot ends. */
export function parseWaveSeconds(bytes: Uint8Array, where: string): number {
  const reader = new ByteReader(bytes, where);
  reader.expectMagic('RIFF');
  reader.skip(4);
  reader.expectMagic('WAVE');
  let bytesPerSecond = 0;
  for (;;) {
    const chunk = reader.name(4);
    const size = reader.u32();
    if (chunk === 'data') {
      if (bytesPerSecond === 0) throw reader.error('the samples come before any data rate');
      return Math.min(size, reader.remaining) / bytesPerSecond;
    }
    const start = reader.offset;
    if (chunk === 'fmt ') {
      reader.skip(8);
      bytesPerSecond = reader.u32();
    }
    reader.offset = start;
    reader.skip(size + (size % 2));
  }
}
