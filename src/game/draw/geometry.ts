import { remember } from '../../core/collections.ts';
import { f32, IDENTITY } from '../../core/math.ts';
import type { Draw, View } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { type UvTransform, WHOLE_TEXTURE } from '../mission/materials.ts';
import type { MaterialSample } from '../sample/sample-schema.ts';

export const TRIANGLE_INDICES = Uint16Array.of(0, 1, 2);
/** For corners that go round the edge. */
export const QUAD_INDICES = Uint16Array.of(0, 1, 2, 2, 3, 0);

/** Unlike the constructor, this turns -0 into 0. */
export function float32s(values: readonly number[]): Float32Array {
  return new Float32Array(values.map(f32));
}

/** u0, v0, u1, v1 for each pair u, v, through a page of the first stage. */
export function singleStageUvs(pairs: readonly number[], [u0, v0, du, dv]: UvTransform = WHOLE_TEXTURE): Float32Array {
  const uvs = new Float32Array(2 * pairs.length);
  for (let i = 0; i < pairs.length; i += 2) {
    uvs[2 * i] = f32(u0 + pairs[i] * du);
    uvs[2 * i + 1] = f32(v0 + pairs[i + 1] * dv);
  }
  return uvs;
}

const isWhole = (page: UvTransform): boolean => page[0] === 0 && page[1] === 0 && page[2] === 1 && page[3] === 1;
const pagedUvs = new WeakMap<Float32Array, Map<string, Float32Array>>();

/** Puts each stage's coordinates through its page. Results are kept: a material has few pages, and uses them again. */
export function throughPages(uvs: Float32Array, first: UvTransform, second: UvTransform = WHOLE_TEXTURE): Float32Array {
  if (isWhole(first) && isWhole(second)) return uvs;
  const origins = [first[0], first[1], second[0], second[1]];
  const scales = [first[2], first[3], second[2], second[3]];
  const known = remember(pagedUvs, uvs, () => new Map());
  return remember(known, `${origins} ${scales}`, () =>
    uvs.map((value, i) => f32(origins[i % 4] + value * scales[i % 4])),
  );
}

/** Convex polygons as fans of triangles. A corner is x, y, z in the world, then u and v. */
export function polygonMesh(
  polygons: readonly (readonly (readonly number[])[])[],
  page?: UvTransform,
): Pick<Draw, 'positions' | 'uvs' | 'indices'> {
  const [points, uvs, indices]: number[][] = [[], [], []];
  for (const corners of polygons) {
    const first = points.length / 3;
    for (let corner = first + 2; corner < first + corners.length; corner++) indices.push(first, corner - 1, corner);
    for (const [x, y, z, u, v] of corners) {
      points.push(x, y, z);
      uvs.push(u, v);
    }
  }
  return { positions: float32s(points), uvs: singleStageUvs(uvs, page), indices: Uint16Array.from(indices) };
}

/** Vertex colours for geometry that takes neither light nor fog, from bytes R, G, B, A. */
export function plainColors(vertexCount: number, colorOf: (vertex: number) => readonly number[]): Uint8Array {
  const colors = new Uint8ClampedArray(8 * vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    colors.set(colorOf(vertex), 8 * vertex);
    colors[8 * vertex + 7] = 255;
  }
  return new Uint8Array(colors.buffer);
}

export const BLACK = [0, 0, 0];

type Defaulted = 'target' | 'label' | 'world' | 'fogColor';

export interface FixedDraw extends Omit<Draw, Defaulted>, Partial<Pick<Draw, 'world' | 'fogColor'>> {
  readonly object: string;
  readonly part: string;
  readonly material?: MaterialSample;
}

/** A draw of sky, shadows, light discs or weather. It states its own pipeline and joins no queue. */
export function fixedDraw({ object, part, material, world = IDENTITY, fogColor = BLACK, ...rest }: FixedDraw): Draw {
  const label = {
    object,
    part,
    material: material?.material ?? null,
    materialPhase: material?.phase ?? null,
    sortKey: null,
    firstIndex: 0,
  };
  return { ...rest, target: 'main', label, world, fogColor };
}

/** One colour, as R, G, B bytes, over a whole target. */
export function screenFill(
  draw: Pick<FixedDraw, 'pass' | 'object' | 'part' | 'pipeline'>,
  { size, screen }: { readonly size: Size; readonly screen: View },
  color: readonly number[],
): Draw {
  // It overshoots, because the viewport's top and left edges fall exactly on pixel centres.
  const [right, bottom] = [size.width + 1, size.height + 1];
  return fixedDraw({
    ...draw,
    combiner: 'diffuse',
    view: screen,
    positions: float32s([-1, -1, 0, right, -1, 0, right, bottom, 0, -1, bottom, 0]),
    uvs: singleStageUvs(Array(8).fill(0)),
    colors: plainColors(4, () => [...color, 255]),
    indices: QUAD_INDICES,
    stages: [],
  });
}
