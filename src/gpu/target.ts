import type { Draw, Frame, Stage, TargetName } from '../frame/frame.ts';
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
export interface Target extends Size, Pick<Frame, 'colorFormat' | 'clearColor' | 'depthBits'> {
  readonly name: TargetName;
  readonly draws: readonly BoundDraw[];
}

/** `offscreen` is the finished picture of that target, for the draws of the main one to read. */
export function targetOf(frame: Frame, name: TargetName, offscreen: Picture | null): Target {
  const offscreenTexture = offscreen && textureOf(offscreen);
  const bindStage = (stage: Stage): BoundStage => {
    const texture = stage.texture === 'offscreen' ? offscreenTexture : stage.texture;
    if (!texture) throw new Error('a draw reads the offscreen target before there is one');
    return { ...stage, texture };
  };
  const { width, height, colorFormat } = (name === 'offscreen' && frame.offscreen) || frame;
  const { clearColor, depthBits } = frame;
  const draws = frame.draws.flatMap((draw, index) =>
    draw.target === name ? { ...draw, index, stages: draw.stages.map(bindStage) } : [],
  );
  return { name, width, height, colorFormat, clearColor, depthBits, draws };
}

let offscreenCount = 0;

function textureOf({ width, height, pixels }: Picture): Texture {
  // The caches need only tell it from all other textures, and it is too large to hash for that.
  return { name: 'offscreen', width, height, levelCount: 1, texels: pixels, hash: `offscreen ${offscreenCount++}` };
}
