import type { Draw } from '../../frame/frame.ts';
import { type Omissions, POINTS_OR_LINES } from '../counters.ts';
import { colorOf } from '../device/machine.ts';
import {
  type Geometry,
  isProjected,
  Primitive,
  streamsOf,
  triangleCountOf,
  type VertexStream,
  type VertexStreams,
} from '../device/vertices.ts';

export type TriangleList = Pick<Draw, 'positions' | 'inverseW' | 'uvs' | 'colors' | 'indices'>;

/** Indices have 16 bits, and Direct3D 7 takes no more vertices in a draw without them. */
const MAX_VERTICES = 2 ** 16;

/** The streams of a draw that can be drawn, or why it cannot. */
export function drawableStreams(geometry: Geometry): VertexStreams | string {
  if (geometry.primitive < Primitive.List || geometry.primitive > Primitive.Fan) return POINTS_OR_LINES;
  if (!geometry.indices && geometry.vertexCount > MAX_VERTICES) return 'they have more vertices than Direct3D 7 takes';
  return streamsOf(geometry);
}

/** For each recorded vertex, its place in the mesh plus one. All 0 between two meshes. */
const places = new Int32Array(MAX_VERTICES);

/** A triangle list of only the vertices that are used. `uvSets` says which recorded set each stage reads. */
export function meshOf(
  geometry: Geometry,
  streams: VertexStreams,
  uvSets: readonly number[],
  omissions: Omissions,
): TriangleList {
  const { primitive, indices: recorded, vertexCount, format } = geometry;
  const uvStreams = uvSets.map((set) => streams.uvs[set] ?? null);
  const isFiniteVertex = (vertex: number): boolean =>
    areFinite(streams.position, vertex, isProjected(format) ? 4 : 3) &&
    uvStreams.every((stream) => !stream || areFinite(stream, vertex, 2));
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let triangle = 0; triangle < triangleCountOf(geometry); triangle++) {
    const corners = cornersOf(primitive, triangle).map((i) => (recorded ? recorded.getUint16(2 * i, true) : i));
    if (corners.some((vertex) => vertex >= vertexCount)) {
      omissions.add({ counter: 'recording_triangles_skipped', cause: 'an index lies past the last vertex' });
    } else if (!corners.every((vertex) => places[vertex] > 0 || isFiniteVertex(vertex))) {
      omissions.add({ counter: 'recording_triangles_skipped', cause: 'a vertex is not finite' });
    } else {
      for (const vertex of corners) {
        places[vertex] ||= vertices.push(vertex);
        indices.push(places[vertex] - 1);
      }
    }
  }
  for (const vertex of vertices) places[vertex] = 0;

  const positions = new Float32Array(3 * vertices.length);
  const inverseW = isProjected(format) ? new Float32Array(vertices.length) : undefined;
  const uvs = new Float32Array(4 * vertices.length);
  const colors = new Uint8Array(8 * vertices.length);
  for (const [i, vertex] of vertices.entries()) {
    for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = floatAt(streams.position, vertex, axis);
    if (inverseW) inverseW[i] = floatAt(streams.position, vertex, 3);
    for (const [stage, stream] of uvStreams.entries()) {
      for (let axis = 0; stream && axis < 2; axis++) uvs[4 * i + 2 * stage + axis] = floatAt(stream, vertex, axis);
    }
    colors.set(streams.diffuse ? colorAt(streams.diffuse, vertex) : WHITE, 8 * i);
    colors.set(streams.specular ? colorAt(streams.specular, vertex) : NO_SPECULAR_OR_FOG, 8 * i + 4);
  }
  return { positions, ...(inverseW && { inverseW }), uvs, colors, indices: Uint16Array.from(indices) };
}

const WHITE = [255, 255, 255, 255];
const NO_SPECULAR_OR_FOG = [0, 0, 0, 255];

/** Every second triangle of a strip is reversed, so that all wind alike. */
function cornersOf(primitive: number, i: number): number[] {
  if (primitive === Primitive.List) return [3 * i, 3 * i + 1, 3 * i + 2];
  if (primitive === Primitive.Fan) return [0, i + 1, i + 2];
  return i % 2 === 0 ? [i, i + 1, i + 2] : [i + 1, i, i + 2];
}

function floatAt({ bytes, offset, stride }: VertexStream, vertex: number, index: number): number {
  return bytes.getFloat32(offset + stride * vertex + 4 * index, true);
}

function areFinite(stream: VertexStream, vertex: number, count: number): boolean {
  for (let i = 0; i < count; i++) if (!Number.isFinite(floatAt(stream, vertex, i))) return false;
  return true;
}

function colorAt({ bytes, offset, stride }: VertexStream, vertex: number): number[] {
  return colorOf(bytes.getUint32(offset + stride * vertex, true));
}
