import { dirname, join, relative } from 'node:path';
import { readHead, statsOf } from '../../core/files.ts';
import { hashOf } from '../../core/hash.ts';
import { formatRecord } from '../../core/json.ts';
import type { Checked } from '../../core/options.ts';
import { changeFiles, removeFiles } from '../../core/write.ts';
import { FileSet, isOfKind, type Output, outputFolder, refuseCollisions } from '../../files/outputs.ts';
import { homeHider } from '../../files/personal-paths.ts';
import { ReportFolder } from '../../files/report-folder.ts';
import { addSummary, removeSummary } from '../../files/summary-file.ts';
import type { Results } from '../../report/results-schema.ts';
import type { Job } from '../../report/terms.ts';
import { BATCH_OPTIONS } from '../run-options.ts';

export interface Reported {
  readonly results: Results;
  /** The path of the HTML report. */
  readonly page: string | undefined;
}

interface ReportPlan {
  readonly inputs: readonly string[];
  /** The cases whose frames may be kept in the report. */
  readonly frames?: readonly string[];
  /** What the run may write elsewhere. */
  readonly others?: readonly string[];
  /** The file that the results are held to. */
  readonly baseline?: string;
}

/** All that a batch reports to: its folder, and the JUnit and Markdown files. */
export class Reports {
  readonly folder: ReportFolder;
  readonly #options: Checked<typeof BATCH_OPTIONS>;
  readonly #name: string;
  readonly #batch: string;

  /**
   * The first step of every batch, even before its options are checked. It removes the last verdict, which would pass for
   * this run's if that were refused. `isRefused` says that it was, and that `given` may be incomplete.
   */
  static open(command: Job | 'report', inputs: unknown, given: unknown, isRefused: boolean = false): Reports {
    const reports = new Reports(command, inputs, given);
    reports.#forgetVerdict(new FileSet([inputs].flat().filter((path) => typeof path === 'string')), isRefused);
    return reports;
  }

  private constructor(command: Job | 'report', inputs: unknown, given: unknown) {
    const valid = Object.entries(BATCH_OPTIONS).map(([name, { schema }]) => [
      name,
      schema.safeParse(Object(given)[name]).data,
    ]);
    this.#options = Object.fromEntries(valid);
    const { out, shard, markdown } = this.#options;
    this.#name = shard ? `${command}-${shard.index}-of-${shard.count}` : command;
    this.#batch = markdown ? batchKey(markdown, inputs, given) : '';
    this.folder = new ReportFolder(join(outputFolder(out), this.#name));
  }

  /** Refuses a collision before anything is written, clears away the last report, and writes what `judge` gives. */
  run({ inputs, frames, others = [], baseline }: ReportPlan, judge: () => Promise<Results>): Promise<Reported> {
    const { junit, markdown, html = true } = this.#options;
    const named = (path: string | undefined, kind?: Output['kind']): Output[] => (path ? [{ path, kind }] : []);
    refuseCollisions(new FileSet(inputs), [
      ...this.folder.outputs(inputs, frames ?? [], html),
      ...named(junit, 'junit'),
      ...named(markdown, 'markdown'),
      ...others.flatMap((path) => named(path)),
    ]);
    return this.folder.whileLocked(async () => {
      // Another run may have finished since this one began.
      this.#forgetVerdict();
      this.folder.clear(frames);
      const results = await judge();
      await this.#write(results, baseline);
      return { results, page: html ? this.folder.page : undefined };
    });
  }

  #forgetVerdict(inputs: FileSet = new FileSet(), isRefused: boolean = false): void {
    const { junit, markdown } = this.#options;
    if (!inputs.has(this.folder.results)) this.folder.forgetVerdict();
    if (junit && isOfKind(junit, 'junit') && readHead(junit).includes('name="fparkan-render ')) removeFiles([junit]);
    if (markdown) removeSummary(markdown, this.#name, isRefused ? undefined : this.#batch);
  }

  async #write(whole: Results, baseline: string | undefined): Promise<void> {
    const { html = true, junit, markdown } = this.#options;
    const hideHome = homeHider();
    const results: Results = JSON.parse(
      JSON.stringify(whole, (_, value) => (typeof value === 'string' ? hideHome(value) : value)),
    );
    changeFiles([
      { path: this.folder.results, content: formatRecord(results), isStored: true },
      ...(html
        ? [{ path: this.folder.page, content: (await import('../../report/html.ts')).htmlReport(results) }]
        : []),
      ...(junit ? [{ path: junit, content: (await import('../../report/junit.ts')).junitReport(results) }] : []),
      ...this.folder.finish(baseline),
    ]);
    if (!markdown) return;
    try {
      const { markdownReport } = await import('../../report/markdown.ts');
      addSummary(markdown, this.#name, this.#batch, markdownReport(results, Number(statsOf(markdown)?.size ?? 0)));
    } catch (error) {
      // The run now fails, and must not leave a report that says otherwise.
      this.#forgetVerdict();
      throw error;
    }
  }
}

/** Equal for two runs that judge the same things in the same way, so that only the later one's summary need stand. */
function batchKey(markdown: string, inputs: unknown, given: unknown): string {
  const { update, accept, prune, jobs, html, junit, onProgress, ...options } = Object(given);
  return hashOf(JSON.stringify([relative(dirname(markdown), '.'), inputs, options, process.env.FPARKAN_ROOT]));
}
