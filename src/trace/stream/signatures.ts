/** Tells a recording from other files. Every run asks, so this loads none of the code that reads one. */

export type Container = 'snappy' | 'gzip' | 'zstd' | 'brotli';

/** `pzstd` starts its files with a frame that decoders skip. */
const ZSTD_SKIPPABLE = [0x50, 0x2a, 0x4d, 0x18];

export const SIGNATURES = { snappy: [0x61, 0x74], gzip: [0x1f, 0x8b], zstd: [0x28, 0xb5, 0x2f, 0xfd] } as const;

/** Brotli has no signature, so it is what any other file is taken for. */
export function containerOf(firstBytes: Uint8Array): Container {
  const starts = (signature: readonly number[]): boolean => signature.every((byte, i) => firstBytes[i] === byte);
  if (starts(ZSTD_SKIPPABLE)) return 'zstd';
  return (['snappy', 'gzip', 'zstd'] as const).find((name) => starts(SIGNATURES[name])) ?? 'brotli';
}

/**
 * Whether a file is to be read as a recording, from its first six bytes or more and its name. Ask after the formats
 * that have a signature of their own. Only apitrace's own container can be told by its bytes: brotli has no signature,
 * and gzip and zstd may hold anything, but no other input of this program is packed so. The endings of other packers
 * are taken so that the refusal can name them.
 */
export function isRecording(firstBytes: Uint8Array, fileName: string): boolean {
  const container = containerOf(firstBytes);
  // A Snappy block is shorter than 2 MiB, which tells it from text that starts with "at".
  if (container === 'snappy' && firstBytes[5] === 0) return true;
  return container === 'gzip' || container === 'zstd' || /\.trace(\.(br|xz|bz2|lz4))?$/i.test(fileName);
}
