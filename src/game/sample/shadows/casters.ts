import { remember } from '../../../core/collections.ts';
import type { Sphere } from '../../../core/geometry.ts';
import { asin, column, f32, type Mat4, unit, type Vec3, vec3 } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import { type Camera, clipFromWorld, frustumOf, isOutside } from '../../camera/camera.ts';
import { NodeFlag } from '../../formats/msh.ts';
import { placementOf } from '../../mission/ground-tilt.ts';
import type { Mission } from '../../mission/mission.ts';
import {
  type PosedSurface,
  posedSurfaces,
  sphereOfObject,
  type WorldObject,
  worldPositions,
} from '../../mission/objects.ts';
import { isCollapsed, type ObjectPose } from '../../mission/pose.ts';
import { PrototypeClass } from '../../mission/prototypes.ts';
import type { PendingSample } from '../sample-schema.ts';

/** A shadow reaches this far from its caster. */
export const SHADOW_REACH = 100;
// A caster's radius in pixels. Read from the game.
const LEAST_PIXELS = 4;
const LARGE_PAGE_PIXELS = 30;

export interface Caster {
  readonly sphere: Sphere;
  /** The object's own, of unit length. */
  readonly axes: readonly Vec3[];
  readonly surfaces: readonly PosedSurface[];
}

interface VisibleCaster extends Caster {
  readonly object: number;
  readonly wantsLargePage: boolean;
}

const castersOfPoses = new WeakMap<ObjectPose, Caster>();

/** In mission order. With the game's default settings only units cast shadows. */
export function visibleCasters(
  mission: Mission,
  { camera, poses, hiddenObjects, rules }: PendingSample,
  size: Size,
): VisibleCaster[] {
  const frustum = frustumOf(clipFromWorld(camera, size));
  return mission.objects.flatMap((candidate, object) => {
    if (candidate.class !== PrototypeClass.Unit || hiddenObjects.includes(object)) return [];
    const caster = remember(castersOfPoses, poses[object], () =>
      casterOf(candidate, placementOf(candidate, rules), poses[object]),
    );
    const { center, radius } = caster.sphere;
    const pixels = radiusInPixels(caster.sphere, camera, size);
    if (!(pixels >= LEAST_PIXELS) || isOutside(frustum, { center, radius: radius + SHADOW_REACH })) return [];
    return [{ ...caster, object, wantsLargePage: pixels >= LARGE_PAGE_PIXELS }];
  });
}

export function radiusInPixels(
  { center, radius }: Sphere,
  { eye, fov }: Pick<Camera, 'eye' | 'fov'>,
  { width }: Size,
): number {
  const distance = vec3.distance(eye, center);
  return distance < radius ? width : (asin(radius / distance) * width) / fov;
}

function casterOf(object: WorldObject, placement: Mat4, pose: ObjectPose): Caster {
  const axes = [0, 1, 2].map((axis) => column(placement, axis));
  const { center, radius: restRadius } = sphereOfObject(object, movedWith(pose, placement), pose);
  const surfaces = posedSurfaces(object, pose, NodeFlag.CastsNoShadow);

  // The stored spheres hold the rest pose only. How the game widens them is unknown; holding every vertex stands in.
  const isAnimated = object.components.some(({ mesh }) => mesh.nodes.some((node) => node.mapStart !== null));
  const radius = isAnimated ? Math.max(restRadius, farthestFrom(center, worldPositions(surfaces))) : restRadius;
  return { sphere: { center, radius }, axes: axes.map((axis) => unit(axis) ?? axis), surfaces };
}

function farthestFrom([x, y, z]: Vec3, points: Float64Array): number {
  let most = 0;
  for (let i = 0; i < points.length; i += 3) {
    const dx = points[i] - x;
    const dy = points[i + 1] - y;
    const dz = points[i + 2] - z;
    most = Math.max(most, dx * dx + dy * dy + dz * dz);
  }
  return Math.sqrt(most);
}

/** `--move-object` moves the pose alone. Its root node stands where the placement does, so it tells how far. */
function movedWith(pose: ObjectPose, placement: Mat4): Mat4 {
  const root = pose[0]?.[0];
  if (!root || isCollapsed(root)) return placement;
  return placement.map((value, at) => (at < 12 ? value : value + (root[at] - f32(value))));
}
