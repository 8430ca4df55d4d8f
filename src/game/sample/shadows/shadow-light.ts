import { sumOf } from '../../../core/collections.ts';
import type { Sphere } from '../../../core/geometry.ts';
import { unit, type Vec3, vec3 } from '../../../core/math.ts';
import { mainLightColor } from '../atmosphere.ts';
import { lightWeight } from '../effects/light.ts';
import type { PendingSample } from '../sample-schema.ts';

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
