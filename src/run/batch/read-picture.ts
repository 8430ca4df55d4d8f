import { decodePng } from '../../compare/png.ts';
import { readInput } from '../../core/files.ts';
import type { Picture } from '../../core/picture.ts';

export function readPicture(path: string): Picture {
  return decodePng(readInput(path, 'pngBytes'), path);
}
