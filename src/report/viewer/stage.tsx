/** The canvas, with its tools above and the values of a pixel below. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { levelsText, signedText } from '../../core/wording.ts';
import { type Point, sameSize, sizeText } from '../../image/picture.ts';
import { button, choice, type Markup, slider, toggle } from './controls.tsx';
import { rampColor, UNPAIRED } from './differences.ts';
import { useSize } from './hooks.ts';
import { cycled, onKeys, useKeys } from './keys.ts';
import { paintStage } from './paint.ts';
import { gestures, moveTo, panning, slideTo, zoomBy, zoomToDifference, zoomToRect } from './pan-zoom.ts';
import { rgbaAt } from './pixels.ts';
import { savePng } from './save-png.ts';
import { focus } from './shell.tsx';
import { MODES, panesOf, type StageContent, type StagePicture, type StageView, stageView } from './stage-view.ts';
import { swatch } from './text.tsx';
import { url } from './url-state.ts';

const BLINK_MS = 500;
const SLIDER_STEP = 0.05;
const EMPTY: StageContent = { sides: [] };

interface StageProps {
  /** Or a notice in its place. */
  readonly content: StageContent | string;
  /** Keeps the tools for two pictures in place while there are fewer. */
  readonly isOfPairs: boolean;
}

export function Stage({ content, isOfPairs }: StageProps): Markup {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [hovered, setHovered] = useState<Point>();
  const [blinks, setBlinks] = useState(0);
  const view = stageView(typeof content === 'string' ? EMPTY : content, size, blinks);
  const { mode, panZoom, split, picked, cursor, rings, blinkSide } = view;

  useLayoutEffect(() => {
    const timer = mode === 'blink' ? setTimeout(setBlinks, BLINK_MS, blinks + 1) : undefined;
    return () => clearTimeout(timer);
  }, [mode, blinks]);
  useLayoutEffect(() => setHovered(undefined), [picked?.x, picked?.y]);
  const painted = JSON.stringify([mode, panZoom, split, cursor, rings.length, blinkSide]);
  useLayoutEffect(() => paintStage(canvas.current as HTMLCanvasElement, view), [content, size, painted]);

  const step = (across: number, down: number) => (event: KeyboardEvent) => {
    const [{ x, y }, length] = [cursor ?? panZoom, event.shiftKey ? 10 : 1];
    moveTo(view, { x: x + across * length, y: y + down * length }, 'step');
  };
  const arrows = { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) };
  return [
    isOfPairs && <PairTools {...view} />,
    <div id="stage">
      <canvas
        id="canvas"
        ref={canvas}
        tabIndex={0}
        onKeyDown={onKeys({ ...arrows, Enter: step(0, 0) })}
        {...gestures(view, setHovered)}
        aria-label="The picture. Arrow keys move from pixel to pixel."
        // While the whole picture shows, a finger on it scrolls the page.
        style={{ touchAction: view.isFitted ? 'pan-y' : 'none' }}
      />
      {captions(view)}
      {mode === 'slider' && slider('split', 'Slider position', { max: 1, step: 0.001, value: split }, slideTo)}
      <output id="notice">{typeof content === 'string' && content}</output>
    </div>,
    <div id="footer">
      <output id="pixel">{view.content !== EMPTY && readout(view.content, hovered ?? cursor)}</output>
      <ZoomTools {...view} />
    </div>,
  ];
}

function captions(view: StageView): Markup {
  const [{ mode, content }, [first, second]] = [view, panesOf(view)];
  const captionOf = (pane?: StagePicture): Markup => pane && `${pane.label} · ${sizeText(pane.picture)}`;
  return [
    <span id="left-caption">{mode === 'heat' ? heatLegend(view) : captionOf(first)}</span>,
    <span id="right-caption" class={second ? (second.corner.y > 0 ? 'below' : 'beside') : 'remark'}>
      {mode ? captionOf(second) : content.remark}
      {mode === 'heat' && content.sides.map(({ label }) => label).join(' against ')}
      {mode === 'squares' && ', in every other square'}
    </span>,
  ];
}

function heatLegend({ content, found }: StageView): Markup {
  const stops = Array.from({ length: 17 }, (_, stop) => `rgb(${rampColor(stop / 16).join(' ')})`);
  const ramp = <span class="ramp" style={{ background: `linear-gradient(90deg, ${stops})` }} />;
  const scale = found?.worst && ['0', ramp, levelsText(found.largest)];
  if (sameSize(content.sides[0].picture, content.sides[1].picture)) return scale || 'no difference';
  return ['the sizes differ · ', scale || 'equal where they overlap', ' · ', swatch(UNPAIRED), 'not in both'];
}

/** A pixel's values in each picture, the difference between two, and its owner. */
function readout({ sides }: StageContent, pixel: Point | undefined): Markup {
  if (!pixel) return <span class="owner">Point at a pixel to read it.</span>;
  const read = sides.flatMap(({ name, picture, valuesAt, ownerAt }) => {
    const color = rgbaAt(picture, pixel);
    return color ? { name, color, values: valuesAt?.(pixel) ?? color.slice(0, 3), owner: ownerAt?.(pixel) } : [];
  });
  const steps = read[1]?.values.map((value, at) => value - read[0].values[at]);
  const owner = [...new Set(read.map((each) => each.owner))].join('   ');
  return [
    <b>{`${pixel.x},${pixel.y}`}</b>,
    read.map(({ name, color, values }) => <span>{[swatch(color), [name, ...values].join(' ').trim()]}</span>),
    steps && <b>{steps.some(Boolean) ? `Δ ${steps.map(signedText).join(' ')}` : 'equal'}</b>,
    <span class="owner" title={owner}>
      {owner}
    </span>,
  ];
}

function PairTools(view: StageView): Markup {
  const { mode, content, found, split, picked, blinkSide } = view;
  useKeys({
    '[': () => slideTo(split - SLIDER_STEP),
    ']': () => slideTo(split + SLIDER_STEP),
    b: () => url.go({ mode: 'blink', flip: 1 - blinkSide }, 'flip'),
  });
  const goTo = (pixel: Point | undefined): void => {
    focus('canvas');
    if (pixel) zoomToDifference(view, pixel);
  };
  const patch = found?.patches.findIndex(({ x, y }) => x === picked?.x && y === picked.y) ?? -1;
  const toPatch = ({ shiftKey }: MouseEvent) => goTo(cycled(content.differences?.().patches ?? [], patch, shiftKey));
  const place = <span id="patches">{found?.worst && `${patch + 1 || '–'}/${found.patches.length}`}</span>;
  const choose = (chosen: string): void => url.go({ mode: chosen, flip: undefined });
  return (
    <fieldset class="tools" aria-label="Compare" disabled={!mode}>
      {choice('mode', 'How to compare', MODES, { value: mode, shortcuts: '12345', onChoose: choose })}
      <fieldset id="finding" aria-label="Find differences" disabled={found?.largest === 0}>
        {button('Worst pixel', () => goTo(content.differences?.().worst), { shortcut: 'W' })}
        {button(['Next patch ', place], toPatch, { shortcut: 'N', title: 'The next patch of differing pixels' })}
        {toggle('rings', 'Rings', 'M', !found?.areScattered)}
      </fieldset>
    </fieldset>
  );
}

function ZoomTools(view: StageView): Markup {
  const { content, size, picked, isFitted, panZoom } = view;
  const [zoomIn, zoomOut, fit] = [() => zoomBy(view, 2), () => zoomBy(view, 1 / 2), () => url.go(panning(view))];
  const z = (): void => {
    const bounds = content.bounds?.();
    if (bounds) zoomToRect(view, bounds);
  };
  useKeys({ '+': zoomIn, '=': zoomIn, z });
  const Enter = ({ target }: Event): void => {
    const field = target as HTMLInputElement;
    const [x, y] = /^\s*(\d+)[\s,;]+(\d+)\s*$/.exec(field.value)?.slice(1).map(Number) ?? [];
    const isInside = x < size.width && y < size.height;
    field.setCustomValidity(isInside ? '' : `Type X,Y, from 0,0 to ${size.width - 1},${size.height - 1}.`);
    if (!field.reportValidity()) return;
    focus('canvas');
    moveTo(view, { x, y });
  };
  const place = picked ? `${picked.x},${picked.y}` : '';
  const zoom = isFitted ? 'Fit' : `${Math.round(100 * panZoom.zoom)}%`;
  return (
    <fieldset aria-label="Pixel and zoom" disabled={content === EMPTY}>
      <input
        id="place"
        placeholder="X,Y"
        title="Go to a pixel (G)"
        aria-keyshortcuts="G"
        key={place}
        defaultValue={place}
        onKeyDown={onKeys({ Enter })}
      />
      <fieldset class="joined">
        {button('−', zoomOut, { label: 'Zoom out', shortcut: '-' })}
        {button(zoom, fit, { id: 'fit', label: 'Fit the picture', shortcut: '0' })}
        {button('+', zoomIn, { label: 'Zoom in' })}
      </fieldset>
      {content.savedSide !== undefined && button('Save', () => save(view), { shortcut: 'S' })}
    </fieldset>
  );
}

/** Without what is drawn over it. */
function save({ content: { sides, savedSide = 0 }, mode, blinkSide, found }: StageView): void {
  const { label, picture, stored = picture } = sides[mode === 'blink' ? blinkSide : savedSide];
  const name = label.replaceAll(' · ', ', ');
  void (mode === 'heat' && found ? savePng(found.heatMap(1), `heat map, ${name}`) : savePng(stored, name));
}
