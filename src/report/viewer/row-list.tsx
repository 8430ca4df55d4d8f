import { cloneElement, type JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../core/math.ts';
import { useSize } from './hooks.ts';
import { type Keys, onKeys } from './keys.ts';
import { byId } from './shell.tsx';

/** Equal to `--row` in `assets/viewer.css`. */
const ROW_HEIGHT = 28;
/** Rows that are made beyond each end of what is in sight, so that scrolling shows no gap. */
const OVERSCAN_ROWS = 10;
const ROW_ROLES = { listbox: 'option', tree: 'treeitem' };

interface RowListProps<Item> {
  readonly role: keyof typeof ROW_ROLES;
  readonly rows: readonly Item[];
  readonly chosen: Item;
  readonly rowOf: (row: Item) => JSX.Element;
  readonly onChoose: (row: Item, click?: MouseEvent) => void;
  readonly keys?: Keys;
}

/** The row that lies `count` rows from `chosen`, or the nearest there is. */
export function rowAfter<Item>(rows: readonly Item[], chosen: Item, count: number): Item {
  return rows[clamp(rows.indexOf(chosen) + count, 0, rows.length - 1)];
}

/** A virtual list: however long it is, only the rows in sight exist. One row is chosen, by click or by key. */
export function RowList<Item>({ role, rows, chosen, rowOf, onChoose, keys }: RowListProps<Item>): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const pageRows = Math.floor(useSize(ref).height / ROW_HEIGHT);
  const [topRow, setTopRow] = useState(0);
  const index = rows.indexOf(chosen);
  const readTopRow = (): void => setTopRow(Math.floor((ref.current?.scrollTop ?? 0) / ROW_HEIGHT));
  useLayoutEffect(() => {
    const list = ref.current as HTMLElement;
    // Not scrollIntoView, which on a phone would scroll the page too.
    const [least, most] = [(index + 2) * ROW_HEIGHT - list.clientHeight, (index - 1) * ROW_HEIGHT];
    if (index >= 0) list.scrollTop = clamp(list.scrollTop, least, most);
    readTopRow();
  }, [chosen, index]);
  const by = (count: number) => () => onChoose(rowAfter(rows, chosen, count));
  const moves = { ArrowDown: by(1), ArrowUp: by(-1), PageDown: by(pageRows), PageUp: by(-pageRows) };
  const Enter = (): void => byId('canvas').focus();
  const onKeyDown = onKeys({ ...moves, Home: by(-Infinity), End: by(Infinity), Enter, ...keys });
  const first = Math.max(0, Math.min(topRow, rows.length - pageRows) - OVERSCAN_ROWS);
  const inSight = rows.slice(first, first + pageRows + 2 * OVERSCAN_ROWS).map((row, offset) => {
    const at = first + offset;
    const place = { key: at, id: `row-${at}`, 'aria-posinset': at + 1, 'aria-setsize': rows.length };
    const onClick = (click: MouseEvent): void => onChoose(row, click);
    return cloneElement(rowOf(row), { ...place, role: ROW_ROLES[role], 'aria-selected': at === index, onClick });
  });
  const widget = { role, tabIndex: 0, onKeyDown, 'aria-labelledby': 'count', 'aria-activedescendant': `row-${index}` };
  return (
    <div id="rows" ref={ref} onScroll={readTopRow} {...widget}>
      <div role="none" style={`height: ${rows.length * ROW_HEIGHT}px; padding-top: ${first * ROW_HEIGHT}px`}>
        {inSight}
      </div>
    </div>
  );
}
