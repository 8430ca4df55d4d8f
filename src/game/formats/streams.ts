import { ByteReader, FormatError } from './byte-reader.ts';
import { type NresEntry, parseNres, sourceOf } from './nres.ts';

/** Both kinds of mesh store a texture coordinate as an unsigned 16-bit count of 1/1024. */
const UV_UNIT = 1024;

export interface Stream {
  readonly entry: NresEntry;
  readonly reader: ByteReader;
}

/** The members of a model or of `Land.msh`. They are found by numeric type, since their names repeat. */
export interface Streams {
  optional(type: number): Stream | null;
  required(type: number): Stream;
}

export function openStreams(bytes: Uint8Array, where: string): Streams {
  const entries = parseNres(sourceOf(bytes), where);
  const optional = (type: number): Stream | null => {
    const entry = entries.find((candidate) => candidate.type === type);
    if (!entry) return null;
    const payload = bytes.subarray(entry.offset, entry.offset + entry.size);
    return { entry, reader: new ByteReader(payload, `${where} stream ${type}`, entry.offset) };
  };
  const required = (type: number): Stream => {
    const stream = optional(type);
    if (!stream) throw new FormatError(where, bytes.length, `the directory has no stream of type ${type}`);
    return stream;
  };
  return { optional, required };
}

export function readPositions({ reader }: Stream): Float32Array {
  reader.recordCount(12);
  return new Float32Array(reader.rest()).map((value) => value + 0);
}

/** A stream of four bytes a vertex. */
export function vertexWords({ reader }: Stream, vertexCount: number): ArrayBuffer {
  const count = reader.recordCount(4);
  if (count < vertexCount) throw reader.error(`${count} records for ${vertexCount} vertices`);
  return reader.rest().slice(0, 4 * vertexCount);
}

export function readNormals(stream: Stream, vertexCount: number, unit: number): Float32Array {
  const bytes = new Int8Array(vertexWords(stream, vertexCount));
  const normals = new Float32Array(3 * vertexCount);
  for (let i = 0; i < normals.length; i++) normals[i] = Math.max(-1, bytes[i + Math.floor(i / 3)] / unit);
  return normals;
}

export function readUvs(stream: Stream, vertexCount: number): Float32Array {
  return new Float32Array(new Uint16Array(vertexWords(stream, vertexCount))).map((raw) => raw / UV_UNIT);
}
