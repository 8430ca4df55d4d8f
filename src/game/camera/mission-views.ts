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
import type { Camera } from './camera.ts';
import { stillShows } from './framing.ts';
import { interiorCamera } from './interior.ts';
import { worldOf } from './occluders.ts';
import { objectTarget, waterTarget } from './targets.ts';
import { type ResolvedView, type ViewContext, viewOf, viewOfTarget } from './view.ts';

const PHASES_TRIED = 180;
/** The sine of the sun's height above which the light gets no better. */
const HIGH_SUN = 0.7;

const PLACE_AT_END = /--?\d+_-?\d+(-\d+)?$/;

export interface NamedCamera {
  /** Fit for a file on every system. */
  readonly name: string;
  readonly camera: Camera;
}

/**
 * The first whole second with the best light: day before night, then dry before wet, then a high sun and little fog.
 * An `earlier` choice stands unless it has become night or wet, and another has not.
 */
export function daylightSeconds(schedule: Schedule, earlier?: number): number {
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
  const best = largestBy(phases, scoreOf) ?? 0;
  const gradeOf = (seconds: number): number => Math.floor(scoreOf(seconds) / 2);
  return earlier !== undefined && gradeOf(earlier) >= gradeOf(best) ? earlier : best;
}

/** Each of the `earlier` cameras that still shows its subject is kept, with its name. */
export function missionViews(
  mission: Mission,
  size: Size,
  atmosphereSeconds: number,
  earlier: ReadonlyMap<string, Camera> = new Map(),
): NamedCamera[] {
  const world = worldOf(mission, mission.initialPoses);
  const context: ViewContext = { world, size, atmosphereSeconds };
  const keptOf = ({ target, camera: best }: ResolvedView, names: readonly string[]): NamedCamera | undefined =>
    names
      .flatMap((name) => (earlier.has(name) ? { name, camera: earlier.get(name) as Camera } : []))
      .find(({ camera }) => stillShows(world, target, camera, best, size));
  const named = (name: string, view: ResolvedView): NamedCamera =>
    keptOf(view, [name]) ?? { name, camera: view.camera };
  const water = waterTarget(world);
  const counts = new Map<string, { count: number }>();
  const buildings = [...mission.objects.entries()]
    .filter(([index, { source }]) => source.kind === ObjectKind.Building && world.shapes[index].length > 0)
    .map(([index, building]) => {
      const count = ++remember(counts, placeName(building), () => ({ count: 0 })).count;
      return { index, name: `building-${placeName(building)}${count > 1 ? `-${count}` : ''}` };
    });
  // A building that was moved a little is still in the picture that is named for where it stood.
  const orphans = new Set([...earlier.keys()].filter((name) => !buildings.some((each) => each.name === name)));
  return [
    named('overview', viewOf(context, {})),
    named('map', viewOf(context, { topDown: true })),
    ...(water ? [named('water', viewOfTarget(context, water, {}))] : []),
    ...buildings.flatMap(({ index, name }) => {
      const view = viewOfTarget(context, objectTarget(world, index), {});
      const alike = [...orphans].filter((each) => each.replace(PLACE_AT_END, '') === name.replace(PLACE_AT_END, ''));
      const outside = (earlier.has(name) ? undefined : keptOf(view, alike)) ?? named(name, view);
      orphans.delete(outside.name);
      const insideName = outside.name.replace('building', 'interior');
      const inside = interiorCamera(world, index, earlier.get(insideName));
      return [outside, ...(inside ? [{ name: insideName, camera: inside }] : [])];
    }),
  ];
}

/** The model and where it stands. Its number would change whenever a mod puts an object before it. */
function placeName({ source: { resource, placement } }: WorldObject): string {
  const [x, y] = column(placement, 3).map(Math.round);
  return `${plainName(resource)}-${x}_${y}`;
}
