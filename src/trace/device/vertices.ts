import { InputError } from '../../core/errors.ts';
import { blobOf, type Call, type CallValue, listOf, structOf, wordOf } from '../stream/values.ts';

/** `D3DPT_…`. Points and lines come before these. */
export const Primitive = { List: 4, Strip: 5, Fan: 6 } as const;

/** `D3DFVF_…` */
export const Format = {
  PositionMask: 0xe,
  Position: 2,
  Projected: 4,
  Normal: 0x10,
  Reserved: 0x20,
  Diffuse: 0x40,
  Specular: 0x80,
} as const;

/** One component of all vertices. */
export interface VertexStream {
  readonly bytes: DataView;
  readonly offset: number;
  readonly stride: number;
}

export interface VertexStreams {
  readonly position: VertexStream;
  readonly diffuse: VertexStream | null;
  readonly specular: VertexStream | null;
  readonly uvs: readonly VertexStream[];
}

export interface Geometry {
  readonly primitive: number;
  readonly format: number;
  readonly vertexCount: number;
  /** u16. Null takes the vertices in order. */
  readonly indices: DataView | null;
  /** Whole vertices one after the other; or streams of their own; or why the recording does not hold them. */
  readonly vertices: DataView | VertexStreams | string;
  /** What this draw keeps alive. */
  readonly byteLength: number;
}

export function triangleCountOf({ primitive, vertexCount, indices }: Geometry): number {
  const corners = indices ? indices.byteLength / 2 : vertexCount;
  if (primitive === Primitive.List) return Math.floor(corners / 3);
  return primitive === Primitive.Strip || primitive === Primitive.Fan ? Math.max(0, corners - 2) : 0;
}

export function isProjected(format: number): boolean {
  return (format & Format.PositionMask) === Format.Projected;
}

export function uvSetCountOf(format: number): number {
  return Math.min(8, (format >> 8) & 15);
}

/** Two bits for each set, from bit 16 on, give it 2, 3, 4 or 1 numbers. */
function uvBytesOf(format: number, set: number): number {
  return [8, 12, 16, 4][(format >>> (16 + 2 * set)) & 3];
}

/** Formats above `Projected` add one blend weight each. */
function positionBytesOf(format: number): number {
  const kind = format & Format.PositionMask;
  return kind <= Format.Projected ? 8 + 2 * kind : 4 + 2 * kind;
}

function colorsOffsetOf(format: number): number {
  return positionBytesOf(format) + (format & Format.Normal ? 12 : 0) + (format & Format.Reserved ? 4 : 0);
}

export function strideOf(format: number): number {
  let stride = colorsOffsetOf(format) + (format & Format.Diffuse ? 4 : 0) + (format & Format.Specular ? 4 : 0);
  for (let set = 0; set < uvSetCountOf(format); set++) stride += uvBytesOf(format, set);
  return stride;
}

/** The streams of a draw, each long enough for its vertices; or why it has none. */
export function streamsOf({ vertices, format, vertexCount }: Geometry): VertexStreams | string {
  if (typeof vertices === 'string') return vertices;
  const sets: number[] = [];
  for (let set = 0; set < uvSetCountOf(format); set++) sets.push(uvBytesOf(format, set));
  if ((format & Format.PositionMask) === 0 || sets.includes(4)) return 'their vertex format is not supported';
  const streams = vertices instanceof DataView ? interleaved(vertices, format, sets) : vertices;
  const holds = (stream: VertexStream | null, size: number): boolean =>
    !stream || stream.offset + stream.stride * (vertexCount - 1) + size <= stream.bytes.byteLength;
  const isWhole =
    holds(streams.position, isProjected(format) ? 16 : 12) &&
    [streams.diffuse, streams.specular].every((stream) => holds(stream, 4)) &&
    streams.uvs.every((stream) => holds(stream, 8));
  return isWhole ? streams : NOT_RECORDED;
}

function interleaved(bytes: DataView, format: number, uvSizes: readonly number[]): VertexStreams {
  const stride = strideOf(format);
  let end = colorsOffsetOf(format);
  const next = (size: number): VertexStream => {
    end += size;
    return { bytes, offset: end - size, stride };
  };
  return {
    position: { bytes, offset: 0, stride },
    diffuse: format & Format.Diffuse ? next(4) : null,
    specular: format & Format.Specular ? next(4) : null,
    uvs: uvSizes.map(next),
  };
}

const NOT_RECORDED = 'the recording does not hold their vertices';

const NO_BYTES = new Uint8Array();
const SLAB_BYTES = 256 * 1024;
let slab = { bytes: NO_BYTES, buffer: NO_BYTES.buffer, used: 0 };

/** Copies share slabs, because memory of its own for each of millions of draws would take longer than all else. */
function copyOf(bytes: Uint8Array): DataView {
  if (slab.used + bytes.length > slab.bytes.length) {
    const { buffer } = Buffer.allocUnsafeSlow(Math.max(SLAB_BYTES, bytes.length));
    slab = { bytes: new Uint8Array(buffer), buffer, used: 0 };
  }
  slab.bytes.set(bytes, slab.used);
  slab.used += bytes.length;
  return new DataView(slab.buffer, slab.used - bytes.length, bytes.length);
}

/** An `IDirect3DVertexBuffer7`. */
export class VertexBuffer {
  readonly format: number;
  readonly byteLength: number;
  #bytes: Buffer | string = NOT_RECORDED;
  /** How much of `#bytes` draws have copied. */
  #copiedBytes = 0;

  constructor(format: number, vertexCount: number) {
    this.format = format;
    this.byteLength = strideOf(format) * vertexCount;
  }

  /** Each lock records the whole buffer, however little of it changed. */
  write(bytes: Uint8Array): void {
    const kept = bytes.subarray(0, this.byteLength);
    const old = this.#bytes;
    if (typeof old !== 'string' && old.length === kept.length && this.#copiedBytes <= old.length) old.set(kept);
    else this.#bytes = Buffer.from(kept);
    this.#copiedBytes = 0;
  }

  lose(cause: string): void {
    this.#bytes = cause;
  }

  /**
   * A buffer that is refilled for each draw must not be kept whole by each, and one that never changes must not be
   * copied for each. So draws get copies until those add up to the buffer, and share it from then on.
   */
  take(first: number, count: number): Pick<Geometry, 'vertices' | 'byteLength'> {
    if (typeof this.#bytes === 'string') return { vertices: this.#bytes, byteLength: 0 };
    const stride = strideOf(this.format);
    const range = this.#bytes.subarray(stride * first, stride * (first + count));
    if (this.#copiedBytes > this.#bytes.length)
      return { vertices: new DataView(range.buffer, range.byteOffset, range.length), byteLength: 0 };
    this.#copiedBytes += range.length;
    return { vertices: copyOf(range), byteLength: range.length };
  }
}

export type VertexSource = 'memory' | 'strided' | 'buffer';

/**
 * The six draw calls differ in two arguments. All have the primitive in place 1 and the number of vertices in place 4;
 * the indexed ones go on with the indices and their number. Everything is copied, since blobs are views of the stream.
 */
export function geometryOf(
  { args }: Call,
  source: VertexSource,
  isIndexed: boolean,
  buffer: VertexBuffer | null,
  fileName: string,
): Geometry {
  let vertexCount = wordOf(args[4]);
  const indices = isIndexed ? indicesOf(args[5], wordOf(args[6]), fileName) : null;
  const format = source === 'buffer' ? (buffer?.format ?? 0) : wordOf(args[2]);
  let taken: Pick<Geometry, 'vertices' | 'byteLength'>;
  if (source === 'buffer') {
    let skipped = 0;
    if (indices) [skipped, vertexCount] = narrowToUsed(indices, vertexCount);
    taken = buffer?.take(wordOf(args[3]) + skipped, vertexCount) ?? { vertices: NOT_RECORDED, byteLength: 0 };
  } else if (source === 'strided') {
    taken = stridedOf(args[3], format);
  } else {
    if (typeof args[3] === 'number') throw tooOld(fileName, 'holds no vertices');
    const vertices = copyOf(blobOf(args[3]) ?? NO_BYTES);
    taken = { vertices, byteLength: vertices.byteLength };
  }
  const byteLength = taken.byteLength + (indices?.byteLength ?? 0);
  return { primitive: wordOf(args[1]), format, vertexCount, indices, vertices: taken.vertices, byteLength };
}

/**
 * A draw may name all of a buffer and index one packet in it, and a copy of it all for each draw would take gigabytes.
 * Gives the first vertex that is used and the number from there to the last, and makes the indices count from it.
 */
function narrowToUsed(indices: DataView, vertexCount: number): [first: number, count: number] {
  if (2 * vertexCount <= indices.byteLength) return [0, vertexCount];
  let [first, end] = [vertexCount, 0];
  for (let at = 0; at < indices.byteLength; at += 2) {
    const vertex = indices.getUint16(at, true);
    first = Math.min(first, vertex);
    end = Math.max(end, vertex + 1);
  }
  for (let at = 0; at < indices.byteLength; at += 2) indices.setUint16(at, indices.getUint16(at, true) - first, true);
  return [first, Math.max(0, Math.min(end, vertexCount) - first)];
}

function indicesOf(value: CallValue, count: number, fileName: string): DataView {
  const blob = blobOf(value) ?? NO_BYTES;
  if (blob.length < 2 * count) throw tooOld(fileName, 'holds only a part of each list of indices, and no texels');
  return copyOf(blob.length === 2 * count ? blob : blob.subarray(0, 2 * count));
}

function tooOld(fileName: string, sign: string): InputError {
  return new InputError(
    `${fileName}: made by an apitrace that is too old (release 13.0 or earlier): it ${sign}. ` +
      'Record again with a build from 10 December 2025 or later',
  );
}

function stridedOf(value: CallValue, format: number): Pick<Geometry, 'vertices' | 'byteLength'> {
  const data = structOf(value);
  let byteLength = 0;
  let isWhole = true;
  const streamOf = (member: CallValue): VertexStream => {
    const component = structOf(member);
    const bytes = copyOf(blobOf(component.member('lpvData')) ?? NO_BYTES);
    const stride = component.word('dwStride');
    byteLength += bytes.byteLength;
    isWhole &&= stride > 0;
    return { bytes, offset: 0, stride };
  };
  const sets = listOf(data.member('textureCoords'));
  const streams = {
    position: streamOf(data.member('position')),
    diffuse: format & Format.Diffuse ? streamOf(data.member('diffuse')) : null,
    specular: format & Format.Specular ? streamOf(data.member('specular')) : null,
    uvs: Array.from({ length: uvSetCountOf(format) }, (_, set) => streamOf(sets[set])),
  };
  return { vertices: isWhole ? streams : 'apitrace does not record a stream of stride 0', byteLength };
}
