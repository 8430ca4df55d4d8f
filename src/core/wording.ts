import { mostOf } from './collections.ts';
/** Two decimals, yet never 0 for what is not. */
export function numberText(value: number): string {
  return String(Math.abs(value) < 1 ? Number(value.toPrecision(2)) : Number(value.toFixed(2)));
}

export function signedText(value: number): string {
  return (value > 0 ? '+' : '') + numberText(value);
}

/** Never 0% or 100% for what is not. */
export function percentText(share: number): string {
  if (share > 0.99 && share < 1) return 'over 99%';
  return `${Number((100 * share).toPrecision(2))}%`;
}

export function countText(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

export function levelsText(levels: number): string {
  const rounded = levels < 1 ? Number(levels.toPrecision(1)) : Math.round(levels);
  return `${rounded} level${rounded === 1 ? '' : 's'}`;
}

/** `a=1 b=2` */
export function pairsText(record: object, separator: string = ' '): string {
  return Object.entries(record)
    .map((pair) => pair.join('='))
    .join(separator);
}

/** The lines of a table, with each column as wide as its widest cell. */
export function columnLines(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, at) => mostOf(rows, (row) => row[at].length));
  const padded = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at])));
  return padded.map((cells) => cells.join('  ').trimEnd());
}

/** `a, b, c and 4 more` */
export function listText(items: readonly string[], shown: number = 3): string {
  return items.slice(0, shown).join(', ') + (items.length > shown ? ` and ${items.length - shown} more` : '');
}

/**
 * Names from game files and captures must not be able to steer a terminal, break a table or make XML invalid. This spells
 * out control characters, and keeps only those in `kept`.
 */
export function printable(text: string, kept: string = ''): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (control) =>
    kept.includes(control) ? control : `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

const ENTITIES: Readonly<Record<string, string>> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;' };

/** Text that stays text in XML and HTML. */
export function escapeMarkup(text: string): string {
  return text.replace(/[<>&"]/g, (mark) => ENTITIES[mark]);
}
