/** The set of views that shows a whole mission. */

import { largestBy, remember } from '../../core/collections.ts';
import { plainName } from '../../core/file-names.ts';
import { column, vec3 } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import { ObjectKind } from '../formats/tma.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import type { Schedule } from '../mission/sky.ts';
import { DAYLIGHT_STRENGTH, mainLightColor, sampleAtmosphere, weatherAt } from '../sample/atmosphere.ts';
import { type Camera, cameraAt } from './camera.ts';
import { interiorPose } from './interior.ts';
import { worldOf } from './occluders.ts';
import { objectTarget, waterTarget } from './targets.ts';
import { type ViewContext, viewOf, viewOfTarget } from './view.ts';

const PHASES_TRIED = 180;
/** The sine of the sun's height above which the light gets no better. */
const HIGH_SUN = 0.7;

export interface NamedCamera {
  /** Fit for a file on every system. */
  readonly name: string;
  readonly camera: Camera;
}

/** The first whole second with the best light: day before night, then dry before wet, then a high sun and little fog. */
export function daylightSeconds(schedule: Schedule): number {
  const phases = Array.from({ length: PHASES_TRIED }, (_, step) =>
    Math.floor((step * schedule.cycleSeconds) / PHASES_TRIED),
  );
  const scoreOf = (seconds: number): number => {
    const { values, bodies } = sampleAtmosphere(schedule, seconds, null);
    const light = Math.min(1, vec3.length(mainLightColor(values)) / DAYLIGHT_STRENGTH);
    const height = Math.min(1, Math.max(0, ...bodies.map(({ travel }) => -travel[2])) / HIGH_SUN);
    const isDay = light === 1 && height > 0.25 && bodies.some(({ name }) => name === 'sun');
    const isWet = Object.values(weatherAt(schedule, seconds)).some(Boolean);
    const clearness = values.fogEnd > values.fogStart ? Math.min(1, values.fogEnd) : 1;
    return 4 * Number(isDay) + 2 * Number(!isWet) + light * height * clearness;
  };
  return largestBy(phases, scoreOf) ?? 0;
}

export function missionViews(mission: Mission, size: Size, atmosphereSeconds: number): NamedCamera[] {
  const world = worldOf(mission, mission.initialPoses);
  const context: ViewContext = { world, size, atmosphereSeconds };
  const water = waterTarget(world);
  const buildings = [...mission.objects.entries()].filter(
    ([index, { source }]) => source.kind === ObjectKind.Building && world.shapes[index].length > 0,
  );
  const counts = new Map<string, { count: number }>();
  return [
    { name: 'overview', camera: viewOf(context, {}).camera },
    { name: 'map', camera: viewOf(context, { topDown: true }).camera },
    ...(water ? [{ name: 'water', camera: viewOfTarget(context, water, {}).camera }] : []),
    ...buildings.flatMap(([index, building]) => {
      const count = ++remember(counts, placeName(building), () => ({ count: 0 })).count;
      const name = placeName(building) + (count > 1 ? `-${count}` : '');
      const { camera } = viewOfTarget(context, objectTarget(world, index), {});
      const inside = interiorPose(world, index);
      return [
        { name: `building-${name}`, camera },
        ...(inside ? [{ name: `interior-${name}`, camera: cameraAt(inside) }] : []),
      ];
    }),
  ];
}

/** The model and where it stands. Its number would change whenever a mod puts an object before it. */
function placeName({ source: { resource, placement } }: WorldObject): string {
  const [x, y] = column(placement, 3).map(Math.round);
  return `${plainName(resource)}-${x}_${y}`;
}
