import { countText, escapeMarkup, listText, printable } from '../core/wording.ts';
import { type CaseResult, headline, metricRows, notableCases, type Results } from './results.ts';
import { batchLines, verdictLines } from './text.ts';

/** Keeps the page far below the 1 MiB that GitHub allows a job summary. */
const CASES_SHOWN = 100;

export function markdownReport(results: Results): string {
  const notable = notableCases(results);
  const shown = notable.slice(0, CASES_SHOWN);
  const blocks = [`## ${markOf(results)} fparkan-render ${headline(results)}`];
  const summary = batchLines(results, true);
  if (summary.length > 0)
    blocks.push(summary.map((line) => `${line.startsWith(' ') ? '  ' : ''}- ${escapeText(line.trim())}`).join('\n'));
  if (shown.length > 0) blocks.push(table(shown, results.job === 'compare'));
  if (notable.length > shown.length) blocks.push(`… and ${countText(notable.length - shown.length, 'more case')}.`);
  return `${blocks.join('\n\n')}\n`;
}

/** A frame that was only measured has passed nothing. */
function markOf({ exitCode, counts }: Results): string {
  if (exitCode !== 0) return '❌';
  return counts.measured > 0 ? '📏' : '✅';
}

function table(cases: readonly CaseResult[], withMetrics: boolean): string {
  const measured = withMetrics ? cases.find(({ metrics }) => metrics)?.metrics : undefined;
  const labels = measured ? [...metricRows(measured).map(([label]) => label), 'coverage'] : [];
  const header = ['status', 'case', 'why', ...labels];
  const rows = cases.map((result) => {
    const { status, name, metrics, coverage = {} } = result;
    const values = metrics ? [...metricRows(metrics).map(([, value]) => value), listText(Object.keys(coverage))] : [];
    return [
      status,
      escapeText(name),
      verdictLines(result)
        .map((line) => escapeText(line.trim()))
        .join('<br>'),
      ...labels.map((_, at) => escapeText(values[at] ?? '')),
    ];
  });
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function escapeText(text: string): string {
  return escapeMarkup(printable(text).replace(/[\\`*_[\]|~$#@]/g, '\\$&'));
}
