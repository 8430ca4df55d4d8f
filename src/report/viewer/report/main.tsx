/** The report of `check`, `compare` and `diff`. */
import { useLayoutEffect } from 'preact/hooks';
import { headline } from '../../results.ts';
import type { Markup } from '../controls.tsx';
import { byId, type KeyHelp, sidebarHead, start } from '../shell.tsx';
import { url } from '../url-state.ts';
import { CaseList } from './case-list.tsx';
import { CasePictureView, CaseVerdict } from './case-view.tsx';
import { CaseDetails } from './details.tsx';
import { opening, results } from './report.ts';
import { BatchSummary } from './summary.tsx';

const KEYS: KeyHelp = {
  'J K': 'next and previous case',
  '/': 'filter by name, reason or finding',
  F: "the case's next finding",
  A: 'the finding applied, or not',
  P: 'only the pixels of the finding or cause, or all',
  Esc: 'leave the finding or cause',
};

start(headline(results), ReportPage, opening);

function ReportPage(): Markup {
  const name = url.get('case');
  useLayoutEffect(() => byId('verdict').scrollTo(0, 0), [name]);
  return (
    <>
      <nav aria-label="Cases">
        {sidebarHead(results.job, KEYS, true)}
        <CaseList />
      </nav>
      <main id="main">
        <header id="verdict" aria-live="polite">
          <CaseVerdict />
        </header>
        <CasePictureView />
        <aside aria-label="Details">
          <div id="details" key={name}>
            {name === undefined ? <BatchSummary /> : <CaseDetails />}
          </div>
        </aside>
      </main>
    </>
  );
}
