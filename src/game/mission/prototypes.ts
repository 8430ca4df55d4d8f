import { foldCase, type Reference } from '../formats/names.ts';
import type { GameReader } from './game-reader.ts';
import { Entries } from './resources.ts';

export const REGISTRY = 'objects.rlb';
/** Shipped prototypes refer to one another one level deep. */
const MOST_LINKED_PROTOTYPES = 32;

export const PrototypeClass = { Unit: 'BTLU', Building: 'FORT', MountedPart: 'EXTO' } as const;

export interface Prototype {
  readonly name: string;
  /** The type of the entry first looked up, so a building stays `FORT` although its body is a `BTLU`. */
  readonly class: string;
  readonly slots: readonly Reference[];
}

/** A prototype with the slots of those that it refers to in place of the references. */
export function resolvePrototype(reader: GameReader, name: string, user: string): Prototype | null {
  const visited = new Set<string>();
  const resolve = (entry: string): Prototype | null => {
    if (visited.has(foldCase(entry)) || visited.size >= MOST_LINKED_PROTOTYPES) return null;
    visited.add(foldCase(entry));
    const prototype = reader.entry(Entries.prototype, { archive: REGISTRY, entry }, user);
    const expand = (slot: Reference): readonly Reference[] =>
      foldCase(slot.archive) === REGISTRY ? (resolve(slot.entry)?.slots ?? []) : [slot];
    return prototype && { ...prototype, slots: prototype.slots.flatMap(expand) };
  };
  return resolve(name);
}

export function slotOf({ slots }: Prototype, extension: string): Reference | null {
  return slots.find(({ entry }) => foldCase(entry).endsWith(extension)) ?? null;
}
