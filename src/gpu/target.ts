import type { Draw, Frame, Stage, TargetName } from '../frame/frame.ts';
import { type Texture, texelCount } from '../frame/texture.ts';
import type { Picture, Rect, Size } from '../image/picture.ts';

/** What a rasteriser draws in one go: one of a frame's two targets, with all that its draws read at hand. */
export interface RenderTarget extends Size, Pick<Frame, 'colorFormat' | 'clearColor' | 'depthBits'> {
  readonly name: TargetName;
  /** The pixels that anything reads. */
  readonly needed: Rect;
  readonly draws: readonly Draw[];
  /** For each of them, its index in `frame.draws`. */
  readonly drawNumbers: readonly number[];
  textureOf(stage: Stage): Texture;
  /** The texel count of each texture that either target reads, so that room for them need be made only once. */
  frameTextureSizes(): number[];
}

/** `offscreen` is the finished picture of that target, for the draws of the main one to read. */
export function targetOf(frame: Frame, name: TargetName, offscreen: Picture | null): RenderTarget {
  const offscreenTexture = offscreen && asTexture(offscreen);
  const textureOf = (stage: Stage): Texture => {
    const texture = stage.texture === 'offscreen' ? offscreenTexture : stage.texture;
    if (!texture) throw new Error('a draw reads the offscreen target before there is one');
    return texture;
  };
  const { width, height, colorFormat } = (name === 'offscreen' && frame.offscreen) || frame;
  const { clearColor, depthBits } = frame;
  const drawNumbers = [...frame.draws.keys()].filter((index) => frame.draws[index].target === name);
  const draws = drawNumbers.map((index) => frame.draws[index]);
  return {
    name,
    needed: (name === 'offscreen' && frame.offscreen?.needed) || [0, 0, width, height],
    width,
    height,
    colorFormat,
    clearColor,
    depthBits,
    draws,
    drawNumbers,
    textureOf,
    frameTextureSizes: () => textureSizesOf(frame),
  };
}

function textureSizesOf({ draws, offscreen }: Frame): number[] {
  const textures = new Set<Stage['texture']>();
  for (const { stages } of draws) for (const { texture } of stages) textures.add(texture);
  return [...textures].map((texture) =>
    texture === 'offscreen'
      ? texelCount(offscreen?.width ?? 0, offscreen?.height ?? 0, 1)
      : texelCount(texture.width, texture.height, texture.levelCount),
  );
}

let offscreenCount = 0;

function asTexture({ width, height, pixels }: Picture): Texture {
  // The caches need only tell it from all other textures, and it is too large to hash for that.
  return { name: 'offscreen', width, height, levelCount: 1, texels: pixels, hash: `offscreen ${offscreenCount++}` };
}
