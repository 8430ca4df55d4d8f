/** The report of `check`, `compare` and `diff`. */
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { caseGroups } from '../../case-groups.ts';
import { headline } from '../../results.ts';
import type { Results } from '../../results-schema.ts';
import { byId, type KeyHelp, SidebarHead, start } from '../shell.tsx';
import { url } from '../url-state.ts';
import { CaseList } from './case-list.tsx';
import { CasePictureView, CaseVerdict } from './case-view.tsx';
import { CaseDetails } from './details.tsx';
import { openingOf, type ReportProps, selectionOf } from './report.ts';
import { BatchSummary } from './summary.tsx';

const KEYS: KeyHelp = {
  'J K': 'next and previous case',
  '/': 'filter by name, reason or finding',
  F: "the case's next finding",
  A: 'the finding applied, or not',
  P: 'only the pixels of the finding or cause, or all',
  Esc: 'leave the finding or cause',
};

const results: Results = JSON.parse(byId('results').textContent);
const groups = caseGroups(results);
start(
  headline(results),
  () => <ReportPage report={selectionOf(results, groups)} />,
  () => openingOf(results),
);

function ReportPage({ report }: ReportProps): JSX.Element {
  const name = url.get('case');
  useLayoutEffect(() => byId('verdict').scrollTo(0, 0), [name]);
  return (
    <>
      <nav aria-label="Cases">
        <SidebarHead subject={results.job} keys={KEYS} hasPairs />
        <CaseList report={report} />
      </nav>
      <main id="main">
        <header id="verdict" aria-live="polite">
          <CaseVerdict report={report} />
        </header>
        <CasePictureView report={report} />
        <aside aria-label="Details">
          <div id="details" key={name}>
            {name === undefined ? <BatchSummary report={report} /> : <CaseDetails report={report} />}
          </div>
        </aside>
      </main>
    </>
  );
}
