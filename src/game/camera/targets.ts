/** The things that a camera can be told to look at. */

import { groupBy, largestBy, sumOf } from '../../core/collections.ts';
import { type Box, boxAround, cornersOf } from '../../core/geometry.ts';
import { column, cos, cross, lerp, minus, sin, unit, type Vec3, vec3 } from '../../core/math.ts';
import { ObjectKind } from '../formats/tma.ts';
import { roomsHolding } from '../mission/rooms.ts';
import { facesAt, heightsAt, isLiquid } from '../mission/terrain/ground.ts';
import { groundAt, trianglesOf, type World } from './occluders.ts';

/** A spot on a target, by which it is judged how much of it is in sight. */
export interface Probe {
  readonly point: Vec3;
  /** Null where it looks alike from every side. */
  readonly normal: Vec3 | null;
  readonly isTwoSided: boolean;
}

export interface Target {
  readonly name: string;
  readonly center: Vec3;
  /** All of these must be in the picture. */
  readonly outline: readonly Vec3[];
  readonly probes: readonly Probe[];
  /** The objects that are part of it, and so never in its way. */
  readonly objects: ReadonlySet<number>;
  /** Degrees above the horizontal from which it looks best, where that is not the usual. */
  readonly elevation?: number;
}

const PROBE_COUNT = 40;
const OUTLINE_SIDES = 12;
/** How much is shown around a bare point. */
const POINT_RADIUS = 20;
/** Lifts a probe off the surface that it lies on. */
const PROBE_LIFT = 0.25;
/** What stands this near to the base's middle belongs to it. Seen from this low, the horizon is in the picture. */
const BASE = { radius: 140, leastRadius: 50, elevation: 15, buildingWeight: 4, mostMembers: 32 };
/** Seen from low down, water shows what it reflects. It is searched on a grid of so many points a side. */
const WATER = { radius: 50, elevation: 10, grid: 48 };

/** A round outline, so that a camera which walks around the target keeps its distance. */
function targetAround(points: readonly Vec3[], rest: Omit<Target, 'center' | 'outline'>, least: number = 0): Target {
  const { min, max } = boxAround(points.flat());
  const center = Array.from(vec3.midpoint(min, max));
  const radius = points.reduce((most, point) => Math.max(most, levelDistance(point, center)), least);
  const outline = Array.from({ length: OUTLINE_SIDES }, (_, side) => (2 * Math.PI * side) / OUTLINE_SIDES).flatMap(
    (angle) => [min[2], max[2]].map((z) => [center[0] + radius * cos(angle), center[1] + radius * sin(angle), z]),
  );
  return { ...rest, center, outline };
}

function evenSample<Item>(items: readonly Item[], most: number): Item[] {
  return items.filter((_, at) => at % Math.ceil(items.length / most) === 0);
}

function levelDistance(a: Vec3, b: Vec3): number {
  return vec3.length([a[0] - b[0], a[1] - b[1], 0]);
}

const probeAbove = ([x, y, z]: Vec3): Probe => ({ point: [x, y, z + PROBE_LIFT], normal: null, isTwoSided: true });

/** Without what lies below the ground: many buildings reach far down. */
export function objectTarget(world: World, object: number): Target {
  const { name, placement } = world.mission.objects[object];
  const shape = world.shapes[object].flatMap((part) => trianglesOf(part).map((corners) => ({ part, corners })));
  const lowest = floorUnder(world, boxAround(shape.flatMap(({ corners }) => corners.flat())));
  const floor = shape.some(({ corners }) => corners.some(([, , z]) => z > lowest)) ? lowest : -Infinity;
  const faces = shape.flatMap(({ part: { isTwoSided }, corners }) => {
    if (corners.every(([, , z]) => z <= floor)) return [];
    const [a, b, c] = corners.map(([x, y, z]) => [x, y, Math.max(z, floor)]);
    const normal = cross(minus(b, a), minus(c, a));
    const area = vec3.length(normal);
    return area > 0 ? { corners: [a, b, c], area, normal: unit(normal), isTwoSided } : [];
  });
  if (faces.length === 0) return { ...pointTarget(world, column(placement, 3)), name };

  // Evenly by area. A large triangle takes several, each at another spot.
  const spacing = sumOf(faces, ({ area }) => area) / PROBE_COUNT;
  const probes: Probe[] = [];
  let areaSoFar = 0;
  for (const { corners, area, normal, isTwoSided } of faces) {
    for (areaSoFar += area; (probes.length + 0.5) * spacing < areaSoFar; ) {
      const middle = [0, 1, 2].map((axis) => sumOf(corners, (corner) => corner[axis]) / 3);
      const point = middle.map((value, axis) => lerp(value, corners[probes.length % 3][axis], (probes.length % 4) / 5));
      probes.push({ point, normal, isTwoSided });
    }
  }
  const isBuried = ({ point: [x, y, z] }: Probe): boolean => z < (groundAt(world, x, y) ?? z);
  const open = probes.filter((probe) => !isBuried(probe));
  const points = faces.flatMap(({ corners }) => corners);
  return targetAround(points, { name, probes: open.length > 0 ? open : probes, objects: new Set([object]) });
}

/** The lowest ground at the corners of a box. Under a building itself the ground is cut away. */
function floorUnder(world: World, box: Box): number {
  const heights = cornersOf(box).flatMap(([x, y]) => groundAt(world, x, y) ?? []);
  return heights.length > 0 ? Math.min(...heights) : -Infinity;
}

/** With only x and y, the point lies on the ground or the water. A point within an object's body shows that object. */
export function pointTarget(world: World, point: readonly number[]): Target {
  const [x, y] = point;
  const { objects, terrain } = world.mission;
  const surface = (): number => heightsAt(terrain.ground, x, y).at(-1) ?? nearestGround(world, [x, y, 0])[2];
  const center = [x, y, point.at(2) ?? surface()];
  const probe = probeAbove(center);
  const hosts = [...objects.keys()].filter(
    (object) =>
      world.shapes[object].some(({ bounds }) => vec3.distance(bounds.center, probe.point) < bounds.radius) &&
      roomsHolding(objects[object], world.poses[object], probe.point).length === 0,
  );
  const boxes = hosts.map((object) => boxAround(world.shapes[object].flatMap(trianglesOf).flat(2)));
  const holds = ({ min, max }: Box): boolean => probe.point.every((value, i) => value >= min[i] && value <= max[i]);
  const corners = boxes.filter(holds).flatMap(cornersOf);
  // With each corner goes its mirror image, so that the point stays in the middle.
  const around = [center, ...corners, ...corners.map((corner) => corner.map((value, i) => 2 * center[i] - value))];
  const rest = { name: 'the point', probes: [probe], objects: new Set(hosts.filter((_, at) => holds(boxes[at]))) };
  return { ...targetAround(around, rest, POINT_RADIUS), center };
}

function nearestGround({ mission: { terrain } }: World, point: Vec3): Vec3 {
  const corners = terrain.ground.faces.map((face) => face.corners[0].position);
  return largestBy(corners, (corner) => -levelDistance(corner, point)) ?? point;
}

/** The largest group of buildings and units. Without any, scenery counts, and without that the middle of the map. */
export function baseTarget(world: World): Target {
  const { objects, terrain } = world.mission;
  const drawn = objects.flatMap(({ placement, source: { kind } }, index) =>
    world.shapes[index].length > 0
      ? { index, kind, point: column(placement, 3), weight: kind === ObjectKind.Building ? BASE.buildingWeight : 1 }
      : [],
  );
  const manned = drawn.filter(({ kind }) => kind === ObjectKind.Building || kind === ObjectKind.Unit);
  const whole = largestGroup(manned.length > 0 ? manned : drawn, BASE.radius);
  // Of a crowd, an even sample frames as well as all of it.
  const group = evenSample(whole, BASE.mostMembers).map(({ index }) => index);
  const { elevation } = BASE;
  if (group.length > 0) {
    const members = group.map((object) => objectTarget(world, object));
    const outline = members.flatMap((member) => member.outline);
    const probes = evenSample(
      members.flatMap((member) => member.probes),
      PROBE_COUNT,
    );
    const base = targetAround(outline, { name: 'the base', probes, objects: new Set(group), elevation });
    // One round outline would be mostly empty, so each member keeps its own.
    return { ...base, outline: [...outline, ...targetAround([base.center], base, BASE.leastRadius).outline] };
  }
  const middle = pointTarget(world, vec3.midpoint(terrain.box.min, terrain.box.max).slice(0, 2));
  return targetAround([middle.center], { ...middle, name: 'the middle of the map', elevation }, BASE.radius);
}

/** The widest stretch of open water or lava; null where there is none. */
export function waterTarget({ mission: { terrain } }: World): Target | null {
  const { waterBox, ground } = terrain;
  if (!waterBox) return null;
  const open = Array.from({ length: WATER.grid ** 2 }).flatMap((_, cell) => {
    const steps = [Math.floor(cell / WATER.grid), cell % WATER.grid];
    const [x, y] = steps.map((step, axis) => lerp(waterBox.min[axis], waterBox.max[axis], (step + 0.5) / WATER.grid));
    const top = facesAt(ground, x, y).at(-1);
    return top && isLiquid(top.face) ? { point: [x, y, top.height], weight: 1 } : [];
  });
  const points = largestGroup(open, WATER.radius).map(({ point }) => point);
  if (points.length === 0) return null;
  const probes = evenSample(points, PROBE_COUNT).map(probeAbove);
  return targetAround(points, { name: 'water', probes, objects: new Set(), elevation: WATER.elevation }, WATER.radius);
}

export function mapTarget({ mission: { terrain } }: World): Target {
  const center = Array.from(vec3.midpoint(terrain.box.min, terrain.box.max));
  return { name: 'the map', center, outline: cornersOf(terrain.box), probes: [], objects: new Set() };
}

/** The items around the place where most weight lies together. A grid keeps the cost in step with their number. */
function largestGroup<Item extends { readonly point: Vec3; readonly weight: number }>(
  items: readonly Item[],
  radius: number,
): Item[] {
  const squareOf = ({ point }: Item): number[] => [0, 1].map((axis) => Math.floor(point[axis] / (radius / 2)));
  const squares = groupBy(items, (item) => squareOf(item).join());
  const blocks = [...squares.values()].map(([first]) => {
    const [x, y] = squareOf(first);
    return [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dy) => squares.get([x + dx, y + dy].join()) ?? []));
  });
  const weightOf = (block: readonly Item[]): number => sumOf(block, ({ weight }) => weight);
  const block = largestBy(blocks, weightOf) ?? [];
  const middle = [0, 1].map((axis) => sumOf(block, ({ point, weight }) => weight * point[axis]) / weightOf(block));
  const near = items.filter(({ point }) => levelDistance(point, middle) <= radius);
  return near.length > 0 ? near : block;
}
