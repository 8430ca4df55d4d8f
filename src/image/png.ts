import { createRequire } from 'node:module';
import type { Transformer } from '@napi-rs/image';
import { once } from '../core/collections.ts';
import { DeviceError, InputError, messageOf } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { type Picture, type Size, sameSize } from './picture.ts';
import { readChunks, sizeOf } from './png-chunks.ts';

const RGB_COLOR_TYPE = 2;
/** Fast compression, and each byte less the one to its left. Trying every filter saves 1%. */
const ENCODING = { compressionType: 1, filterType: 1 };
const OPAQUE = 0xff << 24;

interface PngFile {
  readonly path: string;
  readonly bytes: Buffer;
}

interface Samples extends Size {
  /** Grey or RGB, with or without alpha, a byte each. */
  readonly samples: Buffer;
}

/** A native addon, which is loaded late so that `doctor` runs even where it cannot be. */
const codec = once((): typeof Transformer => {
  try {
    return createRequire(import.meta.url)('@napi-rs/image').Transformer;
  } catch (error) {
    const remedy =
      'Install the package again with its optional dependencies; Windows also needs the Visual C++ Redistributable.';
    throw new DeviceError(`the PNG codec (the npm package @napi-rs/image) cannot load: ${messageOf(error)}\n${remedy}`);
  }
});

/** Kept from picture to picture, since a batch has many of one size. */
let ppm = Buffer.alloc(0);

/** Opaque 8-bit RGB. Equal pixels give equal bytes. */
export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  // The codec takes RGB without alpha only from a file, and the plainest is a PPM.
  const header = `P6 ${width} ${height} 255\n`;
  const length = header.length + 3 * width * height + 1;
  if (ppm.length !== length) ppm = Buffer.allocUnsafeSlow(length);
  ppm.write(header);
  dropAlpha(new DataView(pixels.buffer, pixels.byteOffset, pixels.length), new DataView(ppm.buffer, header.length));
  return new (codec())(ppm).pngSync(ENCODING);
}

/** Each pixel is written as a word, whose fourth byte the next write replaces. */
function dropAlpha(rgba: DataView, rgb: DataView): void {
  for (let from = 0, to = 0, end = rgba.byteLength; from < end; from += 4, to += 3)
    rgb.setInt32(to, rgba.getInt32(from, true), true);
}

/** For textures. The pictures of frames have no alpha. */
export function encodePngWithAlpha({ width, height, pixels }: Picture): Uint8Array {
  return codec().fromRgbaPixels(pixels, width, height).pngSync(ENCODING);
}

export function readPicture(path: string): Picture {
  return decodePng(readInput(path, 'pngBytes'), path);
}

export function pictureIfReadable(path: string): Picture | undefined {
  try {
    return readPicture(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Reads any PNG as stored: no gamma, no premultiplying, and alpha set to 255. */
export function decodePng(bytes: Uint8Array, fileName: string): Picture {
  return opaquePicture(decodeSamples(bytes, fileName));
}

/** As `decodePng`. Files that hold the same samples give one picture twice, which saves making and comparing a second. */
export function decodePngPair(a: PngFile, b: PngFile): [Picture, Picture] {
  const [first, second] = [decodeSamples(a.bytes, a.path), decodeSamples(b.bytes, b.path)];
  const picture = opaquePicture(first);
  const areEqual = sameSize(first, second) && first.samples.equals(second.samples);
  return [picture, areEqual ? picture : opaquePicture(second)];
}

function decodeSamples(bytes: Uint8Array, fileName: string): Samples {
  const chunks = readChunks(bytes, fileName);
  const decoder = new (codec())(chunks.plain);
  try {
    const raw = decoder.rawPixelsSync();
    return { ...sizeOf(chunks), samples: chunks.header[8] === 16 ? narrowed(raw) : raw };
  } catch (error) {
    throw new InputError(`${fileName}: the PNG is damaged: ${messageOf(error).replace(/^.*decoding Png: /, '')}`);
  }
}

/** The same picture as a PNG that every decoder reads alike, if that takes no more than dropping chunks. */
export function plainPng(bytes: Uint8Array, fileName: string): Uint8Array | undefined {
  const chunks = readChunks(bytes, fileName);
  const [depth, colorType] = chunks.header.subarray(8);
  return depth === 8 && colorType === RGB_COLOR_TYPE ? chunks.plain : undefined;
}

function opaquePicture({ width, height, samples }: Samples): Picture {
  const words = new Int32Array(width * height);
  const channels = samples.length / words.length;
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  for (let pixel = 0, at = 0; pixel < words.length; pixel++, at += channels) {
    words[pixel] = samples[at] | (samples[at + green] << 8) | (samples[at + blue] << 16) | OPAQUE;
  }
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

function narrowed(raw: Buffer): Buffer {
  const samples = Buffer.allocUnsafe(raw.length / 2);
  for (let at = 0; at < samples.length; at++) samples[at] = Math.round(raw.readUInt16LE(2 * at) / 257);
  return samples;
}
