/** Texels are nearly all of a frame's bytes and seldom change, so both ends of a session keep them, and each crosses once. */
import { remember } from '../../core/collections.ts';
import type { Frame, Stage } from '../../frame/frame.ts';
import type { Texture } from '../../frame/texture.ts';

/** Texels by the hash of their texture. */
export type Texels = ReadonlyMap<string, Uint8Array>;

/** Enough for a program that takes turns between a few views, while textures that last one frame do not pile up. */
const FRAMES_KEPT = 4;

/** The texels of the last few frames. */
export class RecentTexels {
  #frames: Texels[] = [];

  add(texels: Texels): void {
    this.#frames = [...this.#frames, texels].slice(-FRAMES_KEPT);
  }

  all(): Texels {
    return new Map(this.#frames.flatMap((texels) => [...texels]));
  }
}

/** Stands for texels that the other end has already. */
export const NOT_SENT: Uint8Array = new Uint8Array(0);

/** The texels of each texture from `copiedOnRead` that has not yet been read or written. */
const originals = new WeakMap<Texture, Uint8Array>();

/** Most programs never read a texel, and copying all of them takes a fifth of a call. */
function copiedOnRead(texture: Texture): Texture {
  let own: Uint8Array;
  const lazy = {
    ...texture,
    get texels(): Uint8Array {
      if (originals.delete(lazy)) own = texture.texels.slice();
      return own;
    },
    set texels(texels: Uint8Array) {
      originals.delete(lazy);
      own = texels;
    },
  };
  originals.set(lazy, texture.texels);
  return lazy;
}

/** The frame with texels that a program may change without changing those of `frame`. */
export function withOwnTexels(frame: Frame): Frame {
  return withTextures(frame, copiedOnRead);
}

/** The frame with other texels in each texture. `change` must not write to those that it is given. */
export function withTexels(frame: Frame, change: (texels: Uint8Array, hash: string) => Uint8Array): Frame {
  return withTextures(frame, (texture) => {
    const texels = originals.get(texture) ?? texture.texels;
    const { name, width, height, levelCount, hash } = texture;
    return texels instanceof Uint8Array
      ? { name, width, height, levelCount, texels: change(texels, hash), hash }
      : texture;
  });
}

/** The frame may be a user's and not yet checked, so whatever has not its shape is left for `checkFrame` to name. */
function withTextures(frame: Frame, change: (texture: Texture) => Texture): Frame {
  const textures = new Map<Texture, Texture>();
  const stages = new Map<Stage, Stage>();
  const stageOf = (stage: Stage): Stage => {
    const texture = stage?.texture;
    if (typeof texture !== 'object' || texture === null) return stage;
    const changed = remember(textures, texture, () => change(texture));
    return remember(stages, stage, () => ({ ...stage, texture: changed }));
  };
  if (!Array.isArray(frame?.draws)) return frame;
  const draws = frame.draws.map((draw) =>
    Array.isArray(draw?.stages) ? { ...draw, stages: draw.stages.map(stageOf) } : draw,
  );
  return { ...frame, draws };
}
