/**
 * What may have happened to a picture after it was drawn, done to another picture so that the two can be compared. The
 * browser runs this too, so it imports nothing of Node.
 */
import { remember } from '../core/collections.ts';
import type { Mask } from './mask.ts';
import { type Picture, type Size, wordsOf } from './picture.ts';
import { type Resampling, resample } from './resample.ts';

export const COLOUR_DEPTHS = ['truncated', 'rounded', 'dithered'] as const;
export type ColourDepth = (typeof COLOUR_DEPTHS)[number];

/** One for all channels, or red, green and blue. */
export type ByChannel = number | readonly [number, number, number];

/** A level v becomes 255 · gain · (v/255)^(1/gamma) + offset, so a gamma above 1 brightens. */
export interface Tone {
  readonly gamma?: ByChannel;
  readonly gain?: ByChannel;
  readonly offset?: ByChannel;
}

/** The lowest and the highest value that the options accept. */
export const TONE_RANGES = { gamma: [0.1, 10], gain: [0.05, 20], offset: [-255, 255] } as const;

/** They apply in this order: flip, shift, blur, swap, tone, colour depth. */
export interface Adjustments extends Resampling, Tone {
  readonly swapRedBlue?: boolean;
  /**
   * A level of the other picture that is a 16-bit form of ours is taken over. There are too many ways to dither, and to
   * widen 5 bits to 8, to repeat the one that was used.
   */
  readonly colourDepth?: ColourDepth;
}

/** For a level, the lowest and the highest value that it can get in a channel of so many bits. */
const QUANTISED_RANGE: Record<ColourDepth, (level: number, bits: number) => [number, number]> = {
  truncated: (level, bits) => [Math.floor(scaled(level, bits)), level >> (8 - bits)],
  rounded: (level, bits) => [Math.round(scaled(level, bits)), Math.round(level / 2 ** (8 - bits))],
  dithered: (level, bits) => [Math.ceil(scaled(level, bits)) - 1, (level >> (8 - bits)) + 1],
};

/** `other` is the picture that the result will be compared with. */
export function adjustPicture(picture: Picture, adjustments: Adjustments, other: Picture): Picture {
  return recolor(resample(picture, adjustments), adjustments, other);
}

/** The adjustments that treat each pixel by itself. */
export function recolor(picture: Picture, adjustments: Adjustments, other: Picture): Picture {
  const { swapRedBlue, gamma, gain, offset, colourDepth } = adjustments;
  if (!swapRedBlue && !colourDepth && (gamma ?? gain ?? offset) === undefined) return picture;
  const isShared = ![gamma, gain, offset].some(Array.isArray);
  const first = toneCurve(adjustments, 0);
  const curves = [first, ...[1, 2].map((channel) => (isShared ? first : toneCurve(adjustments, channel)))];
  const tables = colourDepth ? curves.map((curve, channel) => depthTable(curve, colourDepth, channel)) : curves;
  const words = mapWords(wordsOf(picture), tables, swapRedBlue ? 16 : 0, colourDepth && wordsOf(other));
  return { width: picture.width, height: picture.height, pixels: new Uint8Array(words.buffer) };
}

/** The lookup table of one channel. */
function toneCurve({ gamma = 1, gain = 1, offset = 0 }: Tone, channel: number): Uint8Array {
  const [power, factor, added] = [gamma, gain, offset].map((value) =>
    typeof value === 'number' ? value : value[channel],
  );
  const curve = new Uint8Array(256);
  for (let level = 0; level < 256; level++) {
    const curved = power === 1 ? level : 255 * Math.fround((level / 255) ** (1 / power));
    curve[level] = Math.min(Math.max(Math.round(factor * curved + added), 0), 255);
  }
  return curve;
}

/** Adds to `mask` the edges that a shift leaves with nothing to show. */
export function maskUncovered(
  mask: Mask | undefined,
  { width, height }: Size,
  { shift }: Resampling,
): Mask | undefined {
  if (!shift?.some((pixels) => Math.abs(pixels) >= 1)) return mask;
  const [right, down] = shift.map(Math.trunc);
  const result = new Uint8Array(width * height).fill(1);
  const [left, end] = [Math.max(0, right), Math.min(width, width + right)];
  for (let y = Math.max(0, down); y < Math.min(height, height + down) && left < end; y++) {
    if (mask) result.set(mask.subarray(y * width + left, y * width + end), y * width + left);
    else result.fill(0, y * width + left, y * width + end);
  }
  return result;
}

function scaled(level: number, bits: number): number {
  return (level * (2 ** bits - 1)) / 255;
}

const knownForms = new Map<string, number[][]>();

/** For each level, the bytes that stand for its 16-bit forms: with zeros below, with its bits repeated, or scaled. */
function sixteenBitForms(depth: ColourDepth, isGreen: boolean): number[][] {
  const formsOf = (level: number, bits: number): number[] => {
    const [lowest, highest] = QUANTISED_RANGE[depth](level, bits);
    const forms: number[] = [];
    for (let value = Math.max(lowest, 0); value <= Math.min(highest, 2 ** bits - 1); value++) {
      const [padded, stretched] = [value << (8 - bits), (255 * value) / (2 ** bits - 1)];
      forms.push(padded, padded | (padded >> bits), Math.floor(stretched), Math.round(stretched));
    }
    return forms;
  };
  return remember(knownForms, `${depth} ${isGreen}`, () =>
    Array.from({ length: 256 }, (_, level) => [
      ...new Set([...formsOf(level, 5), ...(isGreen ? formsOf(level, 6) : [])]),
    ]),
  );
}

/**
 * A lookup table, indexed by our level and the other picture's. It gives the other's level where that is a 16-bit form of
 * ours, whether the colours were cut to 16 bits before the tone changed or after.
 */
function depthTable(curve: Uint8Array, depth: ColourDepth, channel: number): Uint8Array {
  const forms = sixteenBitForms(depth, channel === 1);
  const table = new Uint8Array(256 * 256);
  for (let level = 0, row = 0; level < 256; level++, row += 256) {
    table.fill(curve[level], row, row + 256);
    for (const form of forms[curve[level]]) table[row + form] = form;
    for (const form of forms[level]) table[row + curve[form]] = curve[form];
  }
  return table;
}

/** Red is read from bit `redAt`, and blue from the other end. With `others`, the tables are by both pictures' levels. */
function mapWords(
  words: Int32Array,
  [reds, greens, blues]: Uint8Array[],
  redAt: number,
  others?: Int32Array,
): Int32Array {
  const result = new Int32Array(words.length);
  const rowBits = others ? 8 : 0;
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const other = others ? others[at] : 0;
    const red = reds[(((word >> redAt) & 255) << rowBits) | (other & 255)];
    const green = greens[(((word >> 8) & 255) << rowBits) | ((other >> 8) & 255)];
    const blue = blues[(((word >> (16 - redAt)) & 255) << rowBits) | ((other >> 16) & 255)];
    result[at] = red | (green << 8) | (blue << 16) | (255 << 24);
  }
  return result;
}
