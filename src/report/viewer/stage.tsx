/** The canvas, with its tools above and the values of a pixel below. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { levelsText } from '../../core/wording.ts';
import { type Point, sameSize, sizeText } from '../../image/picture.ts';
import { rampColor, UNPAIRED } from './differences.ts';
import { failureText, useSize } from './hooks.ts';
import { cycled, onKeys, useGestures, useKeys } from './input.ts';
import { rgbaAt } from './paint.ts';
import { framing } from './pan-zoom.ts';
import { savePng } from './save-png.ts';
import { byId } from './shell.tsx';
import { differencesOf, MODES, type StageContent, type StagePicture, StageView } from './stage-view.ts';
import { url } from './url-state.ts';
import { Button, Choice, iconButton, type Markup, swatch, toggle } from './widgets.tsx';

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
  const [failure, setFailure] = useState<{ content: unknown; text: string }>();
  const shown = failure?.content === content ? failure.text : content;
  const view = new StageView(typeof shown === 'string' ? EMPTY : shown, size, blinks);
  const { mode, panZoom, split, cursor, rings, blinkSide } = view;

  useLayoutEffect(() => {
    const timer = mode === 'blink' ? setTimeout(setBlinks, BLINK_MS, blinks + 1) : undefined;
    return () => clearTimeout(timer);
  }, [mode, blinks]);
  useLayoutEffect(() => setHovered(undefined), [view.picked?.x, view.picked?.y]);
  useLayoutEffect(() => {
    try {
      view.paint(canvas.current as HTMLCanvasElement);
    } catch (error) {
      setFailure({ content, text: failureText(error) });
    }
  }, [shown, size, JSON.stringify([mode, panZoom, split, cursor, rings.length, blinkSide])]);

  const step = (across: number, down: number) => (event: KeyboardEvent) => {
    const [{ x, y }, length] = [cursor ?? panZoom, event.shiftKey ? 10 : 1];
    view.moveTo({ x: x + across * length, y: y + down * length }, 'step');
  };
  const arrows = { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) };
  const gestures = useGestures(view, setHovered);
  const [first, second] = view.panes;
  const captionOf = (pane?: StagePicture): Markup => pane && `${pane.label} · ${sizeText(pane.picture)}`;
  return (
    <>
      {isOfPairs && <PairTools view={view} />}
      <div id="stage">
        <canvas
          id="canvas"
          ref={canvas}
          tabIndex={0}
          onKeyDown={onKeys({ ...arrows, Enter: step(0, 0) })}
          {...gestures}
          aria-label="The picture. Arrow keys move from pixel to pixel."
          // While the whole picture shows, a finger on it scrolls the page.
          style={{ touchAction: view.isFitted ? 'pan-y' : 'none' }}
        />
        <span id="left-caption" class="caption">
          {mode === 'heat' ? heatLegend(view) : captionOf(first)}
        </span>
        <span id="right-caption" class={`caption ${second ? (second.top > 0 ? 'below' : 'beside') : 'remark'}`}>
          {mode === 'lone' ? view.content.remark : captionOf(second)}
          {mode === 'heat' && view.content.sides.map(({ label }) => label).join(' against ')}
          {mode === 'squares' && ', in every other square'}
        </span>
        <input
          id="split"
          type="range"
          max={1}
          step={0.001}
          aria-label="Slider position"
          hidden={mode !== 'slider'}
          value={split}
          onInput={({ currentTarget }) => view.slideTo(currentTarget.valueAsNumber)}
        />
        <p id="notice" role="status">
          {typeof shown === 'string' && shown}
        </p>
      </div>
      <Footer view={view} pixel={first && (hovered ?? cursor)} />
    </>
  );
}

function PairTools({ view }: { readonly view: StageView }): Markup {
  const { mode, content, found, split, patchIndex, blinkSide } = view;
  const hasNone = mode === 'lone' || found?.largest === 0;
  const zoomTo = (pixel: Point | undefined): void => {
    if (!pixel) return;
    byId('canvas').focus({ preventScroll: true });
    view.zoomTo(pixel);
  };
  const toPatch = (count: number): void =>
    zoomTo(hasNone ? undefined : cycled(differencesOf(content).patches, patchIndex, count)?.worst);
  useKeys({
    '[': () => view.slideTo(split - SLIDER_STEP),
    ']': () => view.slideTo(split + SLIDER_STEP),
    b: () => url.go({ mode: 'blink', flip: 1 - blinkSide }, 'flip'),
    n: ({ shiftKey }) => toPatch(shiftKey ? -1 : 1),
  });
  const choose = (chosen: string): void => url.go({ mode: chosen, flip: undefined });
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
        {toggle('rings', 'Rings', 'M', hasNone || !found?.areScattered)}
      </fieldset>
    </div>
  );
}

function Footer({ view, pixel }: { readonly view: StageView; readonly pixel: Point | undefined }): Markup {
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
  const idle = { values: undefined, owner: content === EMPTY ? '' : 'Point at a pixel to read it.' };
  const { values, owner } = (pixel && content.readout?.(pixel)) || idle;
  return (
    <div id="footer">
      <output id="pixel">
        {[pixel && <b>{`${pixel.x},${pixel.y}`}</b>, values]}
        <span class="owner" title={owner}>
          {owner}
        </span>
      </output>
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
          {iconButton('−', 'Zoom out', zoomOut)}
          <Button id="fit" label="Fit the picture" onClick={fit}>
            {isFitted ? 'Fit' : `${Math.round(100 * panZoom.zoom)}%`}
          </Button>
          {iconButton('+', 'Zoom in', zoomIn)}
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
