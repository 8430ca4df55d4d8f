import { countText } from '../../../core/wording.ts';
import { byId, changeDetector, element, nameLine, onChoice, showChoice } from '../dom.ts';
import { bindSearch, listen } from '../input.ts';
import { RowList } from '../row-list.ts';
import { type DrawNode, lineOf, numbersText, sourceLine } from './draw-nodes.ts';
import type { Place } from './place.ts';

const FILTERS = ['all', 'writing', 'differing'] as const;

/** Owns the sidebar: the search, the filters and the tree of draws. */
export class DrawList {
  readonly #place: Place;
  readonly #list: RowList<DrawNode>;
  readonly #isOtherFilter = changeDetector();
  readonly #isOtherNode = changeDetector();
  /** The draws that the search and the filter let through. */
  #matches = new Set<number>();
  #isFiltered = false;
  /** Groups are closed at first, and open while the list is filtered. These are the others. */
  #toggled = new Set<DrawNode>();

  constructor(place: Place) {
    const { address } = place;
    this.#place = place;
    this.#list = new RowList(byId('draws'), (node) => this.#rowOf(node), this.#choose.bind(this));
    bindSearch(
      byId('draws'),
      (search) => address.amend({ search: search || undefined }),
      (count) => this.step(count),
    );
    onChoice('filters', (only) => address.amend({ only: only === 'all' ? undefined : only }));
    listen(byId('draws'), {
      ArrowRight: () => this.#setOpen(place.node, true) || this.#list.move(Number(place.node.children.length > 0)),
      ArrowLeft: () => this.#setOpen(place.node, false) || this.#choose(place.node.parent ?? place.node),
    });
  }

  show(): void {
    const { address, node, side, frame } = this.#place;
    const [search, only] = [address.get('search') ?? '', address.choice('only', FILTERS)];
    if (this.#isOtherFilter(side, search, only)) {
      const words = search.toLowerCase().match(/\S+/g) ?? [];
      this.#matches = new Set(frame.order.filter((draw) => this.#passes(draw, words, only)));
      this.#isFiltered = words.length > 0 || only !== 'all';
      this.#toggled = new Set();
      byId<HTMLInputElement>('search').value = search;
      showChoice('filters', only);
      const total = countText(frame.order.length, 'draw');
      byId('count').textContent = this.#isFiltered ? `${this.#matches.size} of ${total}` : total;
    }
    if (this.#isOtherNode(node, this.#matches)) this.#reveal(node);
  }

  #reveal(node: DrawNode): void {
    for (const above of lineOf(node).slice(1)) if (!this.#isOpen(above)) this.#toggle(above);
    this.#showRows();
  }

  #showRows(): void {
    const { nodes, node } = this.#place;
    const rowsFrom = (parent: DrawNode): DrawNode[] => {
      const shown = this.#isOpen(parent) ? parent.children : [];
      return [parent, ...shown.filter(({ draws }) => draws.some((draw) => this.#matches.has(draw))).flatMap(rowsFrom)];
    };
    const rows = rowsFrom(nodes.root);
    this.#list.show(rows, rows.indexOf(node));
  }

  /** To the next or the previous draw that is listed and passes the test. From the whole frame, to the first or last. */
  step(count: number, isWanted: (draw: number) => boolean = () => true): void {
    const { frame, node } = this.#place;
    const order = count > 0 ? frame.order : frame.order.toReversed();
    const from = node.kind === 'frame' ? -1 : order.indexOf(node.draws[node.draws.length - 1]);
    const next = order.find((draw, at) => at > from && this.#matches.has(draw) && isWanted(draw));
    if (next !== undefined) this.#place.goToDraw(next);
  }

  #passes(draw: number, words: readonly string[], only: string): boolean {
    const { frame } = this.#place;
    if (only === 'writing' && frame.data.written[draw] === 0) return false;
    if (only === 'differing' && this.#place.differencesOf(draw).length === 0) return false;
    if (words.length === 0) return true;
    const { pass, source, material, combiner, textures } = frame.data.dump.draws[draw];
    const names = [pass, source.object, source.part, material, combiner, frame.pipelineOf(draw).blend];
    const text = [...names, ...textures.map(({ name }) => name)].join(' ').toLowerCase();
    // A number alone is that of a draw, and #1 is not #12.
    if (words.length === 1 && /^\d+$/.test(words[0])) return draw === Number(words[0]);
    return words.every((word) => text.includes(/^#\d+$/.test(word) ? `${word} ` : word));
  }

  #choose(node: DrawNode, click?: MouseEvent): void {
    const isOnArrow = (click?.target as Element | undefined)?.matches('.arrow');
    if (isOnArrow || (click && node === this.#place.node)) this.#setOpen(node, !this.#isOpen(node));
    else this.#place.address.go(this.#place.changesFor(node));
  }

  #isOpen(node: DrawNode): boolean {
    return node.kind === 'frame' || this.#toggled.has(node) !== this.#isFiltered;
  }

  #toggle(node: DrawNode): void {
    if (!this.#toggled.delete(node)) this.#toggled.add(node);
  }

  /** False if there was nothing to do. */
  #setOpen(node: DrawNode, isOpen: boolean): boolean {
    if (node.kind === 'frame' || node.kind === 'draw' || this.#isOpen(node) === isOpen) return false;
    this.#toggle(node);
    this.#showRows();
    return true;
  }

  #rowOf(node: DrawNode): HTMLElement {
    const { kind, name, draws } = node;
    const level = Math.max(1, lineOf(node).length - 1);
    const isGroup = kind === 'pass' || kind === 'object';
    const differs = kind !== 'frame' && draws.some((draw) => this.#place.differencesOf(draw).length > 0);
    const writes = draws.some((draw) => this.#place.frame.data.written[draw] > 0);
    const attributes = {
      role: 'treeitem',
      'aria-level': String(level),
      ...(isGroup && { 'aria-expanded': String(this.#isOpen(node)) }),
      class: `${kind} ${writes ? '' : 'idle'}`,
      title: writes ? name : `${name}: writes no pixel`,
    };
    const { source } = this.#place.frame.data.dump.draws[draws[0]] ?? {};
    const change = kind === 'draw' ? this.#place.differencesOf(draws[0])[0]?.kind : 'differs';
    return element(
      'div',
      attributes,
      element('span', { class: 'arrow' }),
      ...(kind === 'draw' && node.parent?.kind === 'pass' ? sourceLine(source) : [nameLine(name)]),
      differs ? element('span', { class: 'tag', 'data-kind': change }, change) : '',
      element('small', {}, kind === 'frame' ? '' : numbersText(node)),
    );
  }
}
