import { clamp } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import type { ScreenTriangle } from './screen-triangle.ts';

/** Pixels along a side. `shaders/exact/tables.wgsl` has the same number. */
export const TILE = 8;
/** Mesa 22.3 silently ends a shader's loops after 65,535 rounds in all, and one entry can take 55. */
export const MAX_ENTRIES_PER_TILE = 1024;
/** Twice the tiles of the largest viewport. */
const MAX_ENTRIES = 2 ** 21;
/** An edge function moves by less than 2²⁷ within a tile, so one beyond this keeps its sign and cannot overflow. */
const FAR_FROM_EDGE = 2 ** 30;

/**
 * The tiles of one dispatch and their entries, counted together. Windows resets a GPU that spends 2 s on a dispatch;
 * this is at most four million fragments. It is also the most workgroups that a dispatch may have.
 */
export const MAX_DISPATCH_WORK = 65_535;

/** Tiles that follow each other, row by row. */
export interface TileRun {
  readonly first: number;
  readonly count: number;
  readonly hasEntries: boolean;
}

/** Splits all tiles, given as `TileLists.take` returns them, into runs that are each one dispatch. */
export function tileRuns(tiles: Int32Array): TileRun[] {
  const runs: TileRun[] = [];
  const tileCount = tiles.length / 4;
  for (let first = 0, end = 0; first < tileCount; first = end) {
    const entriesThrough = (tile: number): number => tiles[4 * tile + 1] - tiles[4 * first];
    while (end < tileCount && end + 1 - first + entriesThrough(end) <= MAX_DISPATCH_WORK) end++;
    runs.push({ first, count: end - first, hasEntries: entriesThrough(end - 1) > 0 });
  }
  return runs;
}

export function tilesAlong(pixels: number): number {
  return Math.ceil(pixels / TILE);
}

/** Trying so few samples costs less than the record of a triangle that turns out to cover none. */
const MOST_SAMPLES_TRIED = 16;

function coversSample(triangle: ScreenTriangle, coverage0: number, coverage1: number, coverage2: number): boolean {
  const { edgePerX, edgePerY } = triangle;
  for (let y = 0; y <= triangle.bottom - triangle.top; y++) {
    for (let x = 0; x <= triangle.right - triangle.left; x++) {
      if (
        coverage0 + edgePerX[0] * x + edgePerY[0] * y >= 0 &&
        coverage1 + edgePerX[1] * x + edgePerY[1] * y >= 0 &&
        coverage2 + edgePerX[2] * x + edgePerY[2] * y >= 0
      )
        return true;
    }
  }
  return false;
}

/** For each tile the triangles that may touch it, in drawing order. */
export class TileLists {
  /** In the order of their making: three edge functions at the tile's first pixel, and the triangle's row. */
  readonly #entries = new Int32Array(4 * MAX_ENTRIES);
  readonly #tileOfEntry = new Int32Array(MAX_ENTRIES);
  readonly #sorted = new Int32Array(4 * MAX_ENTRIES);
  #lengths = new Int32Array(0);
  #columns = 0;
  #count = 0;
  #longest = 0;

  start({ width, height }: Size): void {
    this.#columns = tilesAlong(width);
    this.#lengths = new Int32Array(this.#columns * tilesAlong(height));
    this.#count = 0;
    this.#longest = 0;
  }

  /** Whether one more triangle might not fit. */
  get isFull(): boolean {
    return this.#longest === MAX_ENTRIES_PER_TILE || this.#count + this.#lengths.length > MAX_ENTRIES;
  }

  /** False when the triangle touches no tile. */
  add(triangle: ScreenTriangle, row: number): boolean {
    const { left, top, right, bottom, edgePerX, edgePerY } = triangle;
    const countBefore = this.#count;
    const coverage0 = triangle.coverage(0);
    const coverage1 = triangle.coverage(1);
    const coverage2 = triangle.coverage(2);
    const isSmall = (right - left + 1) * (bottom - top + 1) <= MOST_SAMPLES_TRIED;
    if (isSmall && !coversSample(triangle, coverage0, coverage1, coverage2)) return false;
    // The most that an edge function gains from a tile's first pixel.
    const reach0 = (TILE - 1) * (Math.max(edgePerX[0], 0) + Math.max(edgePerY[0], 0));
    const reach1 = (TILE - 1) * (Math.max(edgePerX[1], 0) + Math.max(edgePerY[1], 0));
    const reach2 = (TILE - 1) * (Math.max(edgePerX[2], 0) + Math.max(edgePerY[2], 0));
    for (let y = top - (top % TILE); y <= bottom; y += TILE) {
      for (let x = left - (left % TILE); x <= right; x += TILE) {
        const edge0 = coverage0 + edgePerX[0] * (x - left) + edgePerY[0] * (y - top);
        const edge1 = coverage1 + edgePerX[1] * (x - left) + edgePerY[1] * (y - top);
        const edge2 = coverage2 + edgePerX[2] * (x - left) + edgePerY[2] * (y - top);
        if (edge0 + reach0 < 0 || edge1 + reach1 < 0 || edge2 + reach2 < 0) continue;
        const tile = ((y * this.#columns + x) / TILE) | 0;
        const at = 4 * this.#count;
        this.#entries[at] = clamp(edge0, -FAR_FROM_EDGE, FAR_FROM_EDGE);
        this.#entries[at + 1] = clamp(edge1, -FAR_FROM_EDGE, FAR_FROM_EDGE);
        this.#entries[at + 2] = clamp(edge2, -FAR_FROM_EDGE, FAR_FROM_EDGE);
        this.#entries[at + 3] = row;
        this.#tileOfEntry[this.#count++] = tile;
        this.#longest = Math.max(this.#longest, ++this.#lengths[tile]);
      }
    }
    return this.#count > countBefore;
  }

  /** Empties the lists. Returns their entries tile by tile, and for each tile a row with its first entry and its end. */
  take(): { tiles: Int32Array; entries: Int32Array } {
    const lengths = this.#lengths;
    const entries = this.#entries;
    const sorted = this.#sorted.subarray(0, 4 * this.#count);
    const tiles = new Int32Array(4 * lengths.length);
    for (let tile = 0, first = 0; tile < lengths.length; first += lengths[tile++]) {
      tiles[4 * tile] = first;
      tiles[4 * tile + 1] = first;
    }
    for (let entry = 0; entry < this.#count; entry++) {
      const place = tiles[4 * this.#tileOfEntry[entry] + 1]++;
      for (let k = 0; k < 4; k++) sorted[4 * place + k] = entries[4 * entry + k];
    }
    lengths.fill(0);
    this.#count = 0;
    this.#longest = 0;
    return { tiles, entries: sorted };
  }
}
