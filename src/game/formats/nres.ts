import { LIMITS } from '../../core/limits.ts';
import { ByteReader } from './byte-reader.ts';
import { decodeGameText } from './names.ts';

const HEADER_BYTES = 16;
const ENTRY_BYTES = 64;
const NAME_BYTES = 36;

/** Bytes that need not all be in memory: `Textures.lib` is 57 MB, and a mission uses a fraction of it. */
export interface ByteSource {
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

export function sourceOf(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

export interface NresEntry {
  /** A small integer for a mesh stream, else four letters: see `typeName`. */
  readonly type: number;
  readonly attr1: number;
  readonly attr2: number;
  readonly size: number;
  readonly attr3: number;
  readonly name: string;
  readonly offset: number;
}

export function typeName(entry: NresEntry): string {
  return String.fromCharCode(...[0, 8, 16, 24].map((shift) => (entry.type >>> shift) & 0xff));
}

/** Reads the header and the directory, and no payload. */
export function parseNres(source: ByteSource, where: string): NresEntry[] {
  const header = new ByteReader(source.read(0, Math.min(HEADER_BYTES, source.size)), where);
  header.expectMagic('NRes');
  header.expectU32(0x100, 'the version');
  const count = header.i32();
  const length = header.u32();
  if (length !== source.size) {
    const cause = length > source.size ? 'it was cut short' : 'bytes were added to it';
    throw header.error(`it has ${source.size} bytes, where its header says ${length}; ${cause}`, 12);
  }
  const directoryOffset = source.size - ENTRY_BYTES * count;
  if (count < 0 || directoryOffset < HEADER_BYTES) {
    throw header.error(`${count} entries cannot fit in ${source.size} bytes`, 8);
  }
  if (count > LIMITS.archiveEntries) throw header.error(`${count} entries; the limit is ${LIMITS.archiveEntries}`, 8);

  const directory = new ByteReader(source.read(directoryOffset, ENTRY_BYTES * count), where, directoryOffset);
  return directory.records(ENTRY_BYTES, () => readEntry(directory, directoryOffset));
}

function readEntry(reader: ByteReader, dataEnd: number): NresEntry {
  const start = reader.offset;
  const [type, attr1, attr2, size, attr3] = reader.repeat(5, () => reader.u32());
  const nameField = reader.bytes(NAME_BYTES);
  const nameLength = nameField.indexOf(0);
  if (nameLength < 0) throw reader.error('the entry name has no NUL', start);
  const name = decodeGameText(nameField.subarray(0, nameLength));
  const offset = reader.u32();
  if (offset < HEADER_BYTES || offset + size > dataEnd) {
    throw reader.error(`entry "${name}" (${size} bytes at ${offset}) lies outside the data area`, start);
  }
  return { type, attr1, attr2, size, attr3, name, offset };
}
