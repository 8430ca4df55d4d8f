/** Reads the user's pictures: PNG, JPEG, BMP or WebP, whatever the file is called. */

import { catchInputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { alphaPicture, decodeSamples, opaquePicture } from './codec.ts';
import { checkPicture } from './headers.ts';
import type { Loss } from './loss.ts';
import { type Picture, sameSize } from './picture.ts';

interface PictureFile {
  readonly path: string;
  readonly bytes: Buffer;
}

/** As stored: no gamma, no profile, no premultiplying, and alpha set to 255. */
export function decodePicture(bytes: Uint8Array, fileName: string): Picture {
  return decodeWithLoss(bytes, fileName).picture;
}

export function readPicture(path: string): Picture {
  return readWithLoss(path).picture;
}

/** With what a lossy file says of itself. */
export function decodeWithLoss(bytes: Uint8Array, fileName: string): Pick<DecodedFile, 'picture' | 'loss'> {
  const file = checkPicture(bytes, fileName);
  return { picture: opaquePicture(decodeSamples(file, fileName)), loss: file.loss };
}

export function readWithLoss(path: string): Pick<DecodedFile, 'picture' | 'loss'> {
  return decodeWithLoss(readInput(path, 'pngBytes'), path);
}

export function pictureIfReadable(path: string): Picture | undefined {
  return catchInputError(() => readPicture(path));
}

export interface DecodedFile {
  readonly picture: Picture;
  /** As a grey picture, unless the file is opaque. */
  readonly alpha: Picture | undefined;
  /** The picture as a PNG that every decoder reads alike, if that takes no more than dropping chunks. */
  readonly png: Uint8Array | undefined;
  readonly loss?: Loss;
}

/** Files that hold the same samples give one picture twice, which saves making and comparing a second. */
export function decodePair(a: PictureFile, b: PictureFile): DecodedFile[] {
  const files = [a, b].map(({ bytes, path }) => checkPicture(bytes, path));
  const [first, second] = [decodeSamples(files[0], a.path), decodeSamples(files[1], b.path)];
  const areEqual = sameSize(first, second) && first.samples.equals(second.samples);
  const picture = opaquePicture(first);
  return [first, second].map((samples, at) => ({
    picture: at === 0 || areEqual ? picture : opaquePicture(samples),
    alpha: areEqual ? undefined : alphaPicture(samples),
    png: files[at].isPlain ? files[at].bytes : undefined,
    loss: files[at].loss,
  }));
}
