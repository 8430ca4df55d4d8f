/** The camera that a unit carries, and those that follow from it. Read from the game. */
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { atan2, cos, cross, f32, type Mat4, sin, transformPoint, unit, type Vec3, vec3 } from '../../core/math.ts';
import type { ControlPoint } from '../formats/cpt.ts';
import { DeviceType } from '../formats/ctl.ts';
import { type Turret, turretOf } from '../mission/channels.ts';
import { type Component, controlPointsOf } from '../mission/components.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import type { ObjectPose } from '../mission/pose.ts';
import { type Camera, USUAL_LENS } from './camera.ts';

/** The places of key C: how far round from straight behind, and how many of the unit's radii away. */
export const OUTSIDE_PLACES = [
  { angle: 0.4, radii: 2.5 },
  { angle: 0.2, radii: 4.5 },
  { angle: -0.2, radii: 4.5 },
  { angle: -0.4, radii: 2.5 },
] as const;
const OUTSIDE_DROP = { ground: 0.15, flyer: -0.45 };
/** The sine of the angle below which a camera's direction and its upward vector count as parallel. */
const LEAST_SINE = 1e-4;

export interface CameraRig {
  /** Of the unit. */
  readonly name: string;
  readonly component: number;
  /** The eye, and the upward vector. */
  readonly center: ControlPoint;
  /** The direction of view. */
  readonly target: ControlPoint;
  readonly fov: number;
}

const cameraDeviceOf = ({ control }: Component): NonNullable<Component['control']>['devices'][number] | undefined =>
  control?.devices.find(({ type }) => type === DeviceType.Camera);

export function hasCamera({ components }: WorldObject): boolean {
  return components.some(cameraDeviceOf);
}

/** The turret that carries the camera, or else the first. */
export function turretOfUnit({ components }: WorldObject): Turret | null {
  const turrets = [...components.filter(cameraDeviceOf), ...components].map(
    ({ control }) => control && turretOf(control),
  );
  return turrets.find(Boolean) ?? null;
}

const rigs = new WeakMap<WorldObject, CameraRig>();

export function cameraRigOf(mission: Mission, object: WorldObject): CameraRig {
  return remember(rigs, object, () => readRig(mission, object));
}

function readRig({ openReader }: Mission, { name, components }: WorldObject): CameraRig {
  const component = components.findIndex(cameraDeviceOf);
  const device = component < 0 ? undefined : cameraDeviceOf(components[component]);
  if (!device) throw new InputError(`${name} has no camera`);
  const { control, mesh, prototype } = components[component];
  const refusal = (cause: string): InputError =>
    new InputError(`the camera of ${name}, on its part "${prototype.name}", ${cause}`);
  const channel = control?.channels[device.channels[0]];
  if (!channel) throw refusal('names no channel of its control file');
  if (!(device.fov > 0 && device.fov < Math.PI)) throw refusal(`has the field of view ${device.fov}; expected 0 to π`);

  const reader = openReader();
  const points = controlPointsOf(components[component], reader);
  const [center, target] = channel.points.map((index) => {
    const why = reader.problems.at(0)?.message.split('; ')[0] ?? `it has ${points.length}`;
    if (!points[index]) throw refusal(`names control point ${index}, which the part lacks: ${why}`);
    if (!mesh.nodes[points[index].node]) throw refusal(`sits on node ${points[index].node}, which the mesh lacks`);
    return points[index];
  });
  return { name, component, center, target, fov: f32(device.fov) };
}

/** It takes the world's planes, whatever its device holds. */
export function unitCamera({ name, component, center, target, fov }: CameraRig, pose: ObjectPose): Camera {
  const nodes = pose[component];
  const eye = transformPoint(nodes[center.node], center.position).map(f32);
  const [forward, upward] = [target, center].map(({ node, direction }) => unit(turnedBy(nodes[node], direction)));
  const side = forward && upward && cross(forward, upward);
  const right = side && vec3.length(side) >= LEAST_SINE && unit(side);
  if (!forward || !right || !eye.every(Number.isFinite)) {
    throw new InputError(`the camera of ${name} has no axes: its two points are parallel, zero or not finite`);
  }
  const axes = { forward: forward.map(f32), right: right.map(f32), up: cross(right, forward).map(f32) };
  return { eye, ...axes, ...USUAL_LENS, fov };
}

function turnedBy(matrix: Mat4, direction: Vec3): Vec3 {
  return transformPoint(matrix.toSpliced(12, 3, 0, 0, 0), direction);
}

/** Behind a unit, with the axes of its own camera. */
export function outsideCamera(own: Camera, place: number, radius: number, isFlyer: boolean): Camera {
  const { angle, radii } = OUTSIDE_PLACES[place];
  const heading = atan2(own.forward[1], own.forward[0]) + angle;
  const back = [radii * cos(heading), radii * sin(heading), OUTSIDE_DROP[isFlyer ? 'flyer' : 'ground']];
  return { ...own, ...USUAL_LENS, eye: own.eye.map((value, axis) => f32(value - radius * back[axis])) };
}
