import { randomUUID } from 'node:crypto';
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
export interface Target extends Size, Pick<Frame, 'clearColor' | 'depthBits'> {
  readonly name: TargetName;
  readonly draws: readonly BoundDraw[];
}

export function offscreenTarget(frame: Frame, { width, height }: Size): Target {
  return { ...bind(frame, 'offscreen', null), width, height };
}

export function mainTarget(frame: Frame, offscreen: Picture | null): Target {
  if (!offscreen) return bind(frame, 'main', null);
  const { width, height, pixels } = offscreen;
  // The caches need only tell it from all other textures, and it is too large to hash for that.
  const hash = randomUUID();
  return bind(frame, 'main', { name: 'offscreen', width, height, levelCount: 1, texels: pixels, hash });
}

function bind(frame: Frame, name: TargetName, offscreen: Texture | null): Target {
  const bindStage = (stage: Stage): BoundStage => {
    const texture = stage.texture === 'offscreen' ? offscreen : stage.texture;
    if (!texture) throw new Error('a draw reads the offscreen target before there is one');
    return { ...stage, texture };
  };
  const { width, height, clearColor, depthBits } = frame;
  const draws = frame.draws.flatMap((draw, index) =>
    draw.target === name ? { ...draw, index, stages: draw.stages.map(bindStage) } : [],
  );
  return { name, width, height, clearColor, depthBits, draws };
}
