import { f32, type Rgb, unit } from '../../core/math.ts';
import { rgbOf } from '../sample/atmosphere.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { BLACK } from './geometry.ts';
import { type LightFinder, lightFinder } from './light-grid.ts';
import type { Body } from './sky/bodies.ts';
import { horizonColor } from './sky/dome.ts';
import { type DirectionalLight, type FogRange, NO_FOG } from './vertex-lighting.ts';

/** The schedule gives the fog's range in shares of this. */
const FOG_UNIT = 700;
const FLOOR_WITHOUT_SKY = [0.2, 0.2, 0.2];

/** The light of one frame, which the main view and its reflection share. */
export interface Lighting {
  readonly floor: Rgb;
  readonly directional: readonly DirectionalLight[];
  readonly pointsNear: LightFinder;
  readonly fog: FogRange;
  /** R, G, B bytes: the horizon that the camera faces. */
  readonly fogColor: readonly number[];
}

export function lightingOf({ atmosphere, camera, lights }: PendingSample, bodies: readonly Body[]): Lighting {
  const pointsNear = lightFinder(lights);
  if (!atmosphere) return { floor: FLOOR_WITHOUT_SKY, directional: [], pointsNear, fog: NO_FOG, fogColor: BLACK };
  const { values } = atmosphere;
  const directional = bodies.flatMap(({ travel, color }) => {
    const along = unit(travel) ?? [0, 0, 0];
    return [
      { towards: along.map((value) => -value), color, highlights: true },
      { towards: along, color: rgbOf(values.counterLight), highlights: false },
    ];
  });
  return {
    floor: rgbOf(values.lightingFloor),
    directional,
    pointsNear,
    fog: { start: f32(FOG_UNIT * values.fogStart), end: f32(FOG_UNIT * values.fogEnd) },
    fogColor: horizonColor(values.horizon, camera.forward),
  };
}
