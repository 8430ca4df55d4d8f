import { remember } from '../../../core/collections.ts';
import { levelSide, type Texture, texelCount } from '../../texture.ts';

/** How a recorded texture compares with one of ours. */
export interface TextureMatch {
  /** How many of our largest levels it lacks. Null if it has the size of none of our levels. */
  readonly skippedLevels: number | null;
  /** Of the largest level that both have, within one step of the recorded format. */
  readonly hasSameColor: boolean;
  readonly hasSameAlpha: boolean;
  /** The same of the smaller levels that both have. */
  readonly hasSameSmallerColor: boolean;
  readonly hasSameSmallerAlpha: boolean;
}

/** The bits of red, green, blue and alpha in the 16-bit formats, the finest first. */
const SHORT_FORMATS = [
  [5, 6, 5, 0],
  [5, 5, 5, 1],
  [4, 4, 4, 4],
];
/** A bump map of 16 bits may hold 5 bits each of du and dv. */
const SHORT_BUMP_STEP = 8;

/** Whether a byte is what some value of so many bits becomes when its bits are repeated. */
function isWidened(byte: number, bits: number): boolean {
  return bits === 0 ? byte === 255 : (byte & (255 >> bits)) === byte >> bits;
}

const steps = new WeakMap<Uint8Array, number[]>();

/** A frame holds only bytes, but texels that came from 16 bits show it. Gives by how much each channel may then be off. */
function stepsOf({ texels }: Texture): number[] {
  return remember(steps, texels, () => {
    const format = SHORT_FORMATS.find((bits) => texels.every((byte, i) => isWidened(byte, bits[i & 3])));
    // One bit of alpha still tells nothing from everything.
    return format?.map((bits) => (bits === 0 ? 0 : Math.min(254, Math.ceil(255 / (2 ** bits - 1))))) ?? [0, 0, 0, 0];
  });
}

export function matchTextures(ours: Texture, theirs: Texture, isBumpMap: boolean): TextureMatch {
  const skipped = Array.from({ length: ours.levelCount }, (_, level) => level).find(
    (level) => levelSide(ours.width, level) === theirs.width && levelSide(ours.height, level) === theirs.height,
  );
  const [top, smaller] = [0, 1].map((part) => {
    if (skipped === undefined) return [false, false];
    const levels = part === 0 ? [0, 1] : [1, Math.min(theirs.levelCount, ours.levelCount - skipped)];
    const [start, end] = levels.map((level) => 4 * texelCount(theirs.width, theirs.height, level));
    const ourTexels = ours.texels.subarray(4 * texelCount(ours.width, ours.height, skipped));
    const isSame = (channel: number, step: number): boolean => {
      for (let i = start + channel; i < end; i += 4) {
        const difference = ourTexels[i] - theirs.texels[i];
        if (Math.abs(isBumpMap ? (difference << 24) >> 24 : difference) > step) return false;
      }
      return true;
    };
    if (!isBumpMap) return [[0, 1, 2], [3]].map((channels) => channels.every((i) => isSame(i, stepsOf(theirs)[i])));
    const step = theirs.texels.every((byte, i) => (i & 3) > 1 || byte % SHORT_BUMP_STEP === 0) ? SHORT_BUMP_STEP : 0;
    return [isSame(0, step) && isSame(1, step), true];
  });
  return {
    skippedLevels: skipped ?? null,
    hasSameColor: top[0],
    hasSameAlpha: top[1],
    hasSameSmallerColor: smaller[0],
    hasSameSmallerAlpha: smaller[1],
  };
}

export interface TextureTraits {
  readonly isOpaque: boolean;
  /** Every texel is the same, so that no filter or coordinate matters. */
  readonly isPlain: boolean;
  /** Opaque white, which changes no product. */
  readonly isWhite: boolean;
}

const traits = new WeakMap<Uint8Array, TextureTraits>();

export function traitsOf({ texels }: Texture): TextureTraits {
  return remember(traits, texels, () => ({
    isOpaque: texels.every((byte, i) => (i & 3) < 3 || byte === 255),
    isPlain: texels.every((byte, i) => byte === texels[i & 3]),
    isWhite: texels.every((byte) => byte === 255),
  }));
}
