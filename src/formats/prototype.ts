import { ByteReader } from './byte-reader.ts';
import type { Reference } from './names.ts';

/** An entry of `objects.rlb`: the resources that make up one kind of object. Empty slots are dropped. */
export function parsePrototype(bytes: Uint8Array, where: string): Reference[] {
  const reader = new ByteReader(bytes, where);
  return reader.records(64, () => reader.reference()).filter(({ archive, entry }) => archive !== '' && entry !== '');
}
