import { f32, type Rgb, unit } from '../../core/math.ts';
import type { Rules } from '../rules.ts';
import { rgbOf } from '../sample/atmosphere.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { BLACK } from './geometry.ts';
import { type LightFinder, lightFinder } from './light-grid.ts';
import { type Vision, visionOf } from './night-vision.ts';
import { Blend } from './pipelines.ts';
import type { Body } from './sky/bodies.ts';
import { horizonColor } from './sky/dome.ts';
import { type DirectionalLight, type FogRange, NO_FOG } from './vertex-lighting.ts';

/** The schedule gives the fog's range in shares of this. */
const FOG_UNIT = 700;
const FLOOR_WITHOUT_SKY = [0.2, 0.2, 0.2];

/** The light of one frame, which the main view and its reflection share. */
export interface Lighting {
  readonly vision: Vision;
  readonly floor: Rgb;
  /** The floor of surfaces that take no light, and whose colour cannot overflow into white. */
  readonly unlitFloor: Rgb;
  readonly directional: readonly DirectionalLight[];
  readonly pointsNear: LightFinder;
  readonly fog: FogRange;
  /** R, G, B bytes: the horizon that the camera faces, and the same as the player sees it. */
  readonly horizon: readonly number[];
  readonly fogColor: readonly number[];
  readonly fogRule: Rules['fog-by-blend'];
}

export function lightingOf({ atmosphere, camera, lights, rules }: PendingSample, bodies: readonly Body[]): Lighting {
  const pointsNear = lightFinder(lights);
  const fogRule = rules['fog-by-blend'];
  const vision = visionOf(rules);
  const floor = vision.color(atmosphere ? rgbOf(atmosphere.values.lightingFloor) : FLOOR_WITHOUT_SKY);
  const always = { vision, floor, unlitFloor: saturated(floor), pointsNear, fogRule };
  if (!atmosphere) return { ...always, directional: [], fog: NO_FOG, horizon: BLACK, fogColor: BLACK };
  const { values } = atmosphere;
  const fogUnit = FOG_UNIT * (camera.fogScale ?? 1);
  const directional = bodies.flatMap(({ travel, color }) => {
    const along = unit(travel) ?? [0, 0, 0];
    return [
      { towards: along.map((value) => -value), color, highlights: true },
      { towards: along, color: rgbOf(values.counterLight), highlights: false },
    ];
  });
  const horizon = horizonColor(values.horizon, camera.forward);
  return {
    ...always,
    directional,
    fog: { start: f32(fogUnit * values.fogStart), end: f32(fogUnit * values.fogEnd) },
    horizon,
    fogColor: vision.bytes(horizon),
  };
}

export function saturated(color: Rgb): Rgb {
  return color.map((value) => Math.min(1, value));
}

/** Under each of these blends, the colour that changes nothing. Fogged towards it, a draw fades out. */
const NEUTRAL_COLORS: Readonly<Record<number, readonly number[]>> = {
  [Blend.Add]: BLACK,
  [Blend.Multiply]: [255, 255, 255],
  [Blend.Multiply2x]: [127, 127, 127],
};

/** The fog colour of a draw of the world. `category` is that of its blend. */
export function fogColorOf({ fogColor, fogRule }: Lighting, category: number, isEffect: boolean): readonly number[] {
  const fadesOut = fogRule === 'all' || (isEffect && category === Blend.Add);
  return (fadesOut ? NEUTRAL_COLORS[category] : undefined) ?? fogColor;
}
