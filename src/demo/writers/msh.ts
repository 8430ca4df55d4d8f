import { bytesOf } from '../../core/collections.ts';
import { type Box, boxAround, cornersOf } from '../../core/geometry.ts';
import { type Mat4, mat4, transformPoint, type Vec3, vec3 } from '../../core/math.ts';
import { ByteWriter, NONE } from './byte-writer.ts';
import {
  NO_SHARED_EDGES,
  packedFaceNormal,
  packNormals,
  packUvs,
  triangleNormal,
  writeSlotBounds,
  writeSphere,
} from './geometry.ts';
import { type KeyInput, matrixOfKey, writePoses } from './msh-poses.ts';
import { type NresEntryInput, streamEntry, writeNres } from './nres.ts';

/** Vertex data are flat lists, in the node's own space. */
export interface BatchInput {
  readonly positions: readonly number[];
  /** Counter-clockwise seen from the front. Default: the vertices in order. */
  readonly indices?: readonly number[];
  /** Default: that of the last triangle to use the vertex. */
  readonly normals?: readonly number[];
  readonly uvs?: readonly number[];
  readonly lightmapUvs?: readonly number[];
  /** A row of the WEAR table; default 0. */
  readonly material?: number;
  /** A row of its LIGHTMAPS; default none. */
  readonly lightmap?: number;
  readonly flags?: number;
  /** For a portal, the node beyond it. */
  readonly link?: number;
  readonly triangleFlags?: number;
}

export interface NodeInput {
  readonly name?: string;
  /** Default: none. */
  readonly parent?: number;
  readonly flags?: number;
  /** Default: one key at the parent's origin. */
  readonly keys?: readonly KeyInput[];
  /** The intact node at its finest level. */
  readonly batches?: readonly BatchInput[];
  /** Further slots, by `5 × state + lod`. */
  readonly otherSlots?: Readonly<Record<number, readonly BatchInput[]>>;
}

export interface MeshInput {
  readonly nodes: readonly NodeInput[];
  /** Places for units inside a building. */
  readonly waypoints?: readonly { readonly position: Vec3; readonly node: number }[];
}

const SLOTS_PER_NODE = 15;

export function writeMsh(mesh: MeshInput): Uint8Array {
  return writeNres(mshStreams(mesh));
}

/** The members of a mesh in their shipped order, for `writeNres`. */
export function mshStreams({ nodes, waypoints = [] }: MeshInput): NresEntryInput[] {
  const poses = writePoses(nodes.map((node) => node.keys ?? [{}]));
  const slots: FullBatch[][] = [];
  const [nodeTable, names, labels, paths] = [new ByteWriter(), new ByteWriter(), new ByteWriter(), new ByteWriter()];
  nodes.forEach((node, i) => {
    nodeTable.u16(node.flags ?? 0, node.parent ?? NONE, poses.nodes[i].mapStart, poses.nodes[i].lastKey);
    for (let place = 0; place < SLOTS_PER_NODE; place++) {
      const batches = place === 0 ? node.batches : node.otherSlots?.[place];
      nodeTable.u16(batches?.length ? slots.push(batches.map(withDefaults)) - 1 : NONE);
    }
    names.name(node.name ?? `node${i}`, 32);
    labels.label('');
  });
  for (const { position, node } of waypoints) paths.f32(...position).u32(0, node);

  const batches = slots.flat();
  const joined = (part: (batch: FullBatch) => readonly number[]): number[] =>
    ([] as number[]).concat(...batches.map(part));
  const positions = new Float32Array(joined((batch) => batch.positions));
  const hasLightmap = batches.some((batch) => batch.lightmap !== undefined);
  const stream = (type: number, stride: number, data: Uint8Array): NresEntryInput =>
    streamEntry(`Stream${type}`, type, stride, data);
  return [
    stream(1, 38, nodeTable.finish()),
    { ...stream(2, 68, slotTable(restBox(nodes), slots)), attr1: slots.length },
    stream(3, 12, bytesOf(positions)),
    stream(4, 4, packNormals(joined((batch) => batch.normals))),
    stream(5, 4, packUvs(joined((batch) => batch.uvs))),
    ...(hasLightmap ? [stream(18, 4, packUvs(joined((batch) => batch.lightmapUvs)))] : []),
    stream(15, 8, new Uint8Array((8 * positions.length) / 3)),
    stream(13, 20, batchTable(batches)),
    stream(6, 2, bytesOf(new Uint16Array(joined((batch) => batch.indices)))),
    stream(7, 16, triangleTable(batches)),
    { ...stream(8, 24, poses.keys), attr3: 4 },
    { ...stream(19, 2, poses.frameMap), attr2: poses.frameCount },
    stream(9, 32, names.finish()),
    { ...stream(10, 4, labels.finish()), attr3: 0 },
    { ...stream(17, 20, paths.finish()), attr3: 0 },
  ];
}

type FullBatch = BatchInput & Required<Pick<BatchInput, 'indices' | 'normals' | 'uvs' | 'lightmapUvs'>>;

function withDefaults(batch: BatchInput): FullBatch {
  const vertexCount = batch.positions.length / 3;
  const noUvs = new Array<number>(2 * vertexCount).fill(0);
  const { indices = [...Array(vertexCount).keys()], uvs = noUvs, lightmapUvs = noUvs } = batch;
  return { ...batch, indices, uvs, lightmapUvs, normals: batch.normals ?? flatNormals(batch.positions, indices) };
}

function flatNormals(positions: readonly number[], indices: readonly number[]): number[] {
  const normals = positions.map(() => 0);
  for (let i = 0; i < indices.length; i += 3) {
    const normal = triangleNormal(positions, indices[i], indices[i + 1], indices[i + 2]);
    for (const vertex of indices.slice(i, i + 3)) normals.splice(3 * vertex, 3, ...normal);
  }
  return normals;
}

function restBox(nodes: readonly NodeInput[]): Box {
  const matrices: Mat4[] = [];
  const points: number[] = [];
  for (const { parent, keys, batches = [] } of nodes) {
    const matrix = mat4.multiply(matrices[parent ?? NONE] ?? mat4.identity(), matrixOfKey(keys?.[0] ?? {}));
    matrices.push(matrix);
    for (const { positions } of batches) {
      points.push(...cornersOf(boxAround(positions)).flatMap((corner) => transformPoint(matrix, corner)));
    }
  }
  return boxAround(points.length > 0 ? points : [0, 0, 0]);
}

function slotTable(bounds: Box, slots: readonly (readonly FullBatch[])[]): Uint8Array {
  const out = new ByteWriter();
  out.f32(...cornersOf(bounds).flat());
  writeSphere(out, bounds);
  const { min, max } = bounds;
  const [x, y] = vec3.midpoint(min, max);
  out.f32(x, y, min[2], x, y, max[2], vec3.distance([x, y, min[2]], min));

  let [firstTriangle, firstBatch] = [0, 0];
  for (const batches of slots) {
    const triangleCount = batches.reduce((sum, batch) => sum + batch.indices.length / 3, 0);
    out.u16(firstTriangle, triangleCount, firstBatch, batches.length);
    writeSlotBounds(out, boxAround(([] as number[]).concat(...batches.map((batch) => batch.positions))));
    firstTriangle += triangleCount;
    firstBatch += batches.length;
  }
  return out.finish();
}

function batchTable(batches: readonly FullBatch[]): Uint8Array {
  const out = new ByteWriter();
  let [firstIndex, firstVertex] = [0, 0];
  for (const { flags = 0, material = 0, lightmap = 0xff, link = NONE, indices, positions } of batches) {
    out.u16(flags, 0).u8(material, lightmap).u16(link, indices.length).u32(firstIndex);
    out.u16(positions.length / 3).u32(firstVertex);
    firstIndex += indices.length;
    firstVertex += positions.length / 3;
  }
  return out.finish();
}

function triangleTable(batches: readonly FullBatch[]): Uint8Array {
  const words: number[] = [];
  for (const { triangleFlags = 0, indices, positions } of batches) {
    for (let i = 0; i < indices.length; i += 3) {
      const normal = packedFaceNormal(positions, indices, i);
      words.push(triangleFlags, NONE, NONE, NONE, normal[0], normal[1], normal[2], NO_SHARED_EDGES);
    }
  }
  return bytesOf(new Uint16Array(words));
}
