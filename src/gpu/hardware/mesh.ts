import { sumOf } from '../../core/collections.ts';
import type { Draw } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { packRgba } from '../target.ts';
import { CLIP_STRIDE, toClipSpace } from '../vertex-stage.ts';

/** The geometry of all draws to one target, end to end, so that neighbours of equal state make one call. */
interface MergedGeometry {
  /** One for each entry of `VERTEX_LAYOUT`. */
  readonly vertexArrays: readonly ArrayBufferView<ArrayBuffer>[];
  readonly indices: Uint32Array<ArrayBuffer>;
}

export const VERTEX_LAYOUT: GPUVertexBufferLayout[] = [
  {
    arrayStride: 4 * CLIP_STRIDE,
    attributes: [
      { shaderLocation: 0, offset: 0, format: 'float32x4' },
      { shaderLocation: 1, offset: 16, format: 'float32' },
    ],
  },
  { arrayStride: 16, attributes: [{ shaderLocation: 2, offset: 0, format: 'float32x4' }] },
  {
    arrayStride: 8,
    attributes: [
      { shaderLocation: 3, offset: 0, format: 'unorm8x4' },
      { shaderLocation: 4, offset: 4, format: 'unorm8x4' },
    ],
  },
  { arrayStride: 4, attributes: [{ shaderLocation: 5, offset: 0, format: 'unorm8x4' }] },
];

export function mergeGeometry(draws: readonly Draw[], { width, height }: Size): MergedGeometry {
  const vertexCount = sumOf(draws, (draw) => draw.positions.length / 3);
  const clip = new Float32Array(CLIP_STRIDE * vertexCount);
  const uvs = new Float32Array(4 * vertexCount);
  const colors = new Uint8Array(8 * vertexCount);
  const fogColors = new Uint32Array(vertexCount);
  const indices = new Uint32Array(sumOf(draws, (draw) => draw.indices.length));
  let firstVertex = 0;
  let nextIndex = 0;
  for (const draw of draws) {
    const end = firstVertex + draw.positions.length / 3;
    toClipSpace(draw, clip.subarray(CLIP_STRIDE * firstVertex));
    uvs.set(draw.uvs, 4 * firstVertex);
    colors.set(draw.colors, 8 * firstVertex);
    fogColors.fill(packRgba(draw.fogColor, 0), firstVertex, end);
    for (const index of draw.indices) indices[nextIndex++] = firstVertex + index;
    firstVertex = end;
  }
  // Direct3D 7 samples a pixel at its whole coordinates and WebGPU half a pixel further right and down.
  for (let at = 0; at < clip.length; at += CLIP_STRIDE) {
    clip[at] += clip[at + 3] / width;
    clip[at + 1] -= clip[at + 3] / height;
  }
  return { vertexArrays: [clip, uvs, colors, fogColors], indices };
}
