import { clamp } from '../../core/math.ts';
import { element } from './dom.ts';
import { listen } from './input.ts';

/** As `--row` in `assets/viewer.css`. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;

/** A list of any length, of which only the rows in sight exist. One row is chosen, by click or by key. */
export class RowList<Row> {
  readonly #list: HTMLElement;
  readonly #nodeOf: (row: Row) => HTMLElement;
  readonly #choose: (row: Row, click?: MouseEvent) => void;
  #rows: readonly Row[] = [];
  #chosen = -1;

  constructor(list: HTMLElement, nodeOf: (row: Row) => HTMLElement, choose: (row: Row, click?: MouseEvent) => void) {
    this.#list = list;
    this.#nodeOf = nodeOf;
    this.#choose = choose;
    list.addEventListener('scroll', () => this.#fill());
    new ResizeObserver(() => this.#fill()).observe(list);
    const page = (): number => Math.floor(list.clientHeight / ROW_HEIGHT);
    listen(list, {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      PageDown: () => this.move(page()),
      PageUp: () => this.move(-page()),
      Home: () => this.move(-Infinity),
      End: () => this.move(Infinity),
    });
  }

  /** `chosen` is an index of `rows`, or -1. The list scrolls to it when that is another row than before. */
  show(rows: readonly Row[], chosen: number): void {
    const isOtherRow = rows[chosen] !== this.#rows[this.#chosen] || chosen !== this.#chosen;
    [this.#rows, this.#chosen] = [rows, chosen];
    this.#fill();
    if (!isOtherRow || chosen < 0) return;
    // Not scrollIntoView, which on a phone would scroll the page too.
    const { scrollTop, clientHeight } = this.#list;
    this.#list.scrollTop = clamp(scrollTop, (chosen + 2) * ROW_HEIGHT - clientHeight, (chosen - 1) * ROW_HEIGHT);
    this.#fill();
  }

  move(count: number): void {
    if (this.#rows.length > 0) this.#choose(this.#rows[clamp(this.#chosen + count, 0, this.#rows.length - 1)]);
  }

  #fill(): void {
    const { scrollTop, clientHeight, id } = this.#list;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    const nodes = this.#rows.slice(first, end).map((row, offset) => {
      const node = this.#nodeOf(row);
      node.id = `${id}-${first + offset}`;
      node.ariaSelected = String(first + offset === this.#chosen);
      node.ariaPosInSet = String(first + offset + 1);
      node.ariaSetSize = String(this.#rows.length);
      node.addEventListener('click', (click) => this.#choose(row, click));
      return node;
    });
    const style = `height: ${this.#rows.length * ROW_HEIGHT}px; padding-top: ${first * ROW_HEIGHT}px`;
    this.#list.replaceChildren(element('div', { role: 'none', style }, ...nodes));
    this.#list.setAttribute('aria-activedescendant', `${id}-${this.#chosen}`);
  }
}
