import { countText, numberText } from '../../../core/wording.ts';
import type { CaseResult } from '../../results-schema.ts';
import { button, byId, changeDetector, element, nameLine, onChoice, replaceKeepingFocus, showChoice } from '../dom.ts';
import { bindSearch } from '../input.ts';
import { RowList } from '../row-list.ts';
import { type ReportState, SHOWN_STATUSES, statusOf } from './report.ts';

/** The first row stands for the whole batch. */
type CaseRow = CaseResult | 'batch';

const TREND_MARKS = { worse: '▲', better: '▼', same: '', new: '' } as const;

/** Owns the sidebar: the filters and the rows. */
export class CaseList {
  readonly #report: ReportState;
  readonly #list: RowList<CaseRow>;
  readonly #isOtherFilter = changeDetector();
  #rows: readonly CaseRow[] = [];

  constructor(report: ReportState) {
    const { url, results } = report;
    this.#report = report;
    this.#list = new RowList<CaseRow>(byId('cases'), rowOf, (row) => {
      if (row !== report.chosen) url.push(report.changesFor(row));
    });
    const filters = SHOWN_STATUSES.flatMap((status) => {
      const { length } = results.cases.filter((result) => statusOf(result) === status);
      const attributes = { type: 'button', value: status, class: 'dot', 'data-status': status };
      return length > 0 ? element('button', attributes, `${status} ${length}`) : [];
    });
    byId('filters').append(element('button', { type: 'button', value: '' }, `all ${results.cases.length}`), ...filters);
    onChoice('filters', (status) => this.#filter('status', status));
    bindSearch(
      byId('cases'),
      (search) => this.#filter('search', search),
      (count) => this.move(count),
    );
  }

  /** Moves the selection among the rows that the filters let through. */
  move(count: number): void {
    this.#list.move(count);
  }

  show(): void {
    const { url, results, group, chosen } = this.#report;
    const [search = '', status = ''] = [url.get('search'), url.get('status')];
    if (this.#isOtherFilter(search, status, group)) {
      const wanted = search.trim().toLowerCase();
      const cases = (group?.cases ?? results.cases).filter(
        (result) => (!status || statusOf(result) === status) && (!wanted || searchText(result).includes(wanted)),
      );
      this.#rows = ['batch', ...cases];
      byId<HTMLInputElement>('search').value = search;
      showChoice('filters', status);
      byId('count').textContent = cases.length > 0 ? countText(cases.length, 'case') : 'No case matches';
      byId('unit').hidden = !cases.some(({ metrics }) => metrics?.differing);
      const widen = button({ 'aria-label': 'List all cases' }, () => url.push({ only: undefined }), '×');
      replaceKeepingFocus(byId('narrowed'), group ? [element('span', {}, group.label), widen] : []);
    }
    this.#list.show(this.#rows, chosen === 'absent' ? -1 : this.#rows.indexOf(chosen));
  }

  /** A case that the filter hides gives way to the first that it lets through. */
  #filter(name: 'status' | 'search', value: string): void {
    const { url, chosen } = this.#report;
    url[name === 'status' ? 'push' : 'replace']({ [name]: value || undefined });
    const isHidden = typeof chosen === 'string' ? value !== '' : !this.#rows.includes(chosen);
    if (isHidden && this.#rows.length > 1) url.replace(this.#report.changesFor(this.#rows[1]));
  }
}

function searchText({ name, reasons, findings = [] }: CaseResult): string {
  return [name, ...reasons, ...findings.map(({ text }) => text)].join('\n').toLowerCase();
}

function rowOf(row: CaseRow): HTMLElement {
  if (row === 'batch') return element('div', { role: 'option' }, element('b', {}, 'Whole batch'));
  const { name, metrics, baseline } = row;
  const status = statusOf(row);
  const trend = baseline && TREND_MARKS[baseline.trend];
  return element(
    'div',
    { role: 'option', class: 'dot', 'data-status': status, title: `${name}: ${status}` },
    nameLine(name),
    trend ? element('span', { 'data-trend': baseline.trend, title: `${baseline.trend} than the baseline` }, trend) : '',
    element('small', {}, metrics?.differing ? numberText(metrics.meanError) : status),
  );
}
