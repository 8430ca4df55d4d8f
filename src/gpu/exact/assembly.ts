import type { Draw } from '../../frame/frame.ts';
import type { Rect, Size } from '../../image/picture.ts';
import { CLIP_STRIDE, depthRangeOf, toClipSpace, viewportOf } from '../vertex-stage.ts';
import { type ClipBounds, clipBoundsOf, clipTriangle, outcode } from './clip.ts';
import { SCREEN_STRIDE, ScreenTriangle, SUBPIXELS } from './screen-triangle.ts';

/** Indices have 16 bits. */
const MAX_VERTICES = 2 ** 16;
/** Each clip plane adds at most one corner to a triangle. */
const MAX_CORNERS = 10;
const OWN_WEIGHTS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** From clip space to the screen. */
interface Mapping {
  readonly viewport: Rect;
  readonly depthRange: readonly [number, number];
  readonly bounds: ClipBounds;
}

/** Turns draws into the triangles that reach the screen: transformed, clipped, snapped and culled. */
export class Assembly {
  #clip = new Float64Array(0);
  readonly #outcodes = new Uint8Array(MAX_VERTICES);
  /** The draw's vertices, then the corners of the triangle that was clipped last. */
  readonly #screen = new Float64Array(SCREEN_STRIDE * (MAX_VERTICES + MAX_CORNERS));
  readonly #triangle = new ScreenTriangle();

  /** The triangle that `emit` gets is valid only during the call. */
  assemble(draw: Draw, size: Size, emit: (triangle: ScreenTriangle) => void): void {
    const viewport = viewportOf(draw.view, size);
    const mapping = { viewport, depthRange: depthRangeOf(draw.view), bounds: clipBoundsOf(viewport, size) };
    this.#projectVertices(draw, size, mapping);
    const { indices } = draw;
    const outcodes = this.#outcodes;
    const triangle = this.#triangle;
    const { cull } = draw.pipeline;
    const offer = (a: number, b: number, c: number, weights: readonly (readonly number[])[]): void => {
      const area = triangle.place(this.#screen, a, b, c);
      const winding = area > 0 ? 'clockwise' : 'counter-clockwise';
      if (area === 0 || winding === cull || !triangle.setUp(area, size)) return;
      triangle.weights = weights;
      emit(triangle);
    };
    for (let first = 0; first < indices.length; first += 3) {
      const a = indices[first];
      const b = indices[first + 1];
      const c = indices[first + 2];
      triangle.firstIndex = first;
      if ((outcodes[a] | outcodes[b] | outcodes[c]) === 0) offer(a, b, c, OWN_WEIGHTS);
      else if ((outcodes[a] & outcodes[b] & outcodes[c]) === 0) {
        const polygon = clipTriangle(this.#clip, [a, b, c], mapping.bounds).slice(0, MAX_CORNERS);
        const weights = polygon.map((corner) => corner.slice(CLIP_STRIDE));
        for (const [i, corner] of polygon.entries()) {
          this.#project(Float64Array.from(corner), 0, MAX_VERTICES + i, mapping);
          if (i < 2) continue;
          offer(MAX_VERTICES, MAX_VERTICES + i - 1, MAX_VERTICES + i, [weights[0], weights[i - 1], weights[i]]);
        }
      }
    }
  }

  #projectVertices(draw: Draw, size: Size, mapping: Mapping): void {
    const count = draw.positions.length / 3;
    if (this.#clip.length < CLIP_STRIDE * count) this.#clip = new Float64Array(2 * CLIP_STRIDE * count);
    toClipSpace(draw, size, this.#clip);
    for (let vertex = 0; vertex < Math.min(count, MAX_VERTICES); vertex++) {
      this.#outcodes[vertex] = outcode(this.#clip, CLIP_STRIDE * vertex, mapping.bounds);
      if (this.#outcodes[vertex] === 0) this.#project(this.#clip, CLIP_STRIDE * vertex, vertex, mapping);
    }
  }

  /** Direct3D 7's viewport: pixel (i, j) is sampled at the whole coordinates (i, j). */
  #project(clip: Float64Array, from: number, vertex: number, { viewport, depthRange }: Mapping): void {
    const inverseW = 1 / clip[from + 3];
    const nearest = depthRange[0];
    const to = SCREEN_STRIDE * vertex;
    this.#screen[to] =
      viewport[0] * SUBPIXELS + Math.floor(((1 + clip[from] * inverseW) * viewport[2] * SUBPIXELS) / 2 + 0.5);
    this.#screen[to + 1] =
      viewport[1] * SUBPIXELS + Math.floor(((1 - clip[from + 1] * inverseW) * viewport[3] * SUBPIXELS) / 2 + 0.5);
    this.#screen[to + 2] = nearest + (depthRange[1] - nearest) * clip[from + 2] * inverseW;
    this.#screen[to + 3] = inverseW;
  }
}
