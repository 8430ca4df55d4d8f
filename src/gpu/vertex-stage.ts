/** What happens to vertices before either rasteriser sees them. */
import { type Mat4, mat4 } from '../core/math.ts';
import type { Draw, View } from '../frame/frame.ts';
import type { Rect, Size } from '../image/picture.ts';

/** x, y, z, w in Direct3D 7's clip space, then the signed distance from the view's clip plane. */
export const CLIP_STRIDE = 5;

/** How far one step of `zBias` pulls a triangle toward the eye. Direct3D 7 leaves that to the driver. */
export const Z_BIAS_STEP = {
  /** Taken off clip z. It covers the rounding of positions, which shows near by, and that of depth, which shows far away. */
  clip: 2 ** -13,
  /** Pixels' worth of the depth slope. Vertices snap to the subpixel grid, which shows at grazing angles. */
  slope: 1 / 8,
} as const;

const LEAST_DEPTH_SPAN = 0.001;

export function viewportOf({ viewport }: View, { width, height }: Size): Rect {
  return viewport ?? [0, 0, width, height];
}

export function depthRangeOf({ depthRange: [nearest, farthest] }: View): [number, number] {
  return [nearest, farthest > nearest ? farthest : Math.min(1, nearest + LEAST_DEPTH_SPAN)];
}

/**
 * Writes a draw's vertices to `out`, from its start. Doubles keep the precision that a single-precision matrix loses
 * far from the origin, and equal positions under equal matrices give equal results in any draw.
 */
export function toClipSpace(draw: Draw, target: Size, out: Float32Array | Float64Array): void {
  if (draw.inverseW) unproject(draw, draw.inverseW, viewportOf(draw.view, target), out);
  else transform(draw, out);
}

const NO_CLIP_PLANE = [0, 0, 0, 1];
const clipFromModel = new Float64Array(16);

function transform({ positions, world, view, pipeline }: Draw, out: Float32Array | Float64Array): void {
  const m = mat4.multiply(view.clipFromWorld, world, clipFromModel);
  // The clip plane, taken into the space of `positions`.
  const plane = view.clipPlane ?? NO_CLIP_PLANE;
  const a = dotColumn(plane, world, 0);
  const b = dotColumn(plane, world, 4);
  const c = dotColumn(plane, world, 8);
  const d = dotColumn(plane, world, 12);
  const bias = pipeline.zBias * Z_BIAS_STEP.clip;
  for (let from = 0, to = 0; from < positions.length; from += 3, to += CLIP_STRIDE) {
    const x = positions[from];
    const y = positions[from + 1];
    const z = positions[from + 2];
    out[to] = m[0] * x + m[4] * y + m[8] * z + m[12];
    out[to + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    out[to + 2] = m[2] * x + m[6] * y + m[10] * z + m[14] - bias;
    out[to + 3] = m[3] * x + m[7] * y + m[11] * z + m[15];
    out[to + 4] = a * x + b * y + c * z + d;
  }
}

function dotColumn(row: readonly number[], m: Mat4, at: number): number {
  return row[0] * m[at] + row[1] * m[at + 1] + row[2] * m[at + 2] + row[3] * m[at + 3];
}

/** Takes pre-transformed vertices back to clip space, where they are clipped and interpolated like all others. */
function unproject(
  { positions, pipeline }: Draw,
  inverseW: Float32Array,
  [left, top, width, height]: Rect,
  out: Float32Array | Float64Array,
): void {
  const bias = pipeline.zBias * Z_BIAS_STEP.clip;
  for (let vertex = 0, to = 0; vertex < inverseW.length; vertex++, to += CLIP_STRIDE) {
    const w = 1 / (inverseW[vertex] || 1);
    const z = pipeline.depth ? positions[3 * vertex + 2] * w : 0;
    out[to] = ((2 * (positions[3 * vertex] - left)) / width - 1) * w;
    out[to + 1] = (1 - (2 * (positions[3 * vertex + 1] - top)) / height) * w;
    // The bias must not push a sprite at depth 0 through the near plane.
    out[to + 2] = Math.max(z - bias, Math.min(z, 0));
    out[to + 3] = w;
    out[to + 4] = 1;
  }
}

/** The vertex colours, with the specular colour black and the fog's share full where those are switched off. */
export function colorsOf({ colors, pipeline: { specular, fog } }: Draw): Uint8Array {
  if (specular && fog) return colors;
  const changed = Uint8Array.from(colors);
  for (let at = 0; at < changed.length; at += 8) {
    if (!specular) changed.fill(0, at + 4, at + 7);
    if (!fog) changed[at + 7] = 255;
  }
  return changed;
}

/** For each vertex the coordinates that the first stage reads, then those of the second. */
export function stageUvsOf({ uvs, stages }: Draw): Float32Array {
  if (stages.every(({ uvSet }, index) => uvSet === undefined || uvSet === index)) return uvs;
  const sets = [stages[0]?.uvSet ?? 0, stages[1]?.uvSet ?? 1];
  return uvs.map((_, at) => uvs[(at & ~3) + 2 * sets[(at >> 1) & 1] + (at & 1)]);
}
