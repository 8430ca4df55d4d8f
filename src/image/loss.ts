/** What a picture's file says that it has lost, and how to make another picture lose the same. */
import { type Picture, type Point, type Rect, type Size, sameSize, wholeOf } from './picture.ts';
import { resize } from './resample.ts';

/** One of a JPEG's luma and two chroma planes. */
export interface JpegComponent {
  /** How many pixels share a sample, across and down. */
  readonly span: readonly [across: number, down: number];
  /** The quantisation step of each of a block's 64 frequencies, in the file's zigzag order. */
  readonly steps: readonly number[];
}

export interface Loss {
  readonly format?: 'JPEG' | 'WebP';
  /** Unknown if the picture has been scaled since, or is not stored as luma and chroma. */
  readonly components?: readonly JpegComponent[];
  /** Where the picture was cut out of its file, which places the JPEG's blocks. */
  readonly origin?: Point;
  /** The size that the picture had in its file, if that was another. */
  readonly scaledFrom?: Size;
}

/** Of the part `rect` of a picture, once that has the size `size`. */
export function lossOfPart(loss: Loss | undefined, [x, y, width, height]: Rect, size: Size): Loss | undefined {
  if (!sameSize(size, { width, height })) return { format: loss?.format, scaledFrom: { width, height } };
  return loss && { ...loss, origin: { x, y } };
}

/** Luma, blue chroma and red chroma as JPEG defines them, each about 0. */
export type Planes = readonly Float32Array[];

const BLOCK = 8;
/** The orthonormal DCT-II, by frequency and then by place. */
const COSINES = Float32Array.from({ length: 64 }, (_, at) => {
  const [frequency, place] = [at >> 3, at & 7];
  return (frequency ? 0.5 : Math.SQRT1_2 / 2) * Math.cos(((2 * place + 1) * frequency * Math.PI) / 16);
});
const INVERSE_COSINES = COSINES.map((_, at) => COSINES[((at & 7) << 3) | (at >> 3)]);
/** The place in a block of each frequency, in zigzag order. */
const ZIGZAG = Array.from({ length: 64 }, (_, at) => at).sort((a, b) => {
  const [first, second] = [a, b].map((at) => (at >> 3) + (at & 7));
  return first - second || (first % 2 ? a - b : b - a);
});

export function planesOf({ pixels }: Picture): Planes {
  const [luma, blue, red] = [0, 1, 2].map(() => new Float32Array(pixels.length / 4));
  for (let pixel = 0, at = 0; pixel < luma.length; pixel++, at += 4) {
    const level = 0.299 * pixels[at] + 0.587 * pixels[at + 1] + 0.114 * pixels[at + 2];
    luma[pixel] = level - 128;
    blue[pixel] = (pixels[at + 2] - level) / 1.772;
    red[pixel] = (pixels[at] - level) / 1.402;
  }
  return [luma, blue, red];
}

export function pictureOfPlanes([luma, blue, red]: Planes, { width, height }: Size): Picture {
  const pixels = new Uint8ClampedArray(4 * luma.length).fill(255);
  for (let pixel = 0, at = 0; pixel < luma.length; pixel++, at += 4) {
    const level = luma[pixel] + 128;
    pixels[at] = level + 1.402 * red[pixel];
    pixels[at + 1] = level - 0.344136 * blue[pixel] - 0.714136 * red[pixel];
    pixels[at + 2] = level + 1.772 * blue[pixel];
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

/** A picture that was stored smaller has lost detail in a known way. One that was stored larger has not. */
export function throughScaling(picture: Picture, { scaledFrom }: Loss): Picture {
  if (!scaledFrom || (scaledFrom.width >= picture.width && scaledFrom.height >= picture.height)) return picture;
  return resize(resize(picture, wholeOf(picture), scaledFrom), wholeOf(scaledFrom), picture);
}

/** Subsamples a plane, quantises it if `steps` are given, and enlarges it again bilinearly, as a decoder does. */
export function throughCoding(
  plane: Float32Array,
  { width, height }: Size,
  { span: [across, down], steps }: Pick<JpegComponent, 'span'> & Partial<JpegComponent>,
  origin: Point = { x: 0, y: 0 },
): Float32Array {
  const [left, top] = [origin.x % (BLOCK * across), origin.y % (BLOCK * down)];
  const [columns, rows] = [(left + width) / across, (top + height) / down].map(
    (side) => BLOCK * Math.ceil(side / BLOCK),
  );
  const samples = new Float32Array(columns * rows);
  const weight = 1 / (across * down);
  const sources = Int32Array.from({ length: columns * across }, (_, x) => Math.min(Math.max(x - left, 0), width - 1));
  for (let y = 0; y < rows * down; y++) {
    const [from, to] = [width * Math.min(Math.max(y - top, 0), height - 1), columns * Math.floor(y / down)];
    for (let x = 0; x < sources.length; x++) samples[to + ((x / across) | 0)] += weight * plane[from + sources[x]];
  }
  if (steps) quantise(samples, columns, steps);

  const result = new Float32Array(plane.length);
  const placeOf = (at: number, span: number, count: number): number =>
    Math.min(Math.max((at + 0.5) / span - 0.5, 0), count - 1.001);
  const places = Float32Array.from({ length: width }, (_, x) => placeOf(x + left, across, columns));
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = placeOf(y + top, down, rows);
    const [start, lower] = [columns * Math.floor(row), row % 1];
    for (let x = 0; x < width; x++) {
      const column = places[x] | 0;
      const right = places[x] - column;
      const at = start + column;
      const above = samples[at] + right * (samples[at + 1] - samples[at]);
      const below = samples[at + columns] + right * (samples[at + columns + 1] - samples[at + columns]);
      result[pixel++] = above + lower * (below - above);
    }
  }
  return result;
}

function quantise(samples: Float32Array, columns: number, steps: readonly number[]): void {
  const [block, half] = [new Float32Array(64), new Float32Array(64)];
  for (let top = 0; top < samples.length; top += BLOCK * columns) {
    for (let corner = top; corner < top + columns; corner += BLOCK) {
      for (let at = 0; at < 64; at++) block[at] = Math.round(samples[corner + (at >> 3) * columns + (at & 7)]);
      transformRows(block, COSINES, half);
      transformRows(half, COSINES, block);
      for (let at = 0; at < 64; at++) block[ZIGZAG[at]] = steps[at] * Math.round(block[ZIGZAG[at]] / steps[at]);
      transformRows(block, INVERSE_COSINES, half);
      transformRows(half, INVERSE_COSINES, block);
      for (let at = 0; at < 64; at++) samples[corner + (at >> 3) * columns + (at & 7)] = Math.round(block[at]);
    }
  }
}

/** Each row's result is written as a column, so that doing it twice transforms both ways. */
function transformRows(block: Float32Array, basis: Float32Array, result: Float32Array): void {
  for (let row = 0; row < 64; row += BLOCK) {
    for (let wave = 0; wave < 64; wave += BLOCK) {
      let sum = 0;
      for (let at = 0; at < BLOCK; at++) sum += block[row + at] * basis[wave + at];
      result[wave + (row >> 3)] = sum;
    }
  }
}
