/** What the user, or a finding, knows better than the capture and the mission: where the camera and some objects were. */
import { InputError } from '../../core/errors.ts';
import { cos, f32, sin, type Vec3 } from '../../core/math.ts';
import { objectsNamed } from '../../frame/object-names.ts';
import type { Camera } from '../camera/camera.ts';
import type { Mission } from '../mission/mission.ts';
import { namesOf } from '../mission/objects.ts';
import { isCollapsed, type ObjectPose } from '../mission/pose.ts';

type Triple = readonly [number, number, number];

export const RADIANS_PER_DEGREE = Math.PI / 180;

export interface CameraCorrection {
  /** Degrees to the right, upwards and clockwise, about the camera's own axes and in that order. */
  readonly turnCamera?: Triple;
  /** Units to the right, upwards and forwards, along the axes that it had before it turned. */
  readonly moveCamera?: Triple;
  /** Degrees more of horizontal field of view. */
  readonly widenCamera?: number;
}

export interface ObjectMove {
  readonly object: string;
  /** In the world. */
  readonly by: Triple;
}

export function correctCamera(camera: Camera, { turnCamera, moveCamera, widenCamera = 0 }: CameraCorrection): Camera {
  if (!turnCamera && !moveCamera && !widenCamera) return camera;
  const [yaw, pitch, roll] = (turnCamera ?? [0, 0, 0]).map((degrees) => degrees * RADIANS_PER_DEGREE);
  const [across, upwards, forwards] = moveCamera ?? [0, 0, 0];
  let { eye, forward, right, up } = camera;
  eye = eye.map((value, axis) => f32(value + across * right[axis] + upwards * up[axis] + forwards * forward[axis]));
  [forward, right] = turned(forward, right, yaw);
  [forward, up] = turned(forward, up, pitch);
  [up, right] = turned(up, right, roll);
  const fov = f32(camera.fov + widenCamera * RADIANS_PER_DEGREE);
  if (!(fov > 0 && fov < Math.PI))
    throw new InputError(`--widen-camera ${widenCamera} leaves no field of view between 0° and 180°`);
  return { ...camera, eye, forward, right, up, fov };
}

/** The ground stays as it was cut for a building. */
export function movePoses({ objects }: Mission, poses: ObjectPose[], moves: readonly ObjectMove[]): ObjectPose[] {
  const moved = [...poses];
  for (const { object: name, by } of moves) {
    for (const object of objectsNamed(objects.map(namesOf), name, '--move-object')) {
      moved[object] = movedPose(moved[object], by);
    }
  }
  return moved;
}

export function movedPose(pose: ObjectPose, by: readonly number[]): ObjectPose {
  return pose.map((nodes) =>
    nodes.map((world) => (isCollapsed(world) ? world : world.map((value, at) => f32(value + (by[at - 12] ?? 0))))),
  );
}

/** Turns two axes in their plane, the first towards the second. */
function turned(first: Vec3, second: Vec3, angle: number): [Vec3, Vec3] {
  const mixed = (a: number, b: number): Vec3 => first.map((value, axis) => f32(a * value + b * second[axis]));
  return [mixed(cos(angle), sin(angle)), mixed(-sin(angle), cos(angle))];
}
