import { messageOf } from '../../../core/errors.ts';
import { countText } from '../../../core/wording.ts';
import { isRemediable } from '../../../explain/findings.ts';
import { headline } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import {
  button,
  byId,
  changeDetector,
  type DomContent,
  element,
  link,
  replaceKeepingFocus,
  showChoice,
} from '../dom.ts';
import { MODES, type PictureStage, tooLargeText } from '../stage.ts';
import { caseDetails, verdictOf } from './details.ts';
import type { Focus, ReportState } from './report.ts';
import { caseScene, type DisplayOptions, PAIRS } from './scenes.ts';
import { batchSummary } from './summary.ts';
import { type LoadedView, loadView } from './view-loader.ts';

/** A case loads after this delay, so that a held key runs through the list without loading every case on the way. */
const DEBOUNCE_MS = 40;

const keyOf = (focus: Focus | undefined): string | undefined =>
  focus && `${focus.kind}:${focus.kind === 'finding' ? focus.index : focus.name}`;

/** Keeps all but the sidebar in step with the URL. Each part is made again only when what it shows has changed. */
export class CaseView {
  readonly #report: ReportState;
  readonly #stage: PictureStage;
  readonly #isOtherCase = changeDetector();
  readonly #isOtherFocus = changeDetector();
  readonly #isOtherDisplay = changeDetector();
  #view: Promise<LoadedView | undefined> = Promise.resolve(undefined);
  #requestCount = 0;

  constructor(report: ReportState, stage: PictureStage) {
    this.#report = report;
    this.#stage = stage;
  }

  show(): void {
    const { chosen, url, focus, group } = this.#report;
    const display: DisplayOptions = {
      focus,
      pair: url.choice('pair', Object.keys(PAIRS) as DisplayOptions['pair'][]),
      isBefore: url.get('before') !== undefined,
      hasVeil: url.get('veil') === undefined,
      isSideBySide: focus?.kind === 'finding' && url.choice('mode', MODES) === 'side',
    };
    const isOtherCase = this.#isOtherCase(chosen, chosen === 'absent' && url.get('case'));
    if (isOtherCase) this.#open(chosen);
    if (this.#isOtherFocus(chosen, keyOf(focus))) replaceKeepingFocus(byId('details'), this.#details(chosen, focus));
    if (isOtherCase) for (const id of ['details', 'verdict', 'main']) byId(id).scrollTop = 0;
    if (this.#isOtherDisplay(chosen, group, JSON.stringify(display))) void this.#showPictures(chosen, display);
    else this.#stage.paint();
  }

  #open(chosen: ReportState['chosen']): void {
    const { results, url } = this.#report;
    const absent = (): Node[] => [
      element('h2', {}, `This report has no case named "${url.get('case')}"`),
      element('p', {}, 'The link may be from another run. Choose a case in the list.'),
    ];
    const heading = chosen === 'batch' ? [element('h2', {}, headline(results))] : undefined;
    byId('verdict').replaceChildren(...(typeof chosen === 'string' ? (heading ?? absent()) : verdictOf(chosen)));
    const path = typeof chosen === 'string' ? undefined : chosen.view;
    byId('viewer').hidden = path === undefined;
    this.#stage.showNotice('Loading…');
    this.#view = new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS)).then(() =>
      path && this.#report.chosen === chosen ? loadView(path) : undefined,
    );
  }

  #details(chosen: ReportState['chosen'], focus: Focus | undefined): Node[] {
    const report = this.#report;
    if (typeof chosen === 'string') return chosen === 'batch' ? batchSummary(report) : [];
    const details = caseDetails(report.results.job, chosen, {
      chosen: keyOf(focus),
      choose: (key) => report.focusOn(key === keyOf(focus) ? undefined : key),
      has: () => chosen.view !== undefined,
    });
    return chosen.view ? details : [element('p', { class: 'hint' }, whyNoPictures(chosen)), ...details];
  }

  async #showPictures(chosen: ReportState['chosen'], display: DisplayOptions): Promise<void> {
    const count = ++this.#requestCount;
    const result = typeof chosen === 'string' ? undefined : chosen;
    replaceKeepingFocus(byId('focus'), result && display.focus ? this.#focusBar(result, display.focus, display) : []);
    byId('pairs').hidden = result?.candidate?.reference !== 'screenshot' || display.focus?.kind === 'finding';
    showChoice('pairs', display.pair);
    try {
      const view = await this.#view;
      const scene = result && view && (await caseScene(this.#report.results.job, result, view, display));
      if (scene && count === this.#requestCount) this.#stage.show(scene);
    } catch (error) {
      if (count === this.#requestCount)
        this.#stage.showNotice(error instanceof RangeError ? tooLargeText(error) : messageOf(error));
    }
  }

  #focusBar(result: CaseResult, focus: Focus, { isBefore, hasVeil }: DisplayOptions): DomContent[] {
    const report = this.#report;
    const toggle = (name: 'before' | 'veil', isOn: boolean, text: string, key: string): HTMLElement =>
      button({ 'aria-pressed': String(isOn) }, () => this.toggle(name), `${text} `, element('kbd', {}, key));
    const finding = focus.kind === 'finding' ? result.findings?.[focus.index] : undefined;
    const group = focus.kind === 'finding' ? undefined : report.groups.get(`${focus.kind}:${focus.name}`);
    const hasOthers = group && group !== report.group && group.cases.length > 1;
    return [
      element('span', {}, focusText(result, focus)),
      hasOthers ? link(() => report.narrowTo(group.key), `list its ${countText(group.cases.length, 'case')}`) : '',
      finding && isRemediable(finding) ? toggle('before', !isBefore, 'Applied', 'A') : '',
      toggle('veil', hasVeil, 'Its pixels', 'P'),
      button({ 'aria-label': 'Show all pixels again' }, () => report.focusOn(undefined), '×'),
    ];
  }

  toggle(name: 'before' | 'veil'): void {
    const { url } = this.#report;
    url.replace({ [name]: url.get(name) ? undefined : { before: 'on', veil: 'off' }[name] });
  }
}

function whyNoPictures({ status }: CaseResult): string {
  if (status === 'passed') return 'No pictures are kept of a case that passes.';
  return status === 'error'
    ? 'The case failed before there was a picture to keep.'
    : 'This case has no pictures to show.';
}

function focusText({ findings = [] }: CaseResult, focus: Focus): string {
  if (focus.kind !== 'finding') return `The ${focus.kind} ${focus.name}`;
  const { kind, text } = findings[focus.index];
  return `${isRemediable({ kind }) ? `Finding ${focus.index + 1}` : kind === 'noise' ? 'Noise' : 'Unexplained'}: ${text}`;
}
