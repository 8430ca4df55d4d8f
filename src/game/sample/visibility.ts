import { ascending } from '../../core/collections.ts';
import { objectsNamed } from '../../frame/object-names.ts';
import type { Mission } from '../mission/mission.ts';
import { namesOf } from '../mission/objects.ts';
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

/** The numbers of the objects that `--hide-object` names. */
export function objectsToHide({ objects }: Mission, wanted: readonly string[]): number[] {
  const found = wanted.flatMap((text) => objectsNamed(objects.map(namesOf), text, '--hide-object'));
  return [...new Set(found)].sort(ascending);
}
