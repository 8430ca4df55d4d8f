/** The format that this program writes, and the only one that a golden may have. */
import { readInput } from '../core/files.ts';
import { codec, decodeSamples, opaquePicture } from './codec.ts';
import { checkPicture } from './headers.ts';
import type { Picture } from './picture.ts';

/** Fast compression, and each byte less the one to its left. Trying every filter saves 1%. */
const ENCODING = { compressionType: 1, filterType: 1 };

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

/** As `decodePicture`, but refuses every other format. */
export function decodePng(bytes: Uint8Array, fileName: string): Picture {
  return opaquePicture(decodeSamples(checkPicture(bytes, fileName, 'PNG'), fileName));
}

export function readPng(path: string): Picture {
  return decodePng(readInput(path, 'pngBytes'), path);
}
