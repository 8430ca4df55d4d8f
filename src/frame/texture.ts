import { isDeepStrictEqual } from 'node:util';
import { once } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import type { Picture, Size } from '../image/picture.ts';

/** Texels as the device takes them: four bytes R, G, B, A, top row first. */
export interface Texture extends Size {
  readonly name: string;
  readonly levelCount: number;
  /** All mip levels, largest first, with no padding. The chain may stop above 1×1. */
  readonly texels: Uint8Array;
  /** Of the size and the texels, so that equal hashes mean equal input to the device. */
  readonly hash: string;
}

export function createTexture(texture: Omit<Texture, 'hash'>): Texture {
  return { ...texture, hash: hashOfTexture(texture, texture.texels) };
}

/** It changes no product, and so stands for no texture. */
export function whiteTexture(name: string): Texture {
  return createTexture({ name, width: 1, height: 1, levelCount: 1, texels: new Uint8Array(4).fill(255) });
}

// The mark keeps it, and with it Node's hash, out of the frame page.
export const WHITE_TEXTURE: Texture = /* @__PURE__ */ whiteTexture('none');

type TextureShape = Omit<Texture, 'texels' | 'hash'>;

/** For a texture that may never be drawn: `texelsOf` is called only once its texels or its hash are read. */
export function deferredTexture(shape: TextureShape, texelsOf: () => Uint8Array): Texture {
  const texels = once(texelsOf);
  const hash = once(() => hashOfTexture(shape, texels()));
  return {
    ...shape,
    get texels() {
      return texels();
    },
    get hash() {
      return hash();
    },
  };
}

function hashOfTexture({ width, height, levelCount }: TextureShape, texels: Uint8Array): string {
  return hashOf(`${width}x${height}x${levelCount}:${hashOf(texels)}`);
}

export function levelSide(side: number, level: number): number {
  return Math.max(1, side >> level);
}

/** The number of texels in the first `levelCount` levels, which is also where the next level starts. */
export function texelCount(width: number, height: number, levelCount: number): number {
  let count = 0;
  for (let level = 0; level < levelCount; level++) count += levelSide(width, level) * levelSide(height, level);
  return count;
}

/** It shares the texture's memory, and keeps its alpha. */
export function levelOf({ width, height, texels }: Texture, level: number): Picture {
  const [start, end] = [level, level + 1].map((count) => 4 * texelCount(width, height, count));
  return { width: levelSide(width, level), height: levelSide(height, level), pixels: texels.subarray(start, end) };
}

/** Down to the first level of 1×1. */
export function mostLevels(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** What lies outside coordinates 0 to 1. */
export const ADDRESSES = ['repeat', 'mirror', 'clamp'] as const;
export type AddressMode = (typeof ADDRESSES)[number];

export const TEXEL_FILTERS = ['point', 'linear'] as const;
/** `none` reads the largest level only, `point` the nearest level, and `linear` mixes the two nearest. */
export const MIP_FILTERS = ['none', 'point', 'linear'] as const;

export interface FilterModes {
  /** Where a pixel spans more than a texel of the largest level. */
  readonly min: (typeof TEXEL_FILTERS)[number];
  /** Elsewhere. */
  readonly mag: (typeof TEXEL_FILTERS)[number];
  readonly mip: (typeof MIP_FILTERS)[number];
}

const NAMED_FILTERS = {
  trilinear: { min: 'linear', mag: 'linear', mip: 'linear' },
  bilinear: { min: 'linear', mag: 'linear', mip: 'point' },
  'no-mip': { min: 'linear', mag: 'linear', mip: 'none' },
  point: { min: 'point', mag: 'point', mip: 'point' },
} as const satisfies Record<string, FilterModes>;
export type FilterName = keyof typeof NAMED_FILTERS;
export const FILTER_NAMES = Object.keys(NAMED_FILTERS) as FilterName[];

export type Filter = FilterName | FilterModes;

export function filterModes(filter: Filter): FilterModes {
  return typeof filter === 'string' ? NAMED_FILTERS[filter] : filter;
}

/** By name if it has one. */
export function shortestFilter(filter: Filter): Filter {
  if (typeof filter === 'string') return filter;
  const { min, mag, mip } = filter;
  return FILTER_NAMES.find((name) => isDeepStrictEqual(NAMED_FILTERS[name], { min, mag, mip })) ?? { min, mag, mip };
}

export function filterText(filter: Filter): string {
  return typeof filter === 'string' ? filter : `(min ${filter.min}, mag ${filter.mag}, mip ${filter.mip})`;
}
