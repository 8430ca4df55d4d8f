/** Keys, and what a mouse or fingers do on a canvas. */
import { useLayoutEffect } from 'preact/hooks';
import type { Point } from '../../image/picture.ts';

/** In screen pixels. A press that moves no further is a click, and any other a drag. */
const CLICK_TOLERANCE = 4;
/** The wheel's delta that doubles or halves the zoom. */
const WHEEL_PER_DOUBLING = 200;

/** The signs whose keys type letters in a Russian layout. */
const US_LAYOUT: Record<string, string> = { BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.' };

/** By `KeyboardEvent.key`, with letters in lower case. */
export type Keys = Readonly<Record<string, (event: KeyboardEvent) => void>>;

/** What a key types. In a Russian layout, whose keys bear Latin labels too, what its label says. */
function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  if (code === 'Slash' && '.,'.includes(key)) return shiftKey ? '?' : '/';
  if (/^[^ -~]$/.test(key)) return US_LAYOUT[code] ?? code.replace('Key', '').toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}

export interface Gestures {
  /** Without a point, the pointer has left. */
  hover(at?: Point): void;
  click(at: Point): void;
  /** Gives what the drag that starts here does. */
  grab(at: Point): (to: Point) => void;
  zoom(factor: number, at: Point): void;
}

/** A handler for `keydown`. Keys that are typed into a field, and the Escape that closes the help, are no shortcuts. */
export function onKeys(keys: Keys): (event: KeyboardEvent) => void {
  return (event) => {
    const name = nameOf(event);
    const { target, currentTarget, defaultPrevented, ctrlKey, metaKey, altKey } = event;
    const isTyped = target !== currentTarget && (target as Element).matches('input[placeholder]');
    const closesHelp = name === 'Escape' && document.querySelector(':popover-open');
    if (!keys[name] || isTyped || closesHelp || defaultPrevented || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    keys[name](event);
  };
}

/** Keys that work wherever the focus is. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const handle = onKeys(keys);
    addEventListener('keydown', handle);
    return () => removeEventListener('keydown', handle);
  });
}

/** `current` is asked anew for each event. */
export function bindGestures(canvas: HTMLElement, current: () => Gestures): void {
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
  const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const pressed = new Map<number, Point>();
  let drag: { from: Point; to: (at: Point) => void; hasMoved: boolean } | undefined;
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const from = pointOf(event);
    pressed.set(event.pointerId, from);
    drag = pressed.size === 1 ? { from, to: current().grab(from), hasMoved: false } : undefined;
  });
  canvas.addEventListener('pointermove', (event) => {
    const [at, last] = [pointOf(event), pressed.get(event.pointerId)];
    if (!last) return current().hover(at);
    pressed.set(event.pointerId, at);
    const other = [...pressed.values()].find((each) => each !== at);
    if (other) return current().zoom(apart(at, other) / (apart(last, other) || 1), other);
    if (!drag) return;
    drag.hasMoved ||= apart(at, drag.from) > CLICK_TOLERANCE;
    if (drag.hasMoved) drag.to(at);
  });
  for (const end of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(end, (event) => {
      if (end === 'pointerup' && drag?.hasMoved === false) current().click(drag.from);
      pressed.delete(event.pointerId);
      drag = undefined;
    });
  }
  canvas.addEventListener('pointerleave', () => current().hover());
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    current().zoom(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), pointOf(event));
  });
}
