import { sphereAround } from '../../../core/geometry.ts';
import { IDENTITY } from '../../../core/math.ts';
import type { Mission } from '../../mission/mission.ts';
import type { EffectRange, PendingSample } from '../../sample/sample-schema.ts';
import { float32s, QUAD_INDICES, singleStageUvs, TRIANGLE_INDICES } from '../geometry.ts';
import { stageOf } from '../textures.ts';
import { sortKeyOf, type WorldRange } from './world-range.ts';

const NO_NORMALS = new Float32Array(12);

export function effectRange(effect: EffectRange, mission: Mission, { camera, rules }: PendingSample): WorldRange {
  const { object, part, material, opacity, fogged } = effect;
  const positions = float32s(effect.positions);
  const uvs = singleStageUvs(effect.uvs, material.uvTransform);
  const bounds = sphereAround(positions);
  const surface = {
    positions,
    normals: NO_NORMALS,
    uvs,
    indices: positions.length === 9 ? TRIANGLE_INDICES : QUAD_INDICES,
    bounds,
  };
  return {
    kind: 'effect',
    object,
    part,
    firstIndex: 0,
    flags: 0,
    surface,
    world: IDENTITY,
    bounds,
    sortKey: sortKeyOf(surface, IDENTITY, camera.eye),
    material,
    combiner: 'modulate',
    stages: [stageOf(mission, material, rules)],
    uvs,
    opacity,
    isTransparent: true,
    isFogged: fogged,
    owner: null,
    overlay: null,
    waterLevel: null,
  };
}
