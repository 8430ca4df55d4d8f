/** What both pages have around their content: the start, the sidebar's head, the search and the help. */
import { render } from 'preact';
import { button, type Markup } from './controls.tsx';
import { type Keys, onKeys } from './keys.ts';
import { nameLine } from './text.tsx';
import { type UrlChanges, url } from './url-state.ts';

/** Keys, with spaces between them, and what they do. */
export type KeyHelp = Readonly<Record<string, string>>;

const PICTURE_KEYS: KeyHelp = {
  Enter: 'from the list to the picture',
  '← ↑ ↓ →': 'one pixel; with Shift, ten',
  G: 'type the place of a pixel',
  '+ − 0': 'zoom in, zoom out, fit; or wheel, pinch and drag',
};
const PAIR_KEYS: KeyHelp = {
  '1 2 3 4 5': 'side by side, slider, blink, heat map, chequerboard',
  '[ ]': 'move the slider',
  B: 'stop blinking, and flip by hand',
  W: 'go to the pixel that differs most',
  N: 'go to the next patch of differing pixels; with Shift, back',
  M: 'rings around small patches, on or off',
};

export const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
export const focus = (id: string): void => byId(id).focus({ preventScroll: true });

/** Shows the page in place of the text that `assets/page.html` has for a browser that cannot run it. */
export function start(title: string, Page: () => Markup, opening: () => UrlChanges): void {
  document.title = title;
  url.follow(() => render(<Page />, byId('app')), opening);
  byId('fallback').hidden = true;
  focus('rows');
}

export function sidebarHead(subject: string, keys: KeyHelp, hasPairs: boolean): Markup {
  const rowOf = ([names, text]: [string, string]): Markup => [
    <dt>{names.split(' ').map((name) => [<kbd>{name}</kbd>, ' '])}</dt>,
    <dd>{text}</dd>,
  ];
  const groups = { Keys: keys, 'In the picture': PICTURE_KEYS, ...(hasPairs && { 'With two pictures': PAIR_KEYS }) };
  return (
    <header>
      <h1 title={subject}>fparkan-render {nameLine(subject)}</h1>
      <button type="button" popovertarget="keys" aria-label="Keys" aria-keyshortcuts="?">
        ?
      </button>
      <div id="keys" popover="auto">
        {Object.entries(groups).map(([title, help]) => [<h3>{title}</h3>, <dl>{Object.entries(help).map(rowOf)}</dl>])}
      </div>
    </header>
  );
}

/** Enter and the arrows do what `keys` says. `changesFor` gives what else changes in the URL with a text. */
export function searchField(placeholder: string, keys: Keys, changesFor?: (search: string) => UrlChanges): Markup {
  const type = (search: string): void => url.go({ search: search || undefined, ...changesFor?.(search) }, 'search');
  const Enter = (event: KeyboardEvent): void => {
    keys.Enter?.(event);
    focus('rows');
  };
  return (
    <input
      id="search"
      type="search"
      placeholder={placeholder}
      aria-label="Search"
      aria-keyshortcuts="/"
      value={url.get('search') ?? ''}
      onInput={({ currentTarget }) => type(currentTarget.value)}
      onKeyDown={onKeys({ ...keys, Enter })}
    />
  );
}

/** Above a list: what it is narrowed to, how many rows it has, and what their figures are. */
export function listHead(narrowedTo: string | undefined, count: string, figures: string): Markup {
  const widen = button('×', () => url.go({ only: undefined }), { label: 'List all again' });
  return [
    narrowedTo && <div id="narrowed">{[<span>{narrowedTo}</span>, widen]}</div>,
    <p class="columns">{[<output id="count">{count}</output>, figures]}</p>,
  ];
}
