/**
 * What may have happened to a picture after it was drawn, done to another picture so that the two can be compared. The
 * browser runs this too, so it imports nothing of Node.
 */
import type { Mask } from './mask.ts';
import type { Picture, Size } from './picture.ts';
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
const NARROW: Record<ColourDepth, (level: number, bits: number) => [number, number]> = {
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
  const pixels = new Uint8Array(picture.pixels.length).fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const from = picture.pixels.subarray(swapRedBlue ? 2 - channel : channel);
    const curve = toneCurve(adjustments, channel);
    const to = pixels.subarray(channel);
    if (colourDepth) mapPairs(from, other.pixels.subarray(channel), depthTable(curve, colourDepth, channel), to);
    else mapLevels(from, curve, to);
  }
  return { width: picture.width, height: picture.height, pixels };
}

/** What becomes of each level of one channel. */
export function toneCurve({ gamma = 1, gain = 1, offset = 0 }: Tone, channel: number): Uint8Array {
  const [power, factor, added] = [gamma, gain, offset].map((value) =>
    typeof value === 'number' ? value : value[channel],
  );
  const curve = new Uint8Array(256);
  for (let level = 0; level < 256; level++) {
    const bent = power === 1 ? level : 255 * Math.fround((level / 255) ** (1 / power));
    curve[level] = Math.min(Math.max(Math.round(factor * bent + added), 0), 255);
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

/** The bytes that stand for the 16-bit forms of a level: with zeros below, with its bits repeated, or scaled. */
function sixteenBitForms(level: number, depth: ColourDepth, bits: number): number[] {
  const [lowest, highest] = NARROW[depth](level, bits);
  const forms: number[] = [];
  for (let value = Math.max(lowest, 0); value <= Math.min(highest, 2 ** bits - 1); value++) {
    const [padded, stretched] = [value << (8 - bits), (255 * value) / (2 ** bits - 1)];
    forms.push(padded, padded | (padded >> bits), Math.floor(stretched), Math.round(stretched));
  }
  return forms;
}

/** By our level and the other picture's. The colours may have been cut to 16 bits before the tone changed, or after. */
function depthTable(curve: Uint8Array, depth: ColourDepth, channel: number): Uint8Array {
  const table = new Uint8Array(256 * 256);
  for (let level = 0; level < 256; level++) {
    const row = table.subarray(256 * level, 256 * (level + 1)).fill(curve[level]);
    for (const bits of channel === 1 ? [5, 6] : [5]) {
      for (const form of sixteenBitForms(curve[level], depth, bits)) row[form] = form;
      for (const form of sixteenBitForms(level, depth, bits)) row[curve[form]] = curve[form];
    }
  }
  return table;
}

function mapLevels(from: Uint8Array, curve: Uint8Array, to: Uint8Array): void {
  for (let at = 0; at < to.length; at += 4) to[at] = curve[from[at]];
}

function mapPairs(from: Uint8Array, other: Uint8Array, table: Uint8Array, to: Uint8Array): void {
  for (let at = 0; at < to.length; at += 4) to[at] = table[(from[at] << 8) | other[at]];
}
