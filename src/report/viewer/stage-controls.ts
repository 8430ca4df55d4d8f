import type { Point } from '../../image/picture.ts';
import { byId, type DomContent, element, onChoice, swatch } from './dom.ts';
import { bindGestures, bindKeys, type Keys } from './input.ts';
import { rgbaAt } from './paint.ts';
import { MODES, type Mode, type PictureStage, type StagePicture } from './stage.ts';

const SLIDER_STEP = 0.05;

/** The buttons of `assets/stage.html`, the keys of `assets/stage-keys.html`, and the pointer. */
export function bindStage(stage: PictureStage): void {
  const zoomIn = (): void => stage.zoom(2);
  const zoomOut = (): void => stage.zoom(1 / 2);
  const buttons = {
    worst: () => stage.goToWorst(),
    next: () => stage.goToNext(1),
    rings: () => stage.toggleRings(),
    'zoom-in': zoomIn,
    'zoom-out': zoomOut,
    fit: () => stage.fit(),
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener('click', action);
  onChoice('modes', (mode) => stage.setMode(mode as Mode));
  bindGestures(byId('canvas'), stage);

  const step = (across: number, down: number): Keys[string] => {
    return ({ shiftKey }) => stage.step(across * (shiftKey ? 10 : 1), down * (shiftKey ? 10 : 1));
  };
  bindKeys(byId('canvas'), {
    ArrowLeft: step(-1, 0),
    ArrowRight: step(1, 0),
    ArrowUp: step(0, -1),
    ArrowDown: step(0, 1),
    Enter: step(0, 0),
  });
  bindKeys(document.documentElement, {
    ...Object.fromEntries(MODES.map((mode, index) => [`Digit${index + 1}`, () => stage.setMode(mode)])),
    BracketLeft: () => stage.slide(-SLIDER_STEP),
    BracketRight: () => stage.slide(SLIDER_STEP),
    KeyB: () => stage.flipByHand(),
    KeyW: buttons.worst,
    KeyN: ({ shiftKey }) => stage.goToNext(shiftKey ? -1 : 1),
    KeyM: buttons.rings,
    Equal: zoomIn,
    NumpadAdd: zoomIn,
    Minus: zoomOut,
    NumpadSubtract: zoomOut,
    Digit0: buttons.fit,
  });
}

/** For the line under the pictures: a pixel's colour in each of them, and the difference between two. */
export function colorReadout(sides: readonly Pick<StagePicture, 'label' | 'picture'>[], pixel: Point): DomContent[] {
  const colors = sides.map(({ picture }) => rgbaAt(picture, pixel)?.slice(0, 3));
  const parts = colors.flatMap((color, side) =>
    color ? element('span', {}, swatch(color), `${sides[side].label} ${color.join(' ')}`.trim()) : [],
  );
  const [before, after] = colors;
  if (!before || !after) return parts;
  const steps = after.map((value, channel) => value - before[channel]);
  const difference = steps.map((step) => (step > 0 ? `+${step}` : step)).join(' ');
  return [...parts, element('b', {}, steps.some(Boolean) ? `Δ ${difference}` : 'equal')];
}
