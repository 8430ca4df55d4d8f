/** The canvas, with its tools above and the values of a pixel below. */
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { levelsText } from '../../core/wording.ts';
import { type Point, sameSize, sizeText } from '../../image/picture.ts';
import { rampColor, UNPAIRED } from './differences.ts';
import { failureText, useSize } from './hooks.ts';
import { bindGestures, onKeys, useKeys } from './input.ts';
import { rgbaAt } from './paint.ts';
import { framing } from './pan-zoom.ts';
import { savePng } from './save-png.ts';
import { byId } from './shell.tsx';
import { differencesOf, MODES, type StageContent, type StagePicture, StageView } from './stage-view.ts';
import { url } from './url-state.ts';
import { Button, Choice, type Markup, swatch } from './widgets.tsx';

const BLINK_MS = 500;
const SLIDER_STEP = 0.05;
const EMPTY: StageContent = { sides: [] };

interface StageProps {
  /** Or a notice in its place. */
  readonly content: StageContent | string;
  /** Keeps the tools for two pictures in place while there are fewer. */
  readonly isOfPairs: boolean;
}

export function Stage({ content, isOfPairs }: StageProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [hovered, setHovered] = useState<Point>();
  const [blinks, setBlinks] = useState(0);
  const [failure, setFailure] = useState<{ content: unknown; text: string }>();
  const shown = failure?.content === content ? failure.text : content;
  const blinkSide = (url.get('flip') ? Number(url.get('flip') === '1') : blinks) % 2;
  const view = new StageView(typeof shown === 'string' ? EMPTY : shown, size, blinkSide);
  const latest = useRef(view);
  latest.current = view;

  useLayoutEffect(() => {
    bindGestures(byId('canvas'), () => ({
      hover: (at) => setHovered(at && latest.current.pixelAt(at)),
      click: (at) => latest.current.click(at),
      grab: (at) => latest.current.grab(at),
      zoom: (factor, at) => latest.current.zoom(factor, at),
    }));
    setInterval(() => latest.current.mode === 'blink' && setBlinks((count) => count + 1), BLINK_MS);
  }, []);
  useLayoutEffect(() => setHovered(undefined), [view.picked?.x, view.picked?.y]);
  useLayoutEffect(() => {
    try {
      view.paint(canvas.current as HTMLCanvasElement);
    } catch (error) {
      setFailure({ content, text: failureText(error) });
    }
  }, [shown, size, JSON.stringify([view.mode, view.panZoom, view.split, view.cursor, view.rings.length, blinkSide])]);

  const step = (across: number, down: number) => (event: KeyboardEvent) => {
    const [{ x, y }, length] = [view.cursor ?? view.panZoom, event.shiftKey ? 10 : 1];
    view.moveTo({ x: x + across * length, y: y + down * length }, 'step');
  };
  const arrows = { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) };
  const [first, second] = view.panes;
  const captionOf = (pane?: StagePicture): Markup => pane && `${pane.label} · ${sizeText(pane.picture)}`;
  return (
    <>
      {isOfPairs && <PairTools view={view} blinkSide={blinkSide} />}
      <div id="stage">
        <canvas
          id="canvas"
          ref={canvas}
          tabIndex={0}
          onKeyDown={onKeys({ ...arrows, Enter: step(0, 0) })}
          aria-label="The picture. Arrow keys move from pixel to pixel."
          // While the whole picture shows, a finger on it scrolls the page.
          style={{ touchAction: view.isFitted ? 'pan-y' : 'none' }}
        />
        <span id="left-caption" class="caption">
          {view.mode === 'heat' ? heatLegend(view) : captionOf(first)}
        </span>
        <span id="right-caption" class={`caption ${second ? (second.top > 0 ? 'below' : 'beside') : 'remark'}`}>
          {view.mode === 'lone' ? view.content.remark : captionOf(second)}
          {view.mode === 'heat' && view.content.sides.map(({ label }) => label).join(' against ')}
          {view.mode === 'squares' && ', in every other square'}
        </span>
        <input
          id="split"
          type="range"
          max={1}
          step={0.001}
          aria-label="Slider position"
          hidden={view.mode !== 'slider'}
          value={view.split}
          onInput={({ currentTarget }) => view.slideTo(currentTarget.valueAsNumber)}
        />
        <p id="notice" role="status">
          {typeof shown === 'string' && shown}
        </p>
      </div>
      <Footer view={view} pixel={first && (hovered ?? view.cursor)} />
    </>
  );
}

function PairTools({ view, blinkSide }: { readonly view: StageView; readonly blinkSide: number }): JSX.Element {
  const { mode, content, found, split, patchIndex, rings } = view;
  const hasNone = mode === 'lone' || found?.largest === 0;
  const zoomTo = (pixel: Point | undefined): void => {
    if (!pixel) return;
    byId('canvas').focus({ preventScroll: true });
    view.zoomTo(pixel);
  };
  const toPatch = (count: number): void => {
    const patches = hasNone ? [] : differencesOf(content).patches;
    zoomTo(patches.at(patchIndex < 0 ? Math.min(count, 0) : (patchIndex + count) % patches.length)?.worst);
  };
  useKeys({
    '[': () => view.slideTo(split - SLIDER_STEP),
    ']': () => view.slideTo(split + SLIDER_STEP),
    b: () => url.go({ mode: 'blink', flip: 1 - blinkSide }, 'flip'),
    n: ({ shiftKey }) => toPatch(shiftKey ? -1 : 1),
  });
  const choose = (chosen: string): void => url.go({ mode: chosen, flip: undefined });
  const toggleRings = (): void => url.go({ rings: rings.length > 0 ? 'off' : undefined });
  const place = found && found.largest > 0 && `${patchIndex + 1 || '–'}/${found.patches.length}`;
  return (
    <div class="tools">
      <Choice
        name="mode"
        label="How to compare"
        options={MODES}
        value={mode}
        shortcuts="12345"
        disabled={mode === 'lone'}
        onChoose={choose}
      />
      <fieldset id="finding" aria-label="Find differences">
        <Button shortcut="W" disabled={hasNone} onClick={() => zoomTo(differencesOf(content).worst)}>
          Worst pixel
        </Button>
        <Button title="The next patch of differing pixels" disabled={hasNone} onClick={() => toPatch(1)}>
          Next patch <span id="patches">{place}</span> <kbd>N</kbd>
        </Button>
        <Button
          shortcut="M"
          disabled={hasNone || !found?.areScattered}
          isPressed={rings.length > 0}
          onClick={toggleRings}
        >
          Rings
        </Button>
      </fieldset>
    </div>
  );
}

function Footer({ view, pixel }: { readonly view: StageView; readonly pixel: Point | undefined }): JSX.Element {
  const { content, size, picked, isFitted, panZoom } = view;
  const [zoomIn, zoomOut, fit] = [() => view.zoom(2), () => view.zoom(1 / 2), () => view.panTo()];
  const save = (): void => {
    const { label, picture, stored = picture } = view.saved;
    void savePng(stored, label.replaceAll(' · ', ', '));
  };
  useKeys({
    ...{ '+': zoomIn, '=': zoomIn, '-': zoomOut, 0: fit },
    g: () => (byId('place') as HTMLInputElement).select(),
    z() {
      const bounds = content.bounds?.();
      if (bounds) view.panTo(framing(bounds, view.pane));
    },
  });
  const goToTyped = ({ target }: Event): void => {
    const field = target as HTMLInputElement;
    const [x, y] = /^\s*(\d+)[\s,;]+(\d+)\s*$/.exec(field.value)?.slice(1).map(Number) ?? [];
    const isInside = x < size.width && y < size.height;
    field.setCustomValidity(isInside ? '' : `Type X,Y, from 0,0 to ${size.width - 1},${size.height - 1}.`);
    if (!field.reportValidity()) return;
    byId('canvas').focus({ preventScroll: true });
    view.moveTo({ x, y });
  };
  const place = picked ? `${picked.x},${picked.y}` : '';
  const idle = content !== EMPTY && <span class="owner">Point at a pixel to read it.</span>;
  return (
    <div id="footer">
      <output id="pixel">{pixel ? [<b>{`${pixel.x},${pixel.y}`}</b>, content.readout?.(pixel)] : idle}</output>
      <fieldset aria-label="Pixel and zoom" disabled={content === EMPTY}>
        <input
          id="place"
          placeholder="X,Y"
          title="Go to a pixel (G)"
          key={place}
          defaultValue={place}
          onKeyDown={onKeys({ Enter: goToTyped })}
        />
        <fieldset class="joined">
          <Button label="Zoom out" onClick={zoomOut}>
            −
          </Button>
          <Button id="fit" label="Fit the picture" onClick={fit}>
            {isFitted ? 'Fit' : `${Math.round(100 * panZoom.zoom)}%`}
          </Button>
          <Button label="Zoom in" onClick={zoomIn}>
            +
          </Button>
        </fieldset>
        {content.savedSide !== undefined && (
          <Button shortcut="S" onClick={save}>
            Save
          </Button>
        )}
      </fieldset>
    </div>
  );
}

function heatLegend({ content }: StageView): Markup {
  const { largest } = differencesOf(content);
  const stops = Array.from({ length: 17 }, (_, stop) => `rgb(${rampColor(stop / 16).join(' ')})`);
  const ramp = <span class="ramp" style={{ background: `linear-gradient(90deg, ${stops})` }} />;
  const scale = largest > 0 && ['0', ramp, levelsText(largest)];
  if (sameSize(content.sides[0].picture, content.sides[1].picture)) return scale || 'no difference';
  return ['the sizes differ · ', scale || 'equal where they overlap', ' · ', swatch(UNPAIRED), 'not in both'];
}

/** For the line under the pictures: a pixel's colour in each of them, and the difference between two. */
export function colorReadout(sides: readonly StagePicture[], pixel: Point): Markup {
  const colors = sides.map(({ picture }) => rgbaAt(picture, pixel)?.slice(0, 3));
  const [before, after] = colors;
  const steps = before && after?.map((value, channel) => value - before[channel]);
  const difference = steps?.map((step) => (step > 0 ? `+${step}` : step)).join(' ');
  return [
    colors.map((color, at) => color && <span>{[swatch(color), `${sides[at].label} ${color.join(' ')}`.trim()]}</span>),
    steps && <b>{steps.some(Boolean) ? `Δ ${difference}` : 'equal'}</b>,
  ];
}
