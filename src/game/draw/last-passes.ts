/** What lies over the finished world: a unit's cockpit, and a briefing's fade. */
import { f32 } from '../../core/math.ts';
import type { Draw } from '../../frame/frame.ts';
import { clipFromWorld, frustumOf } from '../camera/camera.ts';
import { screenFill } from './geometry.ts';
import { Blend, Depth, pipelineOfCategory } from './pipelines.ts';
import type { Scene } from './scene.ts';
import type { ViewPoint } from './views.ts';
import { worldDraws } from './world/draws.ts';

// Read from the English game. The depths lie before all of the world's, so a cockpit is tested only against itself.
const COCKPIT_PLANES = { near: f32(0.05), far: 10 };
const COCKPIT_DEPTHS = [0, f32(0.1)] as const;

export function cockpitDraws({ cockpit, sample, lighting }: Scene, main: ViewPoint): Draw[] {
  if (cockpit.length === 0) return [];
  const projection = clipFromWorld({ ...sample.camera, ...COCKPIT_PLANES }, main.size);
  const world = { name: 'cockpit', clipFromWorld: projection, depthRange: COCKPIT_DEPTHS, clipPlane: null };
  return worldDraws(cockpit, 'cockpit', lighting, { ...main, world, frustum: frustumOf(projection) });
}

export function fadeDraws({ sample: { briefing } }: Scene, viewPoint: ViewPoint): Draw[] {
  if (!briefing?.fade) return [];
  const level = 255 * (1 - briefing.fade);
  const draw = {
    pass: 'fade',
    object: 'briefing',
    part: 'fade',
    pipeline: pipelineOfCategory(Blend.Multiply, Depth.Off),
  };
  return [screenFill(draw, viewPoint, [level, level, level])];
}
