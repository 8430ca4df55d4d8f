import { pointAt, type Vec3, vec3 } from '../../core/math.ts';
import type { Draw } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { type Camera, pixelOfDirection } from '../camera/camera.ts';
import { SkyRow } from '../mission/sky.ts';
import { samplePhase } from '../sample/materials.ts';
import type { Precipitation } from '../sample/sample-schema.ts';
import { BOX_DEPTH, BOX_NEAR } from '../sample/weather/precipitation.ts';
import { fixedDraw, float32s, plainColors, singleStageUvs } from './geometry.ts';
import { Depth, pipelineOfCategory } from './pipelines.ts';
import type { Scene } from './scene.ts';
import { stageOf } from './textures.ts';
import type { ViewPoint } from './views.ts';

// All read from the game.
const KINDS = {
  rain: { row: SkyRow.Rain, radians: 0.0065, leastFade: 0, uvs: [0, 1, 1, 1, 0, 0, 1, 0] },
  snow: { row: SkyRow.Snow, radians: 0.0195, leastFade: 0.1, uvs: [1, 0, 1, 1, 0, 0, 0, 1] },
};
const MOST_QUADS = 600;
const LEAST_TINT = 80;
const ALPHA = 150;
const STRIP_INDICES = [0, 1, 2, 2, 1, 3];

type PrecipitationName = keyof typeof KINDS;
type Pixel = readonly number[];

/** The four corners of each particle that is well inside the viewport. Only this depends on the size. */
export function particleQuads(
  kind: PrecipitationName,
  { heads, tails }: Precipitation,
  camera: Camera,
  size: Size,
): Pixel[][] {
  const { radians, leastFade } = KINDS[kind];
  const fullWidth = (radians * size.width) / camera.fov;
  const margin = Math.ceil(fullWidth / 2);
  const isInside = (pixel: Pixel | null): pixel is Pixel =>
    pixel !== null && Math.min(pixel[0], pixel[1], size.width - pixel[0], size.height - pixel[1]) >= margin;

  const fromEye = (points: readonly number[], index: number): Vec3 =>
    pointAt(points, index).map((value, i) => value - camera.eye[i]);
  const quads: Pixel[][] = [];
  for (let index = 0; index < heads.length / 3 && quads.length < MOST_QUADS; index++) {
    const toHead = fromEye(heads, index);
    const head = pixelOfDirection(camera, size, toHead);
    const tail = kind === 'rain' ? pixelOfDirection(camera, size, fromEye(tails, index)) : head;
    if (!isInside(head) || !isInside(tail)) continue;
    const half = (fullWidth / 2) * Math.max(1 - (vec3.dot(toHead, camera.forward) - BOX_NEAR) / BOX_DEPTH, leastFade);
    quads.push(kind === 'rain' ? streak(head, tail, half) : flake(head, half, index));
  }
  return quads;
}

function streak(head: Pixel, tail: Pixel, half: number): Pixel[] {
  const [dx, dy] = [head[0] - tail[0], head[1] - tail[1]];
  const length = Math.sqrt(dx * dx + dy * dy);
  const [nx, ny] = length > 0 ? [-dy / length, dx / length] : [1, 0];
  return [tail, head].flatMap(([x, y]) => [-half, half].map((side) => [x + side * nx, y + side * ny]));
}

/** Four flakes stand on a corner, then four on a side, and so on. */
function flake([x, y]: Pixel, half: number, index: number): Pixel[] {
  const isSquare = index % 8 >= 4;
  const r = Math.SQRT2;
  const offsets = isSquare
    ? [
        [1, -1],
        [1, 1],
        [-1, -1],
        [-1, 1],
      ]
    : [
        [r, 0],
        [0, r],
        [0, -r],
        [-r, 0],
      ];
  return offsets.map(([dx, dy]) => [x + dx * half, y + dy * half]);
}

/**
 * Rain, then snow: over everything, with no depth test, in the first phase of their material and none of its colours.
 */
export function precipitationDraws({ mission, sample, lighting }: Scene, { size, screen }: ViewPoint): Draw[] {
  return (['rain', 'snow'] as const).flatMap((kind) => {
    const particles = sample[kind];
    const source = mission.sky?.materials.at(KINDS[kind].row);
    const quads = particles ? particleQuads(kind, particles, sample.camera, size) : [];
    if (!source || !sample.atmosphere || quads.length === 0) return [];
    const material = samplePhase(source, 0);
    const tint = sample.atmosphere.values.mainLight.map((byte, channel) =>
      channel < 3 ? Math.max(byte, LEAST_TINT) : ALPHA,
    );
    const color = lighting.vision.bytes(tint);
    return fixedDraw({
      pass: kind,
      object: 'weather',
      part: kind,
      material,
      pipeline: pipelineOfCategory(material.category, Depth.Off),
      combiner: 'modulate',
      view: screen,
      positions: float32s(quads.flat().flatMap(([x, y]) => [x, y, 0])),
      uvs: singleStageUvs(
        quads.flatMap(() => KINDS[kind].uvs),
        material.uvTransform,
      ),
      colors: plainColors(4 * quads.length, () => color),
      indices: Uint16Array.from(quads.flatMap((_, quad) => STRIP_INDICES.map((corner) => 4 * quad + corner))),
      stages: [stageOf(mission, material, sample.rules)],
    });
  });
}
