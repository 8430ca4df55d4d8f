import { dirname, join, resolve } from 'node:path';
import { failureOf, InputError } from '../../core/errors.ts';
import { readInput, writeOutput } from '../../core/files.ts';
import { listText } from '../../core/wording.ts';
import { mergeCauses } from '../../explain/causes.ts';
import { type CaseResult, errorCase, type Results, resultsOf } from '../../report/results.ts';
import { parseResults } from '../../report/results-schema.ts';
import { expandGlob, filesIn, isWithin, kindOfPath } from './find-files.ts';
import {
  openReportFolder,
  RESULTS_FILE,
  type Reported,
  type ReportOptions,
  reportFolder,
  writeReports,
} from './report-folder.ts';

const FOLDER_NAME = 'report';
const SHARDS_SHOWN = 8;

interface Part {
  readonly path: string;
  readonly results: Results;
}

/** Joins the shards of one batch. Takes their result files, folders that hold them, or globs. */
export async function report(inputs: readonly string[], options: ReportOptions = {}): Promise<Reported> {
  const paths = inputs.flatMap((input) => findResults(input, reportFolder(FOLDER_NAME, options)));
  const parts = [...new Map(paths.map((path) => [resolve(path), path])).values()].map((path) => ({
    path,
    results: parseResults(readInput(path, 'recordBytes'), path),
  }));
  refuseStrangers(parts);
  const folder = openReportFolder(FOLDER_NAME, paths, options);
  // By name, since every shard reports an argument that gave no capture.
  const cases = new Map<string, CaseResult>();
  for (const { path, results } of parts) {
    for (const { view, ...result } of results.cases) {
      const isKept = view && options.html !== false && kindOfPath(join(dirname(path), view));
      if (isKept) writeOutput(join(folder, view), readInput(join(dirname(path), view), 'pngBytes'));
      cases.set(result.name, isKept ? { ...result, view } : result);
    }
  }
  const merged = resultsOf({
    ...parts[0].results,
    shard: null,
    causes: mergeCauses(parts.map(({ results }) => results.causes)),
    cases: [...cases.values(), ...absentShards(parts)],
  });
  return writeReports(merged, folder, options);
}

function findResults(input: string, ownFolder: string): string[] {
  const kind = kindOfPath(input);
  if (kind === 'file') return [input];
  const found = kind ? { folder: input, paths: filesIn(input, `**/${RESULTS_FILE}`) } : expandGlob(input);
  const paths = (found?.paths ?? [])
    .map((path) => join(found?.folder ?? '', path))
    .filter((path) => path.endsWith('.json') && !isWithin(path, ownFolder));
  if (paths.length === 0) throw new InputError(`${input}: no ${RESULTS_FILE} found`);
  return paths;
}

function refuseStrangers(parts: readonly Part[]): void {
  const [first] = parts;
  const batchOf = ({ results: { job, batch, shard } }: Part): string => `${job} ${batch} ${shard?.count}`;
  const seen = new Map<number | undefined, string>();
  for (const part of parts) {
    if (batchOf(part) !== batchOf(first)) {
      throw new InputError(`${first.path} and ${part.path} are not shards of one batch; name only those that are`);
    }
    const twin = seen.get(part.results.shard?.index);
    if (twin) throw new InputError(`${twin} and ${part.path} hold the same cases; name only one of them`);
    seen.set(part.results.shard?.index, part.path);
  }
}

/** A runner that died must not turn the batch green. */
function absentShards(parts: readonly Part[]): CaseResult[] {
  const count = parts[0].results.shard?.count ?? 0;
  const present = new Set(parts.map(({ results }) => results.shard?.index));
  const absent = Array.from({ length: count }, (_, at) => at + 1)
    .filter((index) => !present.has(index))
    .map((index) => `${index}/${count}`);
  const message = `no results from shard ${listText(absent, SHARDS_SHOWN)}`;
  return absent.length > 0 ? [errorCase('missing shards', failureOf(new InputError(message)))] : [];
}
