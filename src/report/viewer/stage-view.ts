import type { ComponentChildren } from 'preact';
import { remember } from '../../core/collections.ts';
import { clamp } from '../../core/math.ts';
import type { Mask } from '../../image/mask.ts';
import { fits, type Picture, type Point, type Rect, type Size, wholeOf } from '../../image/picture.ts';
import { findDifferences, type PixelDifferences } from './differences.ts';
import { type Layers, type Pane, paintPane, VALUES_ZOOM } from './paint.ts';
import { clamped, fitted, halfOf, type PanZoom, revealing, toPicture, zoomed } from './pan-zoom.ts';
import { type UrlChanges, url } from './url-state.ts';

export const MODES = { side: 'Side by side', slider: 'Slider', blink: 'Blink', heat: 'Heat map', squares: 'Squares' };

/** In screen pixels. A drag that starts this near to the slider moves it, and any other pans. */
const SLIDER_TOLERANCE = 12;
/** In screen pixels: the least that a differing pixel covers in the heat map. */
const HEAT_DOT = 1.5;
/** Of the chequerboard, across the pane. */
const SQUARES = 8;

export interface StagePicture extends Layers {
  readonly label: string;
  /** What Save writes, where `picture` only stands for it. */
  readonly stored?: Picture;
}

export interface StageContent {
  /** One picture, or two to compare. */
  readonly sides: readonly StagePicture[];
  /** Shown where the second picture's caption would be, if there is only one picture. */
  readonly remark?: ComponentChildren;
  /** Pixels whose differences do not count. */
  readonly ignored?: Mask;
  /** Finds the differences at once, to ring the small ones and to point at the worst. */
  readonly marksDifferences?: boolean;
  readonly usualMode?: keyof typeof MODES;
  /** Goes before `zoom`, `at` and `pixel` in the URL, so that each kind of picture keeps its own. */
  readonly prefix?: string;
  /** What Z zooms to. */
  readonly bounds?: () => Rect | undefined;
  /** The side that Save writes while both show. Without it, there is no Save. */
  readonly savedSide?: number;
  /** What else changes in the URL when a pixel is chosen. `side` is the picture that was clicked. */
  readonly onPick?: (side?: number) => UrlChanges;
  /** The two lines under the picture. */
  readonly readout?: (pixel: Point) => { values: ComponentChildren; owner: string };
}

const foundDifferences = new WeakMap<StageContent, PixelDifferences>();

/** Of a content with two sides. */
export function differencesOf(content: StageContent): PixelDifferences {
  const { sides, ignored } = content;
  return remember(foundDifferences, content, () => findDifferences(sides[0].picture, sides[1].picture, ignored));
}

/** How the URL has a content shown on a canvas of some size, and the changes of the URL that move about in it. */
export class StageView {
  readonly content: StageContent;
  readonly mode: keyof typeof MODES | 'lone';
  /** Of the larger picture. */
  readonly size: Size;
  readonly pane: Size;
  /** While the URL has no zoom, the picture fits the pane however the window changes. */
  readonly isFitted: boolean;
  readonly panZoom: PanZoom;
  /** The slider's place, from 0 to 1. */
  readonly split: number;
  readonly picked: Point | undefined;
  /** The differences, once something has asked for them. */
  readonly found: PixelDifferences | undefined;
  readonly blinkSide: number;
  readonly #canvas: Size;

  constructor(content: StageContent, canvas: Size, blinks: number) {
    const { sides, prefix = '', usualMode, marksDifferences } = content;
    const most = (side: keyof Size): number => Math.max(1, ...sides.map(({ picture }) => picture[side]));
    [this.content, this.#canvas] = [content, canvas];
    this.blinkSide = url.get('flip') ? Number(url.get('flip') === '1') : blinks % 2;
    this.mode = sides.length === 2 ? url.choice('mode', MODES, usualMode) : 'lone';
    this.size = { width: most('width'), height: most('height') };
    this.pane = this.mode === 'side' ? halfOf(canvas, this.size) : canvas;
    const [zoom] = url.numbers(`${prefix}zoom`, 1) ?? [];
    const [x, y] = url.numbers(`${prefix}at`, 2) ?? [this.size.width / 2, this.size.height / 2];
    this.isFitted = zoom === undefined;
    this.panZoom = zoom === undefined ? fitted(this.size, this.pane) : clamped({ x, y, zoom }, this.size);
    this.split = clamp(url.numbers('split', 1)?.[0] ?? 0.5, 0, 1);
    this.picked = sides.length > 0 ? pixelInUrl(prefix, this.size) : undefined;
    const isAsked = this.mode === 'heat' || (marksDifferences && this.mode !== 'lone');
    this.found = isAsked ? differencesOf(content) : foundDifferences.get(content);
  }

  get cursor(): Point | undefined {
    return this.picked ?? (this.content.marksDifferences ? this.found?.worst : undefined);
  }

  get rings(): Rect[] {
    return url.get('rings') || !this.found?.areScattered ? [] : this.found.patches.map(({ bounds }) => bounds);
  }

  /** The index of the patch whose worst pixel is the chosen one, or -1. */
  get patchIndex(): number {
    return this.found?.patches.findIndex(({ worst }) => worst.x === this.picked?.x && worst.y === this.picked.y) ?? -1;
  }

  /** The later lies on top. */
  get panes(): (Pane & StagePicture & { readonly side?: number })[] {
    const { width, height } = this.pane;
    const whole: Omit<Pane, 'picture'> = { width, height, left: 0, top: 0, windows: [wholeOf(this.pane)] };
    const paneOf = (side: number, place?: Partial<Pane>) => ({ ...whole, side, ...this.content.sides[side], ...place });
    switch (this.mode) {
      case 'side':
        return [paneOf(0), paneOf(1, width < this.#canvas.width ? { left: width } : { top: height })];
      case 'slider':
        return [paneOf(0), paneOf(1, { windows: [[Math.round(this.split * width), 0, width, height]] })];
      case 'squares':
        return [paneOf(0), paneOf(1, { windows: oddSquares(this.pane) })];
      case 'blink':
        return [paneOf(this.blinkSide)];
      case 'heat': {
        const cell = clamp(Math.round(HEAT_DOT / this.panZoom.zoom), 1, 256);
        const picture = differencesOf(this.content).heatMap(cell);
        return [{ ...paneOf(1, { picture, cell, valuesAt: () => [] }), side: undefined }];
      }
      default:
        return this.content.sides.map((_, side) => paneOf(side));
    }
  }

  /** Without what is drawn over it. */
  get saved(): StagePicture {
    const { sides, savedSide = 0 } = this.content;
    if (this.mode !== 'heat') return sides[this.mode === 'blink' ? this.blinkSide : savedSide];
    return { label: `heat map · ${sides[savedSide].label}`, picture: differencesOf(this.content).heatMap(1) };
  }

  paint(canvas: HTMLCanvasElement): void {
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    const width = Math.round(this.#canvas.width * devicePixelRatio);
    const height = Math.round(this.#canvas.height * devicePixelRatio);
    if (canvas.width === width && canvas.height === height) context.reset();
    else Object.assign(canvas, { width, height });
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const pane of width > 0 ? this.panes : []) paintPane(context, pane, this.panZoom, this);
  }

  /** Without a pan and zoom, the picture fits. */
  panTo(panZoom?: PanZoom, gesture?: string): void {
    url.go(this.#changesFor(panZoom), gesture);
  }

  slideTo(share: number): void {
    url.go({ mode: 'slider', split: Number(clamp(share, 0, 1).toFixed(3)) }, 'slide');
  }

  /** Zooms about a point of the canvas or, without one, about the chosen pixel. */
  zoom(factor: number, at?: Point): void {
    const anchor = at ? this.#pointAt(at) : this.cursor ? centerOf(this.cursor) : this.panZoom;
    this.panTo(zoomed(this.panZoom, factor, anchor), 'zoom');
  }

  /** What a drag that starts at this point does: it moves the slider if that is near, else the picture. */
  grab(at: Point): (to: Point) => void {
    const [{ width }, { x, y, zoom }] = [this.pane, this.panZoom];
    if (this.mode === 'slider' && Math.abs(at.x - this.split * width) <= SLIDER_TOLERANCE)
      return (to) => this.slideTo(to.x / width);
    return (to) => this.panTo({ x: x - (to.x - at.x) / zoom, y: y - (to.y - at.y) / zoom, zoom }, 'pan');
  }

  pixelAt(at: Point): Point | undefined {
    return this.content.sides.length > 0 ? pixelWithin(this.#pointAt(at), this.size) : undefined;
  }

  click(at: Point): void {
    const pixel = this.pixelAt(at);
    const isHit = ({ left, top, windows }: Pane): boolean =>
      windows.some(([x, y, width, height]) => fits([at.x - left - x, at.y - top - y, 1, 1], { width, height }));
    if (pixel) this.#pick(pixel, this.content.onPick?.(this.panes.findLast(isHit)?.side));
  }

  /** Chooses the nearest pixel that the picture has, and pans as far as shows it. */
  moveTo({ x, y }: Point, gesture?: string): void {
    const pixel = { x: clamp(Math.floor(x), 0, this.size.width - 1), y: clamp(Math.floor(y), 0, this.size.height - 1) };
    this.#pick(pixel, this.isFitted ? {} : this.#changesFor(revealing(this.panZoom, this.pane, pixel)), gesture);
  }

  /** Chooses a pixel, and zooms in until its values show. */
  zoomTo(pixel: Point): void {
    this.#pick(pixel, this.#changesFor({ ...centerOf(pixel), zoom: VALUES_ZOOM }));
  }

  #pick({ x, y }: Point, also?: UrlChanges, gesture?: string): void {
    const { prefix = '', onPick } = this.content;
    url.go({ [`${prefix}pixel`]: `${x},${y}`, ...onPick?.(), ...also }, gesture);
  }

  #changesFor(panZoom: PanZoom | undefined): UrlChanges {
    const [view, { prefix = '' }] = [panZoom && clamped(panZoom, this.size), this.content];
    return {
      [`${prefix}zoom`]: view && Number(view.zoom.toPrecision(4)),
      [`${prefix}at`]: view && [view.x, view.y].map((value) => Number(value.toFixed(2))).join(),
    };
  }

  #pointAt({ x, y }: Point): Point {
    return toPicture(this.panZoom, this.pane, { x: x % this.pane.width, y: y % this.pane.height });
  }
}

const centerOf = ({ x, y }: Point): Point => ({ x: x + 0.5, y: y + 0.5 });

function pixelWithin({ x, y }: Point, { width, height }: Size): Point | undefined {
  return x >= 0 && y >= 0 && x < width && y < height ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
}

export function pixelInUrl(prefix: string, size: Size): Point | undefined {
  const [x, y] = url.numbers(`${prefix}pixel`, 2) ?? [-1, -1];
  return pixelWithin({ x, y }, size);
}

function oddSquares({ width, height }: Size): Rect[] {
  const [side, squares]: [number, Rect[]] = [Math.ceil(width / SQUARES) || 1, []];
  for (let row = 0; row * side < height; row++)
    for (let column = 1 - (row % 2); column < SQUARES; column += 2)
      squares.push([column * side, row * side, side, side]);
  return squares;
}
