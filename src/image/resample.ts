/** Moving and filtering a picture. The browser runs this too, so it imports nothing of Node. */
import type { Picture, Size } from './picture.ts';

export const BLUR_KINDS = ['gauss', 'box', 'scale', 'pixelate'] as const;
export type BlurKind = (typeof BLUR_KINDS)[number];

/** In this order. Beyond the picture's edge lies more of its edge. */
export interface Resampling {
  readonly flip?: boolean;
  /** Pixels to the right and down. A fraction mixes two neighbours. */
  readonly shift?: readonly [number, number];
  /** A `BlurKind` and its size, such as `gauss:1.2`. */
  readonly blur?: string;
}

/** The pixels where some columns and some rows cross. A fit tries its guesses on these alone. */
export interface Grid {
  readonly columns: readonly number[];
  readonly rows: readonly number[];
}

/** Places along one axis, and how much each counts. */
type Taps = readonly (readonly [place: number, weight: number])[];

const FILTERS: Record<BlurKind, (at: number, size: number, length: number) => Taps> = {
  gauss: (at, sigma) => around(at, Math.ceil(3 * sigma), (away) => Math.exp(-(away * away) / (2 * sigma * sigma))),
  box: (at, width) => span(at + 0.5 - width / 2, at + 0.5 + width / 2),
  // Both shrink by the mean of an area. One enlarges again bilinearly, and the other repeats pixels.
  scale(at, factor, length) {
    const [count, side] = shrunk(length, factor);
    return between(Math.min(Math.max((at + 0.5) / side - 0.5, 0), count - 1)).flatMap(([cell, share]) =>
      span(cell * side, (cell + 1) * side).map(([place, weight]) => [place, share * weight] as const),
    );
  },
  pixelate(at, factor, length) {
    const [, side] = shrunk(length, factor);
    const cell = Math.floor((at + 0.5) / side);
    return span(cell * side, (cell + 1) * side);
  },
};

export function wholeGrid({ width, height }: Size): Grid {
  const upTo = (length: number): number[] => Array.from({ length }, (_, at) => at);
  return { columns: upTo(width), rows: upTo(height) };
}

/** The result has one pixel for each of the grid. */
export function resample(picture: Picture, { flip = false, shift = [0, 0], blur }: Resampling, grid?: Grid): Picture {
  if (!grid && !flip && !blur && shift.every((pixels) => pixels === 0)) return picture;
  const { columns, rows } = grid ?? wholeGrid(picture);
  const across = tapsAlong(columns, picture.width, shift[0], blur, false);
  const down = tapsAlong(rows, picture.height, shift[1], blur, flip);
  const size = { width: columns.length, height: rows.length };
  const words = new Int32Array(picture.pixels.buffer, picture.pixels.byteOffset, picture.pixels.length / 4);
  const isCopy = !blur && shift.every(Number.isInteger);
  const result = isCopy ? pick(words, picture.width, across.places, down.places) : filter(words, picture, across, down);
  return { ...size, pixels: new Uint8Array(result.buffer) };
}

/** The same for values that cannot be mixed, such as the draw that owns each pixel. */
export function moveValues(values: Int32Array, size: Size, { flip = false, shift = [0, 0] }: Resampling): Int32Array {
  if (!flip && shift.every((pixels) => pixels === 0)) return values;
  const { columns, rows } = wholeGrid(size);
  const across = tapsAlong(columns, size.width, Math.round(shift[0]), undefined, false);
  const down = tapsAlong(rows, size.height, Math.round(shift[1]), undefined, flip);
  return pick(values, size.width, across.places, down.places);
}

function around(at: number, reach: number, weightAt: (away: number) => number): Taps {
  const weights = Array.from({ length: 2 * reach + 1 }, (_, index) => weightAt(index - reach));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight, index) => [at + index - reach, weight / total]);
}

function span(start: number, end: number): Taps {
  const first = Math.floor(start);
  return Array.from({ length: Math.ceil(end) - first }, (_, index) => {
    const place = first + index;
    return [place, (Math.min(end, place + 1) - Math.max(start, place)) / (end - start)];
  });
}

function between(at: number): Taps {
  return Number.isInteger(at) ? [[at, 1]] : span(at, at + 1);
}

function shrunk(length: number, factor: number): [count: number, side: number] {
  const count = Math.max(1, Math.round(length / factor));
  return [count, length / count];
}

/** The taps of output `i` are those from `starts[i]` up to `starts[i + 1]`. */
interface Axis {
  readonly starts: Int32Array;
  readonly places: Int32Array;
  readonly weights: Float32Array;
}

function tapsAlong(
  outputs: readonly number[],
  length: number,
  shift: number,
  blur: string | undefined,
  flip: boolean,
): Axis {
  const [kind, size] = blur?.split(':') ?? [];
  const [starts, places, weights]: number[][] = [[0], [], []];
  for (const at of outputs) {
    for (const [blurred, share] of kind ? FILTERS[kind as BlurKind](at, Number(size), length) : between(at)) {
      for (const [shifted, weight] of between(blurred - shift)) {
        const inside = Math.min(Math.max(shifted, 0), length - 1);
        const place = flip ? length - 1 - inside : inside;
        const earlier = places.indexOf(place, starts.at(-1));
        if (earlier < 0) places.push(place);
        weights[earlier < 0 ? weights.length : earlier] = (weights[earlier] ?? 0) + share * weight;
      }
    }
    starts.push(places.length);
  }
  return { starts: Int32Array.from(starts), places: Int32Array.from(places), weights: Float32Array.from(weights) };
}

function pick(values: Int32Array, width: number, columns: Int32Array, rows: Int32Array): Int32Array {
  const result = new Int32Array(columns.length * rows.length);
  for (let y = 0, at = 0; y < rows.length; y++) {
    const start = rows[y] * width;
    for (let x = 0; x < columns.length; x++) result[at++] = values[start + columns[x]];
  }
  return result;
}

/** Filters each row that is needed once, and then mixes those rows. */
function filter(words: Int32Array, { width }: Size, across: Axis, down: Axis): Int32Array {
  const [columnCount, rowCount] = [across.starts.length - 1, down.starts.length - 1];
  const result = new Int32Array(columnCount * rowCount);
  const sums = new Float32Array(3 * columnCount);
  let filtered = new Map<number, Float32Array>();
  for (let y = 0; y < rowCount; y++) {
    const used = new Map<number, Float32Array>();
    sums.fill(0.5);
    for (let tap = down.starts[y]; tap < down.starts[y + 1]; tap++) {
      const place = down.places[tap];
      const row = filtered.get(place) ?? filterRow(words.subarray(place * width, (place + 1) * width), across);
      used.set(place, row);
      addRow(sums, row, down.weights[tap]);
    }
    filtered = used;
    packRow(sums, result.subarray(y * columnCount, (y + 1) * columnCount));
  }
  return result;
}

function filterRow(words: Int32Array, { starts, places, weights }: Axis): Float32Array {
  const row = new Float32Array(3 * (starts.length - 1));
  for (let x = 0; x < starts.length - 1; x++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let tap = starts[x], end = starts[x + 1]; tap < end; tap++) {
      const word = words[places[tap]];
      const weight = weights[tap];
      red += weight * (word & 255);
      green += weight * ((word >> 8) & 255);
      blue += weight * ((word >> 16) & 255);
    }
    row[3 * x] = red;
    row[3 * x + 1] = green;
    row[3 * x + 2] = blue;
  }
  return row;
}

function addRow(sums: Float32Array, row: Float32Array, weight: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] += weight * row[at];
}

function packRow(sums: Float32Array, words: Int32Array): void {
  for (let x = 0; x < words.length; x++)
    words[x] = sums[3 * x] | (sums[3 * x + 1] << 8) | (sums[3 * x + 2] << 16) | (255 << 24);
}
