import type { Sphere } from '../../../core/geometry.ts';
import type { Size } from '../../../image/picture.ts';
import type { Mission } from '../../mission/mission.ts';
import type { CrtRandom } from '../random.ts';
import type { PendingSample, ShadowPage } from '../sample-schema.ts';
import { visibleCasters } from './casters.ts';
import { findPage, isDueForRefresh, PAGE_PLACES, type PagePlace } from './pages.ts';
import { shadowLight } from './shadow-light.ts';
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
