import type { Point } from '../../image/picture.ts';
import type { CaseList } from './case-list.ts';
import { byId } from './dom.ts';
import type { Mode, Stage } from './stage.ts';

const ROWS_A_PAGE = 20;
const SLIDER_STEP = 0.05;

/** Keys by their place on the keyboard, so that they also work in a Russian layout. */
type Keys = Readonly<Record<string, (event: KeyboardEvent) => void>>;

export function bindPointer(stage: Stage): void {
  for (const button of byId('modes').querySelectorAll('button')) {
    button.addEventListener('click', () => stage.setMode(button.value as Mode));
  }
  byId('worst').addEventListener('click', () => stage.goToWorst());
  byId('zoom-in').addEventListener('click', () => stage.zoom(2));
  byId('zoom-out').addEventListener('click', () => stage.zoom(1 / 2));
  byId('fit').addEventListener('click', () => stage.fit());
  const canvas = byId('canvas');
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
  let dragTo: ((to: Point) => void) | undefined;
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    stage.point(pointOf(event));
    dragTo = stage.grab(pointOf(event));
  });
  canvas.addEventListener('pointermove', (event) => {
    if (event.buttons) dragTo?.(pointOf(event));
    else stage.point(pointOf(event));
  });
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    stage.zoom(2 ** (-event.deltaY / 200), pointOf(event));
  });
}

export function bindKeys(stage: Stage, cases: CaseList): void {
  const step = (across: number, down: number): Keys[string] => {
    return ({ shiftKey }) => stage.step(across * (shiftKey ? 10 : 1), down * (shiftKey ? 10 : 1));
  };
  const upAndDown = { ArrowDown: () => cases.move(1), ArrowUp: () => cases.move(-1) };
  listen(byId('canvas'), {
    ArrowLeft: step(-1, 0),
    ArrowRight: step(1, 0),
    ArrowUp: step(0, -1),
    ArrowDown: step(0, 1),
  });
  listen(byId('search'), { ...upAndDown, Enter: () => byId('cases').focus() });
  listen(byId('cases'), {
    ...upAndDown,
    PageDown: () => cases.move(ROWS_A_PAGE),
    PageUp: () => cases.move(-ROWS_A_PAGE),
    Home: () => cases.move(-Infinity),
    End: () => cases.move(Infinity),
    Enter: () => byId('canvas').focus(),
  });
  // Letters typed into the filter are text.
  byId('search').addEventListener('keydown', (event) => event.stopPropagation());
  listen(document.documentElement, {
    KeyJ: () => cases.move(1),
    KeyK: () => cases.move(-1),
    Slash: ({ shiftKey }) => (shiftKey ? byId('keys').togglePopover() : byId('search').focus()),
    Digit1: () => stage.setMode('side'),
    Digit2: () => stage.setMode('slider'),
    Digit3: () => stage.setMode('blink'),
    Digit4: () => stage.setMode('heat'),
    BracketLeft: () => stage.slide(-SLIDER_STEP),
    BracketRight: () => stage.slide(SLIDER_STEP),
    KeyB: () => stage.flipByHand(),
    KeyW: () => stage.goToWorst(),
    Equal: () => stage.zoom(2),
    NumpadAdd: () => stage.zoom(2),
    Minus: () => stage.zoom(1 / 2),
    NumpadSubtract: () => stage.zoom(1 / 2),
    Digit0: () => stage.fit(),
  });
}

function listen(target: HTMLElement, keys: Keys): void {
  target.addEventListener('keydown', (event) => {
    const action = keys[event.code];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
