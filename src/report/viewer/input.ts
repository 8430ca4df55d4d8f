/** Keys, and what a mouse or fingers do on a canvas. */
import type { Point } from '../../image/picture.ts';
import { byId } from './dom.ts';

/** In screen pixels. A press that moves no further is a click, and any other a drag. */
const CLICK_TOLERANCE = 4;
/** The wheel's delta that doubles or halves the zoom. */
const WHEEL_PER_DOUBLING = 200;

/** Keys by their place on the keyboard, so that they also work in a Russian layout. */
export type Keys = Readonly<Record<string, (event: KeyboardEvent) => void>>;

export interface Gestures {
  /** Without a point, the pointer has left. */
  hover(at?: Point): void;
  click(at: Point): void;
  /** Gives what the drag that starts here does. */
  grab(at: Point): (to: Point) => void;
  zoom(factor: number, at: Point): void;
}

export function bindKeys(target: HTMLElement, keys: Keys): void {
  target.addEventListener('keydown', (event) => {
    const action = keys[event.code];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

/** The search field above a list, and the keys that lead between it, the list, the picture and the help. */
export function bindSearch(list: HTMLElement, search: (text: string) => void, move: (count: number) => void): void {
  const field = byId<HTMLInputElement>('search');
  field.addEventListener('input', () => search(field.value));
  bindKeys(field, { ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: () => list.focus() });
  // Letters typed into the field must not act as shortcuts.
  field.addEventListener('keydown', (event) => event.stopPropagation());
  bindKeys(list, { Enter: () => byId('canvas').focus() });
  bindKeys(document.documentElement, {
    Slash: ({ shiftKey }) => (shiftKey ? byId('keys').togglePopover() : field.select()),
  });
}

export function bindGestures(canvas: HTMLElement, gestures: Gestures): void {
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
  const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const pressed = new Map<number, Point>();
  let drag: { from: Point; to: (at: Point) => void; hasMoved: boolean } | undefined;
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const from = pointOf(event);
    pressed.set(event.pointerId, from);
    drag = pressed.size === 1 ? { from, to: gestures.grab(from), hasMoved: false } : undefined;
  });
  canvas.addEventListener('pointermove', (event) => {
    const [at, last] = [pointOf(event), pressed.get(event.pointerId)];
    if (!last) return gestures.hover(at);
    pressed.set(event.pointerId, at);
    const other = [...pressed.values()].find((each) => each !== at);
    if (other) return gestures.zoom(apart(at, other) / (apart(last, other) || 1), other);
    if (!drag) return;
    drag.hasMoved ||= apart(at, drag.from) > CLICK_TOLERANCE;
    if (drag.hasMoved) drag.to(at);
  });
  for (const end of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(end, (event) => {
      if (end === 'pointerup' && drag?.hasMoved === false) gestures.click(drag.from);
      pressed.delete(event.pointerId);
      drag = undefined;
    });
  }
  canvas.addEventListener('pointerleave', () => gestures.hover());
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    gestures.zoom(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), pointOf(event));
  });
}
