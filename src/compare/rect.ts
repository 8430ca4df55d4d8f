import type { Picture, Size } from '../core/picture.ts';
import { sameSize } from '../core/picture.ts';

/** x, y, width and height in pixels, from the top left corner. */
export type Rect = readonly [x: number, y: number, width: number, height: number];

export function fits([x, y, width, height]: Rect, size: Size): boolean {
  return x >= 0 && y >= 0 && x + width <= size.width && y + height <= size.height;
}

/** The rectangle must fit the picture. */
export function crop(picture: Picture, [x, y, width, height]: Rect): Picture {
  if (sameSize(picture, { width, height })) return picture;
  const pixels = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((y + row) * picture.width + x);
    pixels.set(picture.pixels.subarray(start, start + 4 * width), 4 * width * row);
  }
  return { width, height, pixels };
}
