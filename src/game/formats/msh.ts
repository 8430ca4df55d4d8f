import { once } from '../../core/collections.ts';
import { type Box, boxAround, type Sphere } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { type ByteReader, type OnOddity, refuseOddity } from './byte-reader.ts';
import { openStreams, readNormals, readPositions, readUvs, type Stream, type Streams } from './streams.ts';

const StreamType = {
  Nodes: 1,
  Slots: 2,
  Positions: 3,
  Normals: 4,
  Uvs: 5,
  Indices: 6,
  Triangles: 7,
  Keys: 8,
  NodeNames: 9,
  Batches: 13,
  VertexColors: 16,
  PathGraph: 17,
  LightmapUvs: 18,
  FrameMap: 19,
} as const;

const NONE = 0xffff;
const NO_LIGHTMAP = 0xff;
const DESCRIPTOR_BYTES = 16;
const NAME_BYTES = 32;
/** The node stride of the shipped test mesh `MTCHECK.MSH`, whose layout nobody knows. */
const UNKNOWN_NODE_STRIDE = 24;

export const NodeFlag = {
  Interior: 0x1,
  StartsCell: 0x4,
  HidesChildren: 0x10,
  CockpitShell: 0x20,
  CastsNoShadow: 0x40,
} as const;

export const BatchFlag = {
  TwoSided: 0x2,
  SampledByFraction: 0x4,
  Portal: 0x8,
  Sign: 0x10,
  Suppressed: 0x20,
  Invisible: 0x40,
  Transparent: 0x100,
  NoCameraHit: 0x200,
  FacesAsOne: 0x4000,
} as const;

export const TriangleFlag = { SeeThrough: 0x4, Glass: 0x20 } as const;

export interface MeshNode {
  readonly name: string;
  readonly flags: number;
  readonly parent: number | null;
  /** Where the node's run starts in `frameMap`; null when it is not animated. */
  readonly mapStart: number | null;
  readonly lastKey: number;
  /** The slot of the intact state at the finest level. */
  readonly slot: number | null;
  /** The same at levels 1 to 3. */
  readonly coarseSlots: readonly (number | null)[];
  /** What the unit's own camera sees of it. */
  readonly firstPersonSlot: number | null;
}

interface MeshSlot {
  readonly firstTriangle: number;
  readonly triangleCount: number;
  readonly firstBatch: number;
  readonly batchCount: number;
  /** Both in the node's space. */
  readonly box: Box;
  readonly sphere: Sphere;
}

export interface MeshBatch {
  readonly flags: number;
  readonly materialRow: number;
  readonly lightmapRow: number | null;
  /** For a portal, the node beyond it. */
  readonly link: number | null;
  readonly indexCount: number;
  readonly firstIndex: number;
  readonly baseVertex: number;
}

export interface PoseKey {
  readonly translation: Vec3;
  readonly time: number;
  /** w, x, y, z as stored, which is the conjugate of the textbook rotation. Not always of unit length. */
  readonly rotation: readonly number[];
}

export interface Mesh {
  readonly nodes: readonly MeshNode[];
  readonly slots: readonly MeshSlot[];
  readonly batches: readonly MeshBatch[];
  /** Both in posed model space. */
  readonly box: Box;
  readonly sphere: Sphere;
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly lightmapUvs: Float32Array | null;
  readonly hasVertexColors: boolean;
  readonly indices: Uint16Array;
  /** One a triangle, for segment queries; empty when the mesh has no collision. */
  readonly triangles: readonly { readonly flags: number; readonly normal: Vec3 }[];
  /** Empty when every pose is the identity. */
  readonly keys: readonly PoseKey[];
  readonly frameMap: Uint16Array;
  readonly frameCount: number;
  /** The places inside a building at which a mission can put a unit. */
  readonly pathVertices: readonly { readonly position: Vec3; readonly node: number }[];
}

export function parseMesh(bytes: Uint8Array, where: string, onOddity: OnOddity = refuseOddity): Mesh {
  const streams = openStreams(bytes, where);
  const vertices = readVertices(streams);
  const indices = readWords(streams.required(StreamType.Indices));
  const batches = readBatches(streams.required(StreamType.Batches).reader, indices, vertices.positions.length / 3);
  const { box, sphere, slots } = readSlots(streams.required(StreamType.Slots).reader, batches.length);
  const animation = readAnimation(streams);
  const triangles = once(readTriangles(streams.optional(StreamType.Triangles), slots, onOddity));
  return {
    ...vertices,
    ...animation,
    nodes: readNodes(streams, slots.length, animation),
    slots,
    batches,
    box,
    sphere,
    indices,
    get triangles() {
      return triangles();
    },
    pathVertices: readPathVertices(streams.optional(StreamType.PathGraph)),
  };
}

function orNull(value: number, none: number = NONE): number | null {
  return value === none ? null : value;
}

function readWords({ reader }: Stream): Uint16Array {
  reader.recordCount(2);
  return new Uint16Array(reader.rest());
}

function readVertices(
  streams: Streams,
): Pick<Mesh, 'positions' | 'normals' | 'uvs' | 'lightmapUvs' | 'hasVertexColors'> {
  const positions = readPositions(streams.required(StreamType.Positions));
  const count = positions.length / 3;
  const normals = streams.optional(StreamType.Normals);
  const uvs = streams.optional(StreamType.Uvs);
  const lightmapUvs = streams.optional(StreamType.LightmapUvs);
  return {
    positions,
    normals: normals ? readNormals(normals, count, 127) : new Float32Array(3 * count),
    uvs: uvs ? readUvs(uvs, count) : new Float32Array(2 * count),
    lightmapUvs: lightmapUvs && readUvs(lightmapUvs, count),
    hasVertexColors: streams.optional(StreamType.VertexColors) !== null,
  };
}

/** Drawing does not use these descriptors, so they are read when first needed, and a table that is not whole counts as absent. */
function readTriangles(stream: Stream | null, slots: readonly MeshSlot[], onOddity: OnOddity): () => Mesh['triangles'] {
  if (!stream) return () => [];
  const { reader } = stream;
  const needed = slots.reduce((most, slot) => Math.max(most, slot.firstTriangle + slot.triangleCount), 0);
  if (reader.remaining % DESCRIPTOR_BYTES !== 0 || reader.remaining < needed * DESCRIPTOR_BYTES) {
    onOddity(reader.error(`${reader.remaining} bytes do not hold ${needed} whole triangle descriptors`));
    return () => [];
  }
  return () =>
    reader.records(DESCRIPTOR_BYTES, () => {
      const flags = reader.u16();
      reader.skip(6);
      return { flags, normal: reader.repeat(3, () => reader.i16() / 32767) };
    });
}

function readBatches(reader: ByteReader, indices: Uint16Array, vertexCount: number): MeshBatch[] {
  let triangleCount = 0;
  return reader.records(20, (index) => {
    const flags = reader.u32();
    const materialRow = reader.u8();
    const lightmapRow = orNull(reader.u8(), NO_LIGHTMAP);
    const link = orNull(reader.u16());
    const indexCount = reader.u16();
    const firstIndex = reader.u32();
    reader.skip(2);
    const baseVertex = reader.u32();

    if (indexCount % 3 !== 0) throw reader.error(`batch ${index} has ${indexCount} indices, not a multiple of 3`);
    triangleCount += indexCount / 3;
    if (triangleCount > LIMITS.missionTriangles) throw reader.error(`more than ${LIMITS.missionTriangles} triangles`);
    reader.expectRange(`batch ${index}: index`, firstIndex, indexCount, indices.length);
    let highest = -1;
    for (let i = firstIndex; i < firstIndex + indexCount; i++) highest = Math.max(highest, indices[i]);
    if (highest >= 0) reader.expectRange(`batch ${index}: vertex`, baseVertex + highest, 1, vertexCount);
    return { flags, materialRow, lightmapRow, link, indexCount, firstIndex, baseVertex };
  });
}

function readSphere(reader: ByteReader): Sphere {
  return { center: reader.vec3(), radius: reader.f32() };
}

function readSlots(reader: ByteReader, batchTotal: number): Pick<Mesh, 'box' | 'sphere' | 'slots'> {
  const corners = reader.repeat(8 * 3, () => reader.f32());
  const sphere = readSphere(reader);
  reader.skip(28);
  const slots = reader.records(68, (index) => {
    const [firstTriangle, triangleCount, firstBatch, batchCount] = reader.repeat(4, () => reader.u16());
    reader.expectRange(`slot ${index}: batch`, firstBatch, batchCount, batchTotal);
    const box = { min: reader.vec3(), max: reader.vec3() };
    return { firstTriangle, triangleCount, firstBatch, batchCount, box, sphere: readSphere(reader) };
  });
  return { box: boxAround(corners), sphere, slots };
}

export type Animation = Pick<Mesh, 'keys' | 'frameMap' | 'frameCount'>;

function readAnimation(streams: Streams): Animation {
  const reader = streams.optional(StreamType.Keys)?.reader;
  const keys = reader?.records(24, () => ({
    translation: reader.vec3(),
    time: reader.f32(),
    rotation: reader.repeat(4, () => reader.i16() / 32767),
  }));
  const map = streams.optional(StreamType.FrameMap);
  return { keys: keys ?? [], frameMap: map ? readWords(map) : new Uint16Array(), frameCount: map?.entry.attr2 ?? 0 };
}

function readNodes(streams: Streams, slotCount: number, { keys, frameMap, frameCount }: Animation): MeshNode[] {
  const { entry, reader } = streams.required(StreamType.Nodes);
  if (entry.attr3 === UNKNOWN_NODE_STRIDE) return [];
  const names = readNodeNames(streams.optional(StreamType.NodeNames));

  return reader.records(38, (index) => {
    const flags = reader.u16();
    const parent = orNull(reader.u16());
    const mapStart = orNull(reader.u16());
    const lastKey = reader.u16();
    const slots = reader.repeat(15, () => orNull(reader.u16()));

    if (parent !== null && parent >= index)
      throw reader.error(`node ${index} has parent ${parent}, which is not before it`);
    for (const slot of slots) if (slot !== null) reader.expectRange(`node ${index}: slot`, slot, 1, slotCount);
    if (keys.length > 0) {
      reader.expectRange(`node ${index}: key`, lastKey, 1, keys.length);
      if (mapStart !== null) reader.expectRange(`node ${index}: frame map word`, mapStart, frameCount, frameMap.length);
    }
    return {
      name: names[index] ?? '',
      flags,
      parent,
      mapStart,
      lastKey,
      slot: slots[0],
      coarseSlots: slots.slice(1, 4),
      firstPersonSlot: slots[4],
    };
  });
}

/** Names serve only messages, so a table of any size will do. A node without a whole record has no name. */
function readNodeNames(stream: Stream | null): string[] {
  if (!stream) return [];
  const { reader } = stream;
  return reader.repeat(Math.floor(reader.remaining / NAME_BYTES), () => reader.name(NAME_BYTES));
}

function readPathVertices(stream: Stream | null): Mesh['pathVertices'] {
  if (!stream || stream.entry.size === 0) return [];
  const { entry, reader } = stream;
  return reader.repeat(entry.attr1, () => {
    const position = reader.vec3();
    reader.skip(4);
    return { position, node: reader.u32() };
  });
}
