import { countText, escapeMarkup, listText, printable } from '../core/wording.ts';
import { headline, metricRows, notableCases } from './results.ts';
import type { CaseResult, Results } from './results-schema.ts';
import { batchLines, rootCauseLines, tracedLine, verdictLines } from './text.ts';

const CASES_SHOWN = 100;
/** Of one case, and of the batch as a whole. `--try` can give hundreds. */
const LINES_SHOWN = 30;
/** GitHub drops a step's summary whole if it is larger. */
const MAX_FILE_BYTES = 2 ** 20;

/** It takes at most half the room that is left in a file of `usedBytes`, so that later batches fit too. */
export function markdownReport(results: Results, usedBytes: number = 0): string {
  const notable = notableCases(results);
  const [heading, ...causes] = rootCauseLines(results);
  // Where the error lies says nothing more once its causes are known.
  const lines = [...causes, ...firstLines(batchLines(results, !heading))];
  const summary = lines.map((line) => `${line.startsWith(' ') ? '  ' : ''}- ${escapeText(line.trim())}`);
  const [header, rule, ...rows] = tableRows(notable.slice(0, CASES_SHOWN), results.job === 'compare');
  let room = (MAX_FILE_BYTES - usedBytes) / 2;
  const fits = (line: string): boolean => {
    room -= Buffer.byteLength(line);
    return room > 0;
  };
  const [listed, shown] = [summary.filter(fits), rows.filter(fits)];
  const blocks = [
    `## ${markOf(results)} fparkan-render ${headline(results)}`,
    heading && escapeText(heading),
    listed.join('\n'),
    summary.length > listed.length && `… and ${countText(summary.length - listed.length, 'more line')}.`,
    shown.length > 0 && [header, rule, ...shown].join('\n'),
    notable.length > shown.length && `… and ${countText(notable.length - shown.length, 'more case')}.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function firstLines(lines: readonly string[]): readonly string[] {
  const more = lines.length - LINES_SHOWN;
  return more > 0 ? [...lines.slice(0, LINES_SHOWN), `… and ${countText(more, 'more line')}`] : lines;
}

/** A frame that was only measured has passed nothing. */
function markOf({ exitCode, counts }: Results): string {
  if (exitCode !== 0) return '❌';
  return counts.measured > 0 ? '📏' : '✅';
}

function tableRows(cases: readonly CaseResult[], withMetrics: boolean): string[] {
  const measured = withMetrics ? cases.find(({ metrics }) => metrics)?.metrics : undefined;
  const labels = measured ? [...metricRows(measured).map(([label]) => label), 'coverage'] : [];
  const header = ['status', 'case', 'why', ...labels];
  const rows = cases.map((result) => {
    const { status, name, metrics, coverage = {} } = result;
    const values = metrics ? [...metricRows(metrics).map(([, value]) => value), listText(Object.keys(coverage))] : [];
    return [
      status,
      escapeText(name),
      firstLines([tracedLine(result) ?? verdictLines(result)].flat())
        .map((line) => escapeText(line.trim()))
        .join('<br>'),
      ...labels.map((_, at) => escapeText(values[at] ?? '')),
    ];
  });
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

function escapeText(text: string): string {
  return escapeMarkup(printable(text).replace(/[\\`*_[\]|~$#@]/g, '\\$&'));
}
