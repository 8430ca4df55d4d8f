import { remember } from '../../core/collections.ts';
import { column, cross, f32, type Mat4, pointAt, transformPoint, type Vec3, vec3 } from '../../core/math.ts';
import { type Camera, USUAL_FOV } from '../camera/camera.ts';
import { BatchFlag, type Mesh, NodeFlag } from '../formats/msh.ts';
import type { ModelRange } from './model-ranges.ts';
import { sphereOfObject, type WorldObject } from './objects.ts';
import type { ObjectPose } from './pose.ts';
import { PrototypeClass } from './prototypes.ts';
import { turn } from './terrain/plan-geometry.ts';

// A building is divided into cells: its rooms, each known by its node, and the exterior. Portals lead between them.
// All of this was read from the English build.

/** Node 0 is never a room, so its number is free to stand for the exterior. */
const EXTERIOR = 0;

const cellsOfMeshes = new WeakMap<Mesh, number[]>();

/** The cell that each node belongs to. A door goes with the cell that it hangs under. */
function cellsOf(mesh: Mesh): number[] {
  return remember(cellsOfMeshes, mesh, () => {
    const cells: number[] = [];
    for (const [node, { flags, parent }] of mesh.nodes.entries()) {
      if (flags & NodeFlag.StartsCell) cells.push(flags & NodeFlag.Interior ? node : EXTERIOR);
      else cells.push(parent === null ? EXTERIOR : cells[parent]);
    }
    return cells;
  });
}

export function hasRooms(object: WorldObject): boolean {
  return (
    object.class === PrototypeClass.Building && cellsOf(object.components[0].mesh).some((cell) => cell !== EXTERIOR)
  );
}

export function roomsHolding(object: WorldObject, pose: ObjectPose, eye: Vec3): number[] {
  if (!hasRooms(object)) return [];
  const { center, radius } = sphereOfObject(object, object.placement, pose);
  if (!(vec3.distance(eye, center) <= radius)) return [];
  const { mesh } = object.components[0];
  return cellsOf(mesh).filter(
    (cell, node) => cell === node && cell !== EXTERIOR && holds(mesh, node, pose[0][node], eye),
  );
}

/** A room holds a point when an odd number of its triangles lies above it, or below it. */
function holds(mesh: Mesh, node: number, world: Mat4, eye: Vec3): boolean {
  const { slot } = mesh.nodes[node];
  if (slot === null) return false;
  const { box, sphere, firstTriangle, firstBatch, batchCount } = mesh.slots[slot];
  const fromOrigin = vec3.subtract(eye, column(world, 3));
  const point = [0, 1, 2].map((axis) => vec3.dot(column(world, axis), fromOrigin));
  const isInBox = point.every((value, axis) => value >= box.min[axis] && value <= box.max[axis]);
  if (!isInBox || !(vec3.distance(point, sphere.center) <= sphere.radius)) return false;

  let [above, below, descriptor] = [0, 0, firstTriangle];
  for (const { firstIndex, indexCount, baseVertex } of mesh.batches.slice(firstBatch, firstBatch + batchCount)) {
    for (let first = firstIndex; first < firstIndex + indexCount; first += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => pointAt(mesh.positions, baseVertex + mesh.indices[first + corner]));
      const normal = mesh.triangles[descriptor++]?.normal ?? cross(vec3.subtract(b, a), vec3.subtract(c, a));
      const turns = [turn(a, b, point), turn(b, c, point), turn(c, a, point)];
      // What the game does with a point on an edge is unknown. Here it counts.
      if (normal[2] === 0 || (Math.min(...turns) < 0 && Math.max(...turns) > 0)) continue;
      const planeHeight = vec3.dot(normal, vec3.subtract(a, point)) / normal[2];
      if (planeHeight > 0) above++;
      if (planeHeight < 0) below++;
    }
  }
  return above % 2 === 1 || below % 2 === 1;
}

export type NodeTest = (component: number, node: number) => boolean;

/** Which nodes are drawn under `rooms=portals`: those of the eye's cells, and of the cells that portals lead on to. */
export function nodesInView(
  object: WorldObject,
  pose: ObjectPose,
  { eye, fov }: Pick<Camera, 'eye' | 'fov'>,
): NodeTest {
  if (!hasRooms(object)) return () => true;
  const { components } = object;
  const cells = cellsOf(components[0].mesh);
  const isOpen = ({ flags, node, surface }: ModelRange): boolean => {
    if (flags & (BatchFlag.Sign | BatchFlag.Invisible)) return true;
    const distance = f32(vec3.distance(transformPoint(pose[0][node], surface.positions), eye));
    return portalAlpha(flags, distance, fov) < 1;
  };
  const neighbours = new Map<number, number[]>();
  for (const range of components[0].ranges) {
    const { flags, link, node } = range;
    if (flags & BatchFlag.Portal && link !== null && link in cells && isOpen(range))
      remember(neighbours, cells[node], () => []).push(cells[link]);
  }

  const rooms = roomsHolding(object, pose, eye);
  const drawn = new Set(rooms.length > 0 ? rooms : [EXTERIOR]);
  for (const cell of drawn) for (const neighbour of neighbours.get(cell) ?? []) drawn.add(neighbour);
  // A mounted part goes with the cell of its socket.
  const isDrawn: NodeTest = (component, node) => {
    const { mount } = components[component];
    return mount ? isDrawn(mount.component, mount.node) : drawn.has(cells[node]);
  };
  return isDrawn;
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
