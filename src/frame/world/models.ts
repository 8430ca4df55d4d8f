import { transformSphere } from '../../core/bounds.ts';
import { type Coverage, raise } from '../../core/coverage.ts';
import { BatchFlag } from '../../formats/msh.ts';
import type { Mission } from '../../mission/mission.ts';
import { isCollapsed } from '../../mission/pose.ts';
import type { PendingSample } from '../../sample/sample-schema.ts';
import { stageOf, throughPages } from '../geometry.ts';
import { portalAlpha } from './portal.ts';
import { sortKeyOf, type WorldRange } from './world-range.ts';

/** In source order: objects as the mission lists them, then components, nodes and batches. */
export function posedModelRanges(mission: Mission, sample: PendingSample, coverage: Coverage): WorldRange[] {
  const { camera, poses, hiddenObjects, worldMaterials } = sample;
  const result: WorldRange[] = [];
  for (const [owner, { name: object, components }] of mission.objects.entries()) {
    if (hiddenObjects.includes(owner)) continue;
    for (const [component, { mesh, ranges }] of components.entries()) {
      for (const { name: part, node, flags, firstIndex, surface, materialUse, lightmap } of ranges) {
        const world = poses[owner][component][node];
        const sortKey = sortKeyOf(surface, world, camera.eye);
        if (isCollapsed(world) || !Number.isFinite(sortKey)) {
          raise(coverage, 'non_finite_geometry_skipped');
          continue;
        }
        const material = worldMaterials[materialUse.key];
        const fades = flags & BatchFlag.Portal && !mesh.hasVertexColors;
        const opacity = fades ? portalAlpha(flags, sortKey, camera.fov) : material.opacity;
        if (opacity <= 0) continue;
        const stage = stageOf(mission, material);
        result.push({
          kind: 'model',
          object,
          part,
          firstIndex,
          flags,
          surface,
          world,
          bounds: transformSphere(world, surface.bounds),
          sortKey,
          material,
          combiner: lightmap ? 'lightmap' : 'modulate',
          stages: lightmap ? [stage, { texture: lightmap, address: 'repeat' }] : [stage],
          uvs: throughPages(surface.uvs, material.uvTransform),
          opacity,
          isTransparent: opacity < 1 || (flags & (BatchFlag.Portal | BatchFlag.Transparent)) !== 0,
          isFogged: true,
          owner,
          overlay: null,
          waterLevel: null,
        });
      }
    }
  }
  return result;
}
