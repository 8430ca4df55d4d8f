/** Browsers refuse more than about ten changes of the URL a second, so a gesture is written once it has paused this long. */
const DEBOUNCE_MS = 150;
/** The ids of the panels whose scroll offsets each entry of the history keeps. */
const SCROLLED_PANELS = ['main', 'details'];

/** Undefined removes a value. */
export type UrlChanges = Readonly<Record<string, string | number | undefined>>;

/** All that a page shows follows from its URL, after the `#`. So Back works, and any view can be linked to. */
class UrlState {
  #values = new URLSearchParams();
  #show = (): void => {};
  #pause: number | undefined;
  #gesture: string | undefined;
  #isKeyHeld = false;

  /** Calls `show` now and after each change. `opening` names the place that a URL without one stands for. */
  follow(show: () => void, opening: () => UrlChanges): void {
    const read = (): void => {
      const offsets: number[] | null = history.state;
      [this.#values, this.#gesture] = [new URLSearchParams(location.hash.slice(1)), undefined];
      this.#set(opening());
      history.replaceState(offsets, '', this.hash);
      show();
      // By then the panels have their content.
      requestAnimationFrame(() => offsets?.map((top, at) => panelAt(at)?.scrollTo({ top })));
    };
    this.#show = show;
    addEventListener('popstate', read);
    addEventListener('scrollend', () => this.#write(), true);
    addEventListener('pointerdown', () => (this.#gesture = undefined), true);
    addEventListener('keydown', ({ repeat }) => (this.#isKeyHeld = repeat), true);
    for (const end of ['keyup', 'blur']) addEventListener(end, () => (this.#isKeyHeld = false));
    read();
  }

  get hash(): string {
    return `#${this.#values}`.replaceAll('%2C', ',');
  }

  get(name: string): string | undefined {
    return this.#values.get(name) ?? undefined;
  }

  /** A key of `choices`. The first, or `usual`, stands for a value that is absent or unknown. */
  choice<Key extends string>(name: string, choices: Readonly<Record<Key, unknown>>, usual?: NoInfer<Key>): Key {
    const keys = Object.keys(choices) as Key[];
    return keys.find((each) => each === this.get(name)) ?? usual ?? keys[0];
  }

  /** Exactly `count` numbers, or none. */
  numbers(name: string, count: number): number[] | undefined {
    const numbers = (this.get(name) ?? '').split(',').map(Number.parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
  }

  /** Adds a step to the history. The changes of one `gesture`, such as a drag or typing, or of a held key, are one step. */
  go(changes: UrlChanges, gesture?: string): void {
    const before = this.hash;
    this.#set(changes);
    if (this.hash === before) return;
    if (!this.#isKeyHeld && (!gesture || gesture !== this.#gesture)) {
      replaceEntry(before);
      history.pushState(null, '', this.hash);
    }
    this.#gesture = gesture;
    this.#show();
    if (gesture || this.#isKeyHeld) this.#write();
  }

  #set(changes: UrlChanges): void {
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
  }

  #write(): void {
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => replaceEntry(this.hash), DEBOUNCE_MS);
  }
}

const panelAt = (at: number): HTMLElement | null => document.getElementById(SCROLLED_PANELS[at]);

/** Brings the present entry of the history up to date. */
function replaceEntry(hash: string): void {
  const offsets = SCROLLED_PANELS.map((_, at) => panelAt(at)?.scrollTop ?? 0);
  const isStale = (location.hash || '#') !== hash || String(history.state ?? offsets.map(() => 0)) !== String(offsets);
  if (isStale) history.replaceState(offsets, '', hash);
}

export const url: UrlState = new UrlState();

/** Gives what `compute` gave last, until one of these parameters of the URL changes or, with none named, any. */
export function derived<Value>(compute: () => Value, ...names: string[]): () => Value {
  let last: { key: string; value: Value } | undefined;
  return () => {
    const key = names.length > 0 ? JSON.stringify(names.map((name) => url.get(name))) : url.hash;
    if (last?.key !== key) last = { key, value: compute() };
    return last.value;
  };
}

/**
 * A step after which the picture, or the list, is in view. In a narrow window the parts of a page lie below each other.
 * Where a part and its heading do not both fit, the later id wins.
 */
export function show(changes: UrlChanges, part: 'picture' | 'list' = 'picture'): void {
  url.go(changes);
  for (const id of part === 'list' ? ['rows', 'narrowed'] : ['verdict', 'stage'])
    document.getElementById(id)?.scrollIntoView({ block: 'nearest' });
}
