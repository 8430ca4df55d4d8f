import { sumOf } from '../../../core/collections.ts';
import type { Sphere } from '../../../core/geometry.ts';
import { unit, type Vec3, vec3 } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import type { Mission } from '../../mission/mission.ts';
import { mainLightColor } from '../atmosphere.ts';
import { lightWeight } from '../effects/light.ts';
import type { CrtRandom } from '../random.ts';
import type { PendingSample, ShadowPage } from '../sample-schema.ts';
import { visibleCasters } from './casters.ts';
import { findPage, isDueForRefresh, PAGE_PLACES, type PagePlace } from './pages.ts';
import { drawSilhouette, type Silhouette } from './silhouette.ts';

/** The game's `MaxShadowsQty`. */
const MOST_SHADOWS = 20;

export interface Shadow {
  /** The number of its object. */
  readonly caster: number;
  readonly sphere: Sphere;
  readonly strength: number;
  readonly silhouette: Silhouette;
  readonly place: PagePlace;
}

interface CastShadows {
  readonly shadows: readonly Shadow[];
  /** As this frame leaves them. */
  readonly pages: readonly (ShadowPage | null)[];
  /** The pages that changed owner, in order. Each gets a random refresh phase later, in `pagesAfter`. */
  readonly newPages: readonly number[];
  readonly droppedCount: number;
}

/** Changes nothing, so a retry or a resize makes the same decisions again. */
export function castShadows(mission: Mission, sample: PendingSample, size: Size): CastShadows {
  const pages = PAGE_PLACES.map((_, index) => {
    const page = sample.shadowPages[index];
    return page ? { ...page, age: page.age + 1 } : null;
  });
  const casters = visibleCasters(mission, sample, size);
  const shadows: Shadow[] = [];
  const newPages: number[] = [];
  let placedCount = 0;

  for (const caster of casters.slice(0, MOST_SHADOWS)) {
    const index = findPage(pages, caster.object, caster.wantsLargePage);
    if (index === null) continue;
    placedCount++;
    const place = PAGE_PLACES[index];
    const kept = pages[index]?.owner === caster.object ? pages[index] : null;
    if (!kept) newPages.push(index);

    const light = shadowLight(caster.sphere, sample);
    const isStale = !kept?.silhouette || isDueForRefresh(kept.phase, sample.clocks.frame + 1);
    const silhouette = light && isStale ? drawSilhouette(caster, light.travel, place.side) : (kept?.silhouette ?? null);
    pages[index] = { owner: caster.object, age: 0, phase: kept?.phase ?? 0, silhouette };
    if (light && silhouette)
      shadows.push({ caster: caster.object, sphere: caster.sphere, strength: light.strength, silhouette, place });
  }
  return { shadows, pages, newPages, droppedCount: casters.length - placedCount };
}

/** The pages that a presented sample hands to the next one. */
export function pagesAfter(mission: Mission, sample: PendingSample, random: CrtRandom): (ShadowPage | null)[] {
  const { pages, newPages } = castShadows(mission, sample, sample.size);
  const phases = new Map(newPages.map((index) => [index, random.next()]));
  return pages.map((page, index) => page && { ...page, phase: phases.get(index) ?? page.phase });
}

// All read from the game.
const DOWNWARD_PULL = 0.3;
const LEAST_LIGHT_RANGE = 10;
const POINT_LIGHT_GAIN = 1.5;
/** A point light of strength 1 pulls by 1 when its range is this many radii of the caster. */
const RADII_FOR_FULL_PULL = 30;
const MOST_PULL = 2;
const LEAST_LENGTH = 1e-6;

interface ShadowLight {
  /** The sum of the ways that the lights go. It is not normalised. */
  readonly travel: Vec3;
  readonly strength: number;
}

/** All that shines on a caster, as one light; null when they cancel or there is none. */
export function shadowLight(
  { center, radius }: Sphere,
  { atmosphere, lights }: Pick<PendingSample, 'atmosphere' | 'lights'>,
): ShadowLight | null {
  const fromBodies = (atmosphere?.bodies ?? []).map(({ travel: [x, y, z] }) => ({
    travel: [x, y, z - DOWNWARD_PULL],
    strength: atmosphere ? vec3.length(mainLightColor(atmosphere.values)) : 0,
  }));
  const fromPoints = lights.flatMap((light) => {
    const distance = vec3.distance(center, light.position);
    if (light.owner !== null || light.range < LEAST_LIGHT_RANGE || distance === 0 || distance >= light.range) return [];
    const strength = POINT_LIGHT_GAIN * vec3.length(light.color) * lightWeight(light, distance);
    const [x, y] = [0, 1].map((i) => (center[i] - light.position[i]) / distance);
    const pull = Math.min(MOST_PULL, (strength * light.range) / (RADII_FOR_FULL_PULL * radius));
    return [{ travel: vec3.scale(unit([x, y, -DOWNWARD_PULL]) ?? [0, 0, -1], pull), strength }];
  });

  const shining = [...fromBodies, ...fromPoints].filter(({ strength }) => strength > 0);
  const travel = [0, 1, 2].map((i) => sumOf(shining, (light) => light.travel[i]));
  const strength = shining.reduce((most, light) => Math.max(most, light.strength), 0);
  return vec3.length(travel) > LEAST_LENGTH ? { travel, strength } : null;
}
