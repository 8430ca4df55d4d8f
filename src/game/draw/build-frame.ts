import { remember } from '../../core/collections.ts';
import { type Coverage, mergeCoverage } from '../../core/coverage.ts';
import { clearDraw } from '../../frame/clear.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import type { ColorFormat, Draw, Frame } from '../../frame/frame.ts';
import { type Pipeline, PLAIN_PIPELINE } from '../../frame/pipeline.ts';
import type { Rect, Size } from '../../image/picture.ts';
import { checkCapturedSize } from '../camera/capture.ts';
import { raise } from '../counters.ts';
import type { GameFacts } from '../dump/dump.ts';
import type { Mission } from '../mission/mission.ts';
import type { Rules } from '../rules.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { factsOf, originsOf } from './facts.ts';
import { cockpitDraws, fadeDraws } from './last-passes.ts';
import { lightDiscDraws } from './light-discs.ts';
import { asSeen } from './night-vision.ts';
import type { Pass } from './pipelines.ts';
import { precipitationDraws } from './precipitation.ts';
import { readPartOf } from './reflection-reads.ts';
import { isOwnBody, type Scene, sceneOf } from './scene.ts';
import { shadowDraws } from './shadows.ts';
import { domeDraws, gradientDraws } from './sky/background.ts';
import { bodyDraws, flareDraws } from './sky/discs.ts';
import { cameraViewPoint, type ViewPoint } from './views.ts';
import {
  asBumpWater,
  asWaterTint,
  isOn,
  type Mirror,
  mirroredCamera,
  reflectionSide,
  reflectionViewPoint,
  TINT_OPACITY,
} from './water.ts';
import { worldDraws } from './world/draws.ts';
import { effectRange } from './world/effects.ts';
import type { WorldRange } from './world/world-range.ts';

/** fparkan's choice. The game never clears colour, and this shows only in a mission with no sky. */
const CLEAR_COLOR = [13, 20, 28];

/** `whole` is what the game draws. `read` leaves out what the water in view cannot show, and gives the same picture. */
export type ReflectionExtent = 'whole' | 'read';

/** Pure: doing it again, at any size, changes nothing and draws no random number. */
export function buildFrame(
  mission: Mission,
  sample: PendingSample,
  size: Size = sample.size,
  extent: ReflectionExtent = 'whole',
): DescribedFrame<GameFacts> {
  if (sample.captured) checkCapturedSize(sample.size, size);
  const { camera, rules } = sample;
  const coverage: Coverage = {};
  const scene = sceneOf(mission, asSeen(sample), size, coverage);
  const viewPoint = cameraViewPoint(camera, size);

  const bodies = bodyDraws(scene, viewPoint, camera);
  const dome = domeDraws(scene, viewPoint);
  const mirrored = rules.water === 'mirror' ? mirrorWaterDraws(scene, viewPoint, coverage) : [];
  const bolts = scene.sample.lightning.map((bolt) => effectRange(bolt, mission, sample));
  const main = [
    ...gradientDraws(scene, viewPoint),
    ...(mirrored.length > 0
      ? [...dome, ...bodies, ...mirrored, ...worldAndSky(scene, viewPoint, [], [])]
      : worldAndSky(scene, viewPoint, dome, bodies)),
    ...flareDraws(scene, viewPoint),
    ...precipitationDraws(scene, viewPoint),
    ...worldDraws(bolts, 'lightning', scene.lighting, viewPoint),
    ...cockpitDraws(scene, viewPoint),
    ...fadeDraws(scene, viewPoint),
  ];
  if (main.some(({ pass }) => pass === 'clouds')) raise(coverage, 'sky_cloud_lighting_approx');
  if (rules['bit-depth'] === '16') raise(coverage, 'bit_depth_approx');
  if (rules['night-vision'] === 'on') raise(coverage, 'night_vision_approx');

  const water = main.filter(({ pass }) => pass === 'water');
  const side = water.length > 0 ? reflectionSide(sample.screen ?? size, Number(rules['reflection-limit'])) : null;
  const readers = extent === 'read' ? { water, screen: size } : null;
  const reflection = side === null ? undefined : reflectionOf(scene, side, readers, coverage);
  const draws = [...(reflection?.draws ?? []), ...main].filter((draw) => isFiniteDraw(draw, coverage));
  const frame: Frame = {
    width: size.width,
    height: size.height,
    clearColor: CLEAR_COLOR,
    colorFormat: colorFormatOf(rules),
    // A float stands in for 24 bits.
    depthBits: rules['depth-bits'] === '16' ? 16 : 32,
    offscreen:
      side === null
        ? null
        : {
            width: side,
            height: side,
            colorFormat: 'rgb565',
            ...(reflection?.needed && { needed: reflection.needed }),
          },
    draws,
  };
  return {
    frame,
    facts: {
      ...factsOf(scene, main, mergeCoverage(mission.coverage, sample.coverage, coverage)),
      ...(readers && side !== null && { reflection: 'read' }),
      origins: originsOf(scene, frame),
    },
  };
}

function colorFormatOf(rules: Rules): ColorFormat {
  if (rules['bit-depth'] === '32') return 'rgb888';
  return rules.dither === 'ordered' ? 'rgb565-dithered' : 'rgb565';
}

/**
 * The world's two queues and what lies on the ground. The dome comes between the queues, so clouds go under foliage.
 */
function worldAndSky(scene: Scene, viewPoint: ViewPoint, dome: readonly Draw[], bodies: readonly Draw[]): Draw[] {
  const { mirror, lighting, sample } = scene;
  const { rules } = sample;
  const showsReflection = !viewPoint.isMirrored && rules.water !== 'mirror';
  const queueDraws = (queue: readonly WorldRange[], pass: Pass): Draw[] => {
    const ranges = queue
      .filter((range) => showsReflection || !isOn(mirror, range))
      .filter((range) => viewPoint.isMirrored || !isOwnBody(scene.mission, range))
      .map((range) => (mirror && isOn(mirror, range) ? asBumpWater(range, mirror, sample) : range));
    return worldDraws(ranges, pass, lighting, viewPoint);
  };
  const transparent = queueDraws(scene.transparent, 'transparent');
  return [
    ...queueDraws(scene.opaque, 'opaque'),
    ...shadowDraws(scene.shadows, rules, viewPoint),
    ...lightDiscDraws(scene.lightDiscs, lighting, viewPoint),
    ...dome,
    ...(rules['sun-order'] === 'before' ? [...bodies, ...transparent] : [...transparent, ...bodies]),
  ];
}

/** The reflecting water with its own texture, at the given opacity. */
function tintDraws(
  { opaque, transparent, lighting }: Scene,
  mirror: Mirror,
  viewPoint: ViewPoint,
  opacity: number,
): Draw[] {
  const water = opacity > 0 ? [...opaque, ...transparent].filter((range) => isOn(mirror, range)) : [];
  const tinted = water.map((range) => asWaterTint(range, opacity));
  return worldDraws(tinted, 'water', lighting, viewPoint);
}

/**
 * The texture of bump water: the main view's list from the mirrored eye, without sun, moon or weather. With `readers`, it
 * is finished only where they read it.
 */
function reflectionOf(
  scene: Scene,
  side: number,
  readers: { water: readonly Draw[]; screen: Size } | null,
  coverage: Coverage,
): { draws: Draw[]; needed?: Rect } {
  const { mirror, sample } = scene;
  if (!mirror) return { draws: [] };
  raise(coverage, 'planar_reflection_render_context_approx');
  raise(coverage, 'planar_reflection_geometry_approx');
  const whole = reflectionViewPoint(sample.camera, mirror, side);
  const read = readers && readPartOf(readers.water, readers.screen, whole);
  const viewPoint = read ? { ...whole, isUnread: read.isUnread } : whole;
  const draws = [
    ...gradientDraws(scene, viewPoint),
    ...worldAndSky(scene, viewPoint, domeDraws(scene, viewPoint), []),
    ...tintDraws(scene, mirror, viewPoint, TINT_OPACITY),
  ];
  return {
    draws: draws.map((draw) => (draw.target === 'main' ? { ...draw, target: 'offscreen', pass: 'reflection' } : draw)),
    needed: read?.bounds,
  };
}

/** Behind all of the world, and before the sun and the sky. */
const BEFORE_SKY_DEPTH = 0.995;
const SETS_DEPTH: Pipeline = { ...PLAIN_PIPELINE, blend: 'depth-only', depth: { compare: 'always', write: true } };

/**
 * Mirror water has no texture. The mirrored world goes into the frame itself, and shows where the main view then leaves
 * the water out. Empty when no water is in view.
 */
function mirrorWaterDraws(scene: Scene, main: ViewPoint, coverage: Coverage): Draw[] {
  const { mirror, sample } = scene;
  const water = mirror ? tintDraws(scene, mirror, main, 1) : [];
  if (!mirror || water.length === 0) return [];
  raise(coverage, 'mirror_water_approx');
  raise(coverage, 'planar_reflection_geometry_approx');

  const camera = mirroredCamera(sample.camera, mirror);
  const viewPoint = cameraViewPoint(camera, main.size, mirror.clipPlane);
  const clear = (depth: number, part: string): Draw => {
    const draw = clearDraw({ target: 'main', pass: 'mirror', rect: [0, 0, main.size.width, main.size.height], depth });
    return { ...draw, label: { ...draw.label, part } };
  };
  // The mirrored sky would cover the whole screen. It is drawn at depth 1, which only the water's pixels are given.
  const view = { ...main.world, name: 'water-mask', depthRange: main.sky.depthRange };
  const mask = water.map((draw) => ({
    ...draw,
    view,
    pipeline: SETS_DEPTH,
    label: { ...draw.label, part: `${draw.label.part} mask` },
  }));
  const draws = [
    clear(BEFORE_SKY_DEPTH, 'depth before the mirrored view'),
    ...mask,
    ...worldAndSky(scene, viewPoint, domeDraws(scene, viewPoint), bodyDraws(scene, viewPoint, camera)),
    ...tintDraws(scene, mirror, viewPoint, Number(sample.rules['mirror-water-alpha'])),
    clear(1, 'depth after the mirrored view'),
  ];
  return draws.map((draw) => ({ ...draw, pass: 'mirror' }));
}

const finiteArrays = new WeakMap<object, boolean>();

function isFiniteArray(numbers: Float32Array | readonly number[]): boolean {
  return remember(finiteArrays, numbers, () => numbers.every(Number.isFinite));
}

/** The last guard: huge but valid numbers in a file can still overflow on their way here. */
function isFiniteDraw({ positions, uvs, view }: Draw, coverage: Coverage): boolean {
  if (isFiniteArray(positions) && isFiniteArray(uvs) && isFiniteArray(view.clipFromWorld)) return true;
  raise(coverage, 'non_finite_geometry_skipped');
  return false;
}
