import { clipPolygon } from '../../../core/geometry.ts';
import { fromAxes, type Mat4, mat4 } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import { CLEAR_OBJECT } from '../../clear.ts';
import type { Draw, Frame, TargetName } from '../../frame.ts';

/** A vertex on the screen: x·w and y·w in pixels, w, z·w, and the distance from the view's clip plane. */
const SCREEN_STRIDE = 5;
/** A vertex's colours and coordinates, in the order of a draw's `colors` and then its `uvs`. */
export const ATTRIBUTE_COUNT = 12;

type ClipVertex = readonly number[];

export interface SourceDraw {
  readonly draw: Draw;
  /** In `frame.draws`. */
  readonly index: number;
  readonly firstTriangle: number;
  readonly endTriangle: number;
  readonly firstVertex: number;
  readonly endVertex: number;
  /** It has no perspective, like a sprite or a HUD. */
  readonly isFlat: boolean;
  /** The pixels that it may touch: left, top, right and bottom. */
  readonly window: readonly number[];
}

/** All triangles of one target, numbered in drawing order, with where they are in the world and on the screen. */
export class Triangles {
  readonly draws: readonly SourceDraw[];
  readonly count: number;
  /** For each triangle, an index into `draws`. */
  readonly drawOf: Int32Array;
  /** For each triangle, its three vertices. */
  readonly corners: Int32Array;
  /** x, y and z of each vertex: in the world, or in pixels if it is flat. NaN while a projected one has no place. */
  readonly places: Float64Array;
  /** The pixels that each triangle covers, whichever way it faces. 0 if it is out of view. */
  readonly areas: Float32Array;
  /** 1 if it is clockwise on the screen, −1 if it is not. */
  readonly facings: Int8Array;
  /** 1 if an edge of the view or a clip plane cuts it. */
  readonly isCut: Uint8Array;
  /** From x·w, y·w and w to the world, by the first draw that has a camera. */
  readonly worldFromScreen: Mat4 | null = null;
  readonly #screen: Float64Array;

  /** Pixels are those of a target of `size`, to which the frame's own is scaled. */
  constructor(frame: Frame, target: TargetName, size: Size) {
    const own = (target === 'main' ? frame : frame.offscreen) ?? size;
    const scale = [size.width / own.width, size.height / own.height];
    this.draws = sourceDrawsOf(frame, target, own, scale);
    this.count = this.draws.at(-1)?.endTriangle ?? 0;
    const vertexCount = this.draws.at(-1)?.endVertex ?? 0;
    this.drawOf = new Int32Array(this.count);
    this.corners = new Int32Array(3 * this.count);
    this.places = new Float64Array(3 * vertexCount);
    this.#screen = new Float64Array(SCREEN_STRIDE * vertexCount);
    this.areas = new Float32Array(this.count);
    this.facings = new Int8Array(this.count);
    this.isCut = new Uint8Array(this.count);
    const outcodes = new Uint8Array(vertexCount);
    for (const [i, source] of this.draws.entries()) {
      const { draw, firstTriangle, endTriangle, firstVertex, endVertex, window } = source;
      this.drawOf.fill(i, firstTriangle, endTriangle);
      for (let k = 0; k < draw.indices.length; k++) this.corners[3 * firstTriangle + k] = firstVertex + draw.indices[k];
      if (draw.inverseW) this.#placeProjected(source, draw.inverseW, scale);
      else {
        const screenFromWorld = screenMatrixOf(source);
        this.#project(source, screenFromWorld);
        if (!source.isFlat) this.worldFromScreen ??= mat4.inverse(screenFromWorld);
      }
      for (let vertex = firstVertex; vertex < endVertex; vertex++) outcodes[vertex] = this.#outcodeOf(vertex, window);
      for (let triangle = firstTriangle; triangle < endTriangle; triangle++) this.#measure(triangle, outcodes);
    }
  }

  sourceOf(triangle: number): SourceDraw {
    return this.draws[this.drawOf[triangle]];
  }

  /** It is in view, and its draw does not cull it. */
  isDrawn(triangle: number): boolean {
    const culled = this.facings[triangle] > 0 ? 'clockwise' : 'counter-clockwise';
    return this.areas[triangle] > 0 && this.sourceOf(triangle).draw.pipeline.cull !== culled;
  }

  /** x and y of each vertex in pixels, and 0. NaN behind the eye. */
  pixels(): Float64Array {
    const pixels = new Float64Array(this.places.length);
    for (let vertex = 0; vertex < pixels.length / 3; vertex++) {
      const w = this.w(vertex) > 0 ? this.w(vertex) : Number.NaN;
      pixels[3 * vertex] = this.#screen[SCREEN_STRIDE * vertex] / w;
      pixels[3 * vertex + 1] = this.#screen[SCREEN_STRIDE * vertex + 1] / w;
    }
    return pixels;
  }

  w(vertex: number): number {
    return this.#screen[SCREEN_STRIDE * vertex + 2];
  }

  /** Shifts the pixels of a draw, and scales its w, which a program is free to choose. */
  adjust({ firstVertex, endVertex }: SourceDraw, shiftX: number, shiftY: number, scale: number): void {
    const screen = this.#screen;
    for (let at = SCREEN_STRIDE * firstVertex; at < SCREEN_STRIDE * endVertex; at += SCREEN_STRIDE) {
      screen[at] += shiftX * screen[at + 2];
      screen[at + 1] += shiftY * screen[at + 2];
      for (let i = 0; i < 4; i++) screen[at + i] *= scale;
    }
  }

  /** Gives the vertices of a draw the places at which they are seen. */
  unproject({ firstVertex, endVertex }: SourceDraw, m: Mat4): void {
    for (let vertex = firstVertex; vertex < endVertex; vertex++) {
      const at = SCREEN_STRIDE * vertex;
      transformInto(this.places, 3 * vertex, m, this.#screen[at], this.#screen[at + 1], this.#screen[at + 2]);
    }
  }

  /** The part of a triangle that is in view: x and y in pixels, and 1/w, of each corner. */
  outline(triangle: number): ClipVertex[] {
    const { window } = this.sourceOf(triangle);
    const screen = this.#screen;
    let polygon: ClipVertex[] = [];
    let outside = 0;
    for (let k = 0; k < 3; k++) {
      const vertex = this.corners[3 * triangle + k];
      const at = SCREEN_STRIDE * vertex;
      polygon.push([screen[at], screen[at + 1], screen[at + 2], screen[at + 3], screen[at + 4]]);
      outside |= this.#outcodeOf(vertex, window);
    }
    for (let side = 0; outside >> side; side++) {
      if (outside & (1 << side)) polygon = clipPolygon(polygon, (corner) => distanceInside(corner, 0, side, window));
    }
    return polygon.map((corner) => [corner[0] / corner[2], corner[1] / corner[2], 1 / corner[2]]);
  }

  /**
   * Writes the weight of each corner at a pixel, divided by w there, so that their sum is 1/w. Gives how many pixels
   * the point lies outside the triangle: 0 or less is inside. Corners may be behind the eye.
   */
  weigh(triangle: number, x: number, y: number, weights: Float64Array): number {
    const screen = this.#screen;
    const determinant = this.#determinant(triangle);
    let outside = -Infinity;
    for (let k = 0; k < 3; k++) {
      const a = SCREEN_STRIDE * this.corners[3 * triangle + ((k + 1) % 3)];
      const b = SCREEN_STRIDE * this.corners[3 * triangle + ((k + 2) % 3)];
      const perX = (screen[a + 1] * screen[b + 2] - screen[a + 2] * screen[b + 1]) / determinant;
      const perY = (screen[a + 2] * screen[b] - screen[a] * screen[b + 2]) / determinant;
      weights[k] = perX * x + perY * y + (screen[a] * screen[b + 1] - screen[a + 1] * screen[b]) / determinant;
      outside = Math.max(outside, -weights[k] / Math.sqrt(perX * perX + perY * perY));
    }
    return outside;
  }

  /** What the device takes at a point of a triangle. Specular light and fog that are turned off are taken out. */
  attributesAt(triangle: number, weights: ArrayLike<number>, out: Float64Array): void {
    const { draw, firstVertex } = this.sourceOf(triangle);
    const total = weights[0] + weights[1] + weights[2];
    out.fill(0);
    for (let k = 0; k < 3; k++) {
      if (weights[k] === 0) continue;
      const vertex = this.corners[3 * triangle + k] - firstVertex;
      const share = weights[k] / total;
      for (let i = 0; i < 8; i++) out[i] += share * draw.colors[8 * vertex + i];
      for (let i = 0; i < 4; i++) out[8 + i] += share * draw.uvs[4 * vertex + i];
    }
    clearUnused(draw, out);
  }

  /** The same at a corner, where nothing needs interpolating. */
  attributesAtCorner(triangle: number, corner: number, out: Float64Array): void {
    const { draw, firstVertex } = this.sourceOf(triangle);
    const { colors, uvs } = draw;
    const vertex = this.corners[3 * triangle + corner] - firstVertex;
    for (let i = 0; i < 8; i++) out[i] = colors[8 * vertex + i];
    for (let i = 0; i < 4; i++) out[8 + i] = uvs[4 * vertex + i];
    clearUnused(draw, out);
  }

  #project({ draw, firstVertex, endVertex, isFlat }: SourceDraw, screenFromWorld: Mat4): void {
    const { positions, world, view } = draw;
    const [places, screen, clip] = [this.places, this.#screen, view.clipFromWorld];
    const [a, b, c, d] = view.clipPlane ?? [0, 0, 0, 1];
    for (let vertex = firstVertex, from = 0; vertex < endVertex; vertex++, from += 3) {
      transformInto(places, 3 * vertex, world, positions[from], positions[from + 1], positions[from + 2]);
      const x = places[3 * vertex];
      const y = places[3 * vertex + 1];
      const z = places[3 * vertex + 2];
      const at = SCREEN_STRIDE * vertex;
      transformInto(screen, at, screenFromWorld, x, y, z);
      screen[at + 3] = clip[2] * x + clip[6] * y + clip[10] * z + clip[14];
      screen[at + 4] = a * x + b * y + c * z + d;
      if (isFlat) places.set([screen[at] / screen[at + 2], screen[at + 1] / screen[at + 2], 0], 3 * vertex);
    }
  }

  #placeProjected(source: SourceDraw, inverseW: Float32Array, scale: readonly number[]): void {
    const { draw, firstVertex, endVertex, isFlat } = source;
    if (!isFlat) this.places.fill(Number.NaN, 3 * firstVertex, 3 * endVertex);
    for (let i = 0; i < inverseW.length; i++) {
      const w = 1 / (inverseW[i] || 1);
      for (let axis = 0; axis < 2; axis++) {
        const pixel = scale[axis] * draw.positions[3 * i + axis];
        this.#screen[SCREEN_STRIDE * (firstVertex + i) + axis] = pixel * w;
        if (isFlat) this.places[3 * (firstVertex + i) + axis] = pixel;
      }
      this.#screen[SCREEN_STRIDE * (firstVertex + i) + 2] = w;
    }
  }

  #measure(triangle: number, outcodes: Uint8Array): void {
    const determinant = this.#determinant(triangle);
    const { corners } = this;
    const first = 3 * triangle;
    const a = outcodes[corners[first]];
    const b = outcodes[corners[first + 1]];
    const c = outcodes[corners[first + 2]];
    this.facings[triangle] = determinant > 0 ? 1 : -1;
    this.isCut[triangle] = Number((a | b | c) !== 0 && (a & b & c) === 0);
    let area = 0;
    if ((a | b | c) === 0) {
      area = determinant / (2 * this.w(corners[first]) * this.w(corners[first + 1]) * this.w(corners[first + 2]));
    } else if (this.isCut[triangle] && determinant !== 0) area = areaOf(this.outline(triangle));
    this.areas[triangle] = Number.isFinite(area) ? Math.abs(area) : 0;
  }

  /** One bit for each side of the view that the vertex lies outside, as in Cohen-Sutherland clipping. */
  #outcodeOf(vertex: number, window: readonly number[]): number {
    let outcode = 0;
    for (let side = 0; side < SIDE_COUNT; side++) {
      if (distanceInside(this.#screen, SCREEN_STRIDE * vertex, side, window) < 0) outcode |= 1 << side;
    }
    return outcode;
  }

  #determinant(triangle: number): number {
    const s = this.#screen;
    const a = SCREEN_STRIDE * this.corners[3 * triangle];
    const b = SCREEN_STRIDE * this.corners[3 * triangle + 1];
    const c = SCREEN_STRIDE * this.corners[3 * triangle + 2];
    return (
      s[a] * (s[b + 1] * s[c + 2] - s[b + 2] * s[c + 1]) +
      s[a + 1] * (s[b + 2] * s[c] - s[b] * s[c + 2]) +
      s[a + 2] * (s[b] * s[c + 1] - s[b + 1] * s[c])
    );
  }
}

function clearUnused({ pipeline }: Draw, attributes: Float64Array): void {
  if (!pipeline.specular) attributes[4] = attributes[5] = attributes[6] = 0;
  if (!pipeline.fog) attributes[7] = 255;
}

function sourceDrawsOf(frame: Frame, target: TargetName, size: Size, scale: readonly number[]): SourceDraw[] {
  const sources: SourceDraw[] = [];
  for (const [index, draw] of frame.draws.entries()) {
    if (draw.target !== target || draw.label.object === CLEAR_OBJECT) continue;
    const { endTriangle: firstTriangle = 0, endVertex: firstVertex = 0 } = sources.at(-1) ?? {};
    const [x, y, width, height] = draw.view.viewport ?? [0, 0, size.width, size.height];
    const hasPerspective = draw.inverseW
      ? draw.inverseW.some((value) => value !== 0 && value !== 1)
      : [3, 7, 11].some((i) => draw.view.clipFromWorld[i] !== 0);
    sources.push({
      draw,
      index,
      firstTriangle,
      firstVertex,
      endTriangle: firstTriangle + draw.indices.length / 3,
      endVertex: firstVertex + draw.positions.length / 3,
      isFlat: !hasPerspective,
      window: [x, y, x + width, y + height].map((value, i) => value * scale[i % 2]),
    });
  }
  return sources;
}

/** To x·w, y·w and w, as an affine matrix. */
function screenMatrixOf({ draw, window: [left, top, right, bottom] }: SourceDraw): Mat4 {
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => {
    const [clipX, clipY, , w] = draw.view.clipFromWorld.slice(at);
    return [left * w + ((w + clipX) * (right - left)) / 2, top * w + ((w - clipY) * (bottom - top)) / 2, w];
  });
  return fromAxes(x, y, z, origin);
}

export function transformInto(out: Float64Array, at: number, m: Mat4, x: number, y: number, z: number): void {
  out[at] = m[0] * x + m[4] * y + m[8] * z + m[12];
  out[at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
  out[at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
}

const SIDE_COUNT = 7;

/** The sides are the window's left, top, right and bottom; then the near plane, the far plane and the clip plane. */
function distanceInside(screen: ArrayLike<number>, at: number, side: number, window: readonly number[]): number {
  if (side < 2) return screen[at + side] - window[side] * screen[at + 2];
  if (side < 4) return window[side] * screen[at + 2] - screen[at + side - 2];
  if (side === 4) return screen[at + 3];
  return side === 5 ? screen[at + 2] - screen[at + 3] : screen[at + 4];
}

function areaOf(polygon: readonly ClipVertex[]): number {
  let twice = 0;
  for (const [i, [x, y]] of polygon.entries()) {
    const [nextX, nextY] = polygon[(i + 1) % polygon.length];
    twice += x * nextY - nextX * y;
  }
  return twice / 2;
}
