/** What can stand between a camera and what it looks at. Unlike a flight's walls, this is everything that is drawn. */
import { largestBy, remember } from '../../core/collections.ts';
import { hitTriangle, type Sphere, segmentTouches, transformSphere } from '../../core/geometry.ts';
import { IDENTITY, type Mat4, mat4, pointAt, transformPoint, type Vec3 } from '../../core/math.ts';
import { BatchFlag } from '../formats/msh.ts';
import type { Mission } from '../mission/mission.ts';
import { isCollapsed, type ObjectPose } from '../mission/pose.ts';
import { roomsHolding } from '../mission/rooms.ts';
import type { Surface } from '../mission/surface.ts';
import { heightsAt, isLiquid } from '../mission/terrain/ground.ts';

/** One batch of a model, or one piece of terrain. */
export interface Occluder {
  /** As in the dump. */
  readonly name: string;
  /** The number of its object; null for terrain. */
  readonly object: number | null;
  readonly bounds: Sphere;
  readonly isTwoSided: boolean;
  readonly surface: Surface;
  readonly matrix: Mat4;
}

/** A mission as it stands in one frame. */
export interface World {
  readonly mission: Mission;
  readonly poses: readonly ObjectPose[];
  /** By object, whether it is hidden or not. */
  readonly shapes: readonly (readonly Occluder[])[];
  /** The terrain, and the objects that are not hidden. */
  readonly occluders: readonly Occluder[];
}

/** Leaves count as solid, and doorways as open. */
export function worldOf(mission: Mission, poses: readonly ObjectPose[], hiddenObjects: readonly number[] = []): World {
  const { cells, bands } = mission.terrain;
  const terrain = [...cells.flatMap(({ fine }) => fine), ...bands].map((range) =>
    occluderOf(
      { name: isLiquid(range) ? 'water' : 'terrain', object: null, isTwoSided: true },
      range.geometry().surface,
      IDENTITY,
    ),
  );
  const shapes = mission.objects.map(({ name, components }, object) =>
    components.flatMap(({ ranges }, component) =>
      ranges.flatMap(({ node, flags, surface }) => {
        const matrix = poses[object][component][node];
        if (flags & BatchFlag.Portal || isCollapsed(matrix)) return [];
        const occluder = occluderOf({ name, object, isTwoSided: (flags & BatchFlag.TwoSided) !== 0 }, surface, matrix);
        return [...occluder.bounds.center, occluder.bounds.radius].every(Number.isFinite) ? occluder : [];
      }),
    ),
  );
  const hidden = new Set(hiddenObjects);
  return { mission, poses, shapes, occluders: [...terrain, ...shapes.filter((_, at) => !hidden.has(at)).flat()] };
}

function occluderOf(facts: Pick<Occluder, 'name' | 'object' | 'isTwoSided'>, surface: Surface, matrix: Mat4): Occluder {
  return { ...facts, surface, matrix, bounds: transformSphere(matrix, surface.bounds) };
}

/** In the world. */
export function trianglesOf({ surface: { positions, indices }, matrix }: Occluder): Vec3[][] {
  const cornerAt = (index: number): Vec3 => transformPoint(matrix, pointAt(positions, indices[index]));
  return Array.from({ length: indices.length / 3 }, (_, at) => [0, 1, 2].map((i) => cornerAt(3 * at + i)));
}

/** Under water it is the bed. There is none off the map, or where a building has cut it away. */
export function groundAt({ mission }: World, x: number, y: number): number | undefined {
  return heightsAt(mission.terrain.ground, x, y, (face) => !isLiquid(face)).at(0);
}

/** Below the ground, and not in a building's cellar either. */
export function isUnderground(world: World, point: Vec3): boolean {
  const [x, y, z] = point;
  const { min, max } = world.mission.terrain.box;
  const isOnMap = [0, 1].every((axis) => point[axis] >= min[axis] && point[axis] <= max[axis]);
  // Where a building has cut the ground away, the map's lowest ground stands in for it.
  if (z >= (groundAt(world, x, y) ?? (isOnMap ? min[2] : z))) return false;
  return world.mission.objects.every((object, at) => roomsHolding(object, world.poses[at], point).length === 0);
}

/** Those that may come within `reach` of a segment. */
export function occludersAlong(occluders: readonly Occluder[], from: Vec3, to: Vec3, reach: number): Occluder[] {
  return occluders.filter(({ bounds: { center, radius } }) =>
    segmentTouches({ center, radius: radius + reach }, from, to),
  );
}

export interface OccluderHit {
  readonly name: string;
  /** How far along the segment, from 0 to 1. */
  readonly share: number;
}

export function firstHit(occluders: readonly Occluder[], from: Vec3, to: Vec3): OccluderHit | null {
  const hits = occluders.flatMap((occluder) => hitOn(occluder, from, to) ?? []);
  return largestBy(hits, ({ share }) => -share) ?? null;
}

export function isBlocked(occluders: readonly Occluder[], from: Vec3, to: Vec3): boolean {
  return occluders.some((occluder) => hitOn(occluder, from, to));
}

/** All objects of one model share these. */
const verticesOfSurfaces = new WeakMap<Surface, Vec3[]>();

/** A triangle stops the segment from either side. */
function hitOn({ name, bounds, surface, matrix }: Occluder, from: Vec3, to: Vec3): OccluderHit | null {
  if (!segmentTouches(bounds, from, to)) return null;
  const { positions, indices } = surface;
  const vertices = remember(verticesOfSurfaces, surface, () =>
    Array.from({ length: positions.length / 3 }, (_, vertex) => pointAt(positions, vertex)),
  );
  const toModel = mat4.inverse(matrix);
  const [start, end] = [transformPoint(toModel, from), transformPoint(toModel, to)];
  let share = Infinity;
  for (let at = 0; at < indices.length; at += 3) {
    const hit = hitTriangle(start, end, vertices[indices[at]], vertices[indices[at + 1]], vertices[indices[at + 2]]);
    if (hit) share = Math.min(share, hit.share);
  }
  return share <= 1 ? { name, share } : null;
}
