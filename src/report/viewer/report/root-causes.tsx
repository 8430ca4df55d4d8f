/** The causes of a run or of one case, and the flags that accept those that are ticked. */
import { rootCauseTitle } from '../../../comparison/root-causes.ts';
import { countText } from '../../../core/wording.ts';
import { url } from '../url-state.ts';
import { folded, link, type Markup, section, table, tag, withNote } from '../widgets.tsx';
import { changesFor, narrowTo, type ReportProps, show } from './report.ts';
import { flagsToCopy } from './sections.tsx';

const CAUSES_SHOWN = 15;
const CASES_SHOWN = 6;

export function RootCauseList({ report }: ReportProps): Markup {
  const { results, chosen } = report;
  const { job, cases, rootCauses = [] } = results;
  // The first groups are those of the causes, in their order.
  const groups = [...report.groups.values()];
  // Only names that the results have get into the command, whatever a link may hold.
  const asked = url.get('accept')?.split('\n') ?? [];
  const ticked = rootCauses.flatMap(({ accept }) => (accept && asked.includes(accept) ? accept : []));
  const tick = (name: string): void => {
    const names = ticked.includes(name) ? ticked.filter((each) => each !== name) : [...ticked, name];
    url.go({ accept: names.join('\n') || undefined });
  };
  const rows = rootCauses.flatMap((cause, at) => {
    const [{ accept, detail }, group, title] = [cause, groups[at], rootCauseTitle(cause)];
    if (chosen && !(chosen.rootCauses && group.cases.includes(chosen))) return [];
    const canTick = job === 'check' && accept && group.cases.some(({ updated }) => !updated);
    const box = canTick && (
      <label>
        <input type="checkbox" checked={ticked.includes(accept)} onChange={() => tick(accept)} />
        {title}
      </label>
    );
    const names = group.cases
      .slice(0, chosen ? 0 : CASES_SHOWN)
      .map((each) => [link(each.name, () => show(changesFor(each))), ' ']);
    const own = chosen?.rootCauses?.find((each) => each.accept === accept)?.detail ?? detail;
    const text = [
      withNote(box || title, own),
      <small class="cases">{[names, !chosen && group.cases.length > CASES_SHOWN && '…']}</small>,
    ];
    return [
      [
        text,
        [
          link(countText(group.cases.length, 'case'), () => narrowTo(report, group.key)),
          cause.acceptedBy && <div>{tag('accepted')}</div>,
        ],
      ],
    ];
  });
  const reached = cases.flatMap(({ rootCauses: own = [], updated }) => {
    const isTicked = own.map(({ accept = '' }) => ticked.includes(accept));
    return !updated && isTicked.includes(true) ? !isTicked.includes(false) : [];
  });
  const [rewritten, held] = [true, false].map((wanted) => reached.filter((each) => each === wanted).length);
  const outcome = `It rewrites ${countText(rewritten, 'golden')}${held > 0 ? `, and other causes hold back ${held} more` : ''}.`;
  const rest = rows.splice(CAUSES_SHOWN);
  const command = [
    `Add this to the check that made this report. ${outcome}`,
    flagsToCopy(['--update', ...ticked.flatMap((name) => ['--accept', name])]),
  ];
  return [
    section(rootCauses.some(({ accept }) => accept) ? 'Causes' : 'Reasons', rows),
    rest.length > 0 && folded(`${rest.length} more`, table(rest)),
    job === 'check' && rows.length > 0 && cases.some(({ rootCauses: own, updated }) => own && !updated) && (
      <div id="accept">
        {ticked.length > 0 ? command : 'Tick the causes that you meant, for the flags that accept them.'}
      </div>
    ),
  ];
}
