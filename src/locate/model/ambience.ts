/** The light, fog and sky of one hour, as tables that a ray caster looks up. */
import { remember } from '../../core/collections.ts';
import { clamp, IDENTITY, lerp, pointAt, transformPoint } from '../../core/math.ts';
import { levelOf, type Texture } from '../../frame/texture.ts';
import { cameraAt } from '../../game/camera/camera.ts';
import { BLACK } from '../../game/draw/geometry.ts';
import { lightingOf } from '../../game/draw/lighting.ts';
import type { Scene } from '../../game/draw/scene.ts';
import { domeDraws } from '../../game/draw/sky/background.ts';
import { bodiesOf } from '../../game/draw/sky/bodies.ts';
import { type FogRange, lightVertices } from '../../game/draw/vertex-lighting.ts';
import { cameraViewPoint } from '../../game/draw/views.ts';
import type { Mission } from '../../game/mission/mission.ts';
import { sampleAtmosphere } from '../../game/sample/atmosphere.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';
import { MIRRORING, NORMAL_COUNT, normalOfNumber, SELF_LIT } from './voxels.ts';

/** The sky is tabled at the dome's own headings, from +X towards +Y, and at so many even steps of latitude from 0 to 2. */
export const SKY = { headings: 16, steps: 64 };
const DOME_RINGS = 5;

export interface Ambience {
  readonly seconds: number;
  /** Red, green and blue for each number of a normal. */
  readonly light: Float32Array;
  readonly fog: FogRange;
  /** Red, green and blue, heading by heading and upwards. The lowest is the fog's colour. Clouds are spread evenly. */
  readonly sky: Float32Array;
}

/** The stereographic latitude of a point so high and so far off: 2·tan(elevation/2), which takes no arctangent. */
export function latitudeOf(rise: number, distance: number): number {
  return (2 * rise) / (distance + Math.sqrt(distance * distance + rise * rise));
}

const normals = Float32Array.from(Array.from({ length: NORMAL_COUNT }, (_, number) => normalOfNumber(number)).flat());
const meanTexels = new WeakMap<Texture, Uint8Array>();

/** @param anyMoment gives the rules and the sky's materials */
export function ambienceOf(mission: Mission, anyMoment: PendingSample, seconds: number): Ambience {
  const atmosphere = mission.sky && sampleAtmosphere(mission.sky.schedule, seconds, null);
  const scenes = Array.from({ length: SKY.headings }, (_, heading) => {
    const camera = cameraAt({ position: [0, 0, 0], yaw: (2 * Math.PI * heading) / SKY.headings, pitch: 0 });
    const sample = { ...anyMoment, atmosphere, camera, lights: [] };
    const bodies = atmosphere ? bodiesOf(atmosphere, sample, sample.size, () => true) : [];
    return { mission, sample, bodies, lighting: lightingOf(sample, bodies) };
  });
  const [{ lighting }] = scenes;
  const white = { ambient: BLACK, diffuse: [1, 1, 1], specular: BLACK, power: 0, opacity: 1 };
  const lit = lightVertices({ positions: normals, normals }, IDENTITY, white, { ...lighting, eye: BLACK, points: [] });
  const light = new Float32Array(3 * (MIRRORING + 1)).fill(1, 3 * SELF_LIT);
  for (let at = 0; at < 3 * NORMAL_COUNT; at++) {
    const byte = 8 * Math.floor(at / 3) + (at % 3);
    // What overflows is added after the texture, and here counts as for a middle grey.
    light[at] = (lit[byte] + 2 * lit[byte + 4]) / 255;
  }
  return { seconds, light, fog: lighting.fog, sky: Float32Array.from(scenes.flatMap(skyAhead)) };
}

/** Blends the sky's layers along the dome's meridian that the camera faces. */
function skyAhead(scene: Pick<Scene, 'mission' | 'sample' | 'bodies' | 'lighting'>, heading: number): number[] {
  const { sample, lighting } = scene;
  // The dome's sectors run clockwise from +Y. Its vertex 0 is the zenith.
  const sector = (SKY.headings * 1.25 - heading) % SKY.headings;
  const meridian = [...Array.from({ length: DOME_RINGS }, (_, ring) => DOME_RINGS * (sector + 1) - ring), 0];
  const column = Array.from({ length: SKY.steps + 1 }, () => [...lighting.fogColor]);
  for (const { stages, positions, world, colors } of domeDraws(
    scene as Scene,
    cameraViewPoint(sample.camera, sample.size),
  )) {
    const texel = stages.length > 0 ? meanTexelOf(stages[0].texture as Texture) : [255, 255, 255, 255];
    const latitudes = meridian.map((vertex) => {
      const [x, y, z] = transformPoint(world, pointAt(positions, vertex));
      return latitudeOf(z, Math.hypot(x, y));
    });
    for (let step = 1; step <= SKY.steps; step++) {
      const latitude = (2 * step) / SKY.steps;
      const below = clamp(
        latitudes.findLastIndex((own) => own <= latitude),
        0,
        DOME_RINGS - 1,
      );
      const share = (latitude - latitudes[below]) / (latitudes[below + 1] - latitudes[below]);
      const shareAt = (byte: number): number =>
        lerp(colors[8 * meridian[below] + byte], colors[8 * meridian[below + 1] + byte], share) / 255;
      for (let channel = 0; channel < 3; channel++) {
        const own = lerp(
          lighting.fogColor[channel],
          texel[channel] * shareAt(channel) + 255 * shareAt(4 + channel),
          shareAt(7),
        );
        column[step][channel] = lerp(column[step][channel], own, (shareAt(3) * texel[3]) / 255);
      }
    }
  }
  return column.flat();
}

function meanTexelOf(texture: Texture): Uint8Array {
  return remember(meanTexels, texture, () => {
    const { width, height, pixels } = levelOf(texture, texture.levelCount - 1);
    const sums = [0, 0, 0, 0];
    for (const [at, byte] of pixels.entries()) sums[at % 4] += byte;
    return Uint8Array.from(sums, (sum) => sum / (width * height));
  });
}
