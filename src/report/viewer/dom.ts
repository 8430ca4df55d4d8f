/** The pieces that both pages are built from. */

import type { Coverage } from '../../core/coverage.ts';
import { coverageReasonOf } from '../coverage.ts';

export type DomContent = Node | string;
export type Cell = DomContent | readonly DomContent[];

/** How long a Copy button says that it has copied. */
const COPIED_MS = 1200;
const LINES_SHOWN = 6;

/** An element of the page's HTML in `assets/`. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Strings become text nodes, so no name is ever read as markup. */
export function element(tag: string, attributes: Record<string, string>, ...children: DomContent[]): HTMLElement {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...children);
  return created;
}

export function button(attributes: Record<string, string>, action: () => void, ...children: DomContent[]): HTMLElement {
  const created = element('button', { type: 'button', ...attributes }, ...children);
  created.addEventListener('click', action);
  return created;
}

/** A button that reads as part of the text around it. */
export function link(action: () => void, ...children: DomContent[]): HTMLElement {
  return button({ class: 'link' }, action, ...children);
}

/** For a `fieldset` of buttons with values, of which one is pressed. */
export function onChoice(id: string, choose: (value: string) => void): void {
  byId(id).addEventListener('click', ({ target }) => {
    const pressed = (target as Element).closest('button');
    if (pressed) choose(pressed.value);
  });
}

export function showChoice(id: string, value: string): void {
  for (const each of byId(id).querySelectorAll('button')) each.ariaPressed = String(each.value === value);
}

/** If a button within had the keyboard's focus, the button that takes its position gets it. */
export function replaceKeepingFocus(parent: HTMLElement, children: readonly DomContent[]): void {
  const place = [...parent.querySelectorAll('button')].indexOf(document.activeElement as HTMLButtonElement);
  parent.replaceChildren(...children);
  parent.querySelectorAll('button')[place]?.focus({ preventScroll: true });
}

/** One line that loses its start when there is no room, since names differ at their ends. */
export function nameLine(...name: DomContent[]): HTMLElement {
  return element('span', { class: 'name' }, element('bdi', {}, ...name));
}

export function swatch(color: readonly number[]): HTMLElement {
  return element('span', { class: 'swatch', style: `background: rgb(${color.slice(0, 3).join(' ')})` });
}

export function withNote(text: DomContent, note: string): DomContent[] {
  return [text, element('small', {}, note)];
}

export function copyable(text: string): HTMLElement {
  const copy = button({ class: 'copy', 'aria-label': `Copy ${text}` }, async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = 'Copied';
    setTimeout(() => copy.replaceChildren('Copy'), COPIED_MS);
  });
  copy.append('Copy');
  // A page that is served by plain HTTP has no clipboard.
  return element('div', { class: 'copyable' }, element('code', {}, text), isSecureContext ? copy : '');
}

/** A table of `figures` aligns all columns but the first to the right. One of `fields` has short labels in its first. */
export function table(kind: 'figures' | 'fields', rows: readonly (readonly Cell[])[]): HTMLElement {
  const cellOf = (cell: Cell): Node => element('td', {}, ...[cell].flat());
  return element('table', { class: kind }, ...rows.map((row) => element('tr', {}, ...row.map(cellOf))));
}

/** Nothing, if there are no rows. */
export function section(
  title: string,
  rows: readonly (readonly Cell[])[],
  kind: 'figures' | 'fields' = 'figures',
): Node[] {
  return rows.length > 0 ? [element('h3', {}, title), table(kind, rows)] : [];
}

export function coverageSection(coverage: Coverage): Node[] {
  const rows = Object.entries(coverage).map(([name, count]) => [
    withNote(name, coverageReasonOf(name) ?? ''),
    `${count}`,
  ]);
  return section('Approximated or left out', rows);
}

/** All but the first few lines are folded away. */
export function lineSection(title: string, lines: readonly string[] = []): Node[] {
  const rows = lines.map((line) => [line]);
  const rest = rows.length > LINES_SHOWN + 2 ? rows.splice(LINES_SHOWN) : [];
  const summary = element('summary', {}, `${rest.length} more`);
  const more = element('details', { class: 'more' }, summary, table('figures', rest));
  return [...section(title, rows), ...(rest.length > 0 ? [more] : [])];
}

/** Gives a function that tells whether its arguments differ from those of its last call. */
export function changeDetector(): (...values: unknown[]) => boolean {
  let last: unknown[] | undefined;
  return (...values) => {
    const hasChanged = last?.length !== values.length || values.some((value, at) => value !== last?.[at]);
    last = values;
    return hasChanged;
  };
}
