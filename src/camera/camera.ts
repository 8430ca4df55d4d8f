import { cos, f32, type Mat4, mat4, sin, tan, type Vec3, vec3 } from '../core/math.ts';
import type { Size } from '../core/picture.ts';

/** The field of view that the game usually has. Measured. */
export const USUAL_FOV = 1.3;

/** The axes are used as they were captured: not normalised, and never reduced to yaw and pitch, so roll survives. */
export interface Camera {
  readonly eye: Vec3;
  readonly forward: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly near: number;
  readonly far: number;
  /** The full horizontal angle. */
  readonly fov: number;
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
