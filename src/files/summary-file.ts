/** The file that `--markdown` names. Others may write to it too, so a summary is added, and only it is ever taken out. */
import { readInput, realPath, statsOf } from '../core/files.ts';
import { appendToFile, changeFiles } from '../core/write.ts';
import { isOfKind } from './outputs.ts';

/** Bytes are read one character each, so that text in any encoding comes back as it was. */
const BYTES = 'latin1';
const HEADING = '## ([^ ]+) fparkan-render (?:check|compare|diff)[,:].*\n';
/** Blank lines, causes and their heading, the table, and the counts of what they leave out. */
const BODY = '(?:(?:|\\d+ causes?[.:].*| *- .*|\\|.*|\xe2\x80\xa6 and .*)\n)*';
const FAILED = Buffer.from('❌').toString(BYTES);

/** `report` is the name of its folder, and `batch` tells one batch of that command from another. */
export function addSummary(path: string, report: string, batch: string, summary: string): void {
  const gap = statsOf(path)?.size ? '\n' : '';
  appendToFile(path, `${gap}${summary}\n<!-- end of fparkan-render ${report} ${batch} -->\n`);
}

/** A run that was refused may not know its batch. It takes out every summary of its command that is not a failure. */
export function removeSummary(path: string, report: string, batch: string | undefined): void {
  // GitHub gives each step a new file, so all that it holds is of this step, and none of it is old.
  const { GITHUB_STEP_SUMMARY } = process.env;
  if (!isOfKind(path, 'markdown') || (GITHUB_STEP_SUMMARY && realPath(GITHUB_STEP_SUMMARY) === realPath(path))) return;
  const text = readInput(path, 'recordBytes').toString(BYTES);
  // Release 0.2.0 named no batch. Release 0.1.0 wrote no mark, and nothing else into the file.
  const summaries = `\n?${HEADING}${BODY}<!-- end of fparkan-render ${report} (?:(\\w+) )?-->\n|^${HEADING}${BODY}$`;
  const rest = text.replace(new RegExp(summaries, 'g'), (summary, mark, its = batch) =>
    its === batch || (batch === undefined && mark !== FAILED) ? '' : summary,
  );
  if (rest !== text) changeFiles([{ path, content: rest === '' ? null : Buffer.from(rest, BYTES) }]);
}
