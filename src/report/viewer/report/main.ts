/** The report of `check`, `compare` and `diff`. */
import { headline } from '../../results.ts';
import { Address } from '../address.ts';
import { byId, onChoice } from '../dom.ts';
import { listen } from '../input.ts';
import { Stage } from '../stage.ts';
import { bindStage } from '../stage-controls.ts';
import { CaseList } from './case-list.ts';
import { CaseView } from './case-view.ts';
import { Report } from './report.ts';

const address = new Address(() => {
  list.show();
  view.show();
});
const report = new Report(JSON.parse(byId('results').textContent), address);
const stage = new Stage(address);
const list = new CaseList(report);
const view = new CaseView(report, stage);

document.title = headline(report.results);
byId('subject').textContent = report.results.job;
bindStage(stage);
onChoice('pairs', (pair) => address.amend({ pair }));
listen(document.documentElement, {
  KeyJ: () => list.move(1),
  KeyK: () => list.move(-1),
  KeyF: nextFinding,
  KeyA: () => view.toggle('before'),
  KeyP: () => view.toggle('veil'),
});
// Not through `listen`, which would keep Escape from closing the help.
addEventListener('keydown', ({ code }) => code === 'Escape' && report.focus && report.focusOn(undefined));
address.amend({});
byId('cases').focus({ preventScroll: true });

/** After the last, none. */
function nextFinding(): void {
  const { chosen, focus } = report;
  const next = focus?.kind === 'finding' ? focus.index + 1 : 0;
  if (typeof chosen !== 'string') report.focusOn(chosen.findings?.[next] && `finding:${next}`);
}
