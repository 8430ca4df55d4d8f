/** The labels, tables and sections that both pages are built from. */
import { useState } from 'preact/hooks';
import type { Coverage } from '../../core/coverage.ts';
import { coverageReasonOf } from '../coverage.ts';
import type { Markup } from './controls.tsx';

/** The cells of each row. A row that is not there is left out. */
export type CellRows = readonly (readonly Markup[] | false | null | undefined)[];
/** Values by their labels. */
export type FieldValues = Readonly<Record<string, Markup>>;

const LINES_SHOWN = 6;

/** One line that loses its start when there is no room, since names differ at their ends. */
export const nameLine = (name: string): Markup => (
  <span class="name">
    <bdi>{name}</bdi>
  </span>
);
export const hint = (text: Markup): Markup => <p class="hint">{text}</p>;
/** The style sheets colour it by its text. */
export const tag = (text: string): Markup => <span data-tag={text}>{text}</span>;
export const withNote = (text: Markup, note: Markup): Markup => [text, <small>{note}</small>];

export function swatch(color: readonly number[]): Markup {
  return <span class="swatch" style={{ background: `rgb(${color.slice(0, 3).join(' ')})` }} />;
}

/** A table of `figures` aligns all columns but the first to the right. One of `fields` has short labels in its first. */
export function table(rows: CellRows, kind: 'figures' | 'fields' = 'figures'): Markup {
  const cellOf = (cell: Markup): Markup => <td>{cell}</td>;
  return <table class={kind}>{rows.map((row) => row && <tr>{row.map(cellOf)}</tr>)}</table>;
}

/** Its content is made only while it is open, so it may be long. */
export function Folded({ summary, content }: { readonly summary: string; readonly content: () => Markup }): Markup {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="more" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && content()}
    </details>
  );
}

/** Nothing, if there are no rows. Those beyond `shown` are folded away, unless they are only one or two. */
export function section(title: string, rows: CellRows = [], shown: number = Infinity): Markup {
  if (rows.length <= shown + 2) return rows.some(Boolean) && [<h3>{title}</h3>, table(rows)];
  const rest = <Folded summary={`${rows.length - shown} more`} content={() => table(rows.slice(shown))} />;
  return [section(title, rows.slice(0, shown)), rest];
}

/** A field without a value is left out. */
export function fieldSection(title: string, fields: FieldValues): Markup {
  const rows = Object.entries(fields).filter(([, value]) => value);
  return [<h3>{title}</h3>, table(rows, 'fields')];
}

export function lineSection(title: string, lines: readonly string[] = []): Markup {
  const rows = lines.map((line) => [line]);
  return section(title, rows, LINES_SHOWN);
}

export function coverageSection(coverage: Coverage = {}): Markup {
  const rows = Object.entries(coverage).map(([name, count]) => [withNote(name, coverageReasonOf(name)), count]);
  return section('Approximated or left out', rows);
}
