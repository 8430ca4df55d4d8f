import { join } from 'node:path';
import { catchInputError, ExitCode, type Failure, InputError, worstOf } from '../../core/errors.ts';
import { checkOptions, type Given, option, toggle } from '../../core/options.ts';
import { packageInfo } from '../../core/package-root.ts';
import { writeFile } from '../../core/write.ts';
import { FileSet, outputFolder, refuseCollisions } from '../../files/outputs.ts';
import type { FigureCheck } from '../../game/figures/figure.ts';
import { briefingTotals } from '../../game/figures/views.ts';
import { type Install, readInstall } from '../../game/install.ts';
import { type GameFolder, openFile } from '../../game/mission/game-folder.ts';
import { GameReader } from '../../game/mission/game-reader.ts';
import { LIGHTMAP_ARCHIVE, MATERIAL_ARCHIVE, TEXTURE_ARCHIVE } from '../../game/mission/materials.ts';
import { listMissions, unlistedMissions } from '../../game/mission/mission-paths.ts';
import { resolveRules } from '../../game/rules.ts';
import { encodePng } from '../../image/png.ts';
import { openGame } from '../../source/game.ts';
import { caseOptionsOf, DEVICE_OPTIONS, GAME_OPTIONS } from '../../source/options.ts';
import { JOB_OPTIONS, OUT_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';
import { contactSheet, THUMBNAIL } from './contact-sheet.ts';
import type { MissionReport } from './task.ts';

const SHARED_ARCHIVES = ['objects.rlb', 'effects.rlb', MATERIAL_ARCHIVE, TEXTURE_ARCHIVE, LIGHTMAP_ARCHIVE];

export const VERIFY_OPTIONS = {
  ...GAME_OPTIONS,
  contactSheet: option(
    '--contact-sheet',
    toggle,
    'also draw each mission, into contact-sheet.png; only this needs a GPU',
  ),
  ...DEVICE_OPTIONS,
  ...OUT_OPTIONS,
  ...JOB_OPTIONS,
};

export type VerifyOptions = Given<typeof VERIFY_OPTIONS>;

/** It holds no assets and no path outside the game folder, so it can go into a bug report. */
export interface Verification extends Omit<Install, 'hasVirtualSettings'> {
  readonly program: { readonly version: string; readonly node: string; readonly system: string };
  /** Of the archives that every mission shares, to tell a modded install from a shipped one. Null for one that is absent or unopened. */
  readonly hashes: Readonly<Record<string, string | null>>;
  /** Why, for each of them that is there and cannot be opened. */
  readonly unopened: Readonly<Record<string, string>>;
  /** Entries, used or not. */
  readonly archives: { readonly materials: number; readonly textures: number; readonly lightmaps: number };
  /** What any mission is refused for. */
  readonly unreadable: readonly string[];
  readonly missions: readonly MissionReport[];
  /** Of the whole install. They are notes, and change no exit code. */
  readonly totals: readonly FigureCheck[];
  readonly hasContactSheet: boolean;
  readonly exitCode: ExitCode;
}

/** Loads every mission of an install and builds a frame of each, going on after errors. */
export async function verify(given: VerifyOptions = {}): Promise<Verification> {
  const options = checkOptions(VERIFY_OPTIONS, given);
  const { root, folder } = await openGame(options);
  const sheetPath = options.contactSheet ? contactSheetPath(options) : null;
  if (sheetPath) refuseCollisions(new FileSet(), [{ path: sheetPath, kind: 'png' }]);
  const paths = listMissions(folder);
  if (paths.length === 0) throw new InputError('the game folder has no mission: there is no data.tma under MISSIONS');
  const { edition, build, rules, warnings } = readInstall(folder);

  const shared = {
    options: { ...caseOptionsOf(options), ...(root === null ? { demo: true } : { root }) },
    edition,
    rules: resolveRules(rules),
    pictureSize: sheetPath ? THUMBNAIL : null,
  };
  const jobs = paths.map((path) => ({ ...shared, path }));
  const cells = await pool.runAll('verify', jobs, {
    ...options,
    onOutcome(outcome, index) {
      const mission = paths[index];
      if ('value' in outcome) return { mission, ...outcome.value };
      return { mission, report: { ...NOTHING_LEARNED, path: mission, ...outcome }, picture: null };
    },
  });
  const missions = cells.map(({ report }) => ({ ...report, failure: report.failure && withoutPaths(report.failure) }));
  const hasContactSheet = cells.some(({ picture }) => picture);
  if (sheetPath && hasContactSheet) writeFile(sheetPath, encodePng(contactSheet(cells)));

  const reader = new GameReader(folder);
  const [materials, textures, lightmaps] = [MATERIAL_ARCHIVE, TEXTURE_ARCHIVE, LIGHTMAP_ARCHIVE].map(
    (name) => reader.directory(name).length,
  );
  return {
    program: {
      version: packageInfo().version,
      node: process.versions.node,
      system: `${process.platform} ${process.arch}`,
    },
    edition,
    build,
    rules,
    warnings: [...warnings, ...unlistedMissions(folder)],
    hashes: Object.fromEntries(SHARED_ARCHIVES.map((file) => [file, reader.hashAt({ file, entry: null })])),
    unopened: unopenedArchives(folder),
    archives: { materials, textures, lightmaps },
    unreadable: [...new Set(missions.flatMap((mission) => mission.unreadable))],
    missions,
    totals: edition === 'part 1' ? briefingTotals(missions) : [],
    hasContactSheet,
    exitCode: worstOf(missions.map(exitCodeOf)),
  };
}

function unopenedArchives(folder: GameFolder): Record<string, string> {
  const causes: Record<string, string> = {};
  for (const file of SHARED_ARCHIVES) {
    const open = (): unknown => openFile(folder, file)?.read(0, 0);
    catchInputError(open, ({ message }) => (causes[file] = message));
  }
  return causes;
}

export function contactSheetPath({ out }: VerifyOptions): string {
  return join(outputFolder(out), 'contact-sheet.png');
}

const NOTHING_LEARNED = {
  counts: null,
  views: null,
  drawCount: null,
  coverage: {},
  unreadable: [],
  warnings: [],
  problems: [],
  figures: [],
};

/** A crashed process, a driver or a stack may name any path. The end of a path in this program's own code is kept. */
function withoutPaths({ message, exitCode }: Failure): Failure {
  const lines = message.split('\n').slice(0, exitCode === ExitCode.Bug ? undefined : 1);
  const cleaned = lines.map((line) =>
    line.replace(/file:.*\/dist\/js\//, '').replace(/(?<=^|[\s'"(])([A-Za-z]:[\\/]|file:|\\\\|\/).*/, '(a local path)'),
  );
  return { message: cleaned.join('\n'), exitCode };
}

export function exitCodeOf({ failure, unreadable, figures }: MissionReport): ExitCode {
  if (failure) return failure.exitCode;
  if (unreadable.length > 0) return ExitCode.BadInput;
  return figures.every(({ matches, isNote }) => matches || isNote) ? ExitCode.Done : ExitCode.Differences;
}
