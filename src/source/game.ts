import { dirname, join, relative, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { absenceOf, foldersUpFrom, readInput, statsOf } from '../core/files.ts';
import { filesIn, isFolder } from '../core/folders.ts';
import { DEMO_MISSIONS } from '../demo/missions.ts';
import {
  diskFolder,
  exists,
  type GameFolder,
  INSTALL_MARKS,
  isInstall,
  memoryFolder,
} from '../game/mission/game-folder.ts';
import { describeMissions, findMission, listMissions, normalizeMissionPath } from '../game/mission/mission-paths.ts';
import { missionOfSave, type SaveFile } from '../game/mission/saved-game.ts';
import { virtualCopyOf } from '../game/virtual-store.ts';
import type { CaseOptions } from './options.ts';
import { viewNameIn } from './view-options.ts';

type GameOptions = Pick<CaseOptions, 'root' | 'demo'>;

export interface Game {
  /** Null for the built-in game. */
  readonly root: string | null;
  readonly folder: GameFolder;
}

interface GameClues {
  /** The file being drawn, which may lie inside an install. */
  readonly input?: string;
  readonly mission?: string | null;
}

let builtIn: GameFolder | undefined;

/** The built-in game stands in only when asked for, or for a mission of its own: never for a real capture. */
export async function openGame(options: GameOptions, clues: GameClues = {}): Promise<Game> {
  const root = findRoot(options, clues);
  if (root !== null) return { root, folder: diskFolder(root) };
  builtIn ??= memoryFolder((await import('../demo/game.ts')).demoFiles());
  return { root, folder: builtIn };
}

/** Null for the built-in game. */
export function findRoot({ root, demo }: GameOptions, { input, mission }: GameClues): string | null {
  if (demo && root !== undefined) throw new InputError('give --root or --demo, not both');
  if (demo) return null;
  if (root !== undefined) return checkedInstall(root, '--root');

  const { FPARKAN_ROOT } = process.env;
  // Windows keeps the quotes of `set FPARKAN_ROOT="D:\Game"` in the value.
  const fromEnvironment = FPARKAN_ROOT ? checkedInstall(FPARKAN_ROOT.replace(/^"(.*)"$/, '$1'), 'FPARKAN_ROOT') : null;
  const nearby = (): string | null => (input ? installAround(dirname(input)) : null) ?? installAround('.');
  if (mission && isDemoMission(mission)) {
    // A copy of the built-in game on disk is preferred, since its user may have changed it.
    const candidate = fromEnvironment ?? nearby();
    return candidate && exists(diskFolder(candidate), normalizeMissionPath(mission)) ? resolve(candidate) : null;
  }
  const found = fromEnvironment ?? nearby();
  if (found) return found;
  throw new InputError('no game folder: give --root DIR (or set FPARKAN_ROOT), or --demo to draw in the built-in game');
}

function checkedInstall(path: string, source: string): string {
  // Listing it here names the whole path, should it be closed to the user.
  if (isFolder(path)) filesIn(path, { depth: 1 });
  const folder = diskFolder(path);
  if (isInstall(folder)) return resolve(path);
  const lacking = INSTALL_MARKS.filter((name) => !exists(folder, name)).join(', ');
  const names = folder.list([]);
  const stats = statsOf(path);
  const ifNoNames = stats?.isFile() ? 'it is a file' : absenceOf(path, 'it is empty or missing');
  const cause = names.length > 0 ? `it has no ${lacking}` : ifNoNames;
  const meant = stats && (names.map((name) => resolve(path, name)).find(isReadableInstall) ?? installAround(path));
  // Spelled from the user's own path, so that a message pasted into a report shows no more of their folders.
  const hint = meant ? `; the game is in "${join(path, relative(path, meant))}"` : '';
  throw new InputError(`${source}: "${path}" is not a game folder: ${cause}${hint}`);
}

/** The install that a path lies in, if any. */
export function installAround(path: string): string | null {
  return foldersUpFrom(path).find(isReadableInstall) ?? null;
}

/** A folder above the user's own may be closed to them. */
function isReadableInstall(folder: string): boolean {
  try {
    return isInstall(diskFolder(folder));
  } catch {
    return false;
  }
}

function isDemoMission(path: string): boolean {
  return DEMO_MISSIONS.map(normalizeMissionPath).includes(normalizeMissionPath(path));
}

/** `asked` is the user's choice and `captured` the capture's. Whatever the user did not say outright is a warning. */
function chooseMission(
  { root, folder }: Game,
  asked: string | undefined,
  captured: string | null,
): { path: string; warnings: string[] } {
  if (asked !== undefined) {
    const path = findMission(folder, asked);
    const differs = captured !== null && normalizeMissionPath(captured) !== path;
    return { path, warnings: differs ? [`the capture was taken in ${captured}, and is drawn in ${path}`] : [] };
  }
  if (root === null && !(captured && isDemoMission(captured))) {
    const warnings = captured ? [`the capture was taken in ${captured}, and is drawn in the built-in game`] : [];
    return { path: normalizeMissionPath(DEMO_MISSIONS[0]), warnings };
  }
  if (captured !== null) return { path: findMission(folder, captured), warnings: [] };

  const missions = listMissions(folder);
  if (missions.length !== 1)
    throw new InputError(`no mission is named; give --mission. The game has:${describeMissions(folder)}`);
  return {
    path: normalizeMissionPath(missions[0]),
    warnings: [`no mission is named; drawing the game's only one, ${missions[0]}`],
  };
}

export function readSave({ save }: CaseOptions): SaveFile | undefined {
  if (save === undefined) return undefined;
  const name = virtualCopyOf(save) ?? save;
  return { name, bytes: readInput(name, 'gameEntryBytes') };
}

interface FoundScene extends ReturnType<typeof chooseMission> {
  readonly game: Game;
  readonly save: SaveFile | undefined;
}

/** Finds the game and the mission, and loads nothing. `named` is the mission that the input names. */
export async function findScene(
  input: string | undefined,
  options: CaseOptions,
  named?: string | null,
): Promise<FoundScene> {
  const save = readSave(options);
  const captured = named ?? (save ? missionOfSave(save.bytes, save.name) : null);
  const game = await openGame(options, { input, mission: options.mission ?? captured });
  return { game, save, ...chooseMission(game, options.mission, captured) };
}

/** What to call a view that has no file. */
export async function viewName(options: CaseOptions): Promise<string> {
  return viewNameIn((await findScene(undefined, options)).path, options);
}
