import { messageOf } from '../../core/errors.ts';
import { type CaseResult, headline, type Results, SIDES } from '../results.ts';
import { CaseList } from './case-list.ts';
import { bindKeys, bindPointer } from './controls.ts';
import { batchDetails, caseDetails } from './details.ts';
import { byId, element } from './dom.ts';
import { loadPictures } from './pictures.ts';
import { Stage } from './stage.ts';

/** A held key runs through the list without loading every case on the way. */
const SETTLE_MS = 40;

const results: Results = JSON.parse(byId('results').textContent);
const stage = new Stage(SIDES[results.job]);
let current: CaseResult | undefined;

document.title = headline(results);
byId('job').textContent = results.job;
bindPointer(stage);
bindKeys(stage, new CaseList(results, show));
byId('cases').focus();

function show(result: CaseResult | undefined): void {
  current = result;
  byId('verdict').replaceChildren(...(result ? verdictOf(result) : [element('h2', {}, headline(results))]));
  byId('details').replaceChildren(...(result ? caseDetails(result) : batchDetails(results)));
  byId('viewer').hidden = !result?.view;
  byId('notice').textContent = 'Loading…';
  stage.show();
  setTimeout(() => result && showPictures(result), SETTLE_MS);
}

async function showPictures(result: CaseResult): Promise<void> {
  if (result !== current || !result.view) return;
  const loaded = await loadPictures(result.view).catch(messageOf);
  if (result !== current) return;
  byId('notice').textContent = typeof loaded === 'string' ? loaded : '';
  if (typeof loaded !== 'string') stage.show(loaded, result.regions);
}

function verdictOf({ name, status, reasons }: CaseResult): Node[] {
  const badge = element('span', { class: 'badge', 'data-status': status }, status);
  const lines = (reasons.length > 0 ? reasons : ['nothing differs']).map((line) => element('li', {}, line));
  return [element('h2', {}, badge, name), element('ul', {}, ...lines)];
}
