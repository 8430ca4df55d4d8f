import { handedness, type Mat4, type Rgb, type Vec3 } from '../../core/math.ts';
import { lightWeight } from '../sample/effects/light.ts';
import type { MaterialSample, PointLight } from '../sample/sample-schema.ts';

export interface DirectionalLight {
  /** Of unit length. */
  readonly towards: Vec3;
  readonly color: Rgb;
  readonly highlights: boolean;
}

export interface FogRange {
  readonly start: number;
  readonly end: number;
}

export const NO_FOG: FogRange = { start: 0, end: 0 };

const LEAST_FOG_SPAN = 1e-6;

export interface Illumination {
  readonly eye: Vec3;
  /** A lower bound on the light, not an addend. */
  readonly floor: Rgb;
  readonly directional: readonly DirectionalLight[];
  readonly points: readonly PointLight[];
  readonly fog: FogRange;
}

export interface Reflectance extends Pick<MaterialSample, 'ambient' | 'diffuse' | 'specular' | 'power' | 'opacity'> {
  /** Multiplies the opacity, one for each vertex. */
  readonly alphas?: Float32Array | null;
}

/** The share of a colour that fog keeps. It falls with the squared distance: halfway out, a quarter is fog. */
export function fogKeep(start: number, end: number, distanceSquared: number): number {
  const span = end * end - start * start;
  return span <= LEAST_FOG_SPAN ? 1 : 1 - (distanceSquared - start * start) / span;
}

/** Light above 1 rises slowly, up to 2 at a strength of 7. */
function compressDiffuse(x: number): number {
  return x <= 1 ? x : Math.min(2, (x + 5) / 6);
}

/** What is added after the textures reaches 1 only at a strength of 3. */
export function compressSpecular(x: number): number {
  return x <= 1 ? 0.8 * x : Math.min(1, 0.1 * x + 0.7);
}

const CLOSEST_LIGHT = 1e-6;

/** A frame has thousands of small arrays of colours, and allocating each by itself costs more than lighting it. */
const BLOCK_BYTES = 2 ** 18;
/** Storing into it saturates and rounds ties to even, which is the game's own packing. */
let block = new Uint8ClampedArray(0);
let blockEnd = 0;

/** Returns where so many zeroed bytes start in `block`. */
function reserve(length: number): number {
  if (blockEnd + length > block.length) {
    block = new Uint8ClampedArray(Math.max(length, BLOCK_BYTES));
    blockEnd = 0;
  }
  blockEnd += length;
  return blockEnd - length;
}

/** The game's CPU lighting. Returns eight bytes a vertex: diffuse and opacity, then specular and the fog's share. */
export function lightVertices(
  { positions, normals }: { readonly positions: Float32Array; readonly normals: Float32Array },
  world: Mat4,
  { ambient, diffuse, specular, power, opacity, alphas }: Reflectance,
  { eye, floor, directional, points, fog }: Illumination,
): Uint8Array {
  const length = (8 * positions.length) / 3;
  const start = reserve(length);
  const isShiny = power > 0 && !isBlack(specular);
  loadMatrices(world);
  loadLights(directional, points);
  for (let i = 0; i < 3; i++) {
    uniforms[Uniform.Eye + i] = eye[i];
    uniforms[Uniform.Ambient + i] = ambient[i];
    uniforms[Uniform.Diffuse + i] = diffuse[i];
    uniforms[Uniform.Specular + i] = specular[i];
    uniforms[Uniform.Floor + i] = floor[i];
  }
  uniforms[Uniform.Power] = isShiny ? power : 0;
  uniforms[Uniform.Opacity] = opacity;
  uniforms[Uniform.FogStart] = fog.start;
  uniforms[Uniform.FogEnd] = fog.end;
  const lightCount = isShiny || !isBlack(diffuse) ? directional.length + points.length : 0;
  shadeVertices(positions, normals, alphas ?? NO_ALPHAS, points, directional.length, lightCount, start);
  return new Uint8Array(block.buffer, start, length);
}

/** Where in `uniforms` each value of the range that is being lit starts. */
const Uniform = {
  Eye: 0,
  Ambient: 3,
  Diffuse: 6,
  Specular: 9,
  Floor: 12,
  Power: 15,
  Opacity: 16,
  FogStart: 17,
  FogEnd: 18,
  End: 19,
} as const;
const uniforms = new Float64Array(Uniform.End);
const NO_ALPHAS = new Float32Array(0);

/**
 * The hottest loop of a frame, so its vectors are spelled out. It reads its inputs from typed arrays because V8 compiles
 * it anew for each kind of plain array that it meets, such as one of whole numbers.
 */
function shadeVertices(
  positions: Float32Array,
  normals: Float32Array,
  alphas: Float32Array,
  points: readonly PointLight[],
  directionalCount: number,
  lightCount: number,
  start: number,
): void {
  const colors = block;
  const m = matrices;
  const u = uniforms;
  const lights = lightTable;
  const power = u[Uniform.Power];
  const isShiny = power > 0;
  const hasAlphas = alphas.length > 0;
  const dependsOnPlace = lightCount > 0 && (isShiny || lightCount > directionalCount);

  for (let i = 0, vertex = 0, out = start; i < positions.length; i += 3, vertex++, out += 8) {
    const x = m[0] * positions[i] + m[4] * positions[i + 1] + m[8] * positions[i + 2] + m[12];
    const y = m[1] * positions[i] + m[5] * positions[i + 1] + m[9] * positions[i + 2] + m[13];
    const z = m[2] * positions[i] + m[6] * positions[i + 1] + m[10] * positions[i + 2] + m[14];
    const ex = u[Uniform.Eye] - x;
    const ey = u[Uniform.Eye + 1] - y;
    const ez = u[Uniform.Eye + 2] - z;
    const distanceSquared = ex * ex + ey * ey + ez * ez;
    colors[out + 3] = 255 * u[Uniform.Opacity] * (hasAlphas ? alphas[vertex] : 1);
    colors[out + 7] = 255 * fogKeep(u[Uniform.FogStart], u[Uniform.FogEnd], distanceSquared);

    const sx = normals[i];
    const sy = normals[i + 1];
    const sz = normals[i + 2];
    // The vertices of a flat face follow each other, and sunlight gives them all one colour.
    if (!dependsOnPlace && i > 0 && sx === normals[i - 3] && sy === normals[i - 2] && sz === normals[i - 1]) {
      for (let channel = out; channel < out + 3; channel++) {
        colors[channel] = colors[channel - 8];
        colors[channel + 4] = colors[channel - 4];
      }
      continue;
    }

    // Scale turns a normal and never changes its length, which is only near 1 and is not corrected.
    let nx = m[16] * sx + m[19] * sy + m[22] * sz;
    let ny = m[17] * sx + m[20] * sy + m[23] * sz;
    let nz = m[18] * sx + m[21] * sy + m[24] * sz;
    const restore = Math.sqrt((sx * sx + sy * sy + sz * sz) / (nx * nx + ny * ny + nz * nz)) || 0;
    nx *= restore;
    ny *= restore;
    nz *= restore;

    let red = 0;
    let green = 0;
    let blue = 0;
    let shineRed = 0;
    let shineGreen = 0;
    let shineBlue = 0;
    for (let light = 0, at = 0; light < lightCount; light++, at += LIGHT_STRIDE) {
      let lx = lights[at];
      let ly = lights[at + 1];
      let lz = lights[at + 2];
      let weight = 1;
      if (light >= directionalCount) {
        const point = points[light - directionalCount];
        lx -= x;
        ly -= y;
        lz -= z;
        const distance = Math.sqrt(lx * lx + ly * ly + lz * lz);
        if (distance > point.range || distance <= CLOSEST_LIGHT) continue;
        lx /= distance;
        ly /= distance;
        lz /= distance;
        weight = lightWeight(point, distance);
      }

      const facing = nx * lx + ny * ly + nz * lz;
      if (!(facing > 0)) continue;
      red += weight * facing * lights[at + 3];
      green += weight * facing * lights[at + 4];
      blue += weight * facing * lights[at + 5];
      if (!isShiny || lights[at + 6] === 0) continue;

      const mirrored = (2 * facing * nx - lx) * ex + (2 * facing * ny - ly) * ey + (2 * facing * nz - lz) * ez;
      if (!(mirrored > 0)) continue;
      let shine = mirrored / Math.sqrt(distanceSquared);
      for (let squarings = 1; squarings < power; squarings++) shine *= shine;
      shineRed += weight * shine * lights[at + 3];
      shineGreen += weight * shine * lights[at + 4];
      shineBlue += weight * shine * lights[at + 5];
    }

    pack(colors, out, 0, red, shineRed);
    pack(colors, out, 1, green, shineGreen);
    pack(colors, out, 2, blue, shineBlue);
  }
}

function isBlack(color: Rgb): boolean {
  return !(color[0] || color[1] || color[2]);
}

/** Light above 1 moves into the specular colour, even on a matt surface. That is what whitens sunlit ground. */
function pack(colors: Uint8ClampedArray, vertexStart: number, channel: number, light: number, highlight: number): void {
  const u = uniforms;
  const lit = u[Uniform.Ambient + channel] + light * u[Uniform.Diffuse + channel];
  const compressed = compressDiffuse(Math.max(lit, u[Uniform.Floor + channel]));
  const shine = highlight * u[Uniform.Specular + channel];
  const offset = vertexStart + channel;
  colors[offset] = 255 * compressed;
  if (compressed > 1 || shine !== 0) colors[offset + 4] = 255 * compressSpecular(shine + Math.max(compressed - 1, 0));
}

const matrices = new Float64Array(16 + 9);

/** The world matrix, then the one for normals: the inverse transpose of the axes, up to a positive factor. */
function loadMatrices(world: Mat4): void {
  const m = matrices;
  for (let i = 0; i < 16; i++) m[i] = world[i];
  const sign = handedness(world);
  for (let axis = 0; axis < 3; axis++) {
    const a = 4 * ((axis + 1) % 3);
    const b = 4 * ((axis + 2) % 3);
    m[16 + 3 * axis] = sign * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]);
    m[17 + 3 * axis] = sign * (m[a + 2] * m[b] - m[a] * m[b + 2]);
    m[18 + 3 * axis] = sign * (m[a] * m[b + 1] - m[a + 1] * m[b]);
  }
}

/** The direction towards a light or its position, its colour, and 1 if it makes highlights. */
const LIGHT_STRIDE = 7;
let lightTable = new Float64Array(0);

function loadLights(directional: readonly DirectionalLight[], points: readonly PointLight[]): void {
  const length = LIGHT_STRIDE * (directional.length + points.length);
  if (lightTable.length < length) lightTable = new Float64Array(2 * length);
  for (let i = 0; i < directional.length; i++)
    loadLight(i, directional[i].towards, directional[i].color, directional[i].highlights);
  for (let i = 0; i < points.length; i++) loadLight(directional.length + i, points[i].position, points[i].color, true);
}

function loadLight(index: number, vector: Vec3, color: Rgb, highlights: boolean): void {
  const at = LIGHT_STRIDE * index;
  for (let i = 0; i < 3; i++) {
    lightTable[at + i] = vector[i];
    lightTable[at + 3 + i] = color[i];
  }
  lightTable[at + 6] = Number(highlights);
}
