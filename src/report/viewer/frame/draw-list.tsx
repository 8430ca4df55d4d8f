/** The sidebar: the search, the filters and the tree of draws. */
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { countText } from '../../../core/wording.ts';
import type { DumpDraw } from '../../../frame/dump-schema.ts';
import { RowList, rowAfter } from '../row-list.tsx';
import { listHead, Search } from '../shell.tsx';
import { show, url } from '../url-state.ts';
import { Choice, type Markup, nameLine, tag } from '../widgets.tsx';
import { ancestryOf, type DrawNode, numbersText } from './draw-nodes.ts';
import { changesFor, type FrameSelection, goToDraw, goToSide, type PanelProps } from './selection.ts';

/** The draws that the search and the filter let through. */
export interface ListedDraws {
  readonly draws: ReadonlySet<number>;
  readonly isFiltered: boolean;
  /** What they have in common, where no button says it. */
  readonly label?: string;
}

export function listedDraws({ frame, side, changes, changesOf }: FrameSelection): ListedDraws {
  const { dump, written } = frame.data;
  const search = url.get('search')?.trim().toLowerCase() ?? '';
  const number = /^(?:draw )?(\d+)$/.exec(search)?.[1];
  if (number) return { draws: new Set(frame.order.filter((draw) => draw === Number(number))), isFiltered: true };
  const [, kind, name] = /^(\w+):?(.*)$/s.exec(url.get('only') ?? '') ?? [];
  const [texture, cause] = [frame.textures.get(name), changes?.causes[Number(name)]];
  const filters = new Map<string, undefined | { label?: string; has(draw: number): boolean }>([
    ['writing', { has: (draw) => written[draw] > 0 }],
    ['differing', { has: (draw) => changesOf(draw).length > 0 }],
    ['material', { label: `material ${name}`, has: (draw) => dump.draws[draw].material === name }],
    ['texture', texture && { label: `texture ${texture.name}`, has: (draw) => texture.draws.includes(draw) }],
    [
      'cause',
      cause && { label: `${cause.name}: ${cause.changes[0]}`, has: (draw) => cause.draws[side].includes(draw) },
    ],
  ]);
  const filter = filters.get(kind);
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
export function stepDraw({ frame, node }: FrameSelection, { draws }: ListedDraws, count: number): void {
  const order = count > 0 ? frame.order : frame.order.toReversed();
  const start = order.indexOf(node.draws.at(count > 0 ? 0 : -1) ?? -1) + Number(node.kind === 'draw');
  const next = order.find((draw, at) => at >= start && draws.has(draw));
  if (next !== undefined) goToDraw(next);
}

export function DrawList({ selection, listed }: PanelProps & { readonly listed: ListedDraws }): JSX.Element {
  const { frame, node, changes, moment } = selection;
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
  const isGroup = ({ kind }: DrawNode): boolean => kind === 'pass' || kind === 'object';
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
  const filters: Record<string, string> = {
    all: 'all',
    writing: 'write pixels',
    ...(changes && { differing: 'differ' }),
  };
  const total = countText(frame.order.length, 'draw');
  return (
    <>
      <Search
        placeholder="Object, texture, number…"
        onStep={(count) => stepDraw(selection, listed, count)}
        onEnter={openFirst}
      />
      <div id="list-tools">
        {changes && (
          <Choice
            name="side"
            label="Whose draws to list"
            options={{ A: 'A', B: 'B' }}
            onChoose={(name) => goToSide(selection, Number(name === 'B'))}
          />
        )}
        <Choice name="only" label="Which draws to list" options={filters} value={listed.label} />
      </div>
      {listHead(listed.label, listed.isFiltered ? `${listed.draws.size} of ${total}` : total, 'number')}
      <RowList
        role="tree"
        rows={rows}
        chosen={node}
        onChoose={choose}
        keys={keys}
        rowOf={(row) => rowOf(selection, row, isGroup(row) ? isOpen(row) : undefined)}
      />
    </>
  );
}

function rowOf({ frame, changesOf }: FrameSelection, node: DrawNode, isOpen: boolean | undefined): JSX.Element {
  const { kind, name, draws, parent } = node;
  const differs = kind !== 'frame' && draws.some((draw) => changesOf(draw).length > 0);
  const writes = draws.some((draw) => frame.data.written[draw] > 0);
  const aria = { 'aria-level': Math.max(1, ancestryOf(node).length - 1), 'aria-expanded': isOpen };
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
