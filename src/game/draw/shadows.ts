import type { Coverage } from '../../core/coverage.ts';
import type { Draw } from '../../frame/frame.ts';
import { createTexture, type Texture } from '../../frame/texture.ts';
import type { Size } from '../../image/picture.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import type { Rules } from '../rules.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { ATLAS_SIDE } from '../sample/shadows/pages.ts';
import { castShadows, type Shadow } from '../sample/shadows/shadows.ts';
import { alphasOf, OPAQUE } from '../sample/shadows/silhouette.ts';
import { fixedDraw, plainColors, polygonMesh } from './geometry.ts';
import { Blend, decalPipeline } from './pipelines.ts';
import { type ShadowPolygon, shadowPolygons } from './shadow-polygons.ts';
import type { ViewPoint } from './views.ts';

/** Keeps the one draw within 16-bit indices, at nine corners a polygon. */
const MOST_POLYGONS = 7000;

export interface GroundShadows {
  readonly polygons: readonly (ShadowPolygon & Pick<Shadow, 'place' | 'caster'>)[];
  /** Holds the silhouettes of all casters. */
  readonly atlas: Texture;
}

/** Null when no shadow reaches the ground. */
export function groundShadows(
  mission: Mission,
  sample: PendingSample,
  size: Size,
  coverage: Coverage,
): GroundShadows | null {
  const { shadows, droppedCount } = castShadows(mission, sample, size);
  raise(coverage, 'shadow_caster_dropped', droppedCount);
  raise(coverage, 'shadow_refresh_phase_approx', shadows.length);
  const polygons = shadows.flatMap(({ place, caster, ...shadow }) =>
    shadowPolygons(shadow, mission.terrain.ground).map((polygon) => ({ ...polygon, place, caster })),
  );
  raise(coverage, 'shadow_polygons_dropped', polygons.splice(MOST_POLYGONS).length);
  return polygons.length > 0 ? { polygons, atlas: atlasOf(shadows) } : null;
}

/** All shadows are one draw: black polygons on the ground, whose alpha comes from the atlas. */
export function shadowDraws(
  shadows: GroundShadows | null,
  rules: Rules,
  { world: view, isMirrored }: ViewPoint,
): Draw[] {
  const showsOnLiquid = ['both', isMirrored ? 'reflection' : 'surface'].includes(rules['water-shadows']);
  const polygons = shadows?.polygons.filter(({ isOnLiquid }) => showsOnLiquid || !isOnLiquid) ?? [];
  if (!shadows || polygons.length === 0) return [];

  const inAtlas = polygons.map(({ corners, place: { x: left, y: top, side } }) =>
    corners.map(([x, y, z, s, t]) => [x, y, z, (left + s * side) / ATLAS_SIDE, (top + t * side) / ATLAS_SIDE]),
  );
  const alphas = polygons.flatMap(({ corners, alpha }) => corners.map(() => 255 * alpha));
  return [
    fixedDraw({
      pass: 'shadow',
      object: 'shadows',
      part: 'of all units',
      pipeline: decalPipeline(Blend.Alpha),
      combiner: 'modulate',
      view,
      ...polygonMesh(inAtlas),
      colors: plainColors(alphas.length, (vertex) => [0, 0, 0, alphas[vertex]]),
      stages: [{ texture: shadows.atlas, filter: 'trilinear', address: 'clamp' }],
    }),
  ];
}

function atlasOf(shadows: readonly Shadow[]): Texture {
  const texels = new Uint8Array(4 * ATLAS_SIDE * ATLAS_SIDE);
  for (const { silhouette, place } of shadows) copyPage(alphasOf(silhouette), place, texels);
  return createTexture({ name: 'shadow atlas', width: ATLAS_SIDE, height: ATLAS_SIDE, levelCount: 1, texels });
}

function copyPage(alphas: Uint8Array, { x, y, side }: Shadow['place'], texels: Uint8Array): void {
  for (let row = 0; row < side; row++) {
    const first = 4 * ((y + row) * ATLAS_SIDE + x) + 3;
    for (let i = 0; i < side; i++) texels[first + 4 * i] = (255 / OPAQUE) * alphas[row * side + i];
  }
}
