/**
 * An object's name ends in its number, so deleting or inserting one renames all that follow. This pairs the objects of two
 * dumps by what they are and where they stand.
 */
import { remember } from '../../../core/collections.ts';
import type { FrameDump } from '../../dump-schema.ts';

const NUMBERED = /^(.*) #(\d+)$/;
/** The building in the name of a part of the ground. */
export const FOUNDATION_OWNER = /(?<=^foundation of ).* #\d+(?= run )/;

/** For an object of the expected dump, its name in the actual one. Null if it is gone and another has taken its name. */
export type Renumbering = ReadonlyMap<string, string | null>;

interface NumberedObject {
  readonly name: string;
  readonly model: string;
  readonly number: number;
  /** Its foundation's vertices and, for each of its draws that has a matrix, the model, the part and that matrix. */
  readonly places: string[];
}

/** Holds only the objects whose names changed. */
export function findRenumbering(expected: FrameDump, actual: FrameDump): Renumbering {
  const [before, after] = [objectsOf(expected), objectsOf(actual)];
  const byPlace = new Map<string, NumberedObject[]>();
  for (const object of after) for (const place of object.places) remember(byPlace, place, () => []).push(object);
  const free = new Map(after.map((object) => [object.name, object]));
  const partners = new Map<NumberedObject, NumberedObject>();
  const pair = (object: NumberedObject, name: string | undefined): void => {
    const partner = free.get(name ?? '');
    if (!partner || partners.has(object)) return;
    partners.set(object, partner);
    free.delete(partner.name);
  };
  for (const isOwnNameOnly of [true, false]) {
    for (const object of before) {
      const inSamePlace = object.places.flatMap((place) => byPlace.get(place) ?? []);
      pair(object, inSamePlace.find(({ name }) => (isOwnNameOnly ? name === object.name : free.has(name)))?.name);
    }
  }

  // One that has moved, or has no draw with a matrix, has changed its number as one of its neighbours has.
  const standing = new Map(partners);
  for (const inOrder of [before, before.toReversed()]) {
    let step = 0;
    for (const object of inOrder) {
      step = (standing.get(object)?.number ?? object.number + step) - object.number;
      pair(object, `${object.model} #${object.number + step}`);
    }
  }
  const taken = new Set([...partners.values()].map(({ name }) => name));
  return new Map(
    before.flatMap((object): [string, string | null][] => {
      const name = partners.get(object)?.name ?? (taken.has(object.name) ? null : object.name);
      return name === object.name ? [] : [[object.name, name]];
    }),
  );
}

/** What to look for in the actual dump. */
export function nameAfter(renumbering: Renumbering, name: string): string {
  return renumbering.has(name) ? (renumbering.get(name) ?? `${name}, as it was`) : name;
}

/** By number. */
function objectsOf({ draws }: FrameDump): NumberedObject[] {
  const objects = new Map<string, NumberedObject>();
  for (const { source, matrices, hashes } of draws) {
    const building = FOUNDATION_OWNER.exec(source.part)?.[0];
    const [name, model, number] = NUMBERED.exec(building ?? source.object) ?? [];
    if (name === undefined) continue;
    const { places } = remember(objects, name, () => ({ name, model, number: Number(number), places: [] }));
    if (building) places.push(`${model} ${hashes.positions}`);
    else if (matrices.world) places.push(`${model} ${source.part} ${matrices.world}`);
  }
  return [...objects.values()].sort((a, b) => a.number - b.number);
}
