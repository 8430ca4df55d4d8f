import type { Draw, View } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { CLIP_STRIDE, depthRangeOf, toClipSpace, viewportOf } from '../vertex-stage.ts';
import { type ClipBounds, clipBoundsOf, clipTriangle, outcode } from './clip.ts';
import { holdsNoSample, SCREEN_STRIDE, ScreenTriangle, SUBPIXELS } from './screen-triangle.ts';

/** Indices have 16 bits. */
const MAX_VERTICES = 2 ** 16;
/** Each clip plane adds at most one corner to a triangle. */
const MAX_CORNERS = 10;
const OWN_WEIGHTS = [1, 0, 0, 0, 1, 0, 0, 0, 1];
/** The sign of the area of the triangles that each mode drops. */
const CULLED_SIGN = { none: 0, clockwise: 1, 'counter-clockwise': -1 } as const;

/** From clip space to the screen, for one view on one target. */
interface Mapping {
  readonly view: View;
  readonly size: Size;
  /** The viewport, in subpixels. */
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly nearest: number;
  readonly depthSpan: number;
  readonly bounds: ClipBounds;
}

function mappingOf(view: View, size: Size): Mapping {
  const viewport = viewportOf(view, size);
  const [left, top, width, height] = viewport.map((pixels) => pixels * SUBPIXELS);
  const [nearest, farthest] = depthRangeOf(view);
  const bounds = clipBoundsOf(viewport, size);
  return { view, size, left, top, width, height, nearest, depthSpan: farthest - nearest, bounds };
}

type Emit = (triangle: ScreenTriangle) => void;

/** Turns draws into the triangles that reach the screen: transformed, clipped, snapped and culled. */
export class PrimitiveAssembly {
  #clip = new Float64Array(0);
  #mapping: Mapping | null = null;
  readonly #outcodes = new Uint8Array(MAX_VERTICES);
  /** The draw's vertices, then the corners of the triangle that was clipped last. */
  readonly #screen = new Float64Array(SCREEN_STRIDE * (MAX_VERTICES + MAX_CORNERS));
  /** The x and y of the draw's vertices again, as integers, which compare faster. */
  readonly #snapped = new Int32Array(2 * MAX_VERTICES);
  readonly #triangle = new ScreenTriangle();

  /** The triangle that `emit` gets is valid only during the call. */
  assemble(draw: Draw, size: Size, emit: Emit): void {
    if (this.#mapping?.view !== draw.view || this.#mapping.size !== size) this.#mapping = mappingOf(draw.view, size);
    const mapping = this.#mapping;
    this.#projectVertices(draw, mapping);
    const { indices } = draw;
    const outcodes = this.#outcodes;
    const snapped = this.#snapped;
    const triangle = this.#triangle;
    const culledSign = CULLED_SIGN[draw.pipeline.cull];
    for (let first = 0; first < indices.length; first += 3) {
      const a = indices[first];
      const b = indices[first + 1];
      const c = indices[first + 2];
      if ((outcodes[a] | outcodes[b] | outcodes[c]) === 0) {
        // Most triangles of a reflection end here: they are smaller than a pixel, and fall between the samples.
        if (holdsNoSample(snapped, a, b, c) || !triangle.setUp(this.#screen, a, b, c, culledSign, size)) continue;
        triangle.firstIndex = first;
        triangle.weights = OWN_WEIGHTS;
        emit(triangle);
      } else if ((outcodes[a] & outcodes[b] & outcodes[c]) === 0) {
        triangle.firstIndex = first;
        this.#emitClipped([a, b, c], culledSign, mapping, emit);
      }
    }
  }

  #emitClipped(vertices: readonly number[], culledSign: number, mapping: Mapping, emit: Emit): void {
    const triangle = this.#triangle;
    const polygon = clipTriangle(this.#clip, vertices, mapping.bounds).slice(0, MAX_CORNERS);
    const weights = polygon.map((corner) => corner.slice(CLIP_STRIDE));
    for (let i = 0; i < polygon.length; i++) {
      const corner = MAX_VERTICES + i;
      const [x, y, z, w] = polygon[i];
      project(x, y, z, w, mapping, this.#screen, SCREEN_STRIDE * corner);
      if (i < 2 || !triangle.setUp(this.#screen, MAX_VERTICES, corner - 1, corner, culledSign, mapping.size)) continue;
      triangle.weights = weights[0].concat(weights[i - 1], weights[i]);
      emit(triangle);
    }
  }

  #projectVertices(draw: Draw, mapping: Mapping): void {
    const count = draw.positions.length / 3;
    if (this.#clip.length < CLIP_STRIDE * count) this.#clip = new Float64Array(2 * CLIP_STRIDE * count);
    const clip = this.#clip;
    const screen = this.#screen;
    const snapped = this.#snapped;
    const outcodes = this.#outcodes;
    toClipSpace(draw, mapping.size, clip);
    for (let vertex = 0, end = Math.min(count, MAX_VERTICES); vertex < end; vertex++) {
      const from = CLIP_STRIDE * vertex;
      const to = SCREEN_STRIDE * vertex;
      const code = outcode(clip, from, mapping.bounds);
      outcodes[vertex] = code;
      if (code !== 0) continue;
      project(clip[from], clip[from + 1], clip[from + 2], clip[from + 3], mapping, screen, to);
      snapped[2 * vertex] = screen[to];
      snapped[2 * vertex + 1] = screen[to + 1];
    }
  }
}

/** Direct3D 7's viewport: pixel (i, j) is sampled at the whole coordinates (i, j). */
function project(x: number, y: number, z: number, w: number, mapping: Mapping, screen: Float64Array, to: number): void {
  const inverseW = 1 / w;
  screen[to] = mapping.left + Math.floor(((1 + x * inverseW) * mapping.width) / 2 + 0.5);
  screen[to + 1] = mapping.top + Math.floor(((1 - y * inverseW) * mapping.height) / 2 + 0.5);
  screen[to + 2] = mapping.nearest + mapping.depthSpan * z * inverseW;
  screen[to + 3] = inverseW;
}
