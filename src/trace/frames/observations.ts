import { remember, sumOf } from '../../core/collections.ts';
import type { Draw, Frame, Stage } from '../../frame/frame.ts';
import { UNKNOWN_TEXTURE } from '../../frame/recorded.ts';
import { type Filter, shortestFilter } from '../../frame/texture.ts';
import type { Size } from '../../image/picture.ts';
import { depthBitsOf } from '../device/pixel-formats.ts';
import type { RecordedCanvas, RenderedTexture } from '../device/steps.ts';

export interface FilterUse {
  /** By name, if it has one. */
  readonly filter: Filter;
  /** Of the triangles that are textured for this purpose. */
  readonly share: number;
}

/** What a recorded frame shows of the game's settings and habits. Null or empty where it shows nothing. */
export interface Observations {
  /** The commonest first. */
  readonly filters: {
    /** Textures of the scene that have mip levels. */
    readonly world: readonly FilterUse[];
    /** These two have one level, so only their `min` and `mag` matter. */
    readonly bump: readonly FilterUse[];
    readonly offscreen: readonly FilterUse[];
  };
  /** The render target that the scene reads as a texture, and the bits a pixel that it is kept in. */
  readonly offscreen: (Size & { readonly bits: number | null }) | null;
  readonly bumpMap: (Size & { readonly matrix: readonly number[] }) | null;
  /** Bits a pixel of the target that is shown, and bits of its depth. */
  readonly targetBits: number | null;
  readonly depthBits: number | null;
  /** Whether the scene asks for dithering. It has no effect at 32 bits. */
  readonly isDithered: boolean;
}

export function observationsOf(
  frame: Frame,
  main: RecordedCanvas,
  offscreen: RenderedTexture | null,
  isDithered: boolean,
): Observations {
  return {
    filters: filterUsesOf(frame),
    offscreen: offscreen && {
      width: offscreen.rect[2],
      height: offscreen.rect[3],
      bits: offscreen.format.bits || null,
    },
    bumpMap: bumpMapOf(frame),
    targetBits: main.format.bits || null,
    depthBits: (main.depthFormat && depthBitsOf(main.depthFormat)) || null,
    isDithered,
  };
}

export function filterUsesOf(frame: Frame): Observations['filters'] {
  const scene = sceneOf(frame);
  return {
    world: filtersOf(
      scene,
      ({ texture, bumpMatrix }) => texture !== 'offscreen' && texture.levelCount > 1 && !bumpMatrix,
    ),
    bump: filtersOf(scene, ({ bumpMatrix }) => bumpMatrix !== undefined),
    offscreen: filtersOf(scene, ({ texture }) => texture === 'offscreen'),
  };
}

export function bumpMapOf(frame: Frame): Observations['bumpMap'] {
  const { texture, bumpMatrix: matrix } =
    sceneOf(frame)
      .flatMap(({ stages }) => stages)
      .find(({ bumpMatrix }) => bumpMatrix) ?? {};
  if (!matrix || typeof texture !== 'object' || texture.name === UNKNOWN_TEXTURE.name) return null;
  return { width: texture.width, height: texture.height, matrix };
}

function sceneOf({ draws }: Frame): Draw[] {
  return draws.filter(({ pass }) => pass === 'scene');
}

function filtersOf(draws: readonly Draw[], isWanted: (stage: Stage) => boolean): FilterUse[] {
  const counts = new Map<string, { readonly filter: Filter; count: number }>();
  for (const { stages, indices } of draws) {
    for (const filter of stages.filter(isWanted).map((stage) => shortestFilter(stage.filter))) {
      remember(counts, JSON.stringify(filter), () => ({ filter, count: 0 })).count += indices.length;
    }
  }
  const uses = [...counts.values()].sort((a, b) => b.count - a.count);
  const total = sumOf(uses, ({ count }) => count);
  return uses.map(({ filter, count }) => ({ filter, share: count / total }));
}
