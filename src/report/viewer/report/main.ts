/** The report of `check`, `compare` and `diff`. */
import { headline } from '../../results.ts';
import { byId, onChoice } from '../dom.ts';
import { bindKeys } from '../input.ts';
import { PictureStage } from '../stage.ts';
import { bindStage } from '../stage-controls.ts';
import { UrlState } from '../url-state.ts';
import { CaseList } from './case-list.ts';
import { CaseView } from './case-view.ts';
import { ReportState } from './report.ts';

const url = new UrlState(() => {
  list.show();
  view.show();
});
const report = new ReportState(JSON.parse(byId('results').textContent), url);
const stage = new PictureStage(url);
const list = new CaseList(report);
const view = new CaseView(report, stage);

document.title = headline(report.results);
byId('subject').textContent = report.results.job;
bindStage(stage);
onChoice('pairs', (pair) => url.replace({ pair }));
bindKeys(document.documentElement, {
  KeyJ: () => list.move(1),
  KeyK: () => list.move(-1),
  KeyF: nextFinding,
  KeyA: () => view.toggle('before'),
  KeyP: () => view.toggle('veil'),
});
// Not through `bindKeys`, which would keep Escape from closing the help.
addEventListener('keydown', ({ code }) => code === 'Escape' && report.focus && report.focusOn(undefined));
url.replace({});
byId('cases').focus({ preventScroll: true });

/** Focuses the next finding. After the last one, the focus is cleared. */
function nextFinding(): void {
  const { chosen, focus } = report;
  const next = focus?.kind === 'finding' ? focus.index + 1 : 0;
  if (typeof chosen !== 'string') report.focusOn(chosen.findings?.[next] && `finding:${next}`);
}
