import type { Coverage } from '../../../core/coverage.ts';
import { transformSphere } from '../../../core/geometry.ts';
import { f32 } from '../../../core/math.ts';
import { USUAL_FOV } from '../../camera/camera.ts';
import { raise } from '../../counters.ts';
import { BatchFlag } from '../../formats/msh.ts';
import type { Mission } from '../../mission/mission.ts';
import { isCollapsed } from '../../mission/pose.ts';
import type { PendingSample } from '../../sample/sample-schema.ts';
import { stageOf, throughPages } from '../geometry.ts';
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
          stages: lightmap ? [stage, { texture: lightmap, filter: 'trilinear', address: 'repeat' }] : [stage],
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

// Where a portal starts and ends its fade, times the field of view. Read from the game: 75 and 95 are the defaults of
// its settings PortalNearDist and PortalFarDist, and a sign fades on the root of the distance.
const DOORWAY_FADE = [75, 95].map((distance) => f32(distance * f32(USUAL_FOV)));
const SIGN_FADE = [2.6, 7.7999997].map(f32);

/** A doorway is clear nearby and black from afar. In single precision this equals the game's value to the bit. */
export function portalAlpha(flags: number, distance: number, fov: number): number {
  const isSign = (flags & BatchFlag.Sign) !== 0;
  if (!isSign && flags & BatchFlag.Invisible) return 0;
  const x = isSign ? f32(Math.sqrt(distance)) : distance;
  const [start, end] = isSign ? SIGN_FADE : DOORWAY_FADE;
  const near = f32(start / fov);
  if (x <= near) return 0;
  return x >= f32(end / fov) ? 1 : f32(f32(x - near) * f32(fov / f32(end - start)));
}
