import { byCodeUnits } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import { exists, type GameFolder, locate, splitPath } from './game-folder.ts';

const MISSION_FILE = 'data.tma';
/** Shipped missions lie at most three folders deep. The bound also ends a loop of links. */
const DEEPEST_PATH = 7;

/** Every file and folder below `MISSIONS`. */
function missionTree(folder: GameFolder): string[][] {
  const search = (path: string[]): string[][] => [
    path,
    ...(path.length < DEEPEST_PATH ? folder.list(path).flatMap((name) => search([...path, name])) : []),
  ];
  return locate(folder, 'MISSIONS').flatMap(search);
}

/** Every mission of an install, as paths with `/`, in an order that no file system can change. */
export function listMissions(folder: GameFolder): string[] {
  const found = missionTree(folder)
    .filter((path) => foldCase(path[path.length - 1]) === MISSION_FILE)
    .map((path) => path.join('/'));
  const distinct = new Map(found.toReversed().map((path) => [foldCase(path), path]));
  return [...distinct].sort(([a], [b]) => byCodeUnits(a, b)).map(([, path]) => path);
}

/** A warning for each thing that may be meant as a mission, and that `listMissions` cannot give. */
export function unlistedMissions(folder: GameFolder): string[] {
  return missionTree(folder).flatMap((path) => {
    const [parent, name] = [path.slice(0, -1).join('/'), path[path.length - 1]];
    // A Russian mod that is unpacked on Linux can keep its code page. Node lists such a name, and cannot open it.
    if (name.includes('\uFFFD') && folder.list(path).length === 0 && !folder.open(path))
      return `${parent}/${name} cannot be opened, since its name is not in UTF-8; rename it`;
    if (foldCase(name) === 'sky.ske' && !exists(folder, `${parent}/${MISSION_FILE}`))
      return `${parent} has a sky.ske but no ${MISSION_FILE}, so it is not taken for a mission`;
    return [];
  });
}

/**
 * The one spelling of a mission: from the game's root, in lower case, with `/`, ending in its `.tma`. The game may
 * name a mission by a full path, by its folder, or by another file in that folder.
 */
export function normalizeMissionPath(path: string): string {
  const names = splitPath(foldCase(path.trim()));
  if (names.includes('..')) throw new InputError(`the mission path "${path}" must not contain ".."`);
  // A path from the game's root stays whole: a mod that was unpacked in MISSIONS brings a second folder of that name.
  const start = /^missions[\\/]/i.test(path.trim()) ? 0 : names.lastIndexOf('missions');
  const fromRoot = start < 0 ? ['missions', ...names] : names.slice(start);
  const last = fromRoot[fromRoot.length - 1];
  if (last.endsWith('.tma')) return fromRoot.join('/');
  return [...(last === 'data' || last.endsWith('.mis') ? fromRoot.slice(0, -1) : fromRoot), MISSION_FILE].join('/');
}

/** `wanted` is a path or, as in fparkan's viewer, a number from 1 in the list of missions. */
export function findMission(folder: GameFolder, wanted: string): string {
  const numbered = /^\d+$/.test(wanted) ? listMissions(folder)[Number(wanted) - 1] : undefined;
  const path = normalizeMissionPath(numbered ?? wanted);
  if (exists(folder, path)) return path;
  throw new InputError(`the game has no mission "${wanted}". It has:${describeMissions(folder)}`);
}

/** The end of a sentence: a numbered line for each mission. */
export function describeMissions(folder: GameFolder): string {
  const lines = listMissions(folder).map((mission, i) => `\n  ${i + 1}  ${mission}`);
  return lines.join('') || ' none';
}
