import { type Mat4, unit, type Vec3, vec3 } from '../../../core/math.ts';
import type { BurstCommand, StreamCommand } from '../../formats/fxid.ts';
import { Orientation, type Visual } from '../../mission/effect-program.ts';
import { basisOf, placeCorners, QUAD_CORNERS, QUAD_UVS, toEffectSpace } from './billboard.ts';
import { type Facet, opacityAt, vectorAt } from './player.ts';

/** Drawn once, when a particle is made. */
export interface ParticleNoise {
  readonly position: Vec3;
  readonly size: Vec3;
}

interface Particle {
  readonly index: number;
  readonly matrix: Mat4;
  readonly noise: ParticleNoise;
  /** 0 to 1. */
  readonly age: number;
  readonly materialPhase: number;
}

export function particleFacet(command: Visual<BurstCommand | StreamCommand>, particle: Particle, eye: Vec3): Facet[] {
  const { index, matrix, noise, age, materialPhase } = particle;
  const position = vectorAt(command.position, age, noise.position);
  const toEye = vec3.subtract(toEffectSpace(matrix, eye), position);
  const streaks = command.op === 'burst' && command.streaks;
  // The game aims a streak away from the world's origin, not from the effect's.
  const axis = streaks ? unit(vec3.subtract(position, toEffectSpace(matrix, [0, 0, 0]))) : [0, 0, 0];
  const basis = axis && basisOf(streaks ? Orientation.Beam : Orientation.Facing, axis, toEye);
  if (!basis) return [];
  const corners = placeCorners(
    matrix,
    { position, size: vectorAt(command.size, age, noise.size), basis },
    QUAD_CORNERS,
  );
  const opacity = opacityAt(command.opacity, age);
  return [{ name: `particle ${index}`, corners, uvs: QUAD_UVS, material: command.material, materialPhase, opacity }];
}
