import { largestBy, sumOf } from '../../core/collections.ts';
import { cos, lerp, sin, transformPoint, type Vec3, vec3 } from '../../core/math.ts';
import { NodeFlag } from '../formats/msh.ts';
import { hasRooms, roomsHolding } from '../mission/rooms.ts';
import { type Camera, type CameraPose, cameraAt } from './camera.ts';
import { firstHit, occludersAlong, type World } from './occluders.ts';

const ROOM_FLAGS = NodeFlag.StartsCell | NodeFlag.Interior;
/** Where an eye is tried, in shares of the room's box. */
const ACROSS = [0.12, 0.3, 0.5, 0.7, 0.88];
const HEIGHTS = [0.5, 0.25, 0.75];
const HEADINGS = 16;
const PITCH = -0.1;
/** Keeps the near plane out of the walls. */
const CLEARANCE = 1;

/**
 * The place in a building's largest room from which the most of it is seen, or the `earlier` camera while that stands
 * free in this room. Null where it has no room to stand in.
 */
export function interiorCamera(world: World, building: number, earlier?: Camera): Camera | null {
  const object = world.mission.objects[building];
  if (!hasRooms(object)) return null;
  const { nodes, slots } = object.components[0].mesh;
  const rooms = nodes.flatMap(({ flags, slot }, node) => {
    if ((flags & ROOM_FLAGS) !== ROOM_FLAGS || slot === null) return [];
    const { min, max } = slots[slot].box;
    return { node, min, max, volume: (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2]) };
  });
  const pose = world.poses[building];
  for (const { node, min, max } of rooms.sort((a, b) => b.volume - a.volume)) {
    const pointAtShares = (...shares: number[]): Vec3 =>
      transformPoint(
        pose[0][node],
        shares.map((share, axis) => lerp(min[axis], max[axis], share)),
      );
    const [middle, reach] = [pointAtShares(0.5, 0.5, 0.5), vec3.distance(min, max)];
    // Units and scenery play no part, so that the view stays when they change.
    const walls = occludersAlong(world.shapes[building], middle, middle, reach);
    const isInRoom = (point: Vec3): boolean => roomsHolding(object, pose, point).includes(node);

    const posesFrom = (position: Vec3): (CameraPose & { score: number })[] => {
      const yaws = Array.from({ length: HEADINGS }, (_, heading) => (2 * Math.PI * heading) / HEADINGS);
      // A look out through a doorway shows nothing of the room.
      const depths = yaws.map(
        (yaw) =>
          reach * (firstHit(walls, position, vec3.addScaled(position, [cos(yaw), sin(yaw), 0], reach))?.share ?? 0.25),
      );
      if (Math.min(...depths) < CLEARANCE) return [];
      // The root favours a view that is open across its whole width over one that has a single long gap.
      const scoreOf = (at: number): number =>
        sumOf([-1, 0, 1], (turn) => Math.sqrt(depths[(at + turn + HEADINGS) % HEADINGS]));
      return yaws.map((yaw, at) => ({ position, yaw, pitch: PITCH, score: scoreOf(at) }));
    };
    if (earlier && isInRoom(earlier.eye) && posesFrom(earlier.eye).length > 0) return earlier;
    for (const height of HEIGHTS) {
      const eyes = ACROSS.flatMap((x) => ACROSS.map((y) => pointAtShares(x, y, height))).filter(isInRoom);
      const best = largestBy(eyes.flatMap(posesFrom), ({ score }) => score);
      if (best) return cameraAt(best);
    }
  }
  return null;
}
