import { mostOf, remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import type { Box } from '../../core/geometry.ts';
import { f32, type Mat4 } from '../../core/math.ts';
import type { View } from '../../frame/frame.ts';
import { createTexture, type Texture } from '../../frame/texture.ts';
import type { Size } from '../../image/picture.ts';
import type { Camera } from '../camera/camera.ts';
import { raise } from '../counters.ts';
import { isLiquid } from '../mission/terrain/ground.ts';
import { GAME_PI } from '../sample/atmosphere.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { Blend } from './pipelines.ts';
import { type ViewPoint, viewPointOf } from './views.ts';
import type { WorldRange } from './world/world-range.ts';

// Measured in the game.
const WAVE_REPEATS = 100;
export const BUMP_SCALE = f32(0.01);
/** Of the water's own texture, which lies over the finished reflection. */
export const TINT_OPACITY = 0.1;
const SAME_LEVEL = 1e-4;

/** The liquid level that reflects. Its picture is fixed to the map, over `box`, and not to the screen. */
export interface Mirror {
  readonly level: number;
  readonly box: Box;
  /** Keeps what is under the water out of the reflection. */
  readonly clipPlane: NonNullable<View['clipPlane']>;
}

/** The nearest flat liquid below the eye. Any other is drawn as ground, as is all plain water. */
export function findMirror(
  terrain: readonly WorldRange[],
  box: Box | null,
  { camera, rules }: PendingSample,
  coverage: Coverage,
): Mirror | null {
  const liquids = terrain.filter(isLiquid);
  if (rules.water === 'plain') {
    raise(coverage, 'plain_water_detail_unsupported', liquids.length);
    return null;
  }
  const levels = liquids.flatMap(({ waterLevel }) => waterLevel ?? []);
  raise(coverage, 'planar_reflection_nonplanar_unsupported', liquids.length - levels.length);
  const level = mostOf(levels, (each) => (each < camera.eye[2] ? each : -Infinity));
  const clipPlane = [0, 0, 1, f32(Number(rules['reflection-clip']) - level)] as const;
  const mirror =
    box && level > -Infinity && box.max[0] > box.min[0] && box.max[1] > box.min[1] ? { level, box, clipPlane } : null;
  const mirroredCount = liquids.filter((range) => isOn(mirror, range)).length;
  raise(coverage, 'planar_reflection_other_planes_unsupported', levels.length - mirroredCount);
  return mirror;
}

export function isOn(mirror: Mirror | null, { waterLevel }: WorldRange): boolean {
  return mirror !== null && waterLevel !== null && Math.abs(waterLevel - mirror.level) <= SAME_LEVEL;
}

/** The largest power of two that fits the screen. */
export function reflectionSide({ width, height }: Size, limit: number): number {
  return 2 ** (31 - Math.clz32(Math.max(2, Math.min(width, height, limit))));
}

/** From the eye's mirror image straight up, whatever way the camera looks, through the water's box as a window. */
export function reflectionViewPoint(
  { eye, near, far }: Camera,
  { level, box: { min, max }, clipPlane }: Mirror,
  side: number,
): ViewPoint {
  const depth = eye[2] - level;
  const mirroredZ = level - depth;
  const [spanX, spanY] = [max[0] - min[0], max[1] - min[1]];
  const project = (planes: Pick<Camera, 'near' | 'far'>): Mat4 => {
    // Each clip coordinate is a multiple of w, the height above the mirrored eye, plus a term in world x or y.
    const perHeight = [
      1 - (2 * (eye[1] - min[1])) / spanY,
      (2 * (eye[0] - min[0])) / spanX - 1,
      planes.far / (planes.far - planes.near),
      1,
    ];
    const perX = [0, (2 * depth) / spanX, 0, 0];
    const perY = [(-2 * depth) / spanY, 0, 0, 0];
    const offset = [-perY[0] * eye[1], -perX[1] * eye[0], -perHeight[2] * planes.near, 0];
    return [...perX, ...perY, ...perHeight, ...offset.map((value, i) => value - perHeight[i] * mirroredZ)].map(f32);
  };
  const mirroredEye = [eye[0], eye[1], f32(mirroredZ)];
  const viewPoint = viewPointOf({ eye: mirroredEye, near, far }, { width: side, height: side }, project, clipPlane);
  return { ...viewPoint, target: 'offscreen' };
}

/** For mirror water: the camera's own mirror image, which sees the world upside down. */
export function mirroredCamera(camera: Camera, { level }: Mirror): Camera {
  const [forward, right, up] = [camera.forward, camera.right, camera.up].map(([x, y, z]) => [x, y, f32(-z)]);
  return { ...camera, eye: camera.eye.with(2, f32(2 * level - camera.eye[2])), forward, right, up };
}

/** Water in the main view: opaque, lit like ground, and showing the rippled reflection in place of its own texture. */
export function asBumpWater(
  range: WorldRange,
  { box: { min, max } }: Mirror,
  { clocks, rules }: PendingSample,
): WorldRange {
  const { positions } = range.surface;
  const scroll = wavePhase(clocks.waterMs);
  // Neither texture has mip levels, so trilinear is plain linear here.
  const filter = rules['water-filter'] === 'point' ? 'point' : 'trilinear';
  const uvs = new Float32Array(range.uvs.length);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    // On the map, u runs against Y and v against X.
    const u = 1 - (positions[3 * vertex + 1] - min[1]) / (max[1] - min[1]);
    const v = 1 - (positions[3 * vertex] - min[0]) / (max[0] - min[0]);
    uvs.set([WAVE_REPEATS * u + scroll, WAVE_REPEATS * v + scroll, u, v], 4 * vertex);
  }
  return {
    ...range,
    material: { ...range.material, category: Blend.Opaque },
    combiner: 'bump-environment',
    stages: [
      {
        texture: waveMap(Number(rules['wave-size'])),
        filter,
        address: 'repeat',
        bumpMatrix: [BUMP_SCALE, 0, 0, BUMP_SCALE],
      },
      { texture: 'offscreen', filter, address: 'clamp' },
    ],
    uvs,
    opacity: 1,
    isTransparent: false,
    overlay: null,
  };
}

/** Water in its own reflection: its texture, blended over all else. */
export function asWaterTint(range: WorldRange, opacity: number): WorldRange {
  return {
    ...range,
    material: { ...range.material, category: Blend.Alpha },
    opacity,
    isTransparent: false,
    overlay: null,
  };
}

// Measured in the game.
const WAVE_HEIGHT = 64;
export const WAVE_PERIOD_MS = 10_000;
const WAVE_TURN = 4 * GAME_PI;

const waveMaps = new Map<number, Texture>();

/** The bump map of all water: signed du in red and dv in green. */
export function waveMap(side: number): Texture {
  return remember(waveMaps, side, () => {
    const texels = new Uint8Array(4 * side * side);
    for (let texel = 0; texel < side * side; texel++) {
      const angle = (((texel % side) + Math.floor(texel / side)) / side - 1) * WAVE_TURN;
      texels[4 * texel] = Math.round(WAVE_HEIGHT * Math.cos(angle));
      texels[4 * texel + 1] = Math.round(WAVE_HEIGHT * Math.sin(angle));
    }
    return createTexture({ name: 'waves', width: side, height: side, levelCount: 1, texels });
  });
}

export function wavePhase(waterMs: number): number {
  return (waterMs % WAVE_PERIOD_MS) / WAVE_PERIOD_MS;
}
