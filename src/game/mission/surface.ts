import { type Sphere, sphereAround } from '../../core/geometry.ts';

/** The triangles of one range, with only the vertices that they use, numbered in the order of first use. */
export interface Surface {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** u0, v0, u1, v1 a vertex, before any page transform. */
  readonly uvs: Float32Array;
  readonly indices: Uint16Array;
  readonly bounds: Sphere;
}

export interface SurfaceVertex {
  readonly position: ArrayLike<number>;
  readonly normal: ArrayLike<number>;
  readonly uv: ArrayLike<number>;
}

/** `corners` has three for each triangle; equal ones become one vertex. */
export function buildSurface<Corner>(
  corners: ArrayLike<Corner>,
  vertexOf: (corner: Corner) => SurfaceVertex,
): { surface: Surface; vertices: Corner[] } {
  const numbers = new Map<Corner, number>();
  const indices = new Uint16Array(corners.length);
  for (let i = 0; i < corners.length; i++) {
    const known = numbers.get(corners[i]);
    indices[i] = known ?? numbers.size;
    if (known === undefined) numbers.set(corners[i], numbers.size);
  }
  const positions = new Float32Array(3 * numbers.size);
  const normals = new Float32Array(3 * numbers.size);
  const uvs = new Float32Array(4 * numbers.size);
  const vertices = [...numbers.keys()];
  vertices.forEach((corner, number) => {
    const { position, normal, uv } = vertexOf(corner);
    for (let i = 0; i < 3; i++) {
      positions[3 * number + i] = position[i];
      normals[3 * number + i] = normal[i];
    }
    for (let i = 0; i < 4; i++) uvs[4 * number + i] = uv[i];
  });
  const surface = { positions, normals, uvs, indices, bounds: sphereAround(positions) };
  return { surface, vertices };
}
