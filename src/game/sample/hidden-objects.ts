import { ascending } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import type { WorldObject } from '../mission/objects.ts';

/** Each of `wanted` is a name as the dump gives it (`hero #3`), either half of one, or a name that the mission gives. */
export function findObjects(objects: readonly WorldObject[], wanted: readonly string[]): number[] {
  const found = wanted.flatMap((text) => {
    const matches = objects.flatMap(({ name, source }, index) => {
      const spellings = [name, name.replace(/ #\d+$/, ''), `#${index}`, `${index}`, source.name];
      return text !== '' && spellings.map(foldCase).includes(foldCase(text)) ? [index] : [];
    });
    if (matches.length > 0) return matches;
    throw new InputError(
      `--hide-object: the mission has no object "${text}". It has: ${objects.map(({ name }) => name).join(', ')}`,
    );
  });
  return [...new Set(found)].sort(ascending);
}
