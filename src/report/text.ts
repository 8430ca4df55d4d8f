import { styleText } from 'node:util';
import { remember } from '../core/collections.ts';
import { countText, listText, printable } from '../core/wording.ts';
import { type Causes, causeText, GROUPINGS } from '../explain/causes.ts';
import { type CaseResult, headline, metricRows, notableCases, type Results, STATUSES } from './results.ts';

const BLOCKS_SHOWN = 40;
const NAMES_SHOWN = 12;
const STATUS_WIDTH = Math.max(...STATUSES.map((status) => status.length)) + 2;
const COLORS = {
  error: 'magenta',
  changed: 'red',
  missing: 'yellow',
  new: 'cyan',
  measured: 'blue',
  passed: 'green',
} as const;

/** For a terminal or a log: the worst cases, and the verdict last, where the eye ends. */
export function textReport(results: Results, inColor: boolean): string {
  const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
    inColor ? styleText(style, text) : text;
  const notable = notableCases(results);
  // One cause, such as a missing driver, can fail a thousand cases with the same words.
  const alike = new Map<string, CaseResult[]>();
  for (const result of notable) {
    remember(alike, JSON.stringify([result.status, caseLines(results, result)]), () => []).push(result);
  }
  const groups = [...alike.values()];
  const blocks = groups.slice(0, BLOCKS_SHOWN).map((group) => {
    const [first] = group;
    const status = paint(COLORS[first.status], first.status.padEnd(STATUS_WIDTH));
    const names = group.map(({ name }) => name);
    const title = status + paint('bold', printable(listText(names, NAMES_SHOWN)));
    const lines = caseLines(results, first).map((line) => ' '.repeat(STATUS_WIDTH) + printable(line));
    return [title, ...lines].join('\n');
  });
  const unshown = groups.slice(BLOCKS_SHOWN).flat().length;
  if (unshown > 0) blocks.push(`… and ${countText(unshown, 'more case')}`);
  if (results.job === 'compare' && results.causes && notable.length > 1) {
    blocks.push(['Over the batch:', ...batchCauseLines(results.causes).map((line) => printable(line))].join('\n  '));
  }
  if (results.passedOver) blocks.push(printable(`passed over: ${listText(results.passedOver, NAMES_SHOWN)}`));
  return [...blocks, paint('bold', headline(results))].join('\n\n');
}

/** What a report in plain text says of one case. */
export function caseLines({ job }: Results, { reasons, metrics, regions = [], coverage = {} }: CaseResult): string[] {
  if (job !== 'compare' || !metrics) return [...reasons];
  const counters = Object.keys(coverage);
  return [
    ...reasons,
    metricRows(metrics)
      .map((row) => row.join(' '))
      .join(', '),
    ...regions.map(
      ({ name, original_rgb, fparkan_rgb }) =>
        `region ${name}: native ${original_rgb.join(' ')}, render ${fparkan_rgb.join(' ')}`,
    ),
    ...(counters.length > 0 ? [`coverage: ${listText(counters)}`] : []),
  ];
}

export function batchCauseLines(causes: Causes): string[] {
  return GROUPINGS.flatMap((grouping) =>
    causes[grouping].slice(0, 1).flatMap((cause) => (cause.error > 0 ? [`by ${grouping}, ${causeText(cause)}`] : [])),
  );
}
