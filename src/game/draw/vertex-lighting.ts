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
  readonly alphas?: Float32Array;
}

/** The share of a colour that fog keeps. It falls with the squared distance: halfway out, a quarter is fog. */
export function fogKeep({ start, end }: FogRange, distanceSquared: number): number {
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

/**
 * The game's CPU lighting. Returns eight bytes a vertex: diffuse and opacity, then specular and the fog's share.
 * This is the hottest loop of a frame, so its vectors are spelled out.
 */
export function lightVertices(
  { positions, normals }: { readonly positions: Float32Array; readonly normals: Float32Array },
  m: Mat4,
  { ambient, diffuse, specular, power, opacity, alphas }: Reflectance,
  { eye, floor, directional, points, fog }: Illumination,
): Uint8Array {
  // Storing into this array saturates and rounds ties to even, which is the game's own packing.
  const colors = new Uint8ClampedArray((8 * positions.length) / 3);
  const n = normalMatrix(m);
  const isShiny = power > 0 && specular.some(Boolean);
  const lightCount = isShiny || diffuse.some(Boolean) ? directional.length + points.length : 0;

  for (let i = 0, out = 0; i < positions.length; i += 3, out += 8) {
    const x = m[0] * positions[i] + m[4] * positions[i + 1] + m[8] * positions[i + 2] + m[12];
    const y = m[1] * positions[i] + m[5] * positions[i + 1] + m[9] * positions[i + 2] + m[13];
    const z = m[2] * positions[i] + m[6] * positions[i + 1] + m[10] * positions[i + 2] + m[14];
    const ex = eye[0] - x;
    const ey = eye[1] - y;
    const ez = eye[2] - z;
    const distanceSquared = ex * ex + ey * ey + ez * ez;

    // Scale turns a normal and never changes its length, which is only near 1 and is not corrected.
    let nx = n[0] * normals[i] + n[3] * normals[i + 1] + n[6] * normals[i + 2];
    let ny = n[1] * normals[i] + n[4] * normals[i + 1] + n[7] * normals[i + 2];
    let nz = n[2] * normals[i] + n[5] * normals[i + 1] + n[8] * normals[i + 2];
    const storedSquared = normals[i] * normals[i] + normals[i + 1] * normals[i + 1] + normals[i + 2] * normals[i + 2];
    const restore = Math.sqrt(storedSquared / (nx * nx + ny * ny + nz * nz)) || 0;
    nx *= restore;
    ny *= restore;
    nz *= restore;

    let red = 0;
    let green = 0;
    let blue = 0;
    let shineRed = 0;
    let shineGreen = 0;
    let shineBlue = 0;
    for (let light = 0; light < lightCount; light++) {
      let lx: number;
      let ly: number;
      let lz: number;
      let color: Rgb;
      let weight = 1;
      let highlights = isShiny;
      if (light < directional.length) {
        const { towards } = directional[light];
        lx = towards[0];
        ly = towards[1];
        lz = towards[2];
        color = directional[light].color;
        highlights &&= directional[light].highlights;
      } else {
        const point = points[light - directional.length];
        lx = point.position[0] - x;
        ly = point.position[1] - y;
        lz = point.position[2] - z;
        const distance = Math.sqrt(lx * lx + ly * ly + lz * lz);
        if (distance > point.range || distance <= CLOSEST_LIGHT) continue;
        lx /= distance;
        ly /= distance;
        lz /= distance;
        color = point.color;
        weight = lightWeight(point, distance);
      }

      const facing = nx * lx + ny * ly + nz * lz;
      if (!(facing > 0)) continue;
      red += weight * facing * color[0];
      green += weight * facing * color[1];
      blue += weight * facing * color[2];
      if (!highlights) continue;

      const mirrored = (2 * facing * nx - lx) * ex + (2 * facing * ny - ly) * ey + (2 * facing * nz - lz) * ez;
      if (!(mirrored > 0)) continue;
      let shine = mirrored / Math.sqrt(distanceSquared);
      for (let squarings = 1; squarings < power; squarings++) shine *= shine;
      shineRed += weight * shine * color[0];
      shineGreen += weight * shine * color[1];
      shineBlue += weight * shine * color[2];
    }

    pack(colors, out, Math.max(ambient[0] + red * diffuse[0], floor[0]), shineRed * specular[0]);
    pack(colors, out + 1, Math.max(ambient[1] + green * diffuse[1], floor[1]), shineGreen * specular[1]);
    pack(colors, out + 2, Math.max(ambient[2] + blue * diffuse[2], floor[2]), shineBlue * specular[2]);
    colors[out + 3] = 255 * opacity * (alphas ? alphas[i / 3] : 1);
    colors[out + 7] = 255 * fogKeep(fog, distanceSquared);
  }
  return new Uint8Array(colors.buffer);
}

/** Light above 1 moves into the specular colour, even on a matt surface. That is what whitens sunlit ground. */
function pack(colors: Uint8ClampedArray, offset: number, lit: number, shine: number): void {
  const compressed = compressDiffuse(lit);
  colors[offset] = 255 * compressed;
  colors[offset + 4] = 255 * compressSpecular(shine + Math.max(compressed - 1, 0));
}

/** The inverse transpose of the axes, up to a positive factor: the cross products of each pair, by the handedness. */
function normalMatrix(m: Mat4): number[] {
  const sign = handedness(m);
  const crossOf = (a: number, b: number): number[] => [
    sign * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]),
    sign * (m[a + 2] * m[b] - m[a] * m[b + 2]),
    sign * (m[a] * m[b + 1] - m[a + 1] * m[b]),
  ];
  return crossOf(4, 8).concat(crossOf(8, 0), crossOf(0, 4));
}
