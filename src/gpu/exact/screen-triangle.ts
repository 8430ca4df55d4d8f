import type { Size } from '../../image/picture.ts';

/** Vertices snap to this fraction of a pixel, as they do on today's GPUs. */
export const SUBPIXELS = 256;
const SUBPIXEL_BITS = 8;
/** x and y in whole subpixels, depth, 1/w. */
export const SCREEN_STRIDE = 4;

/** Whether the box around three vertices lies between two columns or two rows of samples. */
export function holdsNoSample(snapped: Int32Array, a: number, b: number, c: number): boolean {
  return (
    liesBetweenSamples(snapped[2 * a], snapped[2 * b], snapped[2 * c]) ||
    liesBetweenSamples(snapped[2 * a + 1], snapped[2 * b + 1], snapped[2 * c + 1])
  );
}

/** All three lie in the same pixel, and so do the subpixels just before them. */
function liesBetweenSamples(a: number, b: number, c: number): boolean {
  return ((a ^ b) | (a ^ c) | (a ^ (a - 1)) | (a ^ (b - 1)) | (a ^ (c - 1))) >> SUBPIXEL_BITS === 0;
}

/**
 * A triangle on the screen, refilled for each of the hundred thousand in a frame. Edge k lies opposite corner k. Its
 * function is 0 on the edge and `area` at that corner, and is a whole number below 2⁴⁸, so doubles hold it exactly.
 */
export class ScreenTriangle {
  /** Where its vertices stand in the draw's indices. */
  firstIndex = 0;
  /** Corner by corner, the share of each of those vertices. Clipping makes corners between them. */
  weights: readonly number[] = [];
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
  /**
   * Each edge at pixel (left, top), scaled so that each pixel adds `edgePerX` or `edgePerY`, and at least 0 exactly on
   * the pixels that are inside. A pixel on the edge itself is inside only if that is a top or a left edge.
   */
  readonly coverage = new Float64Array(3);

  /**
   * Takes three corners. False when nothing of it is to be drawn: its box holds no pixel of the target, or its area,
   * which is positive when the corners run clockwise, is 0 or has the culled sign.
   */
  setUp(screen: Float64Array, a: number, b: number, c: number, culledSign: number, { width, height }: Size): boolean {
    const x0 = screen[SCREEN_STRIDE * a];
    const y0 = screen[SCREEN_STRIDE * a + 1];
    const x1 = screen[SCREEN_STRIDE * b];
    const y1 = screen[SCREEN_STRIDE * b + 1];
    const x2 = screen[SCREEN_STRIDE * c];
    const y2 = screen[SCREEN_STRIDE * c + 1];
    const signedArea = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
    const inward = signedArea > 0 ? 1 : -1;
    if (signedArea === 0 || inward === culledSign || !Number.isFinite(signedArea)) return false;
    const left = Math.max(0, Math.ceil(Math.min(x0, x1, x2) / SUBPIXELS));
    const top = Math.max(0, Math.ceil(Math.min(y0, y1, y2) / SUBPIXELS));
    const right = Math.min(width - 1, Math.floor(Math.max(x0, x1, x2) / SUBPIXELS));
    const bottom = Math.min(height - 1, Math.floor(Math.max(y0, y1, y2) / SUBPIXELS));
    if (left > right || top > bottom) return false;
    this.left = left | 0;
    this.top = top | 0;
    this.right = right | 0;
    this.bottom = bottom | 0;
    this.area = inward * signedArea;
    for (let k = 0; k < 3; k++) {
      const at = SCREEN_STRIDE * (k === 0 ? a : k === 1 ? b : c);
      const from = SCREEN_STRIDE * (k === 0 ? b : k === 1 ? c : a);
      const to = SCREEN_STRIDE * (k === 0 ? c : k === 1 ? a : b);
      this.x[k] = screen[at];
      this.y[k] = screen[at + 1];
      this.depth[k] = screen[at + 2];
      this.inverseW[k] = screen[at + 3];
      const perX = inward * (screen[from + 1] - screen[to + 1]);
      const perY = inward * (screen[to] - screen[from]);
      const edge = perX * (SUBPIXELS * left - screen[from]) + perY * (SUBPIXELS * top - screen[from + 1]);
      const isTopOrLeft = perX > 0 || (perX === 0 && perY > 0);
      this.edgePerX[k] = perX;
      this.edgePerY[k] = perY;
      this.edge[k] = edge;
      this.coverage[k] = Math.floor((edge - (isTopOrLeft ? 0 : 1)) / SUBPIXELS);
    }
    return true;
  }
}
