import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import type { Checked } from '../../core/options.ts';
import { type Causes, largestCauses, mergeCauses } from '../../explain/causes.ts';
import { FileSet } from '../../files/outputs.ts';
import { withBaseline } from '../../report/baseline.ts';
import { errorCase } from '../../report/results.ts';
import type { CaseOutcome, CaseResult, Results } from '../../report/results-schema.ts';
import { resultsOf } from '../../report/summaries.ts';
import { CAUSES_KEPT, type Job } from '../../report/terms.ts';
import type { BadInput } from '../../source/cases.ts';
import type { InputFile } from '../../source/kinds.ts';
import type { InputOf } from '../../worker/messages.ts';
import { shareOutJobs } from '../../worker/pool.ts';
import type { BASELINE_OPTIONS, BATCH_OPTIONS } from '../run-options.ts';
import { pool, type Tasks } from '../tasks.ts';
import { readBaseline } from './baseline-file.ts';
import { batchHash, type ProvenItem, proofOf } from './proof.ts';
import type { Reported, Reports } from './reports.ts';

export interface BatchItem<Name extends Job> extends ProvenItem {
  /** What its task needs beside its name, its options and the report. */
  readonly job: Omit<InputOf<Tasks, Name>, 'name' | 'options' | 'report'>;
  /** What it may write outside the report. */
  readonly outputs?: readonly string[];
  /** It draws dozens of frames, and its task takes a `helperCount`. */
  readonly isSearch?: boolean;
}

interface BatchPlan<Name extends Job> extends Pick<Results, 'accept' | 'unjudged' | 'warnings'> {
  readonly command: Name;
  /** In an order that every shard agrees on. */
  readonly items: readonly BatchItem<Name>[];
  /** Items that may come and go between two shards, as goldens do while they are pruned. */
  readonly leftovers?: readonly BatchItem<Name>[];
  /** The files and folders that the user named. */
  readonly inputs: readonly string[];
  readonly errors?: readonly BadInput[];
  readonly passedOver?: readonly Pick<InputFile, 'path'>[];
  /** What else all shards must have been run with. */
  readonly settings?: object;
}

/** Runs this shard's items in the pool, and writes the reports. */
export async function runBatch<Name extends Job>(
  reports: Reports,
  plan: BatchPlan<Name>,
  options: Checked<typeof BATCH_OPTIONS & typeof BASELINE_OPTIONS>,
): Promise<Reported> {
  const { command, errors = [], settings, accept, unjudged, warnings } = plan;
  const { shard = null, html = true } = options;
  const [items, leftovers] = askedFor(plan, options.only);
  const isMine = (number: number): boolean => !shard || number % shard.count === shard.index - 1;
  const mine = [
    ...items.filter((_, at) => isMine(at)),
    ...leftovers.filter(({ name }) => isMine(Buffer.from(name).reduce((sum, byte) => sum + byte, 0))),
  ];

  const baseline = readBaseline(options, { job: command, names: plan.items.map(({ name }) => name) });
  const read = [...new Set([...plan.inputs, ...plan.items.flatMap(({ inputs }) => inputs)])];
  const frames = command === 'diff' ? undefined : mine.map(({ name }) => name);
  const others = mine.flatMap(({ outputs = [] }) => outputs);
  return reports.run({ inputs: read, frames, others, baseline: baseline?.path }, async () => {
    const inputs = shard ? proofOf([...items, ...leftovers]) : undefined;

    const cases: CaseResult[] = errors.map(({ name, failure }) => errorCase(name, failure));
    let causes: Causes | undefined;
    const report = { folder: reports.folder.path, html };
    const searchCount = mine.filter(({ isSearch }) => isSearch).length;
    const { jobs, helpersPerSearch } = shareOutJobs(mine.length, searchCount, options.jobs);
    const tasks = mine.map(
      ({ name, options, job, isSearch }) =>
        ({ ...job, name, options, report, ...(isSearch && { helperCount: helpersPerSearch }) }) as InputOf<Tasks, Name>,
    );
    await pool.runAll(command, tasks, {
      ...options,
      jobs,
      onOutcome(outcome, index) {
        const { name } = mine[index];
        const result =
          'failure' in outcome ? errorCase(name, outcome.failure) : { name, ...(outcome.value as CaseOutcome) };
        causes = result.causes ? mergeCauses([causes, result.causes]) : causes;
        cases.push(result.causes ? { ...result, causes: largestCauses(result.causes, CAUSES_KEPT) } : result);
      },
    });
    const used = plan.passedOver?.length ? new FileSet(read) : undefined;
    const passedOver = plan.passedOver
      ?.map(({ path }) => path)
      .filter((path) => !used?.has(path) || plan.inputs.includes(path));
    const batch = batchHash(items, {
      ...settings,
      baseline: baseline && hashOf(JSON.stringify({ ...baseline, path: '' })),
    });
    const results = resultsOf({
      job: command,
      batch,
      shard,
      inputs,
      accept,
      causes,
      cases,
      passedOver,
      unjudged,
      warnings,
    });
    return baseline ? withBaseline(results, baseline) : results;
  });
}

/** The items and the leftovers that `--only` chooses. Text that matches nothing is a slip, and must not pass as an empty run. */
function askedFor<Name extends Job>(
  { items, leftovers = [], errors = [] }: BatchPlan<Name>,
  only: readonly string[] | undefined,
): (readonly BatchItem<Name>[])[] {
  if (!only?.length) return [items, leftovers];
  const unmatched = only.find((text) => ![...items, ...leftovers].some(({ name }) => name.includes(text)));
  const isBroken = ({ file }: BatchItem<Name>): boolean => file?.kind === 'broken';
  if (unmatched !== undefined && errors.length === 0 && !items.some(isBroken)) {
    throw new InputError(`--only "${unmatched}" is part of no case's name`);
  }
  // A suite that does not parse stands as one case under its file's name. Running it shows why nothing matched.
  const isChosen = (item: BatchItem<Name>): boolean =>
    only.some((text) => item.name.includes(text)) || (unmatched !== undefined && isBroken(item));
  return [items.filter(isChosen), leftovers.filter(isChosen)];
}
