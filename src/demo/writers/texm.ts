import { bytesOf } from '../../core/collections.ts';
import { levelSide } from '../../frame/texture.ts';
import type { Point, Size } from '../../image/picture.ts';
import { ByteWriter } from './byte-writer.ts';

/** 0 is indexed colour. */
export type TexmFormat = 0 | 88 | 556 | 565 | 888 | 4444 | 8888;

/** A rectangle of the largest level, in texels. */
export interface PageInput extends Point, Size {}

export interface TexmInput extends Size {
  /** The largest level as R, G, B, A, top row first. */
  readonly rgba: ArrayLike<number>;
  /** Default 8888. */
  readonly format?: TexmFormat;
  /** Default 1. Each further level averages blocks of 2×2. */
  readonly levelCount?: number;
  /** For format 0: up to 256 colours as 0xRRGGBB. A texel takes the nearest. */
  readonly palette?: readonly number[];
  readonly pages?: readonly PageInput[];
}

export function writeTexm(texture: TexmInput): Uint8Array {
  const { width, height, format = 8888, levelCount = 1, palette = [], pages } = texture;
  const out = new ByteWriter().name('Texm', 4).u32(width, height, levelCount, levelCount > 1 ? 32 : 0, 0, 0, format);
  if (format === 0) out.u32(...palette).zeros(4 * (256 - palette.length));

  let rgba: Uint8Array = new Uint8Array(texture.rgba);
  for (let level = 0; level < levelCount; level++) {
    if (level > 0) rgba = halved(rgba, levelSide(width, level - 1), levelSide(height, level - 1));
    out.bytes(encoded(rgba, format, palette));
  }
  if (pages) out.name('Page', 4).list(pages, (page) => out.u16(page.x, page.width, page.y, page.height));
  return out.finish();
}

function encoded(rgba: Uint8Array, format: TexmFormat, palette: readonly number[]): Uint8Array {
  if (format === 0) return indexed(rgba, palette);
  const words = packed(rgba, format);
  return bytesOf(format === 888 || format === 8888 ? words : new Uint16Array(words));
}

function halved(rgba: Uint8Array, width: number, height: number): Uint8Array {
  const [halfWidth, halfHeight] = [levelSide(width, 1), levelSide(height, 1)];
  const right = width > 1 ? 4 : 0;
  const below = height > 1 ? 4 * width : 0;
  const half = new Uint8Array(4 * halfWidth * halfHeight);
  for (let y = 0, to = 0; y < halfHeight; y++) {
    for (let x = 0; x < halfWidth; x++) {
      for (let from = 8 * (y * width + x), end = from + 4; from < end; from++) {
        half[to++] = (rgba[from] + rgba[from + right] + rgba[from + below] + rgba[from + below + right] + 2) >> 2;
      }
    }
  }
  return half;
}

/** The bits that each format keeps of R, G, B and A, then where it puts them. Luminance is taken from red. */
const LAYOUTS: Record<Exclude<TexmFormat, 0>, readonly number[]> = {
  88: [8, 0, 0, 8, 0, 0, 0, 8],
  556: [5, 5, 6, 0, 11, 6, 0, 0],
  565: [5, 6, 5, 0, 11, 5, 0, 0],
  888: [8, 8, 8, 0, 16, 8, 0, 0],
  4444: [4, 4, 4, 4, 8, 4, 0, 12],
  8888: [8, 8, 8, 8, 16, 8, 0, 24],
};

function packed(rgba: Uint8Array, format: Exclude<TexmFormat, 0>): Int32Array {
  const [redBits, greenBits, blueBits, alphaBits, redAt, greenAt, blueAt, alphaAt] = LAYOUTS[format];
  const words = new Int32Array(rgba.length / 4);
  for (let i = 0; i < words.length; i++) {
    words[i] =
      ((rgba[4 * i] >> (8 - redBits)) << redAt) |
      ((rgba[4 * i + 1] >> (8 - greenBits)) << greenAt) |
      ((rgba[4 * i + 2] >> (8 - blueBits)) << blueAt) |
      ((rgba[4 * i + 3] >> (8 - alphaBits)) << alphaAt);
  }
  return words;
}

function indexed(rgba: Uint8Array, palette: readonly number[]): Uint8Array {
  const indices = new Uint8Array(rgba.length / 4);
  for (let i = 0; i < indices.length; i++) {
    let least = Infinity;
    for (let entry = 0; entry < palette.length; entry++) {
      const colour = palette[entry];
      const distance =
        Math.abs((colour >> 16) - rgba[4 * i]) +
        Math.abs(((colour >> 8) & 255) - rgba[4 * i + 1]) +
        Math.abs((colour & 255) - rgba[4 * i + 2]);
      if (distance >= least) continue;
      least = distance;
      indices[i] = entry;
    }
  }
  return indices;
}
