import { join } from 'node:path';
import type { Coverage } from '../../core/coverage.ts';
import { ExitCode, type Failure, InputError, worstOf } from '../../core/errors.ts';
import { writeOutput } from '../../core/files.ts';
import { packageInfo } from '../../core/package-root.ts';
import { type Build, buildOf, type Edition, editionOf } from '../../game/editions.ts';
import type { FigureCheck } from '../../game/figures/figure.ts';
import { GameReader, type Problem } from '../../game/mission/game-reader.ts';
import { LIGHTMAP_ARCHIVE, MATERIAL_ARCHIVE, TEXTURE_ARCHIVE } from '../../game/mission/materials.ts';
import type { MissionCounts } from '../../game/mission/mission.ts';
import { listMissions } from '../../game/mission/mission-paths.ts';
import type { Picture } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { openGame } from '../game.ts';
import type { DrawOptions, GameOptions } from '../options.ts';
import { outputFolder } from '../outputs.ts';
import { runInPool } from '../pool.ts';
import { contactSheet, THUMBNAIL } from './contact-sheet.ts';
import type verifyTask from './verify-task.ts';

const SHARED_ARCHIVES = ['objects.rlb', 'effects.rlb', MATERIAL_ARCHIVE, TEXTURE_ARCHIVE, LIGHTMAP_ARCHIVE];

export interface VerifyOptions extends GameOptions, DrawOptions {
  /** Also draw each mission, into `contact-sheet.png`. Only this needs a GPU. */
  readonly contactSheet?: boolean;
  readonly out?: string;
  readonly jobs?: number;
}

export interface MissionReport {
  /** From the game's root. */
  readonly path: string;
  /** Null when the mission or its map could not be read. */
  readonly counts: MissionCounts | null;
  readonly drawCount: number | null;
  readonly coverage: Coverage;
  /** What a render would refuse. */
  readonly unreadable: readonly string[];
  readonly warnings: readonly string[];
  /** Both of those, each with its place, and the hash of that entry or else of its file. */
  readonly problems: readonly (Problem & { readonly hash: string | null })[];
  readonly figures: readonly FigureCheck[];
  /** Why no frame was built or drawn. */
  readonly failure: Failure | null;
}

/** It holds no assets and no path outside the game folder, so it can go into a bug report. */
export interface Verification {
  readonly program: { readonly version: string; readonly node: string; readonly system: string };
  readonly edition: Edition;
  readonly build: Build;
  /** Of the archives that every mission shares, to tell a modded install from a shipped one. Null for one that is absent. */
  readonly hashes: Readonly<Record<string, string | null>>;
  /** Entries, used or not. */
  readonly archives: { readonly materials: number; readonly textures: number; readonly lightmaps: number };
  /** What any mission is refused for. */
  readonly unreadable: readonly string[];
  readonly missions: readonly MissionReport[];
  readonly hasContactSheet: boolean;
  readonly exitCode: ExitCode;
}

/** Loads every mission of an install and builds a frame of each, going on after errors. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const { root, folder } = await openGame(options);
  const sheetPath = options.contactSheet ? contactSheetPath(options) : null;
  const paths = listMissions(folder);
  if (paths.length === 0) throw new InputError('the game folder has no mission: there is no data.tma under MISSIONS');
  const edition = editionOf(folder);

  const missions: MissionReport[] = [];
  const thumbnails: (Picture | null)[] = [];
  const shared = {
    ...options,
    ...(root === null ? { demo: true } : { root }),
    edition,
    pictureSize: sheetPath ? THUMBNAIL : null,
  };
  await runInPool<typeof verifyTask>(
    'run/verify/verify-task.js',
    paths.map((path) => ({ ...shared, path })),
    {
      jobs: options.jobs,
      onOutcome(outcome, index) {
        const report =
          'value' in outcome ? outcome.value.report : { ...NOTHING_LEARNED, path: paths[index], ...outcome };
        missions[index] = { ...report, failure: report.failure && withoutPaths(report.failure) };
        thumbnails[index] = 'value' in outcome ? outcome.value.picture : null;
      },
    },
  );
  const hasContactSheet = thumbnails.some(Boolean);
  if (sheetPath && hasContactSheet) writeOutput(sheetPath, encodePng(contactSheet(thumbnails)));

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
    build: buildOf(folder),
    hashes: Object.fromEntries(SHARED_ARCHIVES.map((file) => [file, reader.hashAt({ file, entry: null })])),
    archives: { materials, textures, lightmaps },
    unreadable: [...new Set(missions.flatMap((mission) => mission.unreadable))],
    missions,
    hasContactSheet,
    exitCode: worstOf(missions.map(exitCodeOf)),
  };
}

export function contactSheetPath({ out }: VerifyOptions): string {
  return join(outputFolder(out), 'contact-sheet.png');
}

const NOTHING_LEARNED = {
  counts: null,
  drawCount: null,
  coverage: {},
  unreadable: [],
  warnings: [],
  problems: [],
  figures: [],
};

/** A crashed process or a driver may have printed anything. */
function withoutPaths({ message, exitCode }: Failure): Failure {
  return {
    message: message.split('\n')[0].replace(/(?<=^|[\s'"(])([A-Za-z]:[\\/]|file:|\\\\|\/).*/, '(a local path)'),
    exitCode,
  };
}

export function exitCodeOf({ failure, unreadable, figures }: MissionReport): ExitCode {
  if (failure) return failure.exitCode;
  if (unreadable.length > 0) return ExitCode.BadInput;
  return figures.every(({ matches, isNote }) => matches || isNote) ? ExitCode.Done : ExitCode.Differences;
}
