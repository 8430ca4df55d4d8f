/** Reads the user's pictures: PNG, JPEG, BMP or WebP, whatever the file is called. */
import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { decodeSamples, opaquePicture } from './codec.ts';
import { checkPicture } from './headers.ts';
import { type Picture, sameSize } from './picture.ts';

interface PictureFile {
  readonly path: string;
  readonly bytes: Buffer;
}

/** As stored: no gamma, no profile, no premultiplying, and alpha set to 255. */
export function decodePicture(bytes: Uint8Array, fileName: string): Picture {
  return opaquePicture(decodeSamples(checkPicture(bytes, fileName), fileName));
}

export function readPicture(path: string): Picture {
  return decodePicture(readInput(path, 'pngBytes'), path);
}

export function pictureIfReadable(path: string): Picture | undefined {
  try {
    return readPicture(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Files that hold the same samples give one picture twice, which saves making and comparing a second. */
export function decodePair(a: PictureFile, b: PictureFile): [Picture, Picture] {
  const [first, second] = [a, b].map(({ bytes, path }) => decodeSamples(checkPicture(bytes, path), path));
  const picture = opaquePicture(first);
  const areEqual = sameSize(first, second) && first.samples.equals(second.samples);
  return [picture, areEqual ? picture : opaquePicture(second)];
}

/** The same picture as a PNG that every decoder reads alike, if that takes no more than dropping chunks. */
export function plainPng(bytes: Uint8Array, fileName: string): Uint8Array | undefined {
  const file = checkPicture(bytes, fileName);
  return file.isPlain ? file.bytes : undefined;
}
