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

/**
 * The frame with other texels in each texture. It may be a user's and not yet checked, so whatever has not the shape of a
 * frame is left as it is, for `checkFrame` to name.
 */
export function withTexels(frame: Frame, texelsOf: (texture: Texture) => Uint8Array): Frame {
  const textures = new Map<Texture, Texture>();
  const stages = new Map<Stage, Stage>();
  const stageOf = (stage: Stage): Stage => {
    const texture = stage?.texture;
    if (typeof texture !== 'object' || !(texture?.texels instanceof Uint8Array)) return stage;
    const changed = remember(textures, texture, () => ({ ...texture, texels: texelsOf(texture) }));
    return remember(stages, stage, () => ({ ...stage, texture: changed }));
  };
  if (!Array.isArray(frame?.draws)) return frame;
  const draws = frame.draws.map((draw) =>
    Array.isArray(draw?.stages) ? { ...draw, stages: draw.stages.map(stageOf) } : draw,
  );
  return { ...frame, draws };
}
