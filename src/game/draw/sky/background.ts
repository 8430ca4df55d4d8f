import { f32, fromAxes, type Mat4, type Vec3 } from '../../../core/math.ts';
import type { Draw } from '../../../frame/frame.ts';
import { SkyRow } from '../../mission/sky.ts';
import { rgbOf } from '../../sample/atmosphere.ts';
import { BLACK, type FixedDraw, fixedDraw, float32s, plainColors, screenFill, throughPages } from '../geometry.ts';
import { Blend, Depth, pipelineOfCategory } from '../pipelines.ts';
import type { Scene } from '../scene.ts';
import { stageOf } from '../textures.ts';
import { type FogRange, lightVertices } from '../vertex-lighting.ts';
import type { ViewPoint } from '../views.ts';
import { glareFloorOf } from './bodies.ts';
import { DOME, DOME_RADIUS, domeColor, domeUv, type SKY_LAYERS } from './dome.ts';

const CLOUD_DROP = 5000;
/** Measured. Low clouds keep their alpha, and so paint the horizon's colour over the dome. */
export const CLOUD_FOG: FogRange = { start: 5000, end: f32(DOME_RADIUS / 3) };
const WHITE = [255, 255, 255, 255];

/** One flat colour. It does the job of a clear, and is what shows below the dome's rim. */
export function gradientDraws({ sample, lighting }: Scene, viewPoint: ViewPoint): Draw[] {
  if (!sample.atmosphere) return [];
  const pipeline = pipelineOfCategory(Blend.Opaque, Depth.Off);
  return [screenFill({ pass: 'gradient', object: 'sky', part: 'gradient', pipeline }, viewPoint, lighting.fogColor)];
}

/** Nebula with stars, the dome's colours, and clouds: the transparent backgrounds. */
export function domeDraws({ mission, sample, lighting, bodies }: Scene, { eye, sky: view }: ViewPoint): Draw[] {
  if (!sample.atmosphere) return [];
  const { values } = sample.atmosphere;
  const { vision, horizon } = lighting;
  const nebula = sample.skyMaterials.at(SkyRow.Nebula);
  const stars = sample.skyMaterials.at(SkyRow.Stars);
  const clouds = sample.skyMaterials.at(SkyRow.Clouds);
  const pipeline = pipelineOfCategory(Blend.Alpha, Depth.TestOnly);
  const layer = (draw: Pick<FixedDraw, 'pass' | 'combiner' | 'uvs' | 'colors' | 'stages'> & Partial<FixedDraw>): Draw =>
    fixedDraw({
      object: 'sky',
      part: draw.pass,
      pipeline,
      view,
      world: around(eye),
      positions: DOME.positions,
      indices: DOME.indices,
      ...draw,
    });
  const uvsOf = (...layers: (keyof typeof SKY_LAYERS | null)[]): Float32Array =>
    float32s(
      Array.from({ length: DOME.vertexCount }, (_, vertex) =>
        layers.flatMap((name) => (name ? domeUv(name, vertex, sample.clocks.skyMs) : [0, 0])),
      ).flat(),
    );

  const draws: Draw[] = [];
  const hasStars = sample.rules.stars === 'on';
  if (nebula && (stars || !hasStars)) {
    const over = hasStars ? stars : undefined;
    draws.push(
      layer({
        pass: 'nebula',
        material: nebula,
        combiner: over ? 'overlay' : 'modulate-rgb',
        uvs: throughPages(uvsOf('nebula', over ? 'stars' : null), nebula.uvTransform, over?.uvTransform),
        colors: plainColors(DOME.vertexCount, () => vision.bytes(WHITE)),
        stages: (over ? [nebula, over] : [nebula]).map((material) => stageOf(mission, material, sample.rules)),
      }),
    );
  }
  const glareFloor = glareFloorOf(bodies);
  const colors = plainColors(DOME.vertexCount, (vertex) =>
    vision.bytes(domeColor(vertex, values, horizon, glareFloor)),
  );
  draws.push(layer({ pass: 'dome', combiner: 'diffuse', uvs: uvsOf(null, null), colors, stages: [] }));
  if (clouds) {
    const world = around([eye[0], eye[1], eye[2] - CLOUD_DROP]);
    const reflectance = {
      ambient: BLACK,
      diffuse: vision.color(rgbOf(values.cloud)),
      specular: BLACK,
      power: 0,
      opacity: clouds.opacity,
    };
    draws.push(
      layer({
        pass: 'clouds',
        material: clouds,
        combiner: 'modulate',
        world,
        uvs: throughPages(uvsOf('clouds', null), clouds.uvTransform),
        colors: lightVertices(DOME, world, reflectance, { ...lighting, eye, points: [], fog: CLOUD_FOG }),
        fogColor: lighting.fogColor,
        stages: [stageOf(mission, clouds, sample.rules)],
      }),
    );
  }
  return draws;
}

function around(center: Vec3): Mat4 {
  return fromAxes([1, 0, 0], [0, 1, 0], [0, 0, 1], center.map(f32));
}
