import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { type Causes, largestCauses, mergeCauses } from '../../explain/causes.ts';
import { errorCase, type Job, resultsOf, type Shard, type Verdict } from '../../report/results.ts';
import { runInPool } from '../pool.ts';
import type { Studio } from '../studio.ts';
import type { BadArgument } from './cases.ts';
import { kindOfFile } from './file-kind.ts';
import { openReportFolder, type Reported, type ReportOptions, writeReports } from './report-folder.ts';

/** Of each grouping, in a case's own result. The batch's sums are of all. */
const CAUSES_KEPT = 10;

/** These may differ between the runners of one batch. */
const LOCAL_OPTIONS = ['root', 'adapter', 'golden', 'masks', 'regions', 'out', 'html', 'junit', 'markdown', 'json'];

export interface BatchOptions extends ReportOptions {
  /** Processes; by default as many as help. */
  readonly jobs?: number;
  readonly shard?: Shard;
  /** Only the cases whose names contain one of these. */
  readonly only?: readonly string[];
  readonly onProgress?: (done: number, total: number) => void;
}

/** What a worker is given for one case. */
export type Errand<Item, Options> = Item & {
  readonly name: string;
  /** Of the report. */
  readonly folder: string;
  readonly options: Options & ReportOptions;
};

interface Plan {
  readonly job: Job;
  /** In an order that every shard agrees on. */
  readonly items: readonly { readonly name: string; readonly path?: string; readonly options?: object }[];
  readonly errors?: readonly BadArgument[];
  /** False where an argument may have been meant to give other cases. */
  readonly isComplete?: boolean;
  /** The files and folders that are read. */
  readonly inputs: readonly string[];
}

/** Runs this shard's items through `<job>-task.ts` in the pool, and writes the reports. */
export async function runBatch(
  { job, items, errors = [], isComplete = true, inputs }: Plan,
  given: BatchOptions,
): Promise<Reported> {
  const { jobs, shard, only, onProgress, ...options } = given;
  const isAskedFor = (name: string): boolean => only?.some((text) => name.includes(text)) ?? true;
  const unmatched = only?.find((text) => !items.some(({ name }) => name.includes(text)));
  if (unmatched !== undefined && isComplete) throw new InputError(`--only "${unmatched}" is part of no case's name`);
  // A suite that does not parse stands as one case under its file's name. Running it shows why nothing matched.
  const chosen = items.filter((item) => isAskedFor(item.name) || (unmatched !== undefined && isBroken(item)));
  const folder = openReportFolder(shard ? `${job}-${shard.index}-of-${shard.count}` : job, inputs, options);
  const errands = chosen
    .filter((_, at) => !shard || at % shard.count === shard.index - 1)
    .map((item) => ({ ...item, folder, options: { ...options, ...item.options } }));

  const cases = errors.map(({ name, failure }) => errorCase(name, failure));
  let causes: Causes | undefined;
  onProgress?.(0, errands.length);
  await runInPool<(errand: (typeof errands)[number], studio: Studio) => Verdict>(`run/batch/${job}-task.js`, errands, {
    jobs,
    onOutcome(outcome, index) {
      const { name } = errands[index];
      const result = 'failure' in outcome ? errorCase(name, outcome.failure) : { name, ...outcome.value };
      causes = result.causes ? mergeCauses([causes, result.causes]) : causes;
      cases.push(result.causes ? { ...result, causes: largestCauses(result.causes, CAUSES_KEPT) } : result);
      onProgress?.(cases.length - errors.length, errands.length);
    },
  });
  const batch = hashOf(JSON.stringify([chosen.map(({ name }) => name), sharedSettings(options)]));
  return writeReports(resultsOf({ job, batch, shard: shard ?? null, causes, cases }), folder, options);
}

/** What must be equal for shards to be joined, in an order that does not depend on the command line's. */
function sharedSettings(options: object): string[] {
  const shared = Object.entries(options).filter(
    ([name, value]) => value !== undefined && !LOCAL_OPTIONS.includes(name),
  );
  return shared.map((entry) => JSON.stringify(entry)).sort();
}

function isBroken({ path }: Plan['items'][number]): boolean {
  return path !== undefined && !['capture', 'bundle'].includes(kindOfFile(path));
}
