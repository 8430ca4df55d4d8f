/** Keys, and what a mouse or fingers do on a canvas. */
import type { HTMLAttributes } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Point } from '../../image/picture.ts';
import type { StageView } from './stage-view.ts';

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

/** For a key that goes to the next or the previous item, round and round. From no item, which is -1, the first or the last. */
export function cycled<Item>(items: readonly Item[], from: number, count: number): Item | undefined {
  return items.at(from < 0 ? Math.min(count, 0) : (from + count) % items.length);
}

/** The handlers of the canvas. `hover` gets the pixel that is pointed at, if any. */
export function useGestures(view: StageView, hover: (pixel?: Point) => void): HTMLAttributes<HTMLCanvasElement> {
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
  const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const pressed = useRef(new Map<number, Point>()).current;
  const drag = useRef<{ from: Point; to: (at: Point) => void; hasMoved: boolean }>(null);
  const release = ({ type, pointerId }: PointerEvent): void => {
    if (type === 'pointerup' && drag.current?.hasMoved === false) view.click(drag.current.from);
    pressed.delete(pointerId);
    drag.current = null;
  };
  return {
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const from = pointOf(event);
      pressed.set(event.pointerId, from);
      drag.current = pressed.size === 1 ? { from, to: view.grab(from), hasMoved: false } : null;
    },
    onPointerMove(event) {
      const [at, last] = [pointOf(event), pressed.get(event.pointerId)];
      if (!last) return hover(view.pixelAt(at));
      pressed.set(event.pointerId, at);
      const other = [...pressed.values()].find((each) => each !== at);
      if (other) return view.zoom(apart(at, other) / (apart(last, other) || 1), other);
      if (!drag.current) return;
      drag.current.hasMoved ||= apart(at, drag.current.from) > CLICK_TOLERANCE;
      if (drag.current.hasMoved) drag.current.to(at);
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: () => hover(undefined),
    onWheel(event) {
      event.preventDefault();
      view.zoom(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), pointOf(event));
    },
  };
}
