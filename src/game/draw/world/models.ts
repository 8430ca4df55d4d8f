import type { Coverage } from '../../../core/coverage.ts';
import { transformSphere } from '../../../core/geometry.ts';
import type { Size } from '../../../image/picture.ts';
import { raise } from '../../counters.ts';
import { BatchFlag } from '../../formats/msh.ts';
import { placementOf } from '../../mission/ground-tilt.ts';
import type { Mission } from '../../mission/mission.ts';
import type { ModelRange } from '../../mission/model-ranges.ts';
import { sphereOfObject, type WorldObject } from '../../mission/objects.ts';
import { isCollapsed, type ObjectPose } from '../../mission/pose.ts';
import { PrototypeClass } from '../../mission/prototypes.ts';
import { hasRooms, portalAlpha } from '../../mission/rooms.ts';
import type { PendingSample } from '../../sample/sample-schema.ts';
import { radiusInPixels } from '../../sample/shadows/casters.ts';
import { drawnNodes } from '../../sample/visibility.ts';
import { throughPages } from '../geometry.ts';
import { stageOf, textureStage } from '../textures.ts';
import { sortKeyOf, type WorldRange } from './world-range.ts';

/** The least radius in pixels at which an object takes levels 0, 1, 2 and 3. Read from the English build. */
const LEAST_PIXELS = { building: [120, 80, 40, 10], other: [70, 30, 8, 4] };

/** Null for an object that is too small to be drawn. */
export function levelOfDetail(radiusPixels: number, isBuilding: boolean): number | null {
  const level = LEAST_PIXELS[isBuilding ? 'building' : 'other'].findIndex((least) => !(radiusPixels < least));
  return level < 0 ? null : level;
}

function levelOf(object: WorldObject, pose: ObjectPose, { camera, rules }: PendingSample, size: Size): number | null {
  if (rules['model-lod'] === 'finest') return 0;
  const sphere = sphereOfObject(object, placementOf(object, rules), pose);
  return levelOfDetail(radiusInPixels(sphere, camera, size), object.class === PrototypeClass.Building);
}

/** In source order: objects as the mission lists them, then components, nodes and batches. */
export function posedModelRanges(
  mission: Mission,
  sample: PendingSample,
  size: Size,
  coverage: Coverage,
): WorldRange[] {
  const { poses, rules } = sample;
  const drawn = drawnNodes(mission, sample);
  if (rules.rooms === 'portals') raise(coverage, 'room_walk_approx', mission.objects.filter(hasRooms).length);
  const result: WorldRange[] = [];
  for (const [owner, object] of mission.objects.entries()) {
    const level = levelOf(object, poses[owner], sample, size);
    if (level === null) continue;
    for (const [component, { ranges: finest, coarseRanges }] of object.components.entries()) {
      for (const range of level === 0 ? finest : coarseRanges[level - 1]) {
        const posed =
          drawn[owner](component, range.node) && posedRange(mission, sample, owner, component, range, coverage);
        if (posed) result.push(posed);
      }
    }
  }
  return result;
}

export function cockpitRanges(mission: Mission, sample: PendingSample, coverage: Coverage): WorldRange[] {
  const { cockpit } = mission;
  if (!cockpit || sample.hiddenObjects.includes(cockpit.object)) return [];
  return cockpit.ranges.flatMap(
    ({ component, range }) => posedRange(mission, sample, cockpit.object, component, range, coverage) ?? [],
  );
}

/** Null for one that cannot be seen. */
function posedRange(
  mission: Mission,
  { camera, poses, rules, worldMaterials }: PendingSample,
  owner: number,
  component: number,
  { name: part, node, flags, firstIndex, surface, materialUse, lightmap }: ModelRange,
  coverage: Coverage,
): WorldRange | null {
  const { name: object, components } = mission.objects[owner];
  const world = poses[owner][component][node];
  const sortKey = sortKeyOf(surface, world, camera.eye);
  if (isCollapsed(world) || !Number.isFinite(sortKey)) {
    raise(coverage, 'non_finite_geometry_skipped');
    return null;
  }
  const material = worldMaterials[materialUse.key];
  const fades = flags & BatchFlag.Portal && !components[component].mesh.hasVertexColors;
  const opacity = fades ? portalAlpha(flags, sortKey, camera.fov) : material.opacity;
  if (opacity <= 0) return null;
  const stage = stageOf(mission, material, rules);
  return {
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
    stages: lightmap ? [stage, textureStage(lightmap, rules)] : [stage],
    uvs: throughPages(surface.uvs, material.uvTransform),
    opacity,
    isTransparent: opacity < 1 || (flags & (BatchFlag.Portal | BatchFlag.Transparent)) !== 0,
    isFogged: true,
    owner,
    overlay: null,
    waterLevel: null,
  };
}
