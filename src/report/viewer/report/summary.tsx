/** What the report says of the whole batch. Each line leads to its cases. */
import { groupBy } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { TRENDS } from '../../terms.ts';
import { link, type Markup } from '../controls.tsx';
import { lineSection, section } from '../text.tsx';
import { groups, narrowTo, results } from './report.ts';
import { RootCauseList } from './root-causes.tsx';
import { causeSections, changeRows, findingSection, trialSection } from './sections.tsx';

const CAUSES_SHOWN = 15;

export function BatchSummary(): Markup {
  const { findings = [], cases, baseline, warnings = [] } = results;
  const groupRow = (key: string, label: Markup): Markup[] | false => {
    const count = groups.get(key)?.cases.length ?? 0;
    return count > 0 && [link(label, () => narrowTo(key)), countText(count, 'case')];
  };
  const caveats = [...groups.values()].filter(({ key }) => key.startsWith('caveat:'));
  const trends = baseline && [
    ...caveats.map(({ key, label }) => groupRow(key, <b class="worse">{label}</b>)),
    ...TRENDS.map((trend) => groupRow(`trend:${trend}`, trend)),
    ...changeRows('mean error, over the cases of both runs', baseline),
  ];
  const total = countText(cases.length, 'case');
  const shared = findings.map((each) => ({ ...each, note: `in ${each.cases.length} of ${total}` }));
  const byFlags = groupBy(cases, ({ adjusted }) => adjusted?.flags.join(' '));
  const adjustments = [...byFlags].map(([flags, { length }]) => (flags ? [flags, countText(length, 'case')] : null));
  return [
    results.job === 'check' && <RootCauseList />,
    section('Adjusted before it was measured', adjustments),
    findingSection('What most frames share', shared),
    section('Beside the baseline', trends),
    trialSection(results.trials),
    results.job !== 'check' && <RootCauseList />,
    causeSections(results.causes, CAUSES_SHOWN),
    lineSection('Warnings', warnings),
    lineSection('Only in the baseline', baseline?.gone),
    lineSection('Goldens that were not asked for', results.unjudged),
    lineSection('Files that were passed over', results.passedOver),
  ];
}
