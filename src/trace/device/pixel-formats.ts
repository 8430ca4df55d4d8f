import type { Struct } from '../stream/values.ts';

/** How a surface stores a texel. */
export interface PixelFormat {
  /** `bump`: signed du and dv. `other`: compressed, luminance and the like, which are not read. */
  readonly kind: 'rgb' | 'palette' | 'bump' | 'depth' | 'other';
  readonly bits: number;
  /** Red, green, blue and alpha; or du and dv. A depth buffer has its mask in second place. */
  readonly masks: readonly number[];
}

/** `DDPF_…` */
const Flag = { HasAlpha: 1, PaletteIndex: 0x20, Rgb: 0x40, Depth: 0x400, Bump: 0x80000 } as const;

export const UNKNOWN_FORMAT: PixelFormat = { kind: 'other', bits: 0, masks: [0, 0, 0, 0] };

/** From a `DDPIXELFORMAT`. The members for bump maps and depth share their places with those for colour. */
export function pixelFormatOf(format: Struct): PixelFormat {
  const flags = format.word('dwFlags');
  const [bits, ...colors] = ['dwRGBBitCount', 'dwRBitMask', 'dwGBitMask', 'dwBBitMask'].map((name, i) =>
    format.unionWord(i, name),
  );
  const masks = [...colors, flags & Flag.HasAlpha ? format.unionWord(4, 'dwRGBAlphaBitMask') : 0];
  if (![8, 16, 24, 32].includes(bits)) return UNKNOWN_FORMAT;
  if (flags & Flag.Depth) return { kind: 'depth', bits, masks };
  if (flags & Flag.PaletteIndex) return bits === 8 ? { kind: 'palette', bits, masks: [0, 0, 0, 0] } : UNKNOWN_FORMAT;
  // Any further flag, such as that for premultiplied alpha, gives the masks a meaning that is not known here.
  if (flags === Flag.Bump) return { kind: 'bump', bits, masks: [colors[0], colors[1], 0, 0] };
  return (flags & ~Flag.HasAlpha) === Flag.Rgb ? { kind: 'rgb', bits, masks } : UNKNOWN_FORMAT;
}

export function hasAlpha({ kind, masks }: PixelFormat): boolean {
  return kind === 'rgb' && masks[3] !== 0;
}

/** That of a plain bitmap of GDI with as many bits. Null if such a bitmap cannot hold these texels. */
export function gdiFormatOf(format: PixelFormat): PixelFormat | null {
  if (format.kind !== 'rgb' || format.bits < 16 || hasAlpha(format)) return null;
  return format.bits === 16 ? { ...format, masks: [0x7c00, 0x3e0, 0x1f, 0] } : displayFormatOf(format.bits);
}

/** `SetDisplayMode` gives only the bits. A later `Lock` tells the real masks. */
export function displayFormatOf(bits: number): PixelFormat {
  if (bits === 16) return { kind: 'rgb', bits, masks: [0xf800, 0x7e0, 0x1f, 0] };
  return bits === 24 || bits === 32 ? { kind: 'rgb', bits, masks: [0xff0000, 0xff00, 0xff, 0] } : UNKNOWN_FORMAT;
}

export function isSameFormat(a: PixelFormat, b: PixelFormat): boolean {
  return a.kind === b.kind && a.bits === b.bits && a.masks.every((mask, i) => mask === b.masks[i]);
}

interface BitField {
  readonly shift: number;
  readonly bits: number;
}

function channelsOf({ masks }: PixelFormat): BitField[] {
  return masks.map((mask) => {
    const shift = mask === 0 ? 0 : 31 - Math.clz32(mask & -mask);
    return { shift, bits: 32 - Math.clz32(mask >>> shift) };
  });
}

/** The bits of depth, which are fewer than those of a texel where it also holds a stencil or padding. */
export function depthBitsOf(format: PixelFormat): number {
  return channelsOf(format)[1].bits || format.bits;
}

/** As users know them: `565`, `4444`, `X888`. */
export function formatName(format: PixelFormat): string {
  const [red, green, blue, alpha] = channelsOf(format).map(({ bits }) => bits);
  const padding = format.bits > red + green + blue ? 'X' : '';
  return {
    rgb: `${alpha || padding}${red}${green}${blue}`,
    bump: `bump ${red}${green}`,
    palette: 'palette',
    depth: `depth ${depthBitsOf(format)}`,
    other: 'unknown',
  }[format.kind];
}

/** By repeating the bits, so that the largest value becomes 255. */
function widened(value: number, bits: number): number {
  let byte = 0;
  for (let shift = 8 - bits; shift > -bits; shift -= bits) byte |= shift >= 0 ? value << shift : value >>> -shift;
  return byte;
}

/** 256 times R, G, B, A, with -1 throughout an entry that was not recorded. */
export type PaletteEntries = Int16Array;

export function isInPalette(indices: Uint8Array, palette: PaletteEntries | null): boolean {
  return palette !== null && indices.every((index) => palette[4 * index] >= 0);
}

/** To bytes R, G, B, A. A bump map has its signed du and dv in red and green. Null if an entry is not known. */
export function decodeTexels(bytes: Buffer, format: PixelFormat, palette: PaletteEntries | null): Buffer | null {
  const size = format.bits / 8;
  const texels = Buffer.alloc((4 * bytes.length) / size);
  if (format.kind === 'palette') {
    if (!palette || !isInPalette(bytes, palette)) return null;
    for (let i = 0; i < texels.length; i++) texels[i] = palette[4 * bytes[i >> 2] + (i & 3)];
    return texels;
  }
  const words = new Int32Array(bytes.length / size);
  for (let i = 0; i < words.length; i++) words[i] = bytes.readUIntLE(size * i, size);
  for (const [channel, { shift, bits }] of channelsOf(format).entries()) {
    const mask = format.masks[channel];
    const keptBits = Math.min(bits, 8);
    const byValue = Uint8Array.from({ length: 2 ** keptBits }, (_, value) => {
      if (bits === 0) return channel === 3 ? 255 : 0;
      return format.kind === 'bump' ? value << (8 - keptBits) : widened(value, keptBits);
    });
    const lowBits = shift + bits - keptBits;
    for (let i = 0; i < words.length; i++) texels[4 * i + channel] = byValue[(words[i] & mask) >>> lowBits];
  }
  return texels;
}

/** Keeps the top bits of each channel, as a copy between two formats does. */
export function encodeTexels(texels: Buffer, format: PixelFormat): Buffer {
  const size = format.bits / 8;
  const channels = channelsOf(format);
  const bytes = Buffer.alloc((size * texels.length) / 4);
  for (let from = 0, to = 0; to < bytes.length; from += 4, to += size) {
    let word = 0;
    for (const [i, { shift, bits }] of channels.entries()) {
      if (bits > 0) word |= ((texels[from + i] * 0x01010101) >>> (32 - bits)) << shift;
    }
    bytes.writeUIntLE((word >>> 0) % 2 ** format.bits, to, size);
  }
  return bytes;
}
