import { fits, type Picture, type Point, type Size } from '../../image/picture.ts';

/** R, G, B and A, or nothing outside the picture. */
export function rgbaAt(picture: Picture, { x, y }: Point): number[] | undefined {
  const at = 4 * (y * picture.width + x);
  return fits([x, y, 1, 1], picture) ? [...picture.pixels.subarray(at, at + 4)] : undefined;
}

/** `wordAt` gives a pixel's colour, with red in the low byte and alpha in the high one. */
export function pictureWith({ width, height }: Size, wordAt: (at: number, x: number, y: number) => number): Picture {
  const words = new Int32Array(width * height);
  for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++, at++) words[at] = wordAt(at, x, y);
  return { width, height, pixels: new Uint8Array(words.buffer) };
}
