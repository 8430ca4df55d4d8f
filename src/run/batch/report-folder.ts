import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { writeOutput } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import type { Results } from '../../report/results.ts';
import { ENDINGS } from '../file-names.ts';
import { checkNamedOutput, outputFolder, refuseToOverwrite } from '../outputs.ts';
import { filesIn, isWithin } from './find-files.ts';

export const RESULTS_FILE = 'results.json';
export const FRAMES_FOLDER = 'frames';
const PAGE_FILE = 'index.html';
const OWN_FILES = [RESULTS_FILE, PAGE_FILE, 'views/*.js', `${FRAMES_FOLDER}/**/*{${ENDINGS.png},${ENDINGS.dump}}`];

export interface ReportOptions {
  /** The report goes to a folder of its own in here. `out` by default. */
  readonly out?: string;
  /** `false` leaves out the HTML report and its pictures. */
  readonly html?: boolean;
  /** The path of a JUnit file to write. */
  readonly junit?: string;
  /** The path of a Markdown summary to write. */
  readonly markdown?: string;
}

export interface Reported {
  readonly results: Results;
  /** The path of the HTML report. */
  readonly page: string | undefined;
}

/** Removes the last run's report, so that none of it passes for this run's. Other files stay. */
export function openReportFolder(name: string, inputs: readonly string[], options: ReportOptions): string {
  const folder = reportFolder(name, options);
  const inside = inputs.find((input) => isWithin(input, folder));
  if (inside) throw new InputError(`${inside} lies in ${folder}, where the report goes; choose another --out`);
  const { junit, markdown } = options;
  if (junit) checkNamedOutput('--junit', junit, '.xml');
  if (markdown) checkNamedOutput('--markdown', markdown, '.md');
  if (junit && markdown && resolve(junit) === resolve(markdown))
    throw new InputError('--junit and --markdown name one file');
  refuseToOverwrite(inputs, [junit ?? [], markdown ?? []].flat());
  for (const path of filesIn(folder, OWN_FILES)) rmSync(join(folder, path));
  return folder;
}

export function reportFolder(name: string, { out }: ReportOptions): string {
  return join(outputFolder(out), name);
}

export async function writeReports(results: Results, folder: string, options: ReportOptions): Promise<Reported> {
  const { html = true, junit, markdown } = options;
  const page = html ? join(folder, PAGE_FILE) : undefined;
  writeOutput(join(folder, RESULTS_FILE), formatRecord(results));
  if (page) writeOutput(page, (await import('../../report/html.ts')).htmlReport(results));
  if (junit) writeOutput(junit, (await import('../../report/junit.ts')).junitReport(results));
  if (markdown) writeOutput(markdown, (await import('../../report/markdown.ts')).markdownReport(results));
  return { results, page };
}
