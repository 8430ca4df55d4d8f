import { mostOf, sumOf } from '../../core/collections.ts';
import { catchInputError } from '../../core/errors.ts';
import { transformPoint } from '../../core/math.ts';
import { raise } from '../counters.ts';
import { HullFlag } from '../formats/ctl.ts';
import { type Component, controlPointsOf } from './components.ts';
import type { GameReader } from './game-reader.ts';
import type { ObjectPose } from './pose.ts';
import { buildingHit, type PosedMesh } from './segment-query.ts';

/** The floor is looked for between these heights over the unit's origin. A stand-in. */
const SEARCHED = { top: 1, bottom: -10 };

interface Posed {
  readonly components: readonly Component[];
  readonly pose: ObjectPose;
}

/** How far a unit that starts inside a building moves up, so that one foot touches the floor and none is in it. */
export function liftOntoFloor(unit: Posed, originZ: number, host: Posed, reader: GameReader): number {
  const root = unit.components.at(0);
  if (!root?.control || !(root.control.hullFlags & HullFlag.Stands) || root.control.groundContacts.length === 0)
    return 0;
  const [points, [nodes]] = [controlPointsOf(root, reader), unit.pose];
  const feet = root.control.groundContacts.flatMap((index) => points[index] ?? []);
  if (feet.length === 0 || nodes.length === 0) return 0;
  const parts = host.components.map(({ mesh }, component) => ({ mesh, matrices: host.pose[component] }));
  const triangleCount = sumOf(host.components, ({ ranges }) => sumOf(ranges, ({ surface }) => surface.indices.length));
  reader.count('missionFloorTests', feet.length * (triangleCount / 3 + sumOf(parts, ({ mesh }) => mesh.nodes.length)));
  raise(reader.coverage, 'floor_contact_approx');
  return mostOf(feet, ({ node, position }) => {
    const [x, y, z] = transformPoint(nodes[node] ?? nodes[0], position);
    const floor = mostOf(parts, (part) => floorOf(part, x, y, originZ));
    return Number.isFinite(floor - z) ? floor - z : 0;
  });
}

function floorOf(part: PosedMesh, x: number, y: number, originZ: number): number {
  // A portal that leads nowhere is no floor.
  const hit = catchInputError(() =>
    buildingHit(part, [x, y, originZ + SEARCHED.top], [x, y, originZ + SEARCHED.bottom]),
  );
  return hit?.point[2] ?? -Infinity;
}
