import { type Coverage, mergeCoverage } from '../../core/coverage.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import type { Draw } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { checkCapturedSize } from '../camera/capture.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { factsOf } from './facts.ts';
import type { Pass } from './pipelines.ts';
import { precipitationDraws } from './precipitation.ts';
import { type Scene, sceneOf } from './scene.ts';
import { shadowDraws } from './shadows.ts';
import { domeDraws, gradientDraws } from './sky/background.ts';
import { discDraws } from './sky/discs.ts';
import { mainViewPoint, type ViewPoint } from './views.ts';
import { isOn, mirroredViewPoint, reflecting, reflectionSide, tinting } from './water.ts';
import { worldDraws } from './world/draws.ts';
import { effectRange } from './world/effects.ts';

/** Upstream's. The game never clears colour, and this shows only in a mission with no sky. */
const CLEAR_COLOR = [13, 20, 28];

/** Pure: doing it again, at any size, changes nothing and draws no random number. */
export function buildFrame(mission: Mission, sample: PendingSample, size: Size = sample.size): DescribedFrame {
  if (sample.captured) checkCapturedSize(sample.size, size);
  const coverage: Coverage = {};
  const scene = sceneOf(mission, sample, size, coverage);
  const viewPoint = mainViewPoint(sample.camera, size);
  const shadows = shadowDraws(mission, sample, size, viewPoint.world, coverage);

  const main = [
    ...worldAndSky(scene, viewPoint, shadows),
    ...discDraws(scene, viewPoint),
    ...precipitationDraws(scene, viewPoint),
    ...sample.lightning.flatMap((bolt) =>
      worldDraws(effectRange(bolt, mission, viewPoint.eye), 'lightning', scene.lighting, viewPoint),
    ),
  ];
  if (main.some(({ pass }) => pass === 'clouds')) raise(coverage, 'sky_cloud_lighting_approx');

  const side = main.some(({ pass }) => pass === 'water') ? reflectionSide(sample.screen ?? size) : null;
  const reflection = side === null ? [] : reflectionDraws(scene, side, shadows, coverage);
  const draws = [...reflection, ...main].filter((draw) => isFiniteDraw(draw, coverage));
  return {
    frame: {
      width: size.width,
      height: size.height,
      clearColor: CLEAR_COLOR,
      colorFormat: 'rgb888',
      depthBits: 32,
      offscreen: side === null ? null : { width: side, height: side, colorFormat: 'rgb565' },
      draws,
    },
    facts: factsOf(scene, main, mergeCoverage(mission.coverage, sample.coverage, coverage)),
  };
}

/** The transparent queue comes straight after the last transparent background, so clouds go under foliage. */
function worldAndSky(scene: Scene, viewPoint: ViewPoint, shadows: readonly Draw[]): Draw[] {
  const { opaque, transparent, mirror, lighting, sample } = scene;
  const queueDraws = (queue: Scene['opaque'], pass: Pass): Draw[] =>
    queue.flatMap((range) => {
      if (!mirror || !isOn(mirror, range)) return worldDraws(range, pass, lighting, viewPoint);
      return viewPoint.isMirrored
        ? []
        : worldDraws(reflecting(range, mirror, sample.clocks.waterMs), 'water', lighting, viewPoint);
    });
  return [
    ...gradientDraws(scene, viewPoint),
    ...queueDraws(opaque, 'opaque'),
    ...shadows.map((draw) => ({ ...draw, view: viewPoint.world })),
    ...domeDraws(scene, viewPoint),
    ...queueDraws(transparent, 'transparent'),
  ];
}

/** The main view's list from the mirrored eye, without sun, moon or weather, and with the water itself last. */
function reflectionDraws(scene: Scene, side: number, shadows: readonly Draw[], coverage: Coverage): Draw[] {
  const { mirror, opaque, transparent, lighting, sample } = scene;
  if (!mirror) return [];
  raise(coverage, 'planar_reflection_render_context_approx');
  raise(coverage, 'planar_reflection_geometry_approx');
  const viewPoint = mirroredViewPoint(sample.camera, mirror, side);
  const water = [...opaque, ...transparent].filter((range) => isOn(mirror, range));
  const draws = [
    ...worldAndSky(scene, viewPoint, shadows),
    ...water.flatMap((range) => worldDraws(tinting(range), 'water', lighting, viewPoint)),
  ];
  return draws.map((draw) => ({ ...draw, target: 'offscreen', pass: 'reflection' }));
}

const finiteArrays = new WeakSet<object>();

/** The last guard: huge but valid numbers in a file can still overflow on their way here. */
function isFiniteDraw({ positions, uvs, view }: Draw, coverage: Coverage): boolean {
  for (const numbers of [positions, uvs, view.clipFromWorld]) {
    if (finiteArrays.has(numbers)) continue;
    if (!numbers.every(Number.isFinite)) {
      raise(coverage, 'non_finite_geometry_skipped');
      return false;
    }
    finiteArrays.add(numbers);
  }
  return true;
}
