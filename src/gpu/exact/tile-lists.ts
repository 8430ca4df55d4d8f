import type { Rect, Size } from '../../image/picture.ts';
import type { ScreenTriangle } from './screen-triangle.ts';

/** Pixels along a side. `shaders/exact/tables.wgsl` has the same number. */
export const TILE = 8;
/** Twice the tiles of the largest viewport. */
const MAX_ENTRIES = 2 ** 21;
/** An edge function moves by less than 2²⁷ within a tile, so one beyond this keeps its sign and cannot overflow. */
const FAR_FROM_EDGE = 2 ** 30;

export function tilesAlong(pixels: number): number {
  return Math.ceil(pixels / TILE);
}

/** Trying so few samples costs less than the record of a triangle that turns out to cover none. */
const MOST_SAMPLES_TRIED = 16;

function coversSample({ left, top, right, bottom, coverage, edgePerX, edgePerY }: ScreenTriangle): boolean {
  for (let y = 0; y <= bottom - top; y++) {
    for (let x = 0; x <= right - left; x++) {
      if (
        coverage[0] + edgePerX[0] * x + edgePerY[0] * y >= 0 &&
        coverage[1] + edgePerX[1] * x + edgePerY[1] * y >= 0 &&
        coverage[2] + edgePerX[2] * x + edgePerY[2] * y >= 0
      )
        return true;
    }
  }
  return false;
}

/** `Math.max(x, 0)` without a branch. */
function positive(x: number): number {
  return (x + Math.abs(x)) / 2;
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
  /** The first and last pixels that are needed. Tiles that hold none of them get no triangle. */
  #left = 0;
  #top = 0;
  #right = 0;
  #bottom = 0;

  start({ width, height, needed: [x, y, across, down] }: Size & { readonly needed: Rect }): void {
    [this.#left, this.#top, this.#right, this.#bottom] = [x, y, x + across - 1, y + down - 1];
    this.#columns = tilesAlong(width);
    this.#lengths = new Int32Array(this.#columns * tilesAlong(height));
    this.#count = 0;
  }

  /** Whether one more triangle might not fit. */
  get isFull(): boolean {
    return this.#count + this.#lengths.length > MAX_ENTRIES;
  }

  /** False when the triangle touches no tile. */
  add(triangle: ScreenTriangle, row: number): boolean {
    const { left, top, right, bottom } = triangle;
    if (left > this.#right || right < this.#left) return false;
    if ((right - left + 1) * (bottom - top + 1) <= MOST_SAMPLES_TRIED && !coversSample(triangle)) return false;
    const countBefore = this.#count;
    const firstY = Math.max(top, this.#top);
    const lastY = Math.min(bottom, this.#bottom);
    for (let y = firstY - (firstY % TILE); y <= lastY; y += TILE) this.#addTileRow(triangle, y, row);
    return this.#count > countBefore;
  }

  #addTileRow({ left, top, right, coverage, edgePerX, edgePerY }: ScreenTriangle, y: number, row: number): void {
    const entries = this.#entries;
    const lengths = this.#lengths;
    const firstX = Math.max(left, this.#left) & -TILE;
    const lastX = Math.min(right, this.#right);
    const [step0, step1, step2] = [TILE * edgePerX[0], TILE * edgePerX[1], TILE * edgePerX[2]];
    // Below these, an edge function stays negative all through a tile.
    const least0 = -(TILE - 1) * (positive(edgePerX[0]) + positive(edgePerY[0]));
    const least1 = -(TILE - 1) * (positive(edgePerX[1]) + positive(edgePerY[1]));
    const least2 = -(TILE - 1) * (positive(edgePerX[2]) + positive(edgePerY[2]));
    let edge0 = coverage[0] + edgePerX[0] * (firstX - left) + edgePerY[0] * (y - top);
    let edge1 = coverage[1] + edgePerX[1] * (firstX - left) + edgePerY[1] * (y - top);
    let edge2 = coverage[2] + edgePerX[2] * (firstX - left) + edgePerY[2] * (y - top);
    let count = this.#count;
    let tile = ((y * this.#columns + firstX) / TILE) | 0;
    for (let x = firstX; x <= lastX; x += TILE, tile++, edge0 += step0, edge1 += step1, edge2 += step2) {
      if (edge0 < least0 || edge1 < least1 || edge2 < least2) continue;
      entries[4 * count] = Math.min(edge0, FAR_FROM_EDGE);
      entries[4 * count + 1] = Math.min(edge1, FAR_FROM_EDGE);
      entries[4 * count + 2] = Math.min(edge2, FAR_FROM_EDGE);
      entries[4 * count + 3] = row;
      this.#tileOfEntry[count++] = tile;
      lengths[tile]++;
    }
    this.#count = count;
  }

  /** Empties the lists. Returns their entries tile by tile, and for each tile a row with its first entry and its end. */
  take(): { tiles: Int32Array; entries: Int32Array } {
    const sorted = this.#sorted.subarray(0, 4 * this.#count);
    const tiles = emptyRanges(this.#lengths);
    sortByTile(this.#entries, this.#tileOfEntry, tiles, sorted);
    this.#lengths.fill(0);
    this.#count = 0;
    return { tiles, entries: sorted };
  }
}

/** For each tile a row that holds twice the place where its entries will start. */
function emptyRanges(lengths: Int32Array): Int32Array {
  const tiles = new Int32Array(4 * lengths.length);
  for (let tile = 0, first = 0; tile < lengths.length; first += lengths[tile++]) {
    tiles[4 * tile] = first;
    tiles[4 * tile + 1] = first;
  }
  return tiles;
}

function sortByTile(entries: Int32Array, tileOfEntry: Int32Array, tiles: Int32Array, sorted: Int32Array): void {
  for (let from = 0; from < sorted.length; from += 4) {
    const to = 4 * tiles[4 * tileOfEntry[from >> 2] + 1]++;
    sorted[to] = entries[from];
    sorted[to + 1] = entries[from + 1];
    sorted[to + 2] = entries[from + 2];
    sorted[to + 3] = entries[from + 3];
  }
}
