import type { Coverage } from '../../core/coverage.ts';
import type { Size } from '../../image/picture.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import { type LightDisc, lightDiscsOf } from './light-discs.ts';
import { type Lighting, lightingOf } from './lighting.ts';
import { type GroundShadows, groundShadows } from './shadows.ts';
import { type Body, bodiesOf } from './sky/bodies.ts';
import { isOccluded } from './sky/occlusion.ts';
import { findMirror, type Mirror } from './water.ts';
import { effectRange } from './world/effects.ts';
import { cockpitRanges, posedModelRanges } from './world/models.ts';
import { selectedTerrainRanges } from './world/terrain.ts';
import { farToNear, type WorldRange } from './world/world-range.ts';

/** All that the camera decides once, and that the main view and its reflection then share. */
export interface Scene {
  readonly mission: Mission;
  readonly sample: PendingSample;
  readonly bodies: readonly Body[];
  readonly lighting: Lighting;
  /** In source order. */
  readonly opaque: readonly WorldRange[];
  /** Far to near. Sorted before any cull, since what is off screen still decides the order of equal keys. */
  readonly transparent: readonly WorldRange[];
  /** The first-person geometry of the unit whose view it is, in drawing order. */
  readonly cockpit: readonly WorldRange[];
  readonly mirror: Mirror | null;
  readonly shadows: GroundShadows | null;
  readonly lightDiscs: readonly LightDisc[];
}

/** A unit's own view leaves its outer body out. The reflection does not. */
export function isOwnBody({ cockpit }: Mission, { owner }: WorldRange): boolean {
  return owner === cockpit?.object;
}

export function sceneOf(mission: Mission, sample: PendingSample, size: Size, coverage: Coverage): Scene {
  const { camera, atmosphere } = sample;
  const terrain = selectedTerrainRanges(mission, sample, coverage);
  const models = posedModelRanges(mission, sample, size, coverage);
  const ranges = [...terrain, ...models, ...sample.effects.map((effect) => effectRange(effect, mission, sample))];
  const transparent = farToNear(ranges.filter((range) => range.isTransparent));
  raise(coverage, 'fog_pass_eligibility_approx', ranges.length);
  raise(coverage, 'packet_distance_native_rsqrt_unsupported', transparent.length);
  raise(coverage, 'packet_zero_distance_fallback', transparent.filter(({ sortKey }) => sortKey === 0).length);

  // Glare brightens the sun's light for the whole frame, so it comes before any lighting.
  const bodies = atmosphere
    ? bodiesOf(atmosphere, sample, size, (towards) => {
        raise(coverage, 'sun_occlusion_approx');
        return isOccluded(
          camera,
          towards,
          mission.terrain.ground,
          models.filter((range) => !isOwnBody(mission, range)),
        );
      })
    : [];
  return {
    mission,
    sample,
    bodies,
    lighting: lightingOf(sample, bodies),
    opaque: ranges.filter((range) => !range.isTransparent),
    transparent,
    cockpit: cockpitRanges(mission, sample, coverage),
    mirror: findMirror(terrain, mission.terrain.waterBox, sample, coverage),
    shadows: groundShadows(mission, sample, size, coverage),
    lightDiscs: lightDiscsOf(mission, sample, terrain, coverage),
  };
}
