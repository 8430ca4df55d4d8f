import { sumOf } from '../../core/collections.ts';
import type { Draw } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { bumpMatrixOf, packRgba, packTextureFactor } from '../packing.ts';
import { CLIP_STRIDE, colorsOf, stageUvsOf, toClipSpace, viewportOf } from '../vertex-stage.ts';

/** The geometry of all draws to one target, end to end, so that neighbours of equal state make one call. */
interface MergedGeometry {
  /** One for each entry of `VERTEX_LAYOUT`. */
  readonly vertexArrays: readonly ArrayBufferView<ArrayBuffer>[];
  readonly indices: Uint32Array<ArrayBuffer>;
}

/** The fog colour, the texture factor and the bump matrix. */
const CONSTANT_WORDS = 6;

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
  // One for each draw, whose number is given as the instance.
  {
    arrayStride: 4 * CONSTANT_WORDS,
    stepMode: 'instance',
    attributes: [
      { shaderLocation: 5, offset: 0, format: 'unorm8x4' },
      { shaderLocation: 6, offset: 4, format: 'unorm8x4' },
      { shaderLocation: 7, offset: 8, format: 'float32x4' },
    ],
  },
];

export function mergeGeometry(draws: readonly Draw[], target: Size): MergedGeometry {
  const vertexCount = sumOf(draws, (draw) => draw.positions.length / 3);
  const clip = new Float32Array(CLIP_STRIDE * vertexCount);
  const uvs = new Float32Array(4 * vertexCount);
  const colors = new Uint8Array(8 * vertexCount);
  const constants = new Uint32Array(CONSTANT_WORDS * draws.length);
  const constantFloats = new Float32Array(constants.buffer);
  const indices = new Uint32Array(sumOf(draws, (draw) => draw.indices.length));
  let firstVertex = 0;
  let nextIndex = 0;
  for (const [i, draw] of draws.entries()) {
    const end = firstVertex + draw.positions.length / 3;
    toClipSpace(draw, target, clip.subarray(CLIP_STRIDE * firstVertex));
    // Direct3D 7 samples a pixel at its whole coordinates and WebGPU half a pixel further right and down.
    const [, , width, height] = viewportOf(draw.view, target);
    for (let at = CLIP_STRIDE * firstVertex; at < CLIP_STRIDE * end; at += CLIP_STRIDE) {
      clip[at] += clip[at + 3] / width;
      clip[at + 1] -= clip[at + 3] / height;
    }
    uvs.set(stageUvsOf(draw), 4 * firstVertex);
    colors.set(colorsOf(draw), 8 * firstVertex);
    constants.set([packRgba(draw.fogColor), packTextureFactor(draw)], CONSTANT_WORDS * i);
    constantFloats.set(bumpMatrixOf(draw), CONSTANT_WORDS * i + 2);
    for (const index of draw.indices) indices[nextIndex++] = firstVertex + index;
    firstVertex = end;
  }
  return { vertexArrays: [clip, uvs, colors, constants], indices };
}
