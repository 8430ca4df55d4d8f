/** The sidebar: the search, the filters and the tree of draws. */
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { countText } from '../../../core/wording.ts';
import type { DumpDraw } from '../../../frame/dump-schema.ts';
import { choice, type Markup } from '../controls.tsx';
import { RowList, rowAfter } from '../row-list.tsx';
import { listHead, searchField } from '../shell.tsx';
import { nameLine, tag } from '../text.tsx';
import { derived, show, url } from '../url-state.ts';
import { ancestryOf, type DrawNode, isGroup, numbersText } from './draw-nodes.ts';
import { changes, changesFor, goToDraw, goToSide, selected } from './selection.ts';

const FILTERS = { all: 'all', writing: 'write pixels' };

/** The draws that the search and the filter let through. */
interface ListedDraws {
  readonly draws: ReadonlySet<number>;
  readonly isFiltered: boolean;
  /** What they have in common, where no button says it. */
  readonly label?: string;
}

const listedDraws = derived(filterDraws, 'side', 'search', 'only');

function filterDraws(): ListedDraws {
  const { frame, side, changesOf } = selected();
  const { dump, written } = frame.data;
  const search = url.get('search')?.trim().toLowerCase() ?? '';
  const number = /^(?:draw )?(\d+)$/.exec(search)?.[1];
  if (number) return { draws: new Set(frame.order.filter((draw) => draw === Number(number))), isFiltered: true };
  const [, kind, name] = /^(\w+):?(.*)$/s.exec(url.get('only') ?? '') ?? [];
  const [texture, cause] = [frame.textures.get(name), changes?.causes[Number(name)]];
  const filters: Record<string, undefined | { label?: string; has(draw: number): boolean }> = {
    writing: { has: (draw) => written[draw] > 0 },
    differing: { has: (draw) => changesOf(draw).length > 0 },
    material: { label: `material ${name}`, has: (draw) => dump.draws[draw].material === name },
    texture: texture && { label: `texture ${texture.name}`, has: (draw) => texture.draws.includes(draw) },
    cause: cause && { label: `${cause.name}: ${cause.changes[0]}`, has: (draw) => cause.draws[side].includes(draw) },
  };
  const filter = Object.hasOwn(filters, kind) ? filters[kind] : undefined;
  // #1 is not #12.
  const words = search.match(/\S+/g)?.map((word) => (/^#\d+$/.test(word) ? `${word} ` : word));
  const textOf = (draw: number): string => {
    const { pass, source, material, combiner, textures } = dump.draws[draw];
    const names = [pass, source.object, source.part, material, combiner, frame.pipelineOf(draw).blend];
    return [...names, ...textures.map((each) => each.name)].join(' ').toLowerCase();
  };
  const passes = (draw: number): boolean =>
    (filter?.has(draw) ?? true) && (words ?? []).every((word) => textOf(draw).includes(word));
  return { draws: new Set(frame.order.filter(passes)), isFiltered: Boolean(filter ?? words), label: filter?.label };
}

/** To the next or the previous draw that is listed. From a group or the whole frame, to its first or last. */
export function stepDraw(count: number): void {
  const [{ frame, node }, { draws }] = [selected(), listedDraws()];
  const order = count > 0 ? frame.order : frame.order.toReversed();
  const start = order.indexOf(node.draws.at(count > 0 ? 0 : -1) ?? -1) + Number(node.kind === 'draw');
  const next = order.find((draw, at) => at >= start && draws.has(draw));
  if (next !== undefined) goToDraw(next);
}

export function DrawList(): Markup {
  const [{ frame, node, moment }, listed] = [selected(), listedDraws()];
  // A group starts closed, or open while the list is filtered. Those around the chosen row open, and then stay so.
  const opened = useMemo(() => new Map<DrawNode, boolean>(), [listed]);
  const [toggleCount, setToggleCount] = useState(0);
  useMemo(() => {
    for (const group of ancestryOf(node).slice(1)) opened.set(group, true);
  }, [node, opened]);
  const isOpen = (group: DrawNode): boolean => group.kind === 'frame' || (opened.get(group) ?? listed.isFiltered);
  const isListed = (each: DrawNode): boolean => each.draws.some((draw) => listed.draws.has(draw));
  const rowsFrom = (parent: DrawNode): DrawNode[] => [
    parent,
    ...(isOpen(parent) ? parent.children : []).filter(isListed).flatMap(rowsFrom),
  ];
  const rows = useMemo(() => rowsFrom(frame.nodes.root), [node, opened, toggleCount]);
  const toggle = (group: DrawNode): void => {
    opened.set(group, !isOpen(group));
    setToggleCount(toggleCount + 1);
  };
  const choose = (row: DrawNode, click?: MouseEvent): void => {
    const togglesIt = click && isGroup(row) && (row === node || (click.target as Element).matches('.arrow'));
    if (togglesIt) toggle(row);
    else show(changesFor(row));
  };
  const keys = {
    ArrowRight: () =>
      isGroup(node) && !isOpen(node) ? toggle(node) : choose(rowAfter(rows, node, Number(node.kind !== 'draw'))),
    ArrowLeft: () => (isGroup(node) && isOpen(node) ? toggle(node) : choose(node.parent ?? node)),
  };
  const openFirst = (): void => {
    const [first] = listed.draws;
    if (first !== undefined && listed.isFiltered && !(node.kind === 'draw' && listed.draws.has(moment.draw)))
      goToDraw(first);
  };
  const searchKeys = { ArrowDown: () => stepDraw(1), ArrowUp: () => stepDraw(-1), Enter: openFirst };
  const rowOf = (row: DrawNode): JSX.Element => drawRow(row, isOpen(row));
  const filters: Record<string, string> = changes ? { ...FILTERS, differing: 'differ' } : FILTERS;
  const total = countText(frame.order.length, 'draw');
  return (
    <>
      {searchField('Object, texture, number…', searchKeys)}
      <div id="list-tools">
        {changes && choice('side', 'Whose draws to list', { A: 'A', B: 'B' }, { onChoose: goToSide })}
        {choice('only', 'Which draws to list', filters, { value: listed.label })}
      </div>
      {listHead(listed.label, listed.isFiltered ? `${listed.draws.size} of ${total}` : total, 'number')}
      <RowList role="tree" rows={rows} chosen={node} onChoose={choose} keys={keys} rowOf={rowOf} />
    </>
  );
}

function drawRow(node: DrawNode, isOpen: boolean): JSX.Element {
  const { frame, changesOf } = selected();
  const { kind, name, draws, parent } = node;
  const differs = kind !== 'frame' && draws.some((draw) => changesOf(draw).length > 0);
  const writes = draws.some((draw) => frame.data.written[draw] > 0);
  const aria = {
    'aria-level': Math.max(1, ancestryOf(node).length - 1),
    'aria-expanded': isGroup(node) ? isOpen : undefined,
  };
  return (
    <div class={writes ? kind : `${kind} idle`} title={writes ? name : `${name}: writes no pixel`} {...aria}>
      <span class="arrow" />
      {kind === 'draw' && parent?.kind === 'pass' ? sourceLine(frame.data.dump.draws[draws[0]].source) : nameLine(name)}
      {differs && tag(kind === 'draw' ? changesOf(draws[0])[0].kind : 'differs')}
      <small>{parent && numbersText(node)}</small>
    </div>
  );
}

export function sourceLine({ object, part }: DumpDraw['source']): Markup {
  return [nameLine(object), <span class="part">{part}</span>];
}
