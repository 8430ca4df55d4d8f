import type { Rect, Size } from '../../image/picture.ts';
import { CLIP_STRIDE } from '../vertex-stage.ts';

/** Triangles are cut at this many half-viewports from the centre, which bounds the edge functions. */
const GUARD_BAND = 3;

/** The least and greatest x/w and y/w that are kept. */
export interface ClipBounds {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

/**
 * Where the viewport ends inside the target, triangles are cut half-way between its last pixel and the next. At the
 * target's own edges nothing need be cut, so the guard band applies.
 */
export function clipBoundsOf([x, y, width, height]: Rect, target: Size): ClipBounds {
  return {
    left: x > 0 ? -1 - 1 / width : -GUARD_BAND,
    right: x + width < target.width ? 1 - 1 / width : GUARD_BAND,
    bottom: y + height < target.height ? -1 + 1 / height : -GUARD_BAND,
    top: y > 0 ? 1 + 1 / height : GUARD_BAND,
  };
}

/** What the vertex stage wrote, then the weights of the triangle's three vertices. */
type WeightedVertex = readonly number[];
const [X, Y, Z, W, PLANE_DISTANCE] = [0, 1, 2, 3, 4];

/** Each is at least 0 on the side that is kept. In the order of `outcode`'s bits. */
const PLANES: readonly ((vertex: WeightedVertex, bounds: ClipBounds) => number)[] = [
  (vertex) => vertex[Z],
  (vertex) => vertex[W] - vertex[Z],
  (vertex, { left }) => vertex[X] - left * vertex[W],
  (vertex, { right }) => right * vertex[W] - vertex[X],
  (vertex, { bottom }) => vertex[Y] - bottom * vertex[W],
  (vertex, { top }) => top * vertex[W] - vertex[Y],
  (vertex) => vertex[PLANE_DISTANCE],
];

/** A bit for each plane that the vertex is outside of. */
export function outcode(clip: Float64Array, at: number, { left, right, bottom, top }: ClipBounds): number {
  const x = clip[at];
  const y = clip[at + 1];
  const z = clip[at + 2];
  const w = clip[at + 3];
  const depthBits = (z < 0 ? 1 : 0) | (z > w ? 2 : 0);
  const sideBits =
    (x < left * w ? 4 : 0) | (x > right * w ? 8 : 0) | (y < bottom * w ? 16 : 0) | (y > top * w ? 32 : 0);
  return depthBits | sideBits | (clip[at + 4] < 0 ? 64 : 0);
}

/** The convex polygon that is left of a triangle, in the same winding. */
export function clipTriangle(clip: Float64Array, vertices: readonly number[], bounds: ClipBounds): WeightedVertex[] {
  const triangle = vertices.map((vertex, corner): WeightedVertex => {
    const at = CLIP_STRIDE * vertex;
    const weights = [0, 1, 2].map((other) => (other === corner ? 1 : 0));
    return [clip[at], clip[at + 1], clip[at + 2], clip[at + 3], clip[at + 4], ...weights];
  });
  return PLANES.reduce((polygon, plane) => cut(polygon, (vertex) => plane(vertex, bounds)), triangle);
}

function cut(polygon: WeightedVertex[], distance: (vertex: WeightedVertex) => number): WeightedVertex[] {
  // Most triangles that are cut at all cross one plane of the seven.
  if (polygon.every((vertex) => distance(vertex) >= 0)) return polygon;
  const kept: WeightedVertex[] = [];
  for (const [i, from] of polygon.entries()) {
    const to = polygon[(i + 1) % polygon.length];
    const keepsFrom = distance(from) >= 0;
    if (keepsFrom) kept.push(from);
    if (keepsFrom === distance(to) >= 0) continue;
    // Always from the inside out, so that two triangles with this edge get the very same point.
    const [inside, outside] = keepsFrom ? [from, to] : [to, from];
    const share = distance(inside) / (distance(inside) - distance(outside));
    kept.push(inside.map((value, k) => value + (outside[k] - value) * share));
  }
  return kept;
}
