/** Browsers refuse more than about ten changes of the URL a second. */
const THROTTLE_MS = 150;

/** Undefined removes a value. */
export type UrlChanges = Readonly<Record<string, string | number | undefined>>;

/** All that a page shows follows from its URL, after the `#`. So Back works, and any view can be linked to. */
export class UrlState {
  readonly #show: () => void;
  #values = new URLSearchParams(location.hash.slice(1));
  #pause: number | undefined;
  #isKeyHeld = false;

  constructor(show: () => void) {
    this.#show = show;
    addEventListener('popstate', () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      show();
    });
    addEventListener('keydown', ({ repeat }) => (this.#isKeyHeld = repeat), true);
    addEventListener('keyup', () => (this.#isKeyHeld = false), true);
  }

  get(name: string): string | undefined {
    return this.#values.get(name) ?? undefined;
  }

  /** The first choice stands for a value that is absent or unknown. */
  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    return choices.find((each) => each === this.get(name)) ?? choices[0];
  }

  /** Exactly `count` numbers, or none. */
  numbers(name: string, count: number): number[] | undefined {
    const numbers = (this.get(name) ?? '').split(',').map(Number.parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
  }

  /** Adds an entry to the history, which Back undoes. All the repeats of a held key make one entry. */
  push(changes: UrlChanges): void {
    const before = this.#hash;
    this.#set(changes);
    if (!this.#isKeyHeld && this.#hash !== before) {
      history.replaceState(null, '', before);
      history.pushState(null, '', this.#hash);
    }
    this.replace({});
  }

  /** Changes the present entry of the history. */
  replace(changes: UrlChanges): void {
    this.#set(changes);
    this.#write();
    this.#show();
  }

  get #hash(): string {
    return `#${this.#values}`.replaceAll('%2C', ',');
  }

  #set(changes: UrlChanges): void {
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
  }

  #write(): void {
    if (this.#pause !== undefined || (location.hash || '#') === this.#hash) return;
    history.replaceState(null, '', this.#hash);
    this.#pause = window.setTimeout(() => {
      this.#pause = undefined;
      this.#write();
    }, THROTTLE_MS);
  }
}
