/** What the report says of the whole batch. Each line leads to its cases. */
import { countText } from '../../../core/wording.ts';
import { TRENDS } from '../../terms.ts';
import { type Cell, lineSection, link, section } from '../dom.ts';
import type { ReportState } from './report.ts';
import {
  causeChangeRows,
  causeSections,
  changeCell,
  findingSection,
  type Selectable,
  trialSection,
} from './sections.ts';

const ROWS_SHOWN = 15;
const NAMES_SHOWN = 200;

export function batchSummary(report: ReportState): Node[] {
  const { results, groups } = report;
  const { findings = [], cases, baseline } = results;
  const selectable: Selectable = { choose: (key) => report.narrowTo(key), has: (key) => groups.has(key) };
  const groupRow = (key: string, label: string): Cell[][] => {
    const count = groups.get(key)?.cases.length ?? 0;
    return count > 0 ? [[link(() => report.narrowTo(key), label), countText(count, 'case')]] : [];
  };
  const reasons = [...groups.values()].filter(({ key }) => key.startsWith('reason:'));
  const trends = baseline && [
    ['mean error, over the cases of both runs', changeCell(baseline.change)],
    ...TRENDS.flatMap((trend) => groupRow(`trend:${trend}`, trend)),
    ...causeChangeRows(baseline.causes, selectable),
  ];
  const inCases = (finding: (typeof findings)[number]): string =>
    `in ${finding.cases.length} of ${countText(cases.length, 'case')}`;
  return [
    ...findingSection('What most frames share', findings, inCases, selectable),
    ...section('Beside the baseline', trends ?? []),
    ...trialSection(results.trials),
    ...section(
      reasons.length > ROWS_SHOWN ? `The commonest of ${reasons.length} reasons` : 'Reasons',
      reasons.slice(0, ROWS_SHOWN).flatMap(({ key, label }) => groupRow(key, label)),
    ),
    ...causeSections(results.causes, ROWS_SHOWN, selectable),
    ...lineSection('Warnings', results.warnings),
    ...nameSection('Only in the baseline', baseline?.gone),
    ...nameSection('Goldens that were not asked for', results.unjudged),
    ...nameSection('Files that were passed over', results.passedOver),
  ];
}

function nameSection(title: string, names: readonly string[] = []): Node[] {
  const more = names.length > NAMES_SHOWN ? [`… and ${names.length - NAMES_SHOWN} more in results.json`] : [];
  return lineSection(title, [...names.slice(0, NAMES_SHOWN), ...more]);
}
