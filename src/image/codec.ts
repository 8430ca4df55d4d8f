/** The native library that encodes and decodes. A panic in it aborts the process, so it gets only checked files. */
import { createRequire } from 'node:module';
import type { Transformer } from '@napi-rs/image';
import { once } from '../core/collections.ts';
import { DeviceError, messageOf } from '../core/errors.ts';
import { type CheckedFile, damaged } from './headers.ts';
import type { Picture, Size } from './picture.ts';

const OPAQUE = 0xff << 24;
/** Any bytes but zeros, which the codec assumes, and markers. They go before the two that end the file. */
const JPEG_PADDING = Buffer.alloc(16, 0xa5);

export interface Samples extends Size {
  /** Grey or RGB, with or without alpha, a byte each. */
  readonly samples: Buffer;
}

/** Loaded late, so that `doctor` runs even where it cannot be. */
export const codec = once((): typeof Transformer => {
  try {
    return createRequire(import.meta.url)('@napi-rs/image').Transformer;
  } catch (error) {
    const remedy =
      'Install the package again with its optional dependencies; Windows also needs the Visual C++ Redistributable.';
    throw new DeviceError(`the PNG codec (the npm package @napi-rs/image) cannot load: ${messageOf(error)}\n${remedy}`);
  }
});

export function decodeSamples({ format, width, height, bytes, isDeep }: CheckedFile, fileName: string): Samples {
  const Decoder = codec();
  const decode = (file: Buffer): Buffer => {
    try {
      return new Decoder(file).rawPixelsSync();
    } catch (error) {
      throw damaged(fileName, format, messageOf(error).replace(/^.*decoding \w+: /, ''));
    }
  };
  const raw = decode(bytes);
  // The codec makes up the rest of a JPEG that has lost some of its data. A whole one never reads the padding.
  if (
    format === 'JPEG' &&
    !raw.equals(decode(Buffer.concat([bytes.subarray(0, -2), JPEG_PADDING, bytes.subarray(-2)])))
  )
    throw damaged(fileName, format, 'its data ends before its last pixel');
  const samples = isDeep ? narrowed(raw) : raw;
  if (![1, 2, 3, 4].includes(samples.length / (width * height)))
    throw damaged(fileName, format, 'its pixels do not fill the size that its header gives');
  return { width, height, samples };
}

export function opaquePicture({ width, height, samples }: Samples): Picture {
  const words = new Int32Array(width * height);
  const channels = samples.length / words.length;
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  for (let pixel = 0, at = 0; pixel < words.length; pixel++, at += channels) {
    words[pixel] = samples[at] | (samples[at + green] << 8) | (samples[at + blue] << 16) | OPAQUE;
  }
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

/** The alpha as a grey picture. Nothing if every pixel is opaque. */
export function alphaPicture({ width, height, samples }: Samples): Picture | undefined {
  const channels = samples.length / (width * height);
  if (channels % 2 === 1) return undefined;
  const alpha = Buffer.allocUnsafe(width * height);
  let least = 255;
  for (let pixel = 0; pixel < alpha.length; pixel++) {
    alpha[pixel] = samples[channels * (pixel + 1) - 1];
    least &= alpha[pixel];
  }
  return least === 255 ? undefined : opaquePicture({ width, height, samples: alpha });
}

function narrowed(raw: Buffer): Buffer {
  const samples = Buffer.allocUnsafe(raw.length / 2);
  for (let at = 0; at < samples.length; at++) samples[at] = Math.round(raw.readUInt16LE(2 * at) / 257);
  return samples;
}
