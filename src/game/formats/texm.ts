import { once, remember } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { mostLevels, type Texture, texelCount } from '../../frame/texture.ts';
import type { Point, Size } from '../../image/picture.ts';
import { ByteReader, type OnOddity } from './byte-reader.ts';

const PALETTED = 0;
const PALETTE_BYTES = 1024;
/** A 2048-texel side has 12 levels; shipped chains are shorter, and longer ones only repeat 1×1. */
const MOST_LEVELS = 32;
const ExporterFlag = { ClearFirstIndex: 0x01000000, FadePalette: 0x02000000 } as const;

/** A rectangle of level 0, in texels. */
export interface Page extends Point, Size {}

/** Its texels are decoded when first read, since a frame shows few textures. */
export interface Texm extends Omit<Texture, 'name' | 'hash'> {
  readonly pages: readonly Page[];
}

/** A texel as the little-endian word of its bytes R, G, B, A. */
const rgba = (r: number, g: number, b: number, a: number): number => r | (g << 8) | (b << 16) | (a << 24);
const fromBgra = (v: number): number => (v & 0xff00ff00) | ((v >> 16) & 0xff) | ((v & 0xff) << 16);
const fromBgrx = (v: number): number => fromBgra(v) | 0xff000000;
// Narrow channels widen by repeating their bits.
const widen4 = (v: number): number => 17 * (v & 15);
const widen5 = (v: number): number => ((v & 31) << 3) | ((v & 31) >> 2);
const widen6 = (v: number): number => ((v & 63) << 2) | ((v & 63) >> 4);

const FROM_16_BITS: Readonly<Record<number, (word: number) => number>> = {
  565: (v) => rgba(widen5(v >> 11), widen6(v >> 5), widen5(v), 255),
  4444: (v) => rgba(widen4(v >> 8), widen4(v >> 4), widen4(v), widen4(v >> 12)),
  // Neither of these two ships, so their layouts are stand-ins.
  556: (v) => rgba(widen5(v >> 11), widen5(v >> 6), widen6(v), 255),
  88: (v) => rgba(v & 255, v & 255, v & 255, v >> 8),
};

export function parseTexm(bytes: Uint8Array, where: string, onOddity?: OnOddity): Texm {
  const reader = new ByteReader(bytes, where);
  reader.expectMagic('Texm');
  const [width, height, levelCount, , exporterFlags, , format] = reader.repeat(7, () => reader.u32());
  if (Math.min(width, height) < 1 || Math.max(width, height) > LIMITS.textureSide) {
    throw reader.error(`the size is ${width}×${height}; a side must be 1 to ${LIMITS.textureSide}`, 4);
  }
  if (levelCount < 1 || levelCount > MOST_LEVELS)
    throw reader.error(`${levelCount} mip levels; expected 1 to ${MOST_LEVELS}`, 12);

  // A device takes no level after the first of 1×1.
  const usableLevels = Math.min(levelCount, mostLevels(width, height));
  const [count, usable] = [levelCount, usableLevels].map((levels) => texelCount(width, height, levels));
  const texels = once(readTexels(reader, format, exporterFlags, count, usable));
  const pages = readPages(reader);
  reader.expectEnd(onOddity);
  return withTexels({ width, height, levelCount: usableLevels, pages }, texels);
}

/** Apart from the parser, so that the result does not keep the file's bytes once they are decoded. */
function withTexels(header: Omit<Texm, 'texels'>, texels: () => Uint8Array): Texm {
  return {
    ...header,
    get texels() {
      return texels();
    },
  };
}

/** Reads `count` texels, and returns the function that decodes the first `usable` of them. */
function readTexels(
  reader: ByteReader,
  format: number,
  exporterFlags: number,
  count: number,
  usable: number,
): () => Uint8Array {
  const read = (bytesPerTexel: number): Uint8Array =>
    reader.bytes(bytesPerTexel * count).subarray(0, bytesPerTexel * usable);
  if (format === PALETTED) {
    const palette = readPalette(reader, exporterFlags);
    const stored = read(1);
    return () => lookUp(stored, palette);
  }
  if (format in FROM_16_BITS) {
    const stored = read(2);
    return () => lookUp16(stored, tableOf16Bits(format));
  }
  if (format !== 888 && format !== 8888) throw reader.error(`pixel format ${format} is not supported`, 28);
  const stored = read(4);
  return () => swapChannels(stored, format === 888 ? 0xff000000 : 0);
}

function swapChannels(stored: Uint8Array, alpha: number): Uint8Array {
  const texels = new Uint8Array(stored);
  const words = new Int32Array(texels.buffer);
  for (let i = 0; i < words.length; i++) words[i] = fromBgra(words[i]) | alpha;
  return texels;
}

function readPalette(reader: ByteReader, exporterFlags: number): Int32Array {
  if (exporterFlags & ExporterFlag.FadePalette) throw reader.error('fade palettes are not supported', 20);
  const palette = Int32Array.from(reader.repeat(PALETTE_BYTES / 4, () => fromBgrx(reader.i32())));
  if (exporterFlags & ExporterFlag.ClearFirstIndex) palette[0] &= 0xffffff;
  return palette;
}

const tables = new Map<number, Int32Array>();

/** Every value of a 16-bit format, decoded once: one 256×256 texture already has more texels than that. */
function tableOf16Bits(format: number): Int32Array {
  const decode = FROM_16_BITS[format];
  return remember(tables, format, () => new Int32Array(65_536).map((_, word) => decode(word)));
}

// Each of these two allocates before its loop: V8 compiles a long loop while it runs, and gives that up at any code after it
// which it has not yet seen run.
function lookUp(stored: Uint8Array, table: Int32Array): Uint8Array {
  const texels = new Uint8Array(4 * stored.length);
  const words = new Int32Array(texels.buffer);
  for (let i = 0; i < words.length; i++) words[i] = table[stored[i]];
  return texels;
}

function lookUp16(stored: Uint8Array, table: Int32Array): Uint8Array {
  const texels = new Uint8Array(2 * stored.length);
  const words = new Int32Array(texels.buffer);
  for (let i = 0; i < words.length; i++) words[i] = table[stored[2 * i] | (stored[2 * i + 1] << 8)];
  return texels;
}

function readPages(reader: ByteReader): Page[] {
  if (!reader.continuesWith('Page')) return [];
  reader.skip(4);
  return reader.repeat(reader.count(8, 'pages'), () => {
    const [x, width, y, height] = reader.repeat(4, () => reader.u16());
    return { x, y, width, height };
  });
}
