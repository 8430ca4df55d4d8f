import { dirname, join, resolve } from 'node:path';
import { failureOf, InputError } from '../core/errors.ts';
import { isWithin, leadingSchema, readInput, statsOf } from '../core/files.ts';
import { expandFolder, pathsOf } from '../core/folders.ts';
import { checkInputs, checkOptions, type Given } from '../core/options.ts';
import { listText } from '../core/wording.ts';
import { writeFile } from '../core/write.ts';
import { mergeCauses } from '../explain/causes.ts';
import type { Finding } from '../explain/findings.ts';
import { RESULTS_FILE } from '../files/report-folder.ts';
import { withBaseline } from '../report/baseline.ts';
import { errorCase } from '../report/results.ts';
import { type CaseResult, parseResults, type Results } from '../report/results-schema.ts';
import { resultsOf } from '../report/summaries.ts';
import { RESULTS_SCHEMA } from '../report/terms.ts';
import { readBaseline } from './batch/baseline-file.ts';
import { maskRemedy } from './batch/keep.ts';
import { type Reported, Reports } from './batch/reports.ts';
import { BASELINE_OPTIONS, REPORT_OPTIONS } from './run-options.ts';

const SHARDS_SHOWN = 8;

export const JOIN_OPTIONS = { ...BASELINE_OPTIONS, ...REPORT_OPTIONS };

export type ReportOptions = Given<typeof JOIN_OPTIONS>;

interface ResultsFile {
  readonly path: string;
  readonly results: Results;
}

/** Joins the shards of one batch. Takes their result files, folders that hold them, or globs. */
export async function report(inputs: readonly string[], given: ReportOptions = {}): Promise<Reported> {
  const reports = Reports.open('report', inputs, given);
  const options = checkOptions(JOIN_OPTIONS, given);
  const paths = checkInputs(inputs).flatMap((input) => findResults(input, reports.folder.path));
  const parts = [...new Map(paths.map((path) => [resolve(path), path])).values()].map((path) => ({
    path,
    results: parseResults(readInput(path, 'recordBytes'), path),
  }));
  checkOneBatch(parts);
  const names = parts.flatMap(({ results }) => results.cases.map(({ name }) => name));
  const baseline = readBaseline(options, { job: parts[0].results.job, names });
  if (baseline && parts.some(({ results }) => results.baseline))
    throw new InputError(
      'these results were already held to a baseline; give --baseline to the shards or to report, not to both',
    );
  return reports.run({ inputs: paths, baseline: baseline?.path }, async () => {
    const joined = joinParts(parts, reports.folder.path, options.html !== false);
    return baseline ? withBaseline(joined, baseline) : joined;
  });
}

/** Copies the masks and, with `withViews`, the pictures that the results name into the joined report's folder. */
function joinParts(parts: readonly ResultsFile[], folder: string, withViews: boolean): Results {
  const [{ results: first }] = parts;
  // By name, since every shard reports an argument that gave no capture.
  const cases = new Map<string, CaseResult>();
  for (const { path, results } of parts) {
    for (const { view, ...stored } of results.cases) {
      const findings = stored.findings?.map((finding) => withMaskIn(folder, finding, dirname(path)));
      const result = findings ? { ...stored, findings } : stored;
      const isKept = view && withViews && statsOf(join(dirname(path), view));
      if (isKept) writeFile(join(folder, view), readInput(join(dirname(path), view), 'bundleBytes'));
      if (result.exitCode >= (cases.get(result.name)?.exitCode ?? 0))
        cases.set(result.name, isKept ? { ...result, view } : result);
    }
  }
  const unproven =
    first.shard && !first.inputs
      ? ['these shards are of release 0.1.0, and do not record which files they judged']
      : [];
  return resultsOf({
    ...first,
    shard: null,
    inputs: undefined,
    warnings: [...(first.warnings ?? []), ...unproven],
    causes: mergeCauses(parts.map(({ results }) => results.causes)),
    cases: [...cases.values(), ...absentShards(parts)],
    gone: first.baseline?.gone,
  });
}

/** A shard's mask lies on its runner, so the joined report gets a copy, and the remedy names that. */
function withMaskIn(folder: string, finding: Finding, shardFolder: string): Finding {
  if (!finding.mask || !statsOf(join(shardFolder, finding.mask))) return finding;
  return { ...finding, ...maskRemedy(folder, readInput(join(shardFolder, finding.mask), 'pngBytes')) };
}

function findResults(input: string, ownFolder: string): string[] {
  if (statsOf(input)?.isFile()) return [input];
  const found = expandFolder(input);
  const isResults = (path: string): boolean =>
    path.endsWith(RESULTS_FILE) || (/\.json$/i.test(path) && leadingSchema(path) === RESULTS_SCHEMA);
  const paths = (found ? pathsOf(found) : []).filter((path) => isResults(path) && !isWithin(path, ownFolder));
  if (paths.length === 0) throw new InputError(`${input}: no ${RESULTS_FILE} found`);
  return paths;
}

function checkOneBatch(parts: readonly ResultsFile[]): void {
  const [first] = parts;
  const seen = new Map<number | undefined, string>();
  for (const part of parts) {
    const difference = differenceOf(first.results, part.results);
    if (difference) {
      throw new InputError(
        `${first.path} and ${part.path} are not shards of one batch: ${difference}. Run every shard again, or name only those that belong together`,
      );
    }
    const twin = seen.get(part.results.shard?.index);
    if (twin) throw new InputError(`${twin} and ${part.path} hold the same cases; name only one of them`);
    seen.set(part.results.shard?.index, part.path);
  }
}

function differenceOf(a: Results, b: Results): string | null {
  if (a.job !== b.job) return `one is of ${a.job} and one of ${b.job}`;
  if (a.shard?.count !== b.shard?.count) return 'they divide the batch in different ways';
  const changed = Object.keys({ ...a.inputs, ...b.inputs }).filter((kind) => a.inputs?.[kind] !== b.inputs?.[kind]);
  if (a.batch !== b.batch) changed.unshift('cases or options');
  return changed.length > 0 ? `they were run with different ${changed.join(', and different ')}` : null;
}

/** A runner that died must not turn the batch green. */
function absentShards(parts: readonly ResultsFile[]): CaseResult[] {
  const count = parts[0].results.shard?.count ?? 0;
  const present = new Set(parts.map(({ results }) => results.shard?.index));
  const absent = Array.from({ length: count }, (_, at) => at + 1)
    .filter((index) => !present.has(index))
    .map((index) => `${index}/${count}`);
  const message = `no results from shard ${listText(absent, SHARDS_SHOWN)}`;
  return absent.length > 0 ? [errorCase('missing shards', failureOf(new InputError(message)))] : [];
}
