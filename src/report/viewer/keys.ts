/** The keyboard. */
import { useLayoutEffect } from 'preact/hooks';

/** The signs whose keys type letters in a Russian layout. */
const US_LAYOUT: Record<string, string> = { BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.' };

type KeyHandler = (event: KeyboardEvent) => void;
/** By `KeyboardEvent.key`, with letters in lower case. */
export type Keys = Readonly<Record<string, KeyHandler>>;

/** What a key types. In a Russian layout, whose keys bear Latin labels too, what its label says. */
function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  if (code === 'Slash' && '.,'.includes(key)) return shiftKey ? '?' : '/';
  if (/^[^ -~]$/.test(key)) return US_LAYOUT[code] ?? code.replace('Key', '').toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}

/** Presses the button, or selects the field, whose `aria-keyshortcuts` is this key. */
function controlFor(name: string): KeyHandler | undefined {
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}" i]:enabled`);
  if (control instanceof HTMLInputElement) return () => control.select();
  return control ? ({ shiftKey }) => control.dispatchEvent(new MouseEvent('click', { shiftKey })) : undefined;
}

/** A handler for `keydown`. Keys that are typed into a field, and the Escape that closes the help, are no shortcuts. */
export function onKeys(keys: Keys, otherwise?: typeof controlFor): KeyHandler {
  return (event) => {
    const name = nameOf(event);
    const handle = keys[name] ?? otherwise?.(name);
    const { target, currentTarget, defaultPrevented, ctrlKey, metaKey, altKey } = event;
    const isTyped = target !== currentTarget && (target as Element).matches('input[placeholder]');
    const closesHelp = name === 'Escape' && document.querySelector(':popover-open');
    if (!handle || isTyped || closesHelp || defaultPrevented || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    handle(event);
  };
}

addEventListener('keydown', onKeys({}, controlFor));

/** Keys that have no control of their own, and work wherever the focus is. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const handle = onKeys(keys);
    addEventListener('keydown', handle);
    return () => removeEventListener('keydown', handle);
  });
}

/** For a key that goes to the next or the previous item, round and round. From no item, which is -1, the first or the last. */
export function cycled<Item>(items: readonly Item[], from: number, isBack: boolean): Item | undefined {
  return items.at(isBack ? Math.max(from, 0) - 1 : (from + 1) % items.length);
}
