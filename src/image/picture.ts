export interface Size {
  readonly width: number;
  readonly height: number;
}

/** From the top left corner. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Four bytes a pixel, R, G, B, A, top row first. Alpha is not part of a frame and is always 255. */
export interface Picture extends Size {
  readonly pixels: Uint8Array;
}

/** A window that is minimised has no area, and the game stands still meanwhile. */
export function isPause({ width, height }: Size): boolean {
  return width === 0 || height === 0;
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function samePixels(a: Picture, b: Picture): boolean {
  return sameSize(a, b) && Buffer.compare(a.pixels, b.pixels) === 0;
}

export function sizeText({ width, height }: Size): string {
  return `${width}×${height}`;
}

/** One number a pixel, with red in its lowest byte. It shares the picture's memory. */
export function wordsOf({ pixels }: Picture): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
}

/** x, y, width and height in pixels, from the top left corner. */
export type Rect = readonly [x: number, y: number, width: number, height: number];

export function wholeOf({ width, height }: Size): Rect {
  return [0, 0, width, height];
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.every((value, at) => value === b[at]);
}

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

export function rectText([x, y, width, height]: Rect): string {
  return `${sizeText({ width, height })} at ${x},${y}`;
}
