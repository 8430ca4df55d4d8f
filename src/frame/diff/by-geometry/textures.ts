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

/** Whether each byte is what a value of its channel's bits becomes when those bits are repeated. */
function isWidenedFrom(texels: Uint8Array, format: readonly number[]): boolean {
  for (let i = 0; i < texels.length; i++) {
    const bits = format[i & 3];
    if (bits === 0 ? texels[i] !== 255 : (texels[i] & (255 >> bits)) !== texels[i] >> bits) return false;
  }
  return true;
}

const steps = new WeakMap<Uint8Array, number[]>();

/** A frame holds only bytes, but texels that came from 16 bits show it. Gives by how much each channel may then be off. */
function stepsOf({ texels }: Texture): number[] {
  return remember(steps, texels, () => {
    const format = SHORT_FORMATS.find((bits) => isWidenedFrom(texels, bits));
    // One bit of alpha still tells nothing from everything.
    return format?.map((bits) => (bits === 0 ? 0 : Math.min(254, Math.ceil(255 / (2 ** bits - 1))))) ?? [0, 0, 0, 0];
  });
}

const EQUAL: TextureMatch = {
  skippedLevels: 0,
  hasSameColor: true,
  hasSameAlpha: true,
  hasSameSmallerColor: true,
  hasSameSmallerAlpha: true,
};

/** By their texture. A recorded frame is paired with several of ours, which mostly have the same textures. */
const matches = new WeakMap<Texture, Map<string, TextureMatch>>();

export function matchTextures(ours: Texture, theirs: Texture, isBumpMap: boolean): TextureMatch {
  if (ours.hash === theirs.hash) return EQUAL;
  const known = remember(matches, theirs, () => new Map());
  return remember(known, `${ours.hash} ${isBumpMap}`, () => compareTexels(ours, theirs, isBumpMap));
}

function compareTexels(ours: Texture, theirs: Texture, isBumpMap: boolean): TextureMatch {
  const skipped = Array.from({ length: ours.levelCount }, (_, level) => level).find(
    (level) => levelSide(ours.width, level) === theirs.width && levelSide(ours.height, level) === theirs.height,
  );
  const [top, smaller] = [0, 1].map((part) => {
    if (skipped === undefined) return [false, false];
    const levels = part === 0 ? [0, 1] : [1, Math.min(theirs.levelCount, ours.levelCount - skipped)];
    const [start, end] = levels.map((level) => 4 * texelCount(theirs.width, theirs.height, level));
    const ourTexels = ours.texels.subarray(4 * texelCount(ours.width, ours.height, skipped));
    const theirTexels = theirs.texels;
    const isSame = (channel: number, step: number): boolean => {
      for (let i = start + channel; i < end; i += 4) {
        const difference = ourTexels[i] - theirTexels[i];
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
  return remember(traits, texels, () => {
    const isOpaque = isAll255(texels, 3, 4);
    const isPlain = texels.every((byte, i) => byte === texels[i & 3]);
    return { isOpaque, isPlain, isWhite: isPlain && isAll255(texels.subarray(0, 4), 0, 1) };
  });
}

/** Whether every `stride`th byte from `first` on is 255. */
export function isAll255(bytes: Uint8Array, first: number, stride: number): boolean {
  for (let i = first; i < bytes.length; i += stride) if (bytes[i] !== 255) return false;
  return true;
}
