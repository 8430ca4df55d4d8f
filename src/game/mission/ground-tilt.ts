import { column, cross, fromAxes, type Mat4, unit, type Vec3, vec3 } from '../../core/math.ts';
import { HullFlag } from '../formats/ctl.ts';
import { ObjectKind } from '../formats/tma.ts';
import type { Rules } from '../rules.ts';
import type { WorldObject } from './objects.ts';
import { facesAt, type Ground, isLiquid, pointsOf } from './terrain/ground.ts';

/**
 * A stand-in: the object turns about its origin until it stands square on the face under it. The game averages the
 * ground under all of a unit's contact points, and also moves scenery, in a way that nobody has found.
 */
export function withGroundTilt(object: WorldObject, ground: Ground): WorldObject {
  const { source, components, placement } = object;
  const { LeansWithGround, StaysAsPlaced } = HullFlag;
  const leans = ((components[0]?.control?.hullFlags ?? 0) & (LeansWithGround | StaysAsPlaced)) === LeansWithGround;
  if (!leans || source.kind === ObjectKind.Building) return object;

  const origin = column(placement, 3);
  const under = facesAt(ground, origin[0], origin[1], (face) => !isLiquid(face)).at(-1);
  if (!under) return object;
  const [a, b, c] = pointsOf(under.face);
  const normal = unit(cross(vec3.subtract(b, a), vec3.subtract(c, a))) ?? [0, 0, 1];
  const up = normal.map((value) => value * Math.sign(normal[2]));
  const [x, y, z] = [0, 1, 2].map((axis) => turnedFromZ(column(placement, axis), up));
  return { ...object, tiltedPlacement: fromAxes(x, y, z, origin) };
}

/** Turns a vector by the shortest arc that takes +Z to `up` (Rodrigues' formula). */
function turnedFromZ(vector: Vec3, up: Vec3): Vec3 {
  const axis = cross([0, 0, 1], up);
  const once = cross(axis, vector);
  const twice = cross(axis, once);
  return vector.map((value, i) => value + once[i] + twice[i] / (1 + up[2]));
}

export function placementOf(
  { source, placement, tiltedPlacement }: WorldObject,
  rules: Pick<Rules, 'ground-tilt'>,
): Mat4 {
  const rule = rules['ground-tilt'];
  const applies = rule === 'all' || (rule === 'units' && source.kind === ObjectKind.Unit);
  return applies && tiltedPlacement ? tiltedPlacement : placement;
}
