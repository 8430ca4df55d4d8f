import type { Sphere } from '../../core/geometry.ts';
import { atan2, cos, f32, type Mat4, mat4, sin, tan, type Vec3, vec3 } from '../../core/math.ts';
import type { CameraFacts } from '../../frame/dump.ts';
import type { Size } from '../../image/picture.ts';

/** The field of view that the game usually has. Measured. */
export const USUAL_FOV = 1.3;

/**
 * The matrices have single precision, as in Direct3D. A plane much nearer than this is lost in the rounding of the eye's
 * position, and the world with it.
 */
export const LEAST_NEAR = 0.001;

/** How the game sees the world. Measured. */
export const USUAL_LENS = { near: 0.5, far: 700, fov: f32(USUAL_FOV) } as const;

export type Camera = CameraFacts;
export type Lens = Pick<Camera, 'near' | 'far' | 'fov' | 'fogScale'>;

/** A camera that does not roll. */
export interface CameraPose {
  readonly position: Vec3;
  /** From +X towards +Y. */
  readonly yaw: number;
  readonly pitch: number;
}

/** All in single precision, as a capture holds it. */
export function cameraAt({ position, yaw, pitch }: CameraPose, lens: Lens = USUAL_LENS): Camera {
  const forward = [cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)];
  const isVertical = Math.abs(pitch) >= f32(Math.PI / 2) - 1e-6;
  const right = isVertical ? [sin(yaw), -cos(yaw), 0] : vec3.normalize(vec3.cross(forward, [0, 0, 1]));
  const rounded = (vector: Vec3): Vec3 => Array.from(vector, f32);
  const up = vec3.cross(right, forward);
  return { eye: rounded(position), forward: rounded(forward), right: rounded(right), up: rounded(up), ...lens };
}

/** Straight up or down, it has north (+Y) at the top or the bottom. */
export function poseTowards(position: Vec3, target: Vec3): CameraPose {
  const [dx, dy, dz] = vec3.subtract(target, position);
  const level = Math.sqrt(dx * dx + dy * dy);
  return { position, yaw: level > 0 ? atan2(dy, dx) : Math.PI / 2, pitch: atan2(dz, level) };
}

/** View space is left-handed: x right, y up, z forward. */
export function viewMatrix({ eye, forward, right, up }: Camera): Mat4 {
  const row = (axis: number): number[] => [right[axis], up[axis], forward[axis], 0];
  return [...row(0), ...row(1), ...row(2), -vec3.dot(right, eye), -vec3.dot(up, eye), -vec3.dot(forward, eye), 1];
}

/** Direct3D 7's form: the usual perspective matrix times sin(fov/2), so clip w is not the depth. */
export function projectionMatrix({ near, far, fov }: Camera, { width, height }: Size): Mat4 {
  const c = cos(fov / 2);
  const s = sin(fov / 2);
  const q = s / (1 - near / far);
  return [c, 0, 0, 0, 0, (width / height) * c, 0, 0, 0, 0, q, s, 0, 0, -q * near, 0];
}

export function clipFromWorld(camera: Camera, size: Size): Mat4 {
  return Array.from(mat4.multiply(projectionMatrix(camera, size), viewMatrix(camera)), f32);
}

/** Directions this close to sideways, or behind the camera, have no pixel. */
const LEAST_FORWARD_COSINE = 1e-4;

/** The Direct3D pixel (y down) at which a direction is seen. It may lie outside the viewport. */
export function pixelOfDirection(camera: Camera, { width, height }: Size, direction: Vec3): [number, number] | null {
  const depth = vec3.dot(direction, camera.forward);
  if (depth <= LEAST_FORWARD_COSINE * vec3.length(direction)) return null;
  const pixelsPerUnit = width / 2 / (tan(camera.fov / 2) * depth);
  return [
    width / 2 + vec3.dot(direction, camera.right) * pixelsPerUnit,
    height / 2 - vec3.dot(direction, camera.up) * pixelsPerUnit,
  ];
}

/** Planes a, b, c, d with unit normals that point inwards. */
export type Frustum = readonly (readonly number[])[];

export function frustumOf(clipFromWorld: Mat4): Frustum {
  const [x, y, z, w] = [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((start) => clipFromWorld[start + row]));
  const inside = (row: number[], sign: number): number[] => w.map((value, i) => value + sign * row[i]);
  return [inside(x, 1), inside(x, -1), inside(y, 1), inside(y, -1), z, inside(z, -1)].map((plane) => {
    const length = Math.sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2]);
    return plane.map((value) => value / length);
  });
}

/** True only when the sphere is wholly outside one plane, so nothing visible is ever dropped. */
export function isOutside(frustum: Frustum, { center, radius }: Sphere): boolean {
  for (const plane of frustum) {
    if (plane[0] * center[0] + plane[1] * center[1] + plane[2] * center[2] + plane[3] < -radius) return true;
  }
  return false;
}
