import type { Picture, Size } from '../../image/picture.ts';

export const THUMBNAIL: Size = { width: 480, height: 270 };
const COLUMNS = 4;
const GAP = 4;
const OPAQUE_BLACK = 0xff000000;

/** Thumbnails in reading order. A mission that could not be drawn leaves its place black. */
export function contactSheet(thumbnails: readonly (Picture | null)[]): Picture {
  const [cellWidth, cellHeight] = [THUMBNAIL.width + GAP, THUMBNAIL.height + GAP];
  const width = Math.min(COLUMNS, thumbnails.length) * cellWidth - GAP;
  const height = Math.ceil(thumbnails.length / COLUMNS) * cellHeight - GAP;
  const pixels = new Uint8Array(new Uint32Array(width * height).fill(OPAQUE_BLACK).buffer);
  const rowBytes = 4 * THUMBNAIL.width;
  for (const [index, thumbnail] of thumbnails.entries()) {
    const corner = Math.floor(index / COLUMNS) * cellHeight * width + (index % COLUMNS) * cellWidth;
    for (let row = 0; thumbnail && row < THUMBNAIL.height; row++) {
      pixels.set(thumbnail.pixels.subarray(row * rowBytes, (row + 1) * rowBytes), 4 * (corner + row * width));
    }
  }
  return { width, height, pixels };
}
