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

export function sizeText({ width, height }: Size): string {
  return `${width}×${height}`;
}
