import type { Size } from '../../image/picture.ts';

/** Vertices snap to this fraction of a pixel, as they do on today's GPUs. */
export const SUBPIXELS = 256;
/** x and y in whole subpixels, depth, 1/w. */
export const SCREEN_STRIDE = 4;

/**
 * A triangle on the screen, refilled for each of the hundred thousand in a frame. Edge k lies opposite corner k. Its
 * function is 0 on the edge and `area` at that corner, and is a whole number below 2⁴⁸, so doubles hold it exactly.
 */
export class ScreenTriangle {
  /** Where its vertices stand in the draw's indices. */
  firstIndex = 0;
  /** For each corner the share of each of those vertices. Clipping makes corners between them. */
  weights: readonly (readonly number[])[] = [];
  readonly x = new Float64Array(3);
  readonly y = new Float64Array(3);
  readonly depth = new Float64Array(3);
  readonly inverseW = new Float64Array(3);
  /** Twice the area in square subpixels. */
  area = 0;
  /** The first and last pixels of its box within the target. */
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  /** The edge functions at pixel (left, top), and what they gain with each subpixel. */
  readonly edge = new Float64Array(3);
  readonly edgePerX = new Float64Array(3);
  readonly edgePerY = new Float64Array(3);

  /** Takes three corners, and returns twice their area: positive when they run clockwise. */
  place(screen: Float64Array, a: number, b: number, c: number): number {
    const { x, y } = this;
    for (let k = 0; k < 3; k++) {
      const at = SCREEN_STRIDE * (k === 0 ? a : k === 1 ? b : c);
      x[k] = screen[at];
      y[k] = screen[at + 1];
      this.depth[k] = screen[at + 2];
      this.inverseW[k] = screen[at + 3];
    }
    return (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
  }

  /** False when its box holds no pixel of the target. */
  setUp(signedArea: number, { width, height }: Size): boolean {
    const { x, y } = this;
    const left = Math.max(0, Math.ceil(Math.min(x[0], x[1], x[2]) / SUBPIXELS));
    const top = Math.max(0, Math.ceil(Math.min(y[0], y[1], y[2]) / SUBPIXELS));
    const right = Math.min(width - 1, Math.floor(Math.max(x[0], x[1], x[2]) / SUBPIXELS));
    const bottom = Math.min(height - 1, Math.floor(Math.max(y[0], y[1], y[2]) / SUBPIXELS));
    if (!(left <= right && top <= bottom && Number.isFinite(signedArea))) return false;
    this.left = left | 0;
    this.top = top | 0;
    this.right = right | 0;
    this.bottom = bottom | 0;
    this.area = Math.abs(signedArea);
    const inward = Math.sign(signedArea);
    for (let k = 0; k < 3; k++) {
      const from = (k + 1) % 3;
      const to = (k + 2) % 3;
      this.edgePerX[k] = inward * (y[from] - y[to]);
      this.edgePerY[k] = inward * (x[to] - x[from]);
      this.edge[k] = this.edgePerX[k] * (SUBPIXELS * left - x[from]) + this.edgePerY[k] * (SUBPIXELS * top - y[from]);
    }
    return true;
  }

  /**
   * Edge k at pixel (left, top), scaled so that each pixel adds `edgePerX` or `edgePerY`, and at least 0 exactly on
   * the pixels that are inside. A pixel on the edge itself is inside only if that is a top or a left edge.
   */
  coverage(k: number): number {
    const isTopOrLeft = this.edgePerX[k] > 0 || (this.edgePerX[k] === 0 && this.edgePerY[k] > 0);
    return Math.floor((this.edge[k] - (isTopOrLeft ? 0 : 1)) / SUBPIXELS);
  }
}
