/**
 * Conventions: the world is right-handed with Z up. A matrix is 16 numbers, column by column, and acts on column
 * vectors; that is the same order as Direct3D's row-vector matrices listed row by row. Angles are radians.
 */

/** @internal Kept out of the published types, since those of wgpu-matrix do not compile under `nodenext`. */
export { mat4n as mat4, vec3n as vec3 } from 'wgpu-matrix';

// Plain arrays, so that they survive a trip through JSON.
export type Vec3 = number[];
export type Mat4 = number[];
/** Red, green, blue; 1 is full brightness, and lights may exceed it. */
export type Rgb = number[];

/** Rounds to single precision, and -0 to 0, so that equal values have equal bits. */
export function f32(x: number): number {
  return Math.fround(x) + 0;
}

// Engines may differ in the last bit of a double. Rounding to f32 at once keeps that out of every result.
export const sin = (x: number): number => f32(Math.sin(x));
export const cos = (x: number): number => f32(Math.cos(x));
export const tan = (x: number): number => f32(Math.tan(x));
export const asin = (x: number): number => f32(Math.asin(x));
export const acos = (x: number): number => f32(Math.acos(x));
export const atan2 = (y: number, x: number): number => f32(Math.atan2(y, x));
export const pow = (base: number, exponent: number): number => f32(base ** exponent);

export function clamp(x: number, low: number, high: number): number {
  return Math.min(Math.max(x, low), high);
}

export function lerp(from: number, to: number, t: number): number {
  return from + (to - from) * t;
}

/** The remainder that is never negative. */
export function mod(x: number, divisor: number): number {
  const remainder = x % divisor;
  return remainder < 0 ? remainder + divisor : remainder + 0;
}

/** The x87's default rounding. `Math.round` takes ties upwards. */
export function roundHalfEven(x: number): number {
  const rounded = Math.round(x);
  return (rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) + 0;
}

// The library's vectors are of an Array subclass that is slow to make, so the hottest operations have plain twins.
export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** Whatever follows x, y and z is left out. */
export function minus(a: readonly number[], b: readonly number[]): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

/** Null for the zero vector, and only for it. */
export function unit([x, y, z]: Vec3): Vec3 | null {
  const length = Math.sqrt(x * x + y * y + z * z);
  return length > 0 ? [x / length, y / length, z / length] : null;
}

/** The game's choice of a level direction at right angles to another. It is not always of unit length. */
export function sideOf([x, y, z]: Vec3): Vec3 {
  if (x === 0) return [1, 0, 0];
  if (y === 0) return [0, 1, 0];
  const length = z === 0 ? 1 : Math.sqrt(x * x + y * y);
  return [-y / length, x / length, 0];
}

/** A matrix from its three axes and its translation. */
export function fromAxes(x: Vec3, y: Vec3, z: Vec3, origin: Vec3): Mat4 {
  return [x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1];
}

/** Columns 0 to 2 are the axes, column 3 is the translation. */
export function column(matrix: Mat4, index: number): Vec3 {
  return [matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]];
}

/** Point `index` of a flat list of x, y, z. */
export function pointAt(coordinates: ArrayLike<number>, index: number): Vec3 {
  return [coordinates[3 * index], coordinates[3 * index + 1], coordinates[3 * index + 2]];
}

/** For affine matrices. */
export function transformPoint(m: Mat4, point: ArrayLike<number>): Vec3 {
  const x = point[0];
  const y = point[1];
  const z = point[2];
  return [
    m[0] * x + m[4] * y + m[8] * z + m[12],
    m[1] * x + m[5] * y + m[9] * z + m[13],
    m[2] * x + m[6] * y + m[10] * z + m[14],
  ];
}

/** 1, or −1 for a matrix that mirrors, or 0 for one that flattens. */
export function handedness(m: Mat4): number {
  return Math.sign(
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]),
  );
}

export const IDENTITY: Mat4 = fromAxes([1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]);
