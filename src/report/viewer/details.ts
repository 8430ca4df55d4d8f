import { countText, numberText, percentText } from '../../core/wording.ts';
import { type Cause, type Causes, GROUPINGS, largestCauses, leaningText } from '../../explain/causes.ts';
import { COVERAGE_REASONS, type Counter } from '../../game/counters.ts';
import type { RegionMeans } from '../../image/regions.ts';
import { type CaseResult, metricRows, type Results } from '../results.ts';
import { element } from './dom.ts';

const CAUSES_OF_CASE = 5;
const CAUSES_OF_BATCH = 15;

type Cell = string | readonly (Node | string)[];

export function caseDetails(result: CaseResult): Node[] {
  const { metrics, causes, regions = [], differences = [], warnings = [], coverage = {} } = result;
  const counters = Object.entries(coverage).map(([name, count]) => [
    noted(name, COVERAGE_REASONS[name as Counter] ?? ''),
    String(count),
  ]);
  return [
    ...section(
      'Pixels',
      metrics ? [['differ at all', countText(metrics.differing, 'pixel')], ...metricRows(metrics)] : [],
    ),
    ...section(
      'Dump differences',
      differences.map((line) => [line]),
    ),
    ...causeSections(causes, CAUSES_OF_CASE),
    ...section('Region means, native over render', regions.map(regionRow)),
    ...section(
      'Warnings',
      warnings.map((line) => [line]),
    ),
    ...section('Coverage', counters),
  ];
}

export function batchDetails({ causes, cases }: Results): Node[] {
  const failures = new Map<string, number>();
  for (const { reasons } of cases.filter(({ exitCode }) => exitCode !== 0)) {
    // One fault has another draw number, and touches another number of draws, in every frame.
    const reason = reasons[0].replace(/^draw \d+, | \(and .* more draws?\)$/g, '');
    failures.set(reason, (failures.get(reason) ?? 0) + 1);
  }
  const commonest = [...failures].sort((a, b) => b[1] - a[1]).slice(0, CAUSES_OF_BATCH);
  return [
    ...section(
      'Commonest reasons',
      commonest.map(([reason, count]) => [reason, countText(count, 'case')]),
    ),
    ...causeSections(causes, CAUSES_OF_BATCH),
  ];
}

function causeSections(causes: Causes | undefined, count: number): Node[] {
  if (!causes) return [];
  const largest = largestCauses(causes, count);
  return GROUPINGS.flatMap((grouping) => section(`Error by ${grouping}`, largest[grouping].map(causeRow)));
}

function causeRow(cause: Cause): Cell[] {
  const bar = element('div', { class: 'bar', style: `width: ${100 * cause.share}%` });
  return [[...noted(cause.name, leaningText(cause)), bar], percentText(cause.share)];
}

function regionRow({ name, original_rgb, fparkan_rgb }: RegionMeans): Cell[] {
  return [name, [original_rgb, fparkan_rgb].map((color) => element('div', {}, color.map(numberText).join(' ')))];
}

function noted(text: string, note: string): (Node | string)[] {
  return [text, element('small', {}, note)];
}

function section(title: string, rows: readonly (readonly Cell[])[]): Node[] {
  if (rows.length === 0) return [];
  const cellOf = (cell: Cell): Node => element('td', {}, ...(typeof cell === 'string' ? [cell] : cell));
  return [element('h3', {}, title), element('table', {}, ...rows.map((row) => element('tr', {}, ...row.map(cellOf))))];
}
