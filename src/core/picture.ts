export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Four bytes a pixel, R, G, B, A, top row first. Alpha is not part of a frame and is always 255. */
export interface Picture extends Size {
  readonly pixels: Uint8Array;
}

/** A window that is minimised has no area, and the game stands still meanwhile. */
export function isPause({ width, height }: Size): boolean {
  return width === 0 || height === 0;
}
