/**
 * Streams zstd through the C library that `zstddec` carries as WebAssembly. That package's own generator will not do:
 * it frees its window only if it is run to the end, and at damage it never ends.
 */
import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { once } from '../../core/collections.ts';
import { BrokenStream, type UnpackedPiece } from './pieces.ts';

interface ZstdLibrary {
  readonly memory: { readonly buffer: ArrayBuffer };
  malloc(bytes: number): number;
  free(address: number): void;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** 0 at the end of a frame, and an error's number negated. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const loadLibrary = once(async (): Promise<ZstdLibrary> => {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  const { _init: adopt } = decoder;
  let library: unknown;
  decoder._init = (loaded) => {
    adopt(loaded);
    library = loaded.instance.exports;
  };
  await decoder.init();
  return library as ZstdLibrary;
});

const INPUT_BYTES = 64 * 1024;
const OUTPUT_BYTES = 256 * 1024;
/** A `ZSTD_inBuffer` or `ZSTD_outBuffer` is three words: an address, a size and a position. */
const CURSOR_BYTES = 12;
const ERROR_WINDOW_TOO_LARGE = -16;

export async function* unpackZstd(file: FileHandle): AsyncGenerator<UnpackedPiece> {
  const zstd = await loadLibrary();
  const context = zstd.ZSTD_createDCtx();
  const input = zstd.malloc(2 * CURSOR_BYTES + INPUT_BYTES + OUTPUT_BYTES);
  const output = input + CURSOR_BYTES;
  const inputBytes = output + CURSOR_BYTES;
  const outputBytes = inputBytes + INPUT_BYTES;
  // The memory may grow in any call, which detaches every view of it.
  const cursor = (address: number): Uint32Array => new Uint32Array(zstd.memory.buffer, address, 3);
  try {
    let status = 0;
    for (let filePosition = 0; ; ) {
      const length = readSync(file.fd, new Uint8Array(zstd.memory.buffer), inputBytes, INPUT_BYTES, filePosition);
      if (length === 0) break;
      filePosition += length;
      cursor(input).set([inputBytes, length, 0]);
      for (let made = 0; cursor(input)[2] < length || (made === OUTPUT_BYTES && status !== 0); ) {
        cursor(output).set([outputBytes, OUTPUT_BYTES, 0]);
        status = zstd.ZSTD_decompressStream(context, output, input);
        if (status === ERROR_WINDOW_TOO_LARGE) throw new BrokenStream('window');
        if (status < 0) throw new BrokenStream('damaged');
        made = cursor(output)[2];
        if (made > 0) yield { bytes: new Uint8Array(zstd.memory.buffer, outputBytes, made).slice(), filePosition };
        // The file is read synchronously. This lets progress and signals through.
        await setImmediate();
      }
    }
    if (status !== 0) throw new BrokenStream('cut');
  } finally {
    zstd.ZSTD_freeDCtx(context);
    zstd.free(input);
  }
}
