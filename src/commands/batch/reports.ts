import { join } from 'node:path';
import { readHead, statsOf } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import type { Checked } from '../../core/options.ts';
import { changeFiles, removeFiles } from '../../core/write.ts';
import { checkNamedOutput, FileSet, outputFolder, refuseCollisions } from '../../files/outputs.ts';
import { PAGE_FILE, RESULTS_FILE, ReportFolder } from '../../files/report-folder.ts';
import { addSummary, removeSummary } from '../../files/summary-file.ts';
import type { Job, Results } from '../../report/results.ts';
import { BATCH_OPTIONS } from '../run-options.ts';

type ReportOptions = Checked<typeof BATCH_OPTIONS>;

export interface Reported {
  readonly results: Results;
  /** The path of the HTML report. */
  readonly page: string | undefined;
}

/** All that a batch reports to: its folder, and the JUnit and Markdown files. */
export class Reports {
  readonly folder: ReportFolder;
  readonly #options: ReportOptions;
  /** Tells this report's summary from those of other commands in the same Markdown file. */
  readonly #key: string;
  readonly #takesBaseline: boolean;

  constructor(command: Job | 'report', options: ReportOptions) {
    const { out, shard } = options;
    const name = shard ? `${command}-${shard.index}-of-${shard.count}` : command;
    this.folder = new ReportFolder(join(outputFolder(out), name));
    this.#options = options;
    this.#key = name;
    this.#takesBaseline = command !== 'check';
  }

  forgetVerdict(inputs: FileSet): void {
    const { junit, markdown } = this.#options;
    if (!inputs.has(join(this.folder.path, RESULTS_FILE))) this.folder.forgetVerdict(this.#takesBaseline);
    if (junit && statsOf(junit)?.isFile() && readHead(junit).includes('<testsuite name="fparkan-render '))
      removeFiles([junit]);
    if (markdown) removeSummary(markdown, this.#key);
  }

  /**
   * Refuses a collision before anything is written, and then clears away the last report.
   *
   * @param frames the cases whose frames may be kept in the report
   * @param others what the run may write elsewhere
   */
  start(inputs: readonly string[], frames: readonly string[], others: readonly string[] = []): void {
    const { junit, markdown, html = true } = this.#options;
    if (junit) checkNamedOutput('--junit', junit, '.xml');
    if (markdown) checkNamedOutput('--markdown', markdown, '.md');
    this.folder.checkPlan(inputs, frames, html);
    const own = [RESULTS_FILE, PAGE_FILE].map((file) => join(this.folder.path, file));
    refuseCollisions(new FileSet(inputs), [
      ...own,
      ...[junit, markdown].filter((path) => path !== undefined),
      ...others,
    ]);
    this.folder.start(frames);
  }

  /** @param baseline the file that the results were held to */
  async write(results: Results, baseline?: string): Promise<Reported> {
    const { html = true, junit, markdown } = this.#options;
    const page = html ? join(this.folder.path, PAGE_FILE) : undefined;
    changeFiles([
      { path: join(this.folder.path, RESULTS_FILE), content: formatRecord(results), isStored: true },
      ...(page ? [{ path: page, content: (await import('../../report/html.ts')).htmlReport(results) }] : []),
      ...(junit ? [{ path: junit, content: (await import('../../report/junit.ts')).junitReport(results) }] : []),
      ...this.folder.finish(baseline),
    ]);
    try {
      if (markdown) addSummary(markdown, this.#key, (await import('../../report/markdown.ts')).markdownReport(results));
    } catch (error) {
      // The run now fails, and must not leave a report that says otherwise.
      this.forgetVerdict(new FileSet());
      throw error;
    }
    return { results, page };
  }
}

/**
 * The first step of every batch, even before its options are checked: were the run then refused, the last one's verdict
 * would pass for its own.
 */
export function forgetVerdict(command: Job | 'report', inputs: unknown, given: unknown): void {
  const valid = (['out', 'shard', 'junit', 'markdown'] as const).map((name) => {
    const value = Object(given)[name];
    return [name, BATCH_OPTIONS[name].schema.safeParse(value).data];
  });
  const paths = [inputs].flat().filter((path) => typeof path === 'string');
  new Reports(command, Object.fromEntries(valid)).forgetVerdict(new FileSet(paths));
}
