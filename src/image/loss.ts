/** What a picture's file says that it has lost, and how to make another picture lose the same. */
import { clamp } from '../core/math.ts';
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
  /** What it had lost at that size, if that was the smaller. */
  readonly beforeScaling?: Pick<Loss, 'components' | 'origin'>;
}

/** Of the part `rect` of a picture, once that has the size `size`. */
export function lossOfPart(loss: Loss | undefined, [x, y, width, height]: Rect, size: Size): Loss | undefined {
  const own = loss && { ...loss, origin: { x, y } };
  if (sameSize(size, { width, height })) return own;
  const isEnlarged = width < size.width || height < size.height;
  return { format: loss?.format, scaledFrom: { width, height }, ...(isEnlarged && { beforeScaling: own }) };
}

/** Luma, blue chroma and red chroma as JPEG defines them, each about 0. */
export type Planes = readonly Float32Array[];

const BLOCK = 8;
/** Two rasterisers seldom move a coefficient further apart than this, or than this share of a coarse step. */
const MAX_PULL = { least: 2, ofStep: 0.1 };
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
export function throughScaling(picture: Picture, { scaledFrom, beforeScaling }: Loss): Picture {
  if (!scaledFrom || (scaledFrom.width >= picture.width && scaledFrom.height >= picture.height)) return picture;
  const small = resize(picture, wholeOf(picture), scaledFrom);
  const { components, origin } = beforeScaling ?? {};
  const planes = components && planesOf(small).map((plane, at) => throughCoding(plane, small, components[at], origin));
  return resize(planes ? pictureOfPlanes(planes, small) : small, wholeOf(scaledFrom), picture);
}

/** A plane as a codec stores it: subsampled, and padded to whole blocks. */
interface CodedPlane {
  readonly samples: Float32Array;
  readonly columns: number;
  readonly rows: number;
  /** The pixels of the first block that lie before the picture. */
  readonly left: number;
  readonly top: number;
}

function subsampled(
  plane: Float32Array,
  { width, height }: Size,
  [across, down]: JpegComponent['span'],
  origin: Point = { x: 0, y: 0 },
): CodedPlane {
  const [left, top] = [origin.x % (BLOCK * across), origin.y % (BLOCK * down)];
  const [columns, rows] = [(left + width) / across, (top + height) / down].map(
    (side) => BLOCK * Math.ceil(side / BLOCK),
  );
  const samples = new Float32Array(columns * rows);
  const weight = 1 / (across * down);
  const sources = Int32Array.from({ length: columns * across }, (_, x) => Math.min(Math.max(x - left, 0), width - 1));
  for (let y = 0; y < rows * down; y++) {
    // Below the picture, an encoder repeats the last row of samples.
    const row = Math.min(y, down * Math.floor((top + height - 1) / down) + (y % down));
    const [from, to] = [width * Math.min(Math.max(row - top, 0), height - 1), columns * Math.floor(y / down)];
    for (let x = 0; x < sources.length; x++) samples[to + ((x / across) | 0)] += weight * plane[from + sources[x]];
  }
  return { samples, columns, rows, left, top };
}

/** About the coefficients that a decoded JPEG's file had, for each plane and block by block. */
export function coefficientsOf(picture: Picture, components: readonly JpegComponent[], origin?: Point): Planes {
  return planesOf(picture).map((plane, at) => {
    const { span } = components[at];
    const { samples, columns } = subsampled(plane, picture, span, origin);
    for (const [axis, step] of [1, columns].entries()) if (span[axis] > 1) sharpen(samples, step);
    const coefficients = new Float32Array(samples.length);
    eachBlock(samples, columns, (block, place) => coefficients.set(block, place));
    return coefficients;
  });
}

/** Enlarging bilinearly and subsampling again is a filter of 1/8, 3/4 and 1/8. This is its inverse, run forth and back. */
function sharpen(samples: Float32Array, step: number): void {
  const pole = 2 * Math.SQRT2 - 3;
  for (let at = step; at < samples.length; at++) samples[at] += pole * (samples[at - step] - samples[at]);
  for (let at = samples.length - step - 1; at >= 0; at--) samples[at] += pole * (samples[at + step] - samples[at]);
}

/**
 * Subsamples a plane, quantises it if `steps` are given, and enlarges it again bilinearly, as a decoder does.
 *
 * @param guide the coefficients of another picture. One of ours that is all but halfway between two steps is rounded
 * towards that picture's, or else a level of difference between two rasterisers would grow to a whole step.
 */
export function throughCoding(
  plane: Float32Array,
  size: Size,
  { span, steps }: Pick<JpegComponent, 'span'> & Partial<JpegComponent>,
  origin?: Point,
  guide?: Float32Array,
): Float32Array {
  const [{ width, height }, [across, down]] = [size, span];
  const { samples, columns, rows, left, top } = subsampled(plane, size, span, origin);
  if (steps) quantise(samples, columns, steps, guide);

  const result = new Float32Array(plane.length);
  if (across * down === 1) {
    for (let y = 0, at = top * columns + left; y < height; y++, at += columns)
      result.set(samples.subarray(at, at + width), y * width);
    return result;
  }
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
      // The decoder rounds after each direction.
      const first = rounded(samples[at] + lower * (samples[at + columns] - samples[at]));
      const second = rounded(samples[at + 1] + lower * (samples[at + columns + 1] - samples[at + 1]));
      result[pixel++] = rounded(first + right * (second - first));
    }
  }
  return result;
}

/** Gives the coefficients of each block, their place among those of all blocks, and the place of the block's first sample. */
function eachBlock(
  samples: Float32Array,
  columns: number,
  visit: (block: Float32Array, place: number, corner: number) => void,
): void {
  const [block, half] = [new Float32Array(64), new Float32Array(64)];
  for (let top = 0, place = 0; top < samples.length; top += BLOCK * columns) {
    for (let corner = top; corner < top + columns; corner += BLOCK, place += 64) {
      for (let at = 0; at < 64; at++) block[at] = rounded(samples[corner + (at >> 3) * columns + (at & 7)]);
      transformRows(block, COSINES, half);
      transformRows(half, COSINES, block);
      visit(block, place, corner);
    }
  }
}

function quantise(samples: Float32Array, columns: number, steps: readonly number[], guide?: Float32Array): void {
  const half = new Float32Array(64);
  eachBlock(samples, columns, (block, place, corner) => {
    for (let at = 0; at < 64; at++) {
      const frequency = ZIGZAG[at];
      const most = Math.max(MAX_PULL.least, MAX_PULL.ofStep * steps[at]);
      const pull = guide ? clamp(guide[place + frequency] - block[frequency], -most, most) : 0;
      block[frequency] = steps[at] * rounded((block[frequency] + pull) / steps[at]);
    }
    transformRows(block, INVERSE_COSINES, half);
    transformRows(half, INVERSE_COSINES, block);
    for (let at = 0; at < 64; at++) samples[corner + (at >> 3) * columns + (at & 7)] = rounded(block[at]);
  });
}

/** As `Math.round`, which branches and is several times slower on levels that fall either way. */
function rounded(value: number): number {
  return Math.floor(value + 0.5);
}

/** Each row's result is written as a column, so that doing it twice transforms both ways. */
function transformRows(block: Float32Array, basis: Float32Array, result: Float32Array): void {
  for (let row = 0; row < 64; row += BLOCK) {
    const [a, b, c, d] = [block[row], block[row + 1], block[row + 2], block[row + 3]];
    const [e, f, g, h] = [block[row + 4], block[row + 5], block[row + 6], block[row + 7]];
    for (let wave = 0; wave < 64; wave += BLOCK) {
      const low = a * basis[wave] + b * basis[wave + 1] + c * basis[wave + 2] + d * basis[wave + 3];
      const high = e * basis[wave + 4] + f * basis[wave + 5] + g * basis[wave + 6] + h * basis[wave + 7];
      result[wave + (row >> 3)] = low + high;
    }
  }
}
