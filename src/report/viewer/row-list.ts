import { clamp } from '../../core/math.ts';
import { changeDetector, element } from './dom.ts';
import { bindKeys } from './input.ts';

/** Equal to `--row` in `assets/viewer.css`. */
const ROW_HEIGHT = 28;
/** Rows that are made beyond each end of what is in sight, so that scrolling shows no gap. */
const OVERSCAN_ROWS = 10;

/** A virtual list: however long it is, only the rows in sight exist. One row is chosen, by click or by key. */
export class RowList<Item> {
  readonly #list: HTMLElement;
  readonly #content = element('div', { role: 'none' });
  readonly #isOtherPart = changeDetector();
  readonly #nodeOf: (row: Item) => HTMLElement;
  readonly #choose: (row: Item, click?: MouseEvent) => void;
  #rows: readonly Item[] = [];
  #chosen = -1;

  constructor(list: HTMLElement, nodeOf: (row: Item) => HTMLElement, choose: (row: Item, click?: MouseEvent) => void) {
    this.#list = list;
    this.#nodeOf = nodeOf;
    this.#choose = choose;
    list.append(this.#content);
    list.addEventListener('scroll', () => this.#fill());
    new ResizeObserver(() => this.#fill()).observe(list);
    const page = (): number => Math.floor(list.clientHeight / ROW_HEIGHT);
    bindKeys(list, {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      PageDown: () => this.move(page()),
      PageUp: () => this.move(-page()),
      Home: () => this.move(-Infinity),
      End: () => this.move(Infinity),
    });
  }

  /** `chosen` is an index of `rows`, or -1. The list scrolls to it when that is another row than before. */
  show(rows: readonly Item[], chosen: number): void {
    const isOtherRow = rows[chosen] !== this.#rows[this.#chosen] || chosen !== this.#chosen;
    const hasShrunk = rows.length < this.#rows.length;
    [this.#rows, this.#chosen] = [rows, chosen];
    if (hasShrunk) {
      // The old rows would hold the list at its old height.
      this.#content.replaceChildren();
      this.#content.style.paddingTop = '0';
    }
    this.#content.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (isOtherRow && chosen >= 0) {
      // Not scrollIntoView, which on a phone would scroll the page too.
      const { scrollTop, clientHeight } = this.#list;
      this.#list.scrollTop = clamp(scrollTop, (chosen + 2) * ROW_HEIGHT - clientHeight, (chosen - 1) * ROW_HEIGHT);
    }
    this.#fill();
  }

  move(count: number): void {
    if (this.#rows.length > 0) this.#choose(this.#rows[clamp(this.#chosen + count, 0, this.#rows.length - 1)]);
  }

  #fill(): void {
    const { scrollTop, clientHeight, id } = this.#list;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - OVERSCAN_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + OVERSCAN_ROWS;
    if (!this.#isOtherPart(this.#rows, this.#chosen, first, end)) return;
    const nodes = this.#rows.slice(first, end).map((row, offset) => {
      const node = this.#nodeOf(row);
      node.id = `${id}-${first + offset}`;
      node.ariaSelected = String(first + offset === this.#chosen);
      node.ariaPosInSet = String(first + offset + 1);
      node.ariaSetSize = String(this.#rows.length);
      node.addEventListener('click', (click) => this.#choose(row, click));
      return node;
    });
    this.#content.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.#content.replaceChildren(...nodes);
    this.#list.setAttribute('aria-activedescendant', `${id}-${this.#chosen}`);
  }
}
