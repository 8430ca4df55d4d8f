import { COMBINERS } from '../../frame/frame.ts';
import { Blend, Depth, type PipelineState, pipelineState } from '../../frame/pipeline-key.ts';
import { type BoundDraw, type BoundStage, packRgba } from '../target.ts';
import { DECAL_BIAS } from '../vertex-stage.ts';
import { type ScreenTriangle, SUBPIXELS } from './screen-triangle.ts';
import type { TexelStore } from './texel-store.ts';

const MAX_TRIANGLES = 2 ** 17;

/** Where each row of four words starts in a record. `shaders/exact/tables.wgsl` describes and reads them. */
const Row = { Edges: 0, Depth: 4, Weights: 8, Uvs: 20, Diffuse: 32, Specular: 36, Stages: 40, End: 44 } as const;

/** As in `shaders/exact/visibility.wgsl`. */
const Visibility = { TestsDepth: 1, WritesDepth: 2, TestsAlpha: 4, Hides: 8, IsClear: 16 } as const;

/** What all triangles of a draw have in common, packed. */
interface DrawRecord {
  readonly draw: BoundDraw;
  readonly state: PipelineState;
  readonly colors: DataView;
  readonly shading: number;
  readonly fogColor: number;
  readonly stages: readonly number[];
}

export function drawRecord(draw: BoundDraw, texels: TexelStore): DrawRecord {
  const state = pipelineState(draw.pipelineKey);
  const stageWords = (stage: BoundStage | undefined): number[] => {
    if (!stage) return [0, 1 | (1 << 13)];
    const { width, height, levelCount } = stage.texture;
    const clamps = Number(stage.address === 'clamp');
    return [texels.firstTexel(stage.texture), width | (height << 13) | ((levelCount - 1) << 26) | (clamps << 30)];
  };
  return {
    draw,
    state,
    colors: new DataView(draw.colors.buffer, draw.colors.byteOffset, draw.colors.length),
    shading: COMBINERS.indexOf(draw.combiner) | (state.blend << 8) | (draw.stages.length << 16),
    fogColor: packRgba(draw.fogColor, 0),
    stages: [...stageWords(draw.stages[0]), ...stageWords(draw.stages[1])],
  };
}

function visibilityOf({ firstIndex }: ScreenTriangle, { draw, state }: DrawRecord): number {
  const { colors, indices, combiner } = draw;
  let alphaSum = 0;
  for (let corner = 0; corner < 3; corner++) alphaSum += colors[8 * indices[firstIndex + corner] + 3];
  const isSolid = alphaSum === 3 * 255 && combiner !== 'modulate';
  const hides = state.blend === Blend.Opaque ? isSolid || !state.alphaTest : isSolid && state.blend === Blend.Alpha;
  return (
    (state.depth === Depth.Off ? 0 : Visibility.TestsDepth) |
    (state.depth === Depth.TestAndWrite ? Visibility.WritesDepth : 0) |
    (state.alphaTest ? Visibility.TestsAlpha : 0) |
    (hides ? Visibility.Hides : 0) |
    (state.alphaTest && alphaSum === 0 ? Visibility.IsClear : 0)
  );
}

/** The triangles of one dispatch, as the shader reads them. */
export class TriangleRecords {
  readonly #words = new Int32Array(Row.End * MAX_TRIANGLES);
  readonly #floats = new Float32Array(this.#words.buffer);
  #end = 0;

  get isFull(): boolean {
    return this.#end === this.#words.length;
  }

  /** The row of the table at which the next record will start. */
  get nextRow(): number {
    return this.#end / 4;
  }

  add(triangle: ScreenTriangle, record: DrawRecord): void {
    const words = this.#words;
    const at = this.#end;
    this.#end += Row.End;
    for (let k = 0; k < 2; k++) {
      words[at + Row.Edges + k] = triangle.edgePerX[k];
      words[at + Row.Edges + 2 + k] = triangle.edgePerY[k];
    }
    this.#writeDepth(at + Row.Depth, triangle, record.state.decalBias ? DECAL_BIAS.slope : 0);
    this.#writeWeights(at + Row.Weights, triangle);
    this.#writeVertices(at, triangle.firstIndex, record);
    words[at + Row.Depth + 3] = triangle.left | (triangle.top << 13) | (visibilityOf(triangle, record) << 26);
    words[at + Row.Weights + 3] = record.draw.index;
    words[at + Row.Weights + 7] = triangle.firstIndex / 3;
    words[at + Row.Diffuse + 3] = record.shading;
    words[at + Row.Specular + 3] = record.fogColor;
    for (let k = 0; k < 4; k++) words[at + Row.Stages + k] = record.stages[k];
  }

  /** Empties the list. The words are valid until the next `add`. */
  take(): Int32Array {
    const words = this.#words.subarray(0, this.#end);
    this.#end = 0;
    return words;
  }

  /** From differences, so that a triangle of one depth has exactly that depth. */
  #writeDepth(at: number, { depth, edge, edgePerX, edgePerY, area }: ScreenTriangle, slopeBias: number): void {
    const rise1 = (depth[1] - depth[0]) / area;
    const rise2 = (depth[2] - depth[0]) / area;
    const perX = SUBPIXELS * (rise1 * edgePerX[1] + rise2 * edgePerX[2]);
    const perY = SUBPIXELS * (rise1 * edgePerY[1] + rise2 * edgePerY[2]);
    const bias = slopeBias * Math.max(Math.abs(perX), Math.abs(perY));
    this.#floats[at] = depth[0] + rise1 * edge[1] + rise2 * edge[2] - bias;
    this.#floats[at + 1] = perX;
    this.#floats[at + 2] = perY;
  }

  /** A vertex's weight over w is linear on the screen. Only ratios count, so the largest 1/w is scaled to 1. */
  #writeWeights(at: number, { weights, inverseW, edge, edgePerX, edgePerY, area }: ScreenTriangle): void {
    const scale = 1 / (area * Math.max(inverseW[0], inverseW[1], inverseW[2]));
    for (let vertex = 0; vertex < 3; vertex++) {
      const a = scale * inverseW[0] * weights[0][vertex];
      const b = scale * inverseW[1] * weights[1][vertex];
      const c = scale * inverseW[2] * weights[2][vertex];
      this.#floats[at + vertex] = a * edge[0] + b * edge[1] + c * edge[2];
      this.#floats[at + 4 + vertex] = SUBPIXELS * (a * edgePerX[0] + b * edgePerX[1] + c * edgePerX[2]);
      this.#floats[at + 8 + vertex] = SUBPIXELS * (a * edgePerY[0] + b * edgePerY[1] + c * edgePerY[2]);
    }
  }

  #writeVertices(at: number, firstIndex: number, { draw, colors }: DrawRecord): void {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = draw.indices[firstIndex + corner];
      for (let k = 0; k < 4; k++) this.#floats[at + Row.Uvs + 4 * corner + k] = draw.uvs[4 * vertex + k];
      this.#words[at + Row.Diffuse + corner] = colors.getInt32(8 * vertex, true);
      this.#words[at + Row.Specular + corner] = colors.getInt32(8 * vertex + 4, true);
    }
  }
}
