import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { catchInputError } from '../../core/errors.ts';
import { type Box, boxAround, segmentTouches, transformSphere } from '../../core/geometry.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Obstacles } from '../camera/free-flight.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import { posedSurfaces, worldPositions } from '../mission/objects.ts';
import type { ObjectPose } from '../mission/pose.ts';
import { PrototypeClass } from '../mission/prototypes.ts';
import { buildingHit, type PosedMesh } from '../mission/segment-query.ts';
import { heightsAt } from '../mission/terrain/ground.ts';

const sceneBoxes = new WeakMap<Mission, Box>();

/** Liquid surfaces count as ground, which keeps the camera above water. */
export function obstaclesOf(mission: Mission, poses: readonly ObjectPose[], coverage: Coverage): Obstacles {
  const { terrain, objects } = mission;
  const failed = (): true => {
    raise(coverage, 'camera_query_failed');
    return true;
  };
  const stops = (building: PosedMesh, from: Vec3, to: Vec3): boolean =>
    catchInputError(() => buildingHit(building, from, to) !== null, failed);
  return {
    terrainBox: terrain.box,
    surfaceBox: terrain.ground.box,
    sceneBox: remember(sceneBoxes, mission, () => sceneBoxOf(mission)),
    groundHeight: (x, y) => heightsAt(terrain.ground, x, y).at(-1) ?? null,
    isBlocked: (from, to) =>
      objects.some(
        (object, index) =>
          object.class === PrototypeClass.Building &&
          object.components.some(({ mesh, ranges }, component) => {
            const matrices = poses[index][component];
            const isNear = ranges.some(({ node, surface }) =>
              segmentTouches(transformSphere(matrices[node], surface.bounds), from, to),
            );
            return isNear && stops({ mesh, matrices }, from, to);
          }),
      ),
  };
}

function sceneBoxOf({ terrain, objects, initialPoses }: Mission): Box {
  const points = objects.map((object, index) => worldPositions(posedSurfaces(object, initialPoses[index])));
  const boxes = [terrain.box, ...points.filter((list) => list.length > 0).map(boxAround)];
  return boxAround(boxes.flatMap(({ min, max }) => [...min, ...max]));
}
