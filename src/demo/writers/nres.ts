import { ByteWriter } from './byte-writer.ts';

export interface NresEntryInput {
  readonly name: string;
  /** Four letters, or the number of a mesh stream. */
  readonly type: string | number;
  readonly data: Uint8Array;
  readonly attr1?: number;
  readonly attr2?: number;
  readonly attr3?: number;
}

const HEADER_SIZE = 16;
const ENTRY_SIZE = 64;
const TYPES_WITH_ATTR3: readonly (string | number)[] = ['WEAR', 'Texm', 'MESH'];

export function writeNres(entries: readonly NresEntryInput[]): Uint8Array {
  const offsets = [HEADER_SIZE];
  for (const [i, { data }] of entries.entries()) offsets.push(offsets[i] + 8 * Math.ceil(data.length / 8));
  const directoryOffset = offsets[entries.length];
  const file = new Uint8Array(directoryOffset + ENTRY_SIZE * entries.length);
  file.set(new ByteWriter().name('NRes', 4).u32(0x100, entries.length, file.length).finish());

  const directory = new ByteWriter();
  const sorted = entriesByName(entries);
  entries.forEach(({ name, type, data, attr1 = 0, attr2 = 0, attr3 }, i) => {
    file.set(data, offsets[i]);
    if (typeof type === 'string') directory.name(type, 4);
    else directory.u32(type);
    directory.u32(attr1, attr2, data.length, attr3 ?? Number(TYPES_WITH_ATTR3.includes(type)));
    directory.name(name, 35).zeros(1).u32(offsets[i], sorted[i]);
  });
  file.set(directory.finish(), directoryOffset);
  return file;
}

/** The game's table for binary search. */
function entriesByName(entries: readonly NresEntryInput[]): number[] {
  const names = entries.map(({ name }) => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()));
  return [...names.keys()].sort((a, b) => Number(names[a] > names[b]) - Number(names[a] < names[b]));
}

/** A member of a mesh: `attr1` counts its records and `attr3` is their size. */
export function streamEntry(name: string, type: number, stride: number, data: Uint8Array): NresEntryInput {
  return { name, type, data, attr1: data.length / stride, attr3: stride };
}
