import { ByteWriter, type Reference } from './byte-writer.ts';

/** The payload of an entry of `objects.rlb`, whose type is the object's class. `undefined` is an empty slot. */
export function writePrototype(slots: readonly (Reference | undefined)[]): Uint8Array {
  const out = new ByteWriter();
  for (const slot of slots) out.reference(slot ?? { archive: '', name: '' });
  return out.finish();
}
