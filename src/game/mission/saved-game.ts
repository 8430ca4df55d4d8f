import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { checkLimit } from '../../core/limits.ts';
import { mat4 } from '../../core/math.ts';
import { parseSave, type SavedGame, type SavedObject } from '../formats/sav.ts';
import { ObjectKind } from '../formats/tma.ts';
import type { Rules } from '../rules.ts';
import { fileNameOf } from './game-folder.ts';
import { normalizeMissionPath } from './mission-paths.ts';
import { type ObjectSource, scaleOf } from './objects.ts';
import { poseMatrix } from './pose.ts';

/** A `.sav` file. The name is for messages. */
export interface SaveFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface OpenedSave extends Pick<SavedGame, 'clockMs' | 'roundCount'> {
  readonly hash: string;
  readonly sources: readonly ObjectSource[];
}

function readSave({ name, bytes }: SaveFile): SavedGame {
  checkLimit('gameEntryBytes', bytes.length, `${name}: the size in bytes`);
  return parseSave(bytes, name);
}

/** The path of the mission that a game was saved in, spelled as `normalizeMissionPath` spells it. */
export function missionOfSave(bytes: Uint8Array, name: string): string {
  return normalizeMissionPath(readSave({ name, bytes }).missionFolder);
}

/** Refuses a save of another mission, whose objects would stand on the wrong map. */
export function openSave(file: SaveFile, missionPath: string, tilt: Rules['save-tilt']): OpenedSave {
  const { missionFolder, objects, clockMs, roundCount } = readSave(file);
  const [saved, wanted] = [missionFolder, missionPath].map(normalizeMissionPath);
  if (saved !== wanted) throw new InputError(`${file.name} was saved in ${saved}, and cannot be drawn in ${wanted}`);
  const sources = objects.map((object) => sourceOfSaved(object, file, tilt));
  return { hash: hashOf(file.bytes), clockMs, roundCount, sources };
}

function sourceOfSaved(object: SavedObject, file: SaveFile, tilt: Rules['save-tilt']): ObjectSource {
  const { kind, parts, position } = object;
  const [w, x, y, z] = object.rotation;
  const pose = poseMatrix(tilt === 'mirrored' ? [w, -x, -y, z] : object.rotation, position);
  return {
    kind,
    resource: parts[0].prototype,
    record: null,
    place: { file: fileNameOf(file.name), entry: null },
    assembly: { isBuilding: kind === ObjectKind.Building, parts },
    placement: [...mat4.scale(pose, scaleOf(object))],
    // The game set its buildings down before it was saved.
    keepsHeight: true,
    // Where a save keeps the owner is unknown. The game itself shows emblem 0 after a load.
    clan: 0,
    id: 0,
    name: '',
    host: null,
  };
}
