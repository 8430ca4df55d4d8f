import { byCodeUnits } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import { exists, type GameFolder, locate, splitPath } from './game-folder.ts';

const MISSION_FILE = 'data.tma';
/** Shipped missions lie at most three folders deep. The bound also ends a loop of links. */
const DEEPEST_PATH = 7;

/** Every mission of an install, as paths with `/`, in an order that no file system can change. */
export function listMissions(folder: GameFolder): string[] {
  const search = (path: readonly string[]): string[] => {
    if (foldCase(path[path.length - 1]) === MISSION_FILE) return [path.join('/')];
    return path.length < DEEPEST_PATH ? folder.list(path).flatMap((name) => search([...path, name])) : [];
  };
  const found = locate(folder, 'MISSIONS').flatMap(search);
  const distinct = new Map(found.toReversed().map((path) => [foldCase(path), path]));
  return [...distinct].sort(([a], [b]) => byCodeUnits(a, b)).map(([, path]) => path);
}

/**
 * The one spelling of a mission: from the game's root, in lower case, with `/`, ending in its `.tma`. The game may
 * name a mission by a full path, by its folder, or by another file in that folder.
 */
export function normalizeMissionPath(path: string): string {
  const names = splitPath(foldCase(path.trim()));
  if (names.includes('..')) throw new InputError(`the mission path "${path}" must not contain ".."`);
  const fromRoot = names.includes('missions') ? names.slice(names.lastIndexOf('missions')) : ['missions', ...names];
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
  return (
    listMissions(folder)
      .map((mission, i) => `\n  ${i + 1}  ${mission}`)
      .join('') || ' none'
  );
}
