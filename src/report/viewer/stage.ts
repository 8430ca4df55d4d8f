import { messageOf } from '../../core/errors.ts';
import { clamp } from '../../core/math.ts';
import type { Mask } from '../../image/mask.ts';
import { type Point, type Rect, type Size, sizeText } from '../../image/picture.ts';
import { PixelDifferences } from './differences.ts';
import { byId, type DomContent, element, showChoice } from './dom.ts';
import { type Layers, type Pane, paintPane, VALUES_ZOOM } from './paint.ts';
import { clamped, fitted, framing, halfOf, type PanZoom, revealing, toPicture, zoomed } from './pan-zoom.ts';
import type { UrlChanges, UrlState } from './url-state.ts';

export const MODES = ['side', 'slider', 'blink', 'heat'] as const;
export type Mode = (typeof MODES)[number];

const BLINK_MS = 500;
/** In screen pixels. A drag that starts this near to the slider moves it, and any other pans. */
const SLIDER_TOLERANCE = 12;
/** In screen pixels: the least that a differing pixel covers in the heat map. */
const HEAT_DOT = 1.5;

export interface StagePicture extends Layers {
  readonly label: string;
}

export interface StageContent {
  /** One picture, or two to compare. */
  readonly sides: readonly StagePicture[];
  /** Shown where the second picture's caption would be, if there is only one picture. */
  readonly remark?: readonly DomContent[];
  /** Pixels whose differences do not count. */
  readonly ignored?: Mask;
  /** Finds the differences at once, to ring the small ones and to point at the worst. */
  readonly marksDifferences?: boolean;
  /** Goes before `zoom`, `at` and `pixel` in the URL, so that each kind of picture keeps its own. */
  readonly prefix?: string;
  /** What else changes in the URL when a pixel is chosen. */
  readonly onPick?: UrlChanges;
  readout(pixel: Point): DomContent[];
}

const EMPTY: StageContent = { sides: [], readout: () => [] };

/** Owns the canvas. The mode, the pan and zoom, and the chosen pixel are kept in the URL. */
export class PictureStage {
  readonly #canvas = byId<HTMLCanvasElement>('canvas');
  readonly #split = byId<HTMLInputElement>('split');
  readonly #url: UrlState;
  #scene = EMPTY;
  #notice = '';
  #found: PixelDifferences | undefined;
  #hovered: Point | undefined;
  #blinkSide = 0;
  #blinksByHand = false;

  constructor(url: UrlState) {
    this.#url = url;
    new ResizeObserver(() => this.paint()).observe(this.#canvas);
    this.#split.addEventListener('input', () => this.paint());
    setInterval(() => this.#mode === 'blink' && !this.#blinksByHand && this.#flip(), BLINK_MS);
  }

  show(scene: StageContent): void {
    [this.#scene, this.#notice, this.#found] = [scene, '', undefined];
    this.paint();
  }

  /** Shows a message in place of the pictures. */
  showNotice(notice: string): void {
    [this.#scene, this.#notice, this.#found] = [EMPTY, notice, undefined];
    this.paint();
  }

  setMode(mode: Mode): void {
    this.#blinksByHand = false;
    this.#url.replace({ mode });
  }

  flipByHand(): void {
    this.setMode('blink');
    this.#blinksByHand = true;
    this.#flip();
  }

  slide(share: number): void {
    this.#split.valueAsNumber += share;
    this.setMode('slider');
  }

  toggleRings(): void {
    this.#url.replace({ rings: this.#url.get('rings') ? undefined : 'off' });
  }

  fit(): void {
    this.#replace({ zoom: undefined, at: undefined });
  }

  frame(rect: Rect): void {
    this.#panTo(framing(rect, this.#paneSize));
  }

  /** Zooms about a point of the canvas or, without one, about the chosen pixel. */
  zoom(factor: number, at?: Point): void {
    const pixel = this.#cursor && { x: this.#cursor.x + 0.5, y: this.#cursor.y + 0.5 };
    this.#panTo(zoomed(this.#panZoom, factor, at ? this.#pointAt(at) : (pixel ?? this.#panZoom)));
  }

  /** What a drag that starts at this point does: it moves the slider if that is near, else the picture. */
  grab(at: Point): (to: Point) => void {
    const { width } = this.#paneSize;
    if (this.#mode === 'slider' && Math.abs(at.x - this.#split.valueAsNumber * width) <= SLIDER_TOLERANCE) {
      return (to) => this.slide(to.x / width - this.#split.valueAsNumber);
    }
    const { x, y, zoom } = this.#panZoom;
    return (to) => this.#panTo({ x: x - (to.x - at.x) / zoom, y: y - (to.y - at.y) / zoom, zoom });
  }

  hover(at?: Point): void {
    this.#hovered = at && this.#pixelOf(this.#pointAt(at));
    this.#showReadout();
  }

  click(at: Point): void {
    const pixel = this.#pixelOf(this.#pointAt(at));
    if (pixel) this.#pick(pixel);
  }

  step(across: number, down: number): void {
    const { x, y } = this.#cursor ?? this.#panZoom;
    const { width, height } = this.#size;
    const pixel = { x: clamp(Math.floor(x) + across, 0, width - 1), y: clamp(Math.floor(y) + down, 0, height - 1) };
    this.#pick(pixel, this.#chosenPanZoom && revealing(this.#chosenPanZoom, this.#paneSize, pixel));
  }

  goToWorst(): void {
    this.#goTo(this.#differences?.worst);
  }

  /** From patch to patch, worst first. */
  goToNext(count: 1 | -1): void {
    const patches = this.#differences?.patches ?? [];
    const from = this.#patchIndex;
    this.#goTo(patches.at(from < 0 ? Math.min(count, 0) : (from + count) % patches.length)?.worst);
  }

  paint(): void {
    try {
      this.#paintPanes();
    } catch (error) {
      if (this.#scene === EMPTY) throw error;
      this.showNotice(tooLargeText(error));
    }
    const canCompare = this.#mode !== 'lone';
    byId('notice').textContent = this.#notice;
    byId('comparing').hidden = !canCompare && this.#notice === '';
    showChoice('modes', this.#mode);
    for (const each of byId('comparing').querySelectorAll('button')) each.disabled = !canCompare;
    for (const each of byId('finding').querySelectorAll('button')) each.disabled ||= this.#found?.largest === 0;
    byId('rings').ariaPressed = String(this.#rings.length > 0);
    byId<HTMLButtonElement>('rings').disabled ||= !this.#found?.areScattered;
    this.#split.hidden = this.#mode !== 'slider';
    // While the whole picture shows, a finger on it scrolls the page.
    this.#canvas.style.touchAction = this.#chosenPanZoom ? 'none' : 'pan-y';
    byId('fit').textContent = this.#chosenPanZoom ? `${Math.round(100 * this.#chosenPanZoom.zoom)}%` : 'Fit';
    this.#showReadout();
  }

  get #mode(): Mode | 'lone' {
    return this.#scene.sides.length === 2 ? this.#url.choice('mode', MODES) : 'lone';
  }

  get #differences(): PixelDifferences | undefined {
    const { sides, ignored } = this.#scene;
    if (sides.length === 2) this.#found ??= new PixelDifferences(sides[0].picture, sides[1].picture, ignored);
    return this.#found;
  }

  get #rings(): Rect[] {
    const { patches = [], areScattered } = (this.#scene.marksDifferences ? this.#differences : this.#found) ?? {};
    return this.#url.get('rings') || !areScattered ? [] : patches.map(({ bounds }) => bounds);
  }

  get #size(): Size {
    const most = (side: keyof Size): number => Math.max(1, ...this.#scene.sides.map(({ picture }) => picture[side]));
    return { width: most('width'), height: most('height') };
  }

  get #paneSize(): Size {
    const stage = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    return this.#mode === 'side' ? halfOf(stage, this.#size) : stage;
  }

  /** While it is unset, the picture fits the pane however the window changes. */
  get #chosenPanZoom(): PanZoom | undefined {
    const [zoom] = this.#numbers('zoom', 1) ?? [];
    const [x, y] = this.#numbers('at', 2) ?? [this.#size.width / 2, this.#size.height / 2];
    return zoom === undefined ? undefined : clamped({ x, y, zoom }, this.#size);
  }

  get #panZoom(): PanZoom {
    return this.#chosenPanZoom ?? fitted(this.#size, this.#paneSize);
  }

  get #picked(): Point | undefined {
    const [x, y] = this.#numbers('pixel', 2) ?? [-1, -1];
    return this.#pixelOf({ x, y });
  }

  get #cursor(): Point | undefined {
    return this.#picked ?? (this.#scene.marksDifferences ? this.#found?.worst : undefined);
  }

  /** The index of the patch whose worst pixel is the chosen one, or -1. */
  get #patchIndex(): number {
    const picked = this.#picked;
    return this.#found?.patches.findIndex(({ worst }) => worst.x === picked?.x && worst.y === picked.y) ?? -1;
  }

  #numbers(name: string, count: number): number[] | undefined {
    return this.#url.numbers((this.#scene.prefix ?? '') + name, count);
  }

  #replace(changes: UrlChanges, unprefixed: UrlChanges = {}): void {
    const { prefix = '' } = this.#scene;
    const prefixed = Object.entries(changes).map(([name, value]) => [prefix + name, value]);
    this.#url.replace({ ...Object.fromEntries(prefixed), ...unprefixed });
  }

  #pointAt({ x, y }: Point): Point {
    return toPicture(this.#panZoom, this.#paneSize, { x: x % this.#paneSize.width, y: y % this.#paneSize.height });
  }

  #pixelOf({ x, y }: Point): Point | undefined {
    const { width, height } = this.#size;
    return x >= 0 && y >= 0 && x < width && y < height ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
  }

  #panZoomChanges(panZoom: PanZoom): UrlChanges {
    const { x, y, zoom } = clamped(panZoom, this.#size);
    return { zoom: Number(zoom.toPrecision(4)), at: [x, y].map((value) => Number(value.toFixed(2))).join() };
  }

  #panTo(panZoom: PanZoom): void {
    this.#replace(this.#panZoomChanges(panZoom));
  }

  #pick({ x, y }: Point, panZoom?: PanZoom): void {
    this.#hovered = undefined;
    this.#replace({ pixel: `${x},${y}`, ...(panZoom && this.#panZoomChanges(panZoom)) }, this.#scene.onPick);
  }

  #goTo(pixel: Point | undefined): void {
    if (!pixel) return;
    this.#canvas.focus({ preventScroll: true });
    this.#pick(pixel, { x: pixel.x + 0.5, y: pixel.y + 0.5, zoom: VALUES_ZOOM });
  }

  #flip(): void {
    this.#blinkSide = 1 - this.#blinkSide;
    this.paint();
  }

  /** The panes of the current mode, each with its caption. */
  #layout(): [Pane, ...DomContent[]][] {
    const { width, height } = this.#paneSize;
    const whole = { width, height, left: 0, top: 0, from: 0 };
    const side = (index: number, place: Partial<Pane> = {}): [Pane, string] => {
      const { label, ...layers } = this.#scene.sides[index];
      return [{ ...whole, ...layers, ...place }, `${label} · ${sizeText(layers.picture)}`];
    };
    switch (this.#mode) {
      case 'lone':
        return this.#scene.sides.map((_, index) => side(index));
      case 'side':
        return [side(0), side(1, width < this.#canvas.clientWidth ? { left: width } : { top: height })];
      case 'slider':
        return [side(0), side(1, { from: Math.round(this.#split.valueAsNumber * width) })];
      case 'blink':
        return [side(this.#blinkSide)];
      case 'heat': {
        const differences = this.#differences as PixelDifferences;
        const cell = clamp(Math.round(HEAT_DOT / this.#panZoom.zoom), 1, 256);
        return [[side(1, { picture: differences.heatMap(cell), cell, channels: 0 })[0], ...differences.legend()]];
      }
    }
  }

  #paintPanes(): void {
    const context = this.#canvas.getContext('2d') as CanvasRenderingContext2D;
    const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    const height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    if (this.#canvas.width === width && this.#canvas.height === height) context.reset();
    else Object.assign(this.#canvas, { width, height });
    context.scale(devicePixelRatio, devicePixelRatio);
    const layout = this.#layout();
    const marks = { rings: this.#rings, cursor: this.#cursor };
    for (const [pane] of layout) paintPane(context, pane, this.#panZoom, marks);
    const [[, ...left] = [], [second, ...right] = []] = layout;
    byId('left-caption').replaceChildren(...left);
    byId('right-caption').replaceChildren(...((this.#mode === 'lone' && this.#scene.remark) || right));
    byId('right-caption').className = `caption ${second ? (second.top > 0 ? 'below' : '') : 'remark'}`;
  }

  #showReadout(): void {
    const pixel = this.#hovered ?? this.#cursor;
    const hint = this.#scene === EMPTY ? '' : 'Point at a pixel to read it.';
    const parts = pixel
      ? [element('b', {}, `${pixel.x},${pixel.y}`), ...this.#scene.readout(pixel)]
      : [element('span', { class: 'owner' }, hint)];
    const line = element('div', {}, ...parts);
    // A screen reader speaks each change, so blinking must not count as one.
    if (line.textContent !== byId('pixel').textContent) byId('pixel').replaceChildren(...line.childNodes);
    const [count, place] = [this.#found?.patches.length, this.#patchIndex + 1];
    byId('patches').textContent = count ? `${place || '–'}/${count}` : '';
  }
}

/** Running out of memory or canvas is the one way in which showing a picture that has been read can fail. */
export function tooLargeText(error: unknown): string {
  return `The pictures are too large to be shown in this browser: ${messageOf(error)}.`;
}
