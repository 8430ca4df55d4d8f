/** Moving and filtering a picture. The browser runs this too, so it imports nothing of Node. */
import { type Picture, type Rect, type Size, wordsOf } from './picture.ts';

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

/** A place along one axis, and how much it counts. */
interface Tap {
  readonly place: number;
  readonly weight: number;
}

/** For a size of the filter and a length of the axis, the taps of each output. */
const FILTERS: Record<BlurKind, (size: number, length: number) => (at: number) => Tap[]> = {
  gauss(sigma) {
    const reach = Math.ceil(3 * sigma);
    const heights = Array.from({ length: 2 * reach + 1 }, (_, at) =>
      Math.exp(-((at - reach) ** 2) / (2 * sigma * sigma)),
    );
    const total = heights.reduce((sum, height) => sum + height);
    return (at) => heights.map((height, index) => ({ place: at + index - reach, weight: height / total }));
  },
  box: (width) => (at) => span(at + 0.5 - width / 2, at + 0.5 + width / 2),
  // Both shrink by the mean of an area. One enlarges again bilinearly, and the other repeats pixels.
  scale(factor, length) {
    const [count, side] = shrunk(length, factor);
    return (at) =>
      between(Math.min(Math.max((at + 0.5) / side - 0.5, 0), count - 1)).flatMap((cell) =>
        span(cell.place * side, (cell.place + 1) * side).map(({ place, weight }) => ({
          place,
          weight: cell.weight * weight,
        })),
      );
  },
  pixelate(factor, length) {
    const [, side] = shrunk(length, factor);
    return (at) => span(Math.floor((at + 0.5) / side) * side, (Math.floor((at + 0.5) / side) + 1) * side);
  },
};

/** Every column and row, or every `step`th. */
export function evenGrid({ width, height }: Size, step: number = 1): Grid {
  const upTo = (length: number): number[] => Array.from({ length: Math.ceil(length / step) }, (_, at) => at * step);
  return { columns: upTo(width), rows: upTo(height) };
}

/** The result has one pixel for each of the grid. */
export function resample(picture: Picture, { flip = false, shift = [0, 0], blur }: Resampling, grid?: Grid): Picture {
  if (!grid && !flip && !blur && shift.every((pixels) => pixels === 0)) return picture;
  const { columns, rows } = grid ?? evenGrid(picture);
  const across = tapsAlong(columns, picture.width, shift[0], blur, false);
  const down = tapsAlong(rows, picture.height, shift[1], blur, flip);
  const size = { width: columns.length, height: rows.length };
  const words = wordsOf(picture);
  const isCopy = !blur && shift.every(Number.isInteger);
  const result = isCopy ? pick(words, picture.width, across.places, down.places) : filter(words, picture, across, down);
  return { ...size, pixels: new Uint8Array(result.buffer) };
}

/** A part of a picture at another size. Each new pixel is the mean of the area that it covers. */
export function resize(picture: Picture, [x, y, width, height]: Rect, size: Size): Picture {
  const along = (start: number, from: number, to: number): AxisTaps => {
    const taps = Array.from({ length: to }, (_, at) => span((at * from) / to, ((at + 1) * from) / to));
    const starts = new Int32Array(to + 1);
    for (const [at, { length }] of taps.entries()) starts[at + 1] = starts[at] + length;
    return {
      starts,
      places: Int32Array.from(taps.flat(), ({ place }) => start + place),
      weights: Float32Array.from(taps.flat(), ({ weight }) => weight),
    };
  };
  const words = filter(wordsOf(picture), picture, along(x, width, size.width), along(y, height, size.height));
  return { width: size.width, height: size.height, pixels: new Uint8Array(words.buffer) };
}

/** The same as `resample` for values that cannot be mixed, such as the draw that owns each pixel. */
export function moveValues(values: Int32Array, size: Size, { flip = false, shift = [0, 0] }: Resampling): Int32Array {
  if (!flip && shift.every((pixels) => pixels === 0)) return values;
  const { columns, rows } = evenGrid(size);
  const across = tapsAlong(columns, size.width, Math.round(shift[0]), undefined, false);
  const down = tapsAlong(rows, size.height, Math.round(shift[1]), undefined, flip);
  return pick(values, size.width, across.places, down.places);
}

/** The mask of what `resample` gives for a grid. */
export function maskAt(mask: Uint8Array, { width }: Size, { columns, rows }: Grid): Uint8Array {
  const result = new Uint8Array(columns.length * rows.length);
  let at = 0;
  for (const y of rows) for (const x of columns) result[at++] = mask[y * width + x];
  return result;
}

function span(start: number, end: number): Tap[] {
  const taps: Tap[] = [];
  for (let place = Math.floor(start); place < end; place++)
    taps.push({ place, weight: (Math.min(end, place + 1) - Math.max(start, place)) / (end - start) });
  return taps;
}

function between(at: number): Tap[] {
  return span(at, at + 1);
}

function shrunk(length: number, factor: number): [count: number, side: number] {
  const count = Math.max(1, Math.round(length / factor));
  return [count, length / count];
}

/** The taps of output `i` are those from `starts[i]` up to `starts[i + 1]`. */
interface AxisTaps {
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
): AxisTaps {
  const [kind, size] = blur?.split(':') ?? [];
  const filterAt = kind ? FILTERS[kind as BlurKind](Number(size), length) : between;
  const moves = between(-shift);
  const [starts, places, weights]: number[][] = [[0], [], []];
  for (const at of outputs) {
    const start = places.length;
    for (const blurred of filterAt(at)) {
      for (const moved of moves) {
        const inside = Math.min(Math.max(blurred.place + moved.place, 0), length - 1);
        const place = flip ? length - 1 - inside : inside;
        const earlier = places.indexOf(place, start);
        if (earlier >= 0) weights[earlier] += blurred.weight * moved.weight;
        else weights[places.push(place) - 1] = blurred.weight * moved.weight;
      }
    }
    starts.push(places.length);
  }
  return { starts: new Int32Array(starts), places: new Int32Array(places), weights: new Float32Array(weights) };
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
function filter(words: Int32Array, { width }: Size, across: AxisTaps, down: AxisTaps): Int32Array {
  const [columnCount, rowCount] = [across.starts.length - 1, down.starts.length - 1];
  const result = new Int32Array(columnCount * rowCount);
  const sums = new Float32Array(3 * columnCount);
  const spare: Float32Array[] = [];
  let filtered = new Map<number, Float32Array>();
  for (let y = 0; y < rowCount; y++) {
    const used = new Map<number, Float32Array>();
    sums.fill(0.5);
    for (let tap = down.starts[y]; tap < down.starts[y + 1]; tap++) {
      const place = down.places[tap];
      const row =
        filtered.get(place) ?? filterRow(words.subarray(place * width, (place + 1) * width), across, spare.pop());
      used.set(place, row);
      addRow(sums, row, down.weights[tap]);
    }
    for (const [place, row] of filtered) if (!used.has(place)) spare.push(row);
    filtered = used;
    packRow(sums, result.subarray(y * columnCount, (y + 1) * columnCount));
  }
  return result;
}

function filterRow(
  words: Int32Array,
  { starts, places, weights }: AxisTaps,
  spare: Float32Array | undefined,
): Float32Array {
  const row = spare ?? new Float32Array(3 * (starts.length - 1));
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
