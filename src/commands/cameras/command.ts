import { join } from 'node:path';
import { type ExitCode, type Failure, failureOf, InputError, worstOf } from '../../core/errors.ts';
import { plainName } from '../../core/file-names.ts';
import { checkOptions, type Given, option, path, size, text, toggle } from '../../core/options.ts';
import { type FolderUpdate, updateFolder } from '../../files/capture-folder.ts';
import { outputFolder } from '../../files/outputs.ts';
import { findMission, listMissions, normalizeMissionPath } from '../../game/mission/mission-paths.ts';
import type { Size } from '../../image/picture.ts';
import { openGame } from '../../source/game.ts';
import { GAME_OPTIONS } from '../../source/options.ts';
import { JOB_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';

/** A whole install has hundreds of these, and each becomes a golden that is committed. */
const DEFAULT_SIZE: Size = { width: 640, height: 360 };

export const CAMERAS_OPTIONS = {
  ...GAME_OPTIONS,
  mission: option('--mission <path>', text, 'only this mission, by its path or its number in --list-missions'),
  size: option('--size <WxH>', size, 'the size of every capture (default: 640x360)'),
  prune: option('--prune', toggle, 'delete its earlier captures of what a mission no longer has'),
  out: option('-o, --out <dir>', path, 'where to write (default: out/cameras)'),
  ...JOB_OPTIONS,
};

export type CamerasOptions = Given<typeof CAMERAS_OPTIONS>;

export interface MissionCameras extends FolderUpdate {
  /** From the game's root. */
  readonly mission: string;
  readonly folder: string;
  /** What is wrong with its start view or its briefing, which then has no capture or a doubtful one. */
  readonly warnings: readonly string[];
  /** Why it got no captures. Those of an earlier run then stay. */
  readonly failure: Failure | null;
}

export interface CameraSet {
  readonly out: string;
  readonly missions: readonly MissionCameras[];
  readonly exitCode: ExitCode;
}

/** Writes captures that show every mission of a game. A mission that cannot be read never stops the others. */
export async function cameras(given: CamerasOptions = {}): Promise<CameraSet> {
  const options = checkOptions(CAMERAS_OPTIONS, given);
  const out = options.out ?? join(outputFolder(undefined), 'cameras');
  const { root, folder: gameFolder } = await openGame(options, { mission: options.mission });
  const paths =
    options.mission === undefined
      ? listMissions(gameFolder).map(normalizeMissionPath)
      : [findMission(gameFolder, options.mission)];
  if (paths.length === 0) throw new InputError('the game folder has no mission: there is no data.tma under MISSIONS');

  const shared = { game: root === null ? { demo: true } : { root }, size: options.size ?? DEFAULT_SIZE };
  const jobs = paths.map((mission) => ({ ...shared, mission, folder: join(out, ...folderNames(mission)) }));
  const missions = await pool.runAll('cameras', jobs, {
    ...options,
    onOutcome(outcome, index): MissionCameras {
      const { mission, folder } = jobs[index];
      const nothing = { mission, folder, files: [], stale: [], removed: [], kept: [], warnings: [], failure: null };
      if ('failure' in outcome) return { ...nothing, ...outcome };
      const { captures, warnings } = outcome.value;
      try {
        return { ...nothing, warnings, ...updateFolder(folder, captures, options.prune ?? false) };
      } catch (error) {
        return { ...nothing, failure: failureOf(error) };
      }
    },
  });
  return { out, missions, exitCode: worstOf(missions.flatMap(({ failure }) => failure?.exitCode ?? [])) };
}

/** The mission's folders below `MISSIONS`, and the name of its file if that is not the usual one. */
function folderNames(mission: string): string[] {
  return mission
    .replace(/\/data\.tma$/, '')
    .split('/')
    .slice(1)
    .map(plainName);
}
