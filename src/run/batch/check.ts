import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { foldersUpFrom } from '../../core/files.ts';
import { hasLimit, type Tolerance } from '../../image/tolerance.ts';
import { ENDINGS } from '../file-names.ts';
import type { DrawOptions, SceneOptions } from '../options.ts';
import { refuseToOverwrite } from '../outputs.ts';
import { type Batch, collectCases } from './cases.ts';
import { mayBeCapture } from './file-kind.ts';
import { kindOfPath } from './find-files.ts';
import { frameFiles, frameName, isFrameFile, picturesAndRecordsIn } from './frame-files.ts';
import type { Reported } from './report-folder.ts';
import { type BatchOptions, runBatch } from './run-batch.ts';

/** pixelmatch misses an even shift in brightness, so it never decides a golden. */
export interface CheckOptions extends SceneOptions, DrawOptions, BatchOptions, Omit<Tolerance, 'maxChanged'> {
  /** The folder of goldens. */
  readonly golden: string;
  /** Write the goldens that are new or changed. */
  readonly update?: boolean;
  /** With `update`, delete the goldens that have no capture. */
  readonly prune?: boolean;
}

/** Draws captures and bundles, given as files, folders, globs or suites, and holds each to its golden. */
export async function check(inputs: readonly string[], options: CheckOptions): Promise<Reported> {
  const { golden, update, prune, raster } = options;
  if (hasLimit(options) && raster !== 'hardware') {
    throw new InputError('a tolerance needs --raster hardware; the exact rasteriser gives the same pixels everywhere');
  }
  if (prune && !update) throw new InputError('--prune needs --update');
  if (kindOfPath(golden) === 'file') throw new InputError(`--golden ${golden} is a file; expected a folder`);
  const batch = collectCases(inputs);
  // After a mistyped argument, its goldens would only seem to have lost their captures.
  const orphans = batch.isComplete ? orphansIn(golden, batch) : [];
  const items = [...batch.cases, ...orphans.map((name) => ({ name }))];
  const read = [...inputs.filter(kindOfPath), ...batch.cases.map(({ path }) => path)];
  if (update)
    refuseToOverwrite(
      read,
      items.flatMap(({ name }) => Object.values(frameFiles(golden, name))),
    );
  return runBatch(
    { job: 'check', items, errors: batch.errors, isComplete: batch.isComplete, inputs: [golden, ...read] },
    options,
  );
}

/** A golden whose capture is there, but was not asked for, is no orphan. */
function orphansIn(golden: string, { cases, home }: Batch): string[] {
  const names = new Set(cases.map(({ name }) => name.toLowerCase()));
  const isOnDisk = (stem: string): boolean =>
    existsSync(stem + ENDINGS.bundle) || (existsSync(`${stem}.json`) && mayBeCapture(`${stem}.json`));
  // The goldens may have been named from a folder further up than this run's arguments reach.
  const homes = home === undefined ? [] : foldersUpFrom(home);
  const hasCapture = (name: string): boolean =>
    names.has(name.toLowerCase()) || homes.some((folder) => isOnDisk(join(folder, name)));
  return [...new Set(picturesAndRecordsIn(golden).filter(isFrameFile).map(frameName))].filter(
    (name) => !hasCapture(name),
  );
}
