import type { DrawRecord } from './draw-record.ts';
import { type ScreenTriangle, SUBPIXELS } from './screen-triangle.ts';

/** Where each row of four words starts in a triangle's record. `shaders/exact/tables.wgsl` describes and reads them. */
export const RecordRow = { Edges: 0, Depth: 4, Weights: 8, Uvs: 20, Diffuse: 32, Specular: 36, End: 40 } as const;
const DRAW_WORDS = 16;
const MAX_WORDS = RecordRow.End * 2 ** 17;

function visibilityOf({ firstIndex }: ScreenTriangle, { colors, indices, visibility }: DrawRecord): number {
  let alphaSum = 0;
  for (let corner = 0; corner < 3; corner++) alphaSum += colors[8 * indices[firstIndex + corner] + 3];
  if (alphaSum === 0) return visibility.clear;
  return alphaSum === 3 * 255 ? visibility.solid : visibility.other;
}

function wordAt(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

/** The triangles of one dispatch, as the shader reads them. The rows of a draw follow its first triangle. */
export class TriangleRecords {
  readonly #words = new Int32Array(MAX_WORDS);
  readonly #floats = new Float32Array(this.#words.buffer);
  #end = 0;
  #lastDraw: DrawRecord | null = null;
  #lastDrawRow = 0;

  /** Whether one more triangle might not fit. */
  get isFull(): boolean {
    return this.#end + RecordRow.End + DRAW_WORDS > MAX_WORDS;
  }

  /** The row of the table at which the next triangle will start. */
  get nextRow(): number {
    return this.#end / 4;
  }

  add(triangle: ScreenTriangle, draw: DrawRecord): void {
    const words = this.#words;
    const at = this.#end;
    this.#end += RecordRow.End;
    if (draw !== this.#lastDraw) this.#writeDraw(draw);
    for (let k = 0; k < 2; k++) {
      words[at + RecordRow.Edges + k] = triangle.edgePerX[k];
      words[at + RecordRow.Edges + 2 + k] = triangle.edgePerY[k];
    }
    this.#writeDepth(at + RecordRow.Depth, triangle, draw.slopeBias);
    this.#writeWeights(at + RecordRow.Weights, triangle);
    this.#writeVertices(at, triangle.firstIndex, draw);
    words[at + RecordRow.Depth + 3] = triangle.left | (triangle.top << 13) | (visibilityOf(triangle, draw) << 26);
    words[at + RecordRow.Diffuse + 3] = this.#lastDrawRow;
    words[at + RecordRow.Specular + 3] = triangle.firstIndex / 3;
  }

  /** Empties the list. The words are valid until the next `add`. */
  take(): Int32Array {
    const words = this.#words.subarray(0, this.#end);
    this.#end = 0;
    this.#lastDraw = null;
    return words;
  }

  #writeDraw(draw: DrawRecord): void {
    this.#lastDraw = draw;
    this.#lastDrawRow = this.nextRow;
    const { rows } = draw;
    for (let k = 0; k < 4; k++) {
      for (let row = 0; row < 3; row++) this.#words[this.#end + 4 * row + k] = rows[row][k];
      this.#floats[this.#end + 12 + k] = rows[3][k];
    }
    this.#end += DRAW_WORDS;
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
      const a = scale * inverseW[0] * weights[vertex];
      const b = scale * inverseW[1] * weights[3 + vertex];
      const c = scale * inverseW[2] * weights[6 + vertex];
      this.#floats[at + vertex] = a * edge[0] + b * edge[1] + c * edge[2];
      this.#floats[at + 4 + vertex] = SUBPIXELS * (a * edgePerX[0] + b * edgePerX[1] + c * edgePerX[2]);
      this.#floats[at + 8 + vertex] = SUBPIXELS * (a * edgePerY[0] + b * edgePerY[1] + c * edgePerY[2]);
    }
  }

  #writeVertices(at: number, firstIndex: number, { indices, uvs, colors }: DrawRecord): void {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[firstIndex + corner];
      for (let k = 0; k < 4; k++) this.#floats[at + RecordRow.Uvs + 4 * corner + k] = uvs[4 * vertex + k];
      this.#words[at + RecordRow.Diffuse + corner] = wordAt(colors, 8 * vertex);
      this.#words[at + RecordRow.Specular + corner] = wordAt(colors, 8 * vertex + 4);
    }
  }
}
