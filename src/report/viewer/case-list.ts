import { numberText } from '../../core/wording.ts';
import { type CaseResult, type Results, STATUSES, type Status } from '../results.ts';
import { byId, clamp, element } from './dom.ts';

interface Row {
  /** The first row has none: it stands for the whole batch. */
  readonly result?: CaseResult;
  readonly node: HTMLElement;
  readonly searchText: string;
}

/** Owns the sidebar: the filters, the rows and which of them is chosen. */
export class CaseList {
  readonly #list = byId('cases');
  readonly #search = byId<HTMLInputElement>('search');
  readonly #rows: readonly Row[];
  readonly #onChoose: (result: CaseResult | undefined) => void;
  #status: Status | undefined;
  #chosen: Row | undefined;

  constructor(results: Results, onChoose: (result: CaseResult | undefined) => void) {
    this.#onChoose = onChoose;
    const overview = element('div', { role: 'option', id: 'overview' }, element('b', {}, 'Whole batch'));
    this.#rows = [{ node: overview, searchText: '' }, ...results.cases.map(rowOf)];
    for (const row of this.#rows) {
      row.node.addEventListener('click', () => this.#choose(row));
      this.#list.append(row.node);
    }
    const statuses = [undefined, ...STATUSES.filter((status) => results.counts[status] > 0)];
    const filters = statuses.map((status) => {
      const button = status
        ? element('button', { class: 'dot', 'data-status': status }, `${status} ${results.counts[status]}`)
        : element('button', {}, `all ${results.cases.length}`);
      button.ariaPressed = String(!status);
      button.addEventListener('click', () => {
        for (const other of filters) other.ariaPressed = String(other === button);
        this.#status = status;
        this.#filter();
      });
      return button;
    });
    byId('filters').append(...filters);
    this.#search.addEventListener('input', () => this.#filter());
    window.addEventListener('hashchange', () => this.#followLink());
    this.#followLink();
  }

  /** Among the rows that the filters let through. */
  move(count: number): void {
    const shown = this.#rows.filter(({ node }) => !node.hidden);
    const index = this.#chosen ? shown.indexOf(this.#chosen) : 0;
    this.#choose(shown[clamp(index + count, 0, shown.length - 1)]);
  }

  #followLink(): void {
    const name = new URLSearchParams(location.hash.slice(1)).get('case');
    this.#choose(this.#rows.find(({ result }) => result?.name === name) ?? this.#rows[1] ?? this.#rows[0]);
  }

  #filter(): void {
    const query = this.#search.value.trim().toLowerCase();
    for (const { result, node, searchText } of this.#rows) {
      node.hidden = !searchText.includes(query) || (this.#status !== undefined && result?.status !== this.#status);
    }
    const first = this.#rows.find(({ node }) => !node.hidden);
    byId('no-match').hidden = first !== undefined;
    if (this.#chosen?.node.hidden) this.#choose(first);
  }

  #choose(row: Row | undefined): void {
    if (!row || row === this.#chosen) return;
    this.#chosen?.node.removeAttribute('aria-selected');
    this.#chosen = row;
    row.node.ariaSelected = 'true';
    row.node.scrollIntoView({ block: 'nearest' });
    this.#list.setAttribute('aria-activedescendant', row.node.id);
    this.#onChoose(row.result);
    history.replaceState(null, '', `#${new URLSearchParams(row.result && { case: row.result.name })}`);
  }
}

function rowOf(result: CaseResult, index: number): Row {
  const { name, status, metrics, reasons } = result;
  const node = element(
    'div',
    { role: 'option', id: `case-${index}`, 'data-status': status, title: `${name}: ${status}` },
    element('span', { class: 'dot' }, name),
    element('small', {}, metrics?.differing ? numberText(metrics.meanError) : status),
  );
  return { result, node, searchText: [name, ...reasons].join('\n').toLowerCase() };
}
