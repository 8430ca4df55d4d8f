import { remember } from '../../core/collections.ts';
import { CULLS, type Pipeline, PLAIN_PIPELINE, USUAL_ALPHA_TEST } from '../../frame/pipeline.ts';

/**
 * In drawing order, except that `water` is interleaved with `opaque`. Draws of `reflection` go to the offscreen target
 * and come first; all others go to the main target. With `water=mirror` all of the sky comes before `mirror`.
 */
export const PASSES = [
  'reflection',
  'gradient',
  'mirror',
  'opaque',
  'water',
  'shadow',
  'light-disc',
  'nebula',
  'dome',
  'clouds',
  'transparent',
  'sun',
  'moon',
  'flares',
  'rain',
  'snow',
  'lightning',
  'cockpit',
  'fade',
] as const;
export type Pass = (typeof PASSES)[number];

/** The material's category, which is also its blend. */
export const Blend = { Opaque: 0, Alpha: 1, Add: 2, Multiply: 3, Multiply2x: 4 } as const;
const CATEGORY_BLENDS = ['opaque', 'alpha', 'add', 'multiply', 'multiply2x'] as const;

/** The game's comparison is always less-or-equal. */
export const Depth = { Off: 0, TestAndWrite: 1, TestOnly: 2 } as const;

/** Which winding is dropped, as seen on the screen. */
export const Cull = { None: 0, CounterClockwise: 1, Clockwise: 2 } as const;

const pipelines = new Map<number, Pipeline>();

/** Every category but the opaque one also turns on the alpha test. */
export function pipelineOfCategory(category: number, depth: number, cull: number = Cull.None): Pipeline {
  return remember(pipelines, category + 8 * depth + 32 * cull, () => ({
    ...PLAIN_PIPELINE,
    blend: CATEGORY_BLENDS[category],
    alphaTest: category === Blend.Opaque ? null : USUAL_ALPHA_TEST,
    depth: depth === Depth.Off ? null : { compare: 'less-equal', write: depth === Depth.TestAndWrite },
    cull: CULLS[cull],
  }));
}

const decalPipelines = new Map<number, Pipeline>();

/** For polygons that lie on the ground. How far the game pulls them toward the eye is not reproduced. */
export function decalPipeline(category: number): Pipeline {
  return remember(decalPipelines, category, () => ({ ...pipelineOfCategory(category, Depth.TestOnly), zBias: 1 }));
}
