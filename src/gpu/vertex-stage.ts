import { mat4 } from '../core/math.ts';
import type { Draw } from '../frame/frame.ts';
import { pipelineState } from '../frame/pipeline-key.ts';

/** x, y, z, w in Direct3D 7's clip space, then the signed distance from the view's clip plane. */
export const CLIP_STRIDE = 5;

/** How far a decal is pulled toward the eye. */
export const DECAL_BIAS = {
  /** Off clip z: 0.04% of the distance. Positions are rounded, which shows near by, and so is depth, far away. */
  clip: 2 ** -13,
  /** Pixels' worth of the depth slope. Vertices snap to the subpixel grid, which shows at grazing angles. */
  slope: 1 / 8,
} as const;

/**
 * Writes a draw's vertices to `out`, from its start. Doubles keep the precision that a single-precision matrix loses
 * far from the origin, and equal positions under equal matrices give equal results in any draw.
 */
export function toClipSpace({ positions, world, view, pipelineKey }: Draw, out: Float32Array | Float64Array): void {
  const m = mat4.multiply(view.clipFromWorld, world);
  // The clip plane, taken into the space of `positions`.
  const [a, b, c, d] = mat4.multiply(asFirstRow(view.clipPlane ?? [0, 0, 0, 1]), world).filter((_, i) => i % 4 === 0);
  const bias = pipelineState(pipelineKey).decalBias ? DECAL_BIAS.clip : 0;
  for (let from = 0, to = 0; from < positions.length; from += 3, to += CLIP_STRIDE) {
    const x = positions[from];
    const y = positions[from + 1];
    const z = positions[from + 2];
    const w = m[3] * x + m[7] * y + m[11] * z + m[15];
    out[to] = m[0] * x + m[4] * y + m[8] * z + m[12];
    out[to + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    out[to + 2] = m[2] * x + m[6] * y + m[10] * z + m[14] - bias;
    out[to + 3] = w;
    out[to + 4] = a * x + b * y + c * z + d;
  }
}

function asFirstRow([a, b, c, d]: readonly number[]): number[] {
  return [a, 0, 0, 0, b, 0, 0, 0, c, 0, 0, 0, d, 0, 0, 0];
}
