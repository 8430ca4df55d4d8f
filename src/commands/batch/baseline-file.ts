import { readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { foldName } from '../../core/file-names.ts';
import { linkStatsOf, readInput, realPath, statsOf } from '../../core/files.ts';
import { isFolder } from '../../core/folders.ts';
import type { Checked } from '../../core/options.ts';
import { EARLIER_RESULTS_FILE, RESULTS_FILE } from '../../files/report-folder.ts';
import { type Baseline, measuredError } from '../../report/baseline.ts';
import { parseResults } from '../../report/results-schema.ts';
import type { Job } from '../../report/terms.ts';
import type { BASELINE_OPTIONS } from '../run-options.ts';

/** The run that is to be held to a baseline. */
interface Run {
  readonly job: Job;
  /** Of the whole batch, whichever shard this is. */
  readonly names: readonly string[];
}

/** Reads what `--baseline` names: results, or the folder of a report. */
export function readBaseline(
  options: Checked<typeof BASELINE_OPTIONS>,
  { job, names }: Run,
): (Baseline & { readonly path: string }) | undefined {
  const { baseline: named, failOnWorse = false, baselineMargin } = options;
  if (named === undefined) {
    if (failOnWorse || baselineMargin !== undefined)
      throw new InputError(`${failOnWorse ? '--fail-on-worse' : '--baseline-margin'} needs --baseline`);
    return undefined;
  }
  const wanted = isFolder(named) ? join(named, RESULTS_FILE) : named;
  // A run begins by setting its last results aside, and they stay there until a run has finished.
  const target = linkStatsOf(wanted)?.isSymbolicLink()
    ? resolve(realPath(dirname(wanted)), readlinkSync(wanted))
    : wanted;
  const setAside = join(dirname(target), EARLIER_RESULTS_FILE);
  const path = foldName(basename(target)) === RESULTS_FILE && !statsOf(wanted) && statsOf(setAside) ? setAside : wanted;
  const results = parseResults(readInput(path, 'recordBytes'), wanted);
  if (results.job !== job) throw new InputError(`${wanted} holds the results of ${results.job}, and this is ${job}`);
  const measured = new Set(
    results.cases.flatMap((each) => (measuredError(each) === undefined ? [] : foldName(each.name))),
  );
  // Were every case new, nothing could get worse.
  if (!names.some((name) => measured.has(foldName(name)))) {
    const example = results.cases.length > 0 ? `: it has "${results.cases[0].name}", and this run "${names[0]}"` : '';
    throw new InputError(`${wanted} measured none of this run's cases${example}`);
  }
  return { path, results, names, margin: baselineMargin ?? 0, failOnWorse };
}
