/** The file that `--markdown` names. Others may write to it too, so a summary is added, and only it is ever taken out. */
import { readInput, realPath, statsOf } from '../core/files.ts';
import { appendToFile, changeFiles } from '../core/write.ts';

/** Bytes are read one character each, so that text in any encoding comes back as it was. */
const BYTES = 'latin1';
const HEADING = '## [^ ]+ fparkan-render (?:check|compare|diff)[,:].*\n';
/** Blank lines, causes, the table, and the count of cases that it leaves out. */
const BODY = '(?:(?:|- .*|\\|.*|\xe2\x80\xa6 and .*)\n)*';

const endMark = (key: string): string => `<!-- end of fparkan-render ${key} -->\n`;

export function addSummary(path: string, key: string, summary: string): void {
  const stats = statsOf(path);
  appendToFile(path, `${stats?.isFile() && stats.size > 0 ? '\n' : ''}${summary}\n${endMark(key)}`);
}

export function removeSummary(path: string, key: string): void {
  // GitHub gives each step a new file, so all that it holds is of this step, and none of it is old.
  const { GITHUB_STEP_SUMMARY } = process.env;
  if (!statsOf(path)?.isFile() || (GITHUB_STEP_SUMMARY && realPath(GITHUB_STEP_SUMMARY) === realPath(path))) return;
  const text = readInput(path, 'recordBytes').toString(BYTES);
  // Release 0.1.0 wrote no mark, and nothing else into the file.
  const rest = text.replace(new RegExp(`\n?${HEADING}${BODY}${endMark(key)}|^${HEADING}${BODY}$`, 'g'), '');
  if (rest !== text) changeFiles([{ path, content: rest === '' ? null : Buffer.from(rest, BYTES) }]);
}
