import { hashOf } from '../core/hash.ts';

/** Texels as the device takes them: four bytes R, G, B, A, top row first. */
export interface Texture {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly levelCount: number;
  /** All mip levels, largest first, with no padding. The chain may stop above 1×1. */
  readonly texels: Uint8Array;
  /** Of the size and the texels, so that equal hashes mean equal input to the device. */
  readonly hash: string;
}

export function createTexture(texture: Omit<Texture, 'hash'>): Texture {
  const { width, height, levelCount, texels } = texture;
  return { ...texture, hash: hashOf(`${width}x${height}x${levelCount}:${hashOf(texels)}`) };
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

/** Down to the first level of 1×1. */
export function mostLevels(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}
