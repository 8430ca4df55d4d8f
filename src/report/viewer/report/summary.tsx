/** What the report says of the whole batch. Each line leads to its cases. */
import { groupBy } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { TRENDS } from '../../terms.ts';
import { lineSection, link, type Markup, section } from '../widgets.tsx';
import { narrowTo, type ReportProps } from './report.ts';
import { RootCauseList } from './root-causes.tsx';
import {
  causeChangeRows,
  causeSections,
  changeCell,
  findingSection,
  type Selectable,
  trialSection,
} from './sections.tsx';

const CAUSES_SHOWN = 15;
const NAMES_SHOWN = 200;

export function BatchSummary({ report }: ReportProps): Markup {
  const { results, groups } = report;
  const { findings = [], cases, baseline, warnings = [] } = results;
  const selectable: Selectable = { choose: (key) => narrowTo(report, key), has: (key) => groups.has(key) };
  const groupRow = (key: string, label: Markup): Markup[] | false => {
    const count = groups.get(key)?.cases.length ?? 0;
    return count > 0 && [link(label, () => narrowTo(report, key)), countText(count, 'case')];
  };
  const trends = baseline && [
    ...[...groups.values()].map(
      ({ key, label }) => key.startsWith('caveat:') && groupRow(key, <b class="worse">{label}</b>),
    ),
    ['mean error, over the cases of both runs', changeCell(baseline.change)],
    ...TRENDS.map((trend) => groupRow(`trend:${trend}`, trend)),
    ...causeChangeRows(baseline.causes, selectable),
  ];
  const shared = findings.map((each) => ({
    ...each,
    note: `in ${each.cases.length} of ${countText(cases.length, 'case')}`,
  }));
  const adjusted = groupBy(
    cases.flatMap((each) => each.adjusted?.flags.join(' ') ?? []),
    String,
  );
  const rootCauses = <RootCauseList report={report} />;
  return [
    results.job === 'check' && rootCauses,
    section(
      'Adjusted before it was measured',
      [...adjusted].map(([flags, { length }]) => [flags, countText(length, 'case')]),
    ),
    findingSection('What most frames share', shared, selectable),
    section('Beside the baseline', trends),
    trialSection(results.trials),
    results.job !== 'check' && rootCauses,
    causeSections(results.causes, CAUSES_SHOWN, selectable),
    lineSection('Warnings', warnings),
    nameSection('Only in the baseline', baseline?.gone),
    nameSection('Goldens that were not asked for', results.unjudged),
    nameSection('Files that were passed over', results.passedOver),
  ];
}

function nameSection(title: string, names: readonly string[] = []): Markup {
  const more = names.length > NAMES_SHOWN ? [`… and ${names.length - NAMES_SHOWN} more in results.json`] : [];
  return lineSection(title, [...names.slice(0, NAMES_SHOWN), ...more]);
}
