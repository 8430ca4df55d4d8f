import { randomUUID } from 'node:crypto';
import type { Draw, Frame, Stage } from '../frame/frame.ts';
import type { Texture } from '../frame/texture.ts';
import type { Picture, Size } from '../image/picture.ts';

export interface BoundStage extends Stage {
  readonly texture: Texture;
}

export interface BoundDraw extends Draw {
  /** In `frame.draws`. */
  readonly index: number;
  readonly stages: readonly BoundStage[];
}

/** What a rasteriser draws in one go: one of a frame's two targets, with all that its draws read at hand. */
export interface Target extends Size {
  readonly name: 'reflection' | 'main';
  readonly clearColor: readonly number[];
  readonly draws: readonly BoundDraw[];
}

export function reflectionTarget(frame: Frame, side: number): Target {
  return { ...bind(frame, 'reflection', null), width: side, height: side };
}

export function mainTarget(frame: Frame, reflection: Picture | null): Target {
  if (!reflection) return bind(frame, 'main', null);
  const { width, height, pixels } = reflection;
  // The caches need only tell it from all other textures, and it is too large to hash for that.
  const hash = randomUUID();
  return bind(frame, 'main', { name: 'reflection', width, height, levelCount: 1, texels: pixels, hash });
}

function bind({ width, height, clearColor, draws }: Frame, name: Target['name'], reflection: Texture | null): Target {
  const bindStage = ({ texture, address }: Stage): BoundStage => {
    const bound = texture === 'reflection' ? reflection : texture;
    if (!bound) throw new Error('a draw reads the reflection target before there is one');
    return { texture: bound, address };
  };
  const own = draws.flatMap((draw, index) =>
    (draw.pass === 'reflection') === (name === 'reflection')
      ? { ...draw, index, stages: draw.stages.map(bindStage) }
      : [],
  );
  return { name, width, height, clearColor, draws: own };
}

/** What is left of a byte in a channel of so many bits: the rest is cut off, and n reads back as n/31 or n/63. */
function keptBytes(bits: number): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Math.round((255 * (byte >> (8 - bits))) / ((1 << bits) - 1)));
}

const FIVE_BITS = keptBytes(5);
const SIX_BITS = keptBytes(6);

/** In place. */
export function truncateToRgb565({ pixels }: Picture): void {
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const color = FIVE_BITS[word & 255] | (SIX_BITS[(word >> 8) & 255] << 8) | (FIVE_BITS[(word >> 16) & 255] << 16);
    words[at] = color | (word & 0xff000000);
  }
}

/** Four bytes as a little-endian word holds them. */
export function packRgba([red, green, blue]: readonly number[], alpha: number): number {
  return (red | (green << 8) | (blue << 16) | (alpha << 24)) >>> 0;
}
