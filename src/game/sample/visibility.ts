import { ascending } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import { type NodeTest, nodesInView, roomsHolding } from '../mission/rooms.ts';
import type { PendingSample } from './sample-schema.ts';

export type ObjectView = Pick<PendingSample, 'camera' | 'poses' | 'rules' | 'hiddenObjects'>;

/** For each object, which of its nodes are drawn, with the effect sprites on them. */
export function drawnNodes({ objects }: Mission, { camera, poses, rules, hiddenObjects }: ObjectView): NodeTest[] {
  const hidden = new Set(hiddenObjects);
  return objects.map((object, index) => {
    if (hidden.has(index)) return () => false;
    return rules.rooms === 'portals' ? nodesInView(object, poses[index], camera) : () => true;
  });
}

/** Whether the eye is in a room. A building that the user has hidden has none. */
export function isIndoors({ objects }: Mission, { camera, poses, hiddenObjects }: ObjectView): boolean {
  return objects.some(
    (object, index) => roomsHolding(object, poses[index], camera.eye).length > 0 && !hiddenObjects.includes(index),
  );
}

/**
 * Each of `wanted` is a name as the dump gives it (`hero #3`), either half of one, or a name that the mission gives.
 */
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
