import { countText } from '../../../core/wording.ts';
import { byId, changeDetector, element, nameLine, onChoice, showChoice } from '../dom.ts';
import { bindKeys, bindSearch } from '../input.ts';
import { RowList } from '../row-list.ts';
import { ancestryOf, type DrawNode, numbersText, sourceLine } from './draw-nodes.ts';
import type { FrameSelection } from './selection.ts';

const FILTERS = ['all', 'writing', 'differing'] as const;

/** Owns the sidebar: the search, the filters and the tree of draws. */
export class DrawList {
  readonly #selection: FrameSelection;
  readonly #list: RowList<DrawNode>;
  readonly #isOtherFilter = changeDetector();
  readonly #isOtherNode = changeDetector();
  /** The draws that the search and the filter let through. */
  #matches = new Set<number>();
  #isFiltered = false;
  /** By default a group is closed, or open while the list is filtered. These are the groups that differ from the default. */
  #toggled = new Set<DrawNode>();

  constructor(selection: FrameSelection) {
    const { url } = selection;
    this.#selection = selection;
    this.#list = new RowList(byId('draws'), (node) => this.#rowOf(node), this.#choose.bind(this));
    bindSearch(
      byId('draws'),
      (search) => url.replace({ search: search || undefined }),
      (count) => this.step(count),
    );
    onChoice('filters', (only) => url.replace({ only: only === 'all' ? undefined : only }));
    bindKeys(byId('draws'), {
      ArrowRight: () =>
        this.#setOpen(selection.node, true) || this.#list.move(Number(selection.node.children.length > 0)),
      ArrowLeft: () => this.#setOpen(selection.node, false) || this.#choose(selection.node.parent ?? selection.node),
    });
  }

  show(): void {
    const { url, node, side, frame } = this.#selection;
    const [search, only] = [url.get('search') ?? '', url.choice('only', FILTERS)];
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
    for (const above of ancestryOf(node).slice(1)) if (!this.#isOpen(above)) this.#toggle(above);
    this.#showRows();
  }

  #showRows(): void {
    const { nodes, node } = this.#selection;
    const rowsFrom = (parent: DrawNode): DrawNode[] => {
      const shown = this.#isOpen(parent) ? parent.children : [];
      return [parent, ...shown.filter(({ draws }) => draws.some((draw) => this.#matches.has(draw))).flatMap(rowsFrom)];
    };
    const rows = rowsFrom(nodes.root);
    this.#list.show(rows, rows.indexOf(node));
  }

  /** To the next or the previous draw that is listed and passes the test. From the whole frame, to the first or last. */
  step(count: number, isWanted: (draw: number) => boolean = () => true): void {
    const { frame, node } = this.#selection;
    const order = count > 0 ? frame.order : frame.order.toReversed();
    const from = node.kind === 'frame' ? -1 : order.indexOf(node.draws[node.draws.length - 1]);
    const next = order.find((draw, at) => at > from && this.#matches.has(draw) && isWanted(draw));
    if (next !== undefined) this.#selection.goToDraw(next);
  }

  #passes(draw: number, words: readonly string[], only: string): boolean {
    const { frame } = this.#selection;
    if (only === 'writing' && frame.data.written[draw] === 0) return false;
    if (only === 'differing' && this.#selection.differencesOf(draw).length === 0) return false;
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
    if (isOnArrow || (click && node === this.#selection.node)) this.#setOpen(node, !this.#isOpen(node));
    else this.#selection.url.push(this.#selection.changesFor(node));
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
    const level = Math.max(1, ancestryOf(node).length - 1);
    const isGroup = kind === 'pass' || kind === 'object';
    const differs = kind !== 'frame' && draws.some((draw) => this.#selection.differencesOf(draw).length > 0);
    const writes = draws.some((draw) => this.#selection.frame.data.written[draw] > 0);
    const attributes = {
      role: 'treeitem',
      'aria-level': String(level),
      ...(isGroup && { 'aria-expanded': String(this.#isOpen(node)) }),
      class: `${kind} ${writes ? '' : 'idle'}`,
      title: writes ? name : `${name}: writes no pixel`,
    };
    const { source } = this.#selection.frame.data.dump.draws[draws[0]] ?? {};
    const change = kind === 'draw' ? this.#selection.differencesOf(draws[0])[0]?.kind : 'differs';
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
