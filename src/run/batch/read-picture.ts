import { readInput } from '../../core/files.ts';
import type { Picture } from '../../image/picture.ts';
import { decodePng } from '../../image/png.ts';

export function readPicture(path: string): Picture {
  return decodePng(readInput(path, 'pngBytes'), path);
}
