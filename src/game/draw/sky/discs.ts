import { lerp, roundHalfEven } from '../../../core/math.ts';
import type { Draw } from '../../../frame/frame.ts';
import type { Size } from '../../../image/picture.ts';
import { type Camera, pixelOfDirection } from '../../camera/camera.ts';
import type { SkyValues } from '../../formats/ske.ts';
import { SkyRow } from '../../mission/sky.ts';
import { fixedDraw, float32s, plainColors, QUAD_INDICES, singleStageUvs } from '../geometry.ts';
import { Blend, Depth, type Pass, pipelineOfCategory } from '../pipelines.ts';
import type { Scene } from '../scene.ts';
import { stageOf } from '../textures.ts';
import type { ViewPoint } from '../views.ts';
import type { Body } from './bodies.ts';

const SPRITE_UVS = [0.005, 0.005, 0.995, 0.005, 0.995, 0.995, 0.005, 0.995];
const DISC_RADIANS = 0.1625;
/** Behind all of the world, and before the sky. */
const DISC_DEPTH = 0.999;

/** Of a flare of size 1, as a share of the picture's width. */
const FLARE_HALF_SIDE = 1 / 8;

const { SoftFlare, BrightFlare } = SkyRow;
/** Place along the line from the screen's centre (0) to the body (1), size, 0xAARRGGBB, texture. Read from the game. */
const FLARES = [
  [1.2, 0.2, 0xffb090a3, SoftFlare],
  [0.7, 0.3, 0xff5a58bb, SoftFlare],
  [0.5, 0.2, 0x9630be52, BrightFlare],
  [0.2, 0.1, 0x96c93432, BrightFlare],
  [0.0, 0.1, 0xff30be52, SoftFlare],
  [-0.2, 0.3, 0x96969664, BrightFlare],
  [-0.3, 0.3, 0xffb090a3, SoftFlare],
  [-0.5, 0.7, 0xff7c6bc9, SoftFlare],
  [-0.6, 0.4, 0x96306452, BrightFlare],
  [-0.8, 1.0, 0xff0b17b9, SoftFlare],
  [-1.0, 0.3, 0xffb626b1, SoftFlare],
  [-1.1, 0.2, 0xff7cc5c9, SoftFlare],
];

interface Sprite {
  readonly pass: Pass;
  readonly part: string;
  readonly row: number;
  readonly center: readonly number[];
  readonly halfSize: readonly number[];
  readonly color: readonly number[];
}

export function discHalfSize(
  { discWidth, discHeight }: Pick<SkyValues, 'discWidth' | 'discHeight'>,
  width: number,
  fov: number,
): number[] {
  return [discWidth, discHeight].map((factor) => (width / fov) * DISC_RADIANS * factor);
}

/** The discs of sun and moon. `camera` is the viewpoint's, which for mirror water is not the sample's. */
export function bodyDraws(scene: Scene, viewPoint: ViewPoint, camera: Camera): Draw[] {
  const values = scene.sample.atmosphere?.values;
  if (!values) return [];
  const halfSize = discHalfSize(values, viewPoint.size.width, camera.fov);
  return scene.bodies.flatMap(({ name, travel }) => {
    const row = name === 'sun' ? SkyRow.Sun : SkyRow.Moon;
    const towards = travel.map((value) => -value);
    const center = pixelOfDirection(camera, viewPoint.size, towards);
    if (!center) return [];
    return spriteDraws({ pass: name, part: name, row, center, halfSize, color: values.disc }, scene, viewPoint);
  });
}

export function flareDraws(scene: Scene, viewPoint: ViewPoint): Draw[] {
  const discAlpha = scene.sample.atmosphere?.values.disc[3] ?? 0;
  const flares = scene.bodies.flatMap((body) => flaresOf(body, discAlpha, viewPoint.size));
  return flares.flatMap((sprite) => spriteDraws(sprite, scene, viewPoint));
}

function flaresOf({ name, pixel, flareStrength }: Body, discAlpha: number, { width, height }: Size): Sprite[] {
  if (!pixel || flareStrength === null) return [];
  return FLARES.map(([place, size, argb, row], index) => {
    const [alpha, red, green, blue] = [24, 16, 8, 0].map((shift) => (argb >>> shift) & 255);
    const halfSide = width * size * FLARE_HALF_SIDE;
    return {
      pass: 'flares',
      part: `${name} flare ${index}`,
      row,
      center: [lerp(width / 2, pixel[0], place), lerp(height / 2, pixel[1], place)],
      halfSize: [halfSide, halfSide],
      color: [red, green, blue, roundHalfEven((alpha * discAlpha * flareStrength) / 255)],
    };
  });
}

function spriteDraws(
  { pass, part, row, center, halfSize, color }: Sprite,
  { mission, sample, lighting }: Scene,
  { size, screen }: ViewPoint,
): Draw[] {
  const material = sample.skyMaterials.at(row);
  const [left, right] = [center[0] - halfSize[0], center[0] + halfSize[0]];
  const [top, bottom] = [center[1] - halfSize[1], center[1] + halfSize[1]];
  if (!material || right < 0 || bottom < 0 || left > size.width || top > size.height) return [];
  const isFlare = pass === 'flares';
  const z = isFlare ? 0 : DISC_DEPTH;
  return [
    fixedDraw({
      pass,
      object: 'sky',
      part,
      material,
      pipeline: pipelineOfCategory(isFlare ? Blend.Add : Blend.Alpha, Depth.TestOnly),
      combiner: 'modulate',
      view: screen,
      positions: float32s([left, top, z, right, top, z, right, bottom, z, left, bottom, z]),
      uvs: singleStageUvs(SPRITE_UVS, material.uvTransform),
      colors: plainColors(4, () => lighting.vision.bytes(color).with(3, color[3] * material.opacity)),
      indices: QUAD_INDICES,
      stages: [stageOf(mission, material, sample.rules)],
    }),
  ];
}
