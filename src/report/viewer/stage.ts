import { type Point, type Size, sizeText } from '../../image/picture.ts';
import type { Region } from '../../image/regions.ts';
import { byId, clamp } from './dom.ts';
import { fitted, halfOf, type Lens, revealing, toPicture, zoomed } from './lens.ts';
import { type Heat, hatchOf, heatLegend, heatOf } from './overlays.ts';
import { type Pane, paintPane, VALUES_ZOOM } from './paint.ts';
import type { Layer, Pictures } from './pictures.ts';
import { readout } from './readout.ts';

export type Mode = 'side' | 'slider' | 'blink' | 'heat';

const BLINK_MS = 500;
const SLIDER_REACH = 12;
const NOTHING: Pictures = { drawNames: [] };

/** Owns the canvas: which pictures it shows, how, and through what lens. */
export class Stage {
  readonly #canvas = byId<HTMLCanvasElement>('canvas');
  readonly #split = byId<HTMLInputElement>('split');
  readonly #sides: readonly string[];
  #pictures = NOTHING;
  #regions: readonly Region[] = [];
  #heat: Heat | undefined;
  #hatch: Layer | undefined;
  #chosenMode: Mode = 'side';
  /** Unset, the picture fits the pane however the window changes. */
  #chosenLens: Lens | undefined;
  #cursor: Point | undefined;
  #blinkSide = 0;
  #blinkTimer: number | undefined;

  constructor(sides: readonly string[]) {
    this.#sides = sides;
    new ResizeObserver(() => this.#paint()).observe(this.#canvas);
    this.#split.addEventListener('input', () => this.#paint());
  }

  show(pictures: Pictures = NOTHING, regions: readonly Region[] = []): void {
    const { expected, actual, mask } = pictures;
    this.#pictures = pictures;
    this.#regions = regions;
    this.#heat = expected && actual && heatOf(expected.image, actual.image, mask?.image);
    this.#hatch = mask && hatchOf(mask.image);
    this.#cursor = this.#heat?.largest ? this.#heat.worst : undefined;
    this.fit();
  }

  setMode(mode: Mode): void {
    this.#chosenMode = mode;
    window.clearInterval(this.#blinkTimer);
    if (mode === 'blink') this.#blinkTimer = window.setInterval(() => this.#flip(), BLINK_MS);
    this.#paint();
  }

  flipByHand(): void {
    this.setMode('blink');
    window.clearInterval(this.#blinkTimer);
    this.#flip();
  }

  slide(share: number): void {
    this.#split.valueAsNumber += share;
    this.setMode('slider');
  }

  fit(): void {
    this.#chosenLens = undefined;
    this.#paint();
  }

  /** About a point of the canvas; without one, about the chosen pixel. */
  zoom(factor: number, at?: Point): void {
    const pixel = this.#cursor && { x: this.#cursor.x + 0.5, y: this.#cursor.y + 0.5 };
    this.#look(zoomed(this.#lens, factor, at ? this.#pointAt(at) : (pixel ?? this.#lens)));
  }

  /** What a drag that starts at this point does: it moves the slider if that is near, else the picture. */
  grab(at: Point): (to: Point) => void {
    const { width } = this.#paneSize;
    if (this.#mode === 'slider' && Math.abs(at.x - this.#split.valueAsNumber * width) <= SLIDER_REACH) {
      return (to) => this.slide(to.x / width - this.#split.valueAsNumber);
    }
    const { x, y, zoom } = this.#lens;
    return (to) => this.#look({ x: x - (to.x - at.x) / zoom, y: y - (to.y - at.y) / zoom, zoom });
  }

  point(at: Point): void {
    const { x, y } = this.#pointAt(at);
    const { width, height } = this.#size;
    if (x >= 0 && y >= 0 && x < width && y < height) this.#cursor = { x: Math.floor(x), y: Math.floor(y) };
    this.#paint();
  }

  step(across: number, down: number): void {
    const { x, y } = this.#cursor ?? this.#lens;
    const { width, height } = this.#size;
    this.#cursor = { x: clamp(Math.floor(x) + across, 0, width - 1), y: clamp(Math.floor(y) + down, 0, height - 1) };
    this.#chosenLens &&= revealing(this.#chosenLens, this.#paneSize, this.#cursor);
    this.#paint();
  }

  goToWorst(): void {
    if (!this.#heat?.largest) return;
    this.#cursor = this.#heat.worst;
    this.#canvas.focus();
    this.#look({ x: this.#cursor.x + 0.5, y: this.#cursor.y + 0.5, zoom: VALUES_ZOOM });
  }

  /** A lone picture has nothing to be compared with. */
  get #mode(): Mode | 'lone' {
    return this.#heat ? this.#chosenMode : 'lone';
  }

  get #size(): Size {
    const images = [this.#pictures.expected?.image, this.#pictures.actual?.image];
    const [width, height] = (['width', 'height'] as const).map((side) =>
      Math.max(...images.map((image) => image?.[side] ?? 1)),
    );
    return { width, height };
  }

  get #paneSize(): Size {
    const stage = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    return this.#mode === 'side' ? halfOf(stage, this.#size) : stage;
  }

  get #lens(): Lens {
    return this.#chosenLens ?? fitted(this.#size, this.#paneSize);
  }

  #pointAt({ x, y }: Point): Point {
    return toPicture(this.#lens, this.#paneSize, { x: x % this.#paneSize.width, y: y % this.#paneSize.height });
  }

  #look({ x, y, zoom }: Lens): void {
    this.#chosenLens = { x: clamp(x, 0, this.#size.width), y: clamp(y, 0, this.#size.height), zoom };
    this.#paint();
  }

  #flip(): void {
    this.#blinkSide = 1 - this.#blinkSide;
    this.#paint();
  }

  /** The panes of the current mode, each with its caption. */
  #layout(): [Pane, ...(Node | string)[]][] {
    const layers = [this.#pictures.expected, this.#pictures.actual];
    const { width, height } = this.#paneSize;
    const whole = { width, height, left: 0, top: 0, from: 0, showsValues: true } as const;
    const side = (index: number, place: Partial<Pane> = {}): [Pane, string] => {
      const layer = layers[index];
      return [{ ...whole, layer, ...place }, layer ? `${this.#sides[index]} · ${sizeText(layer.image)}` : ''];
    };
    switch (this.#mode) {
      case 'lone':
        return [side(layers[0] ? 0 : 1)];
      case 'side':
        return [side(0), side(1, width < this.#canvas.clientWidth ? { left: width } : { top: height })];
      case 'slider':
        return [side(0), side(1, { from: Math.round(this.#split.valueAsNumber * width) })];
      case 'blink':
        return [side(this.#blinkSide)];
      case 'heat':
        return [[{ ...whole, layer: this.#heat?.layer, showsValues: false }, ...heatLegend(this.#heat?.largest)]];
    }
  }

  #paint(): void {
    const context = this.#canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#canvas.width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    this.#canvas.height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    const layout = this.#layout();
    const marks = { hatch: this.#hatch, regions: this.#regions, cursor: this.#cursor };
    for (const [pane] of layout) paintPane(context, pane, this.#lens, marks);
    for (const [index, id] of ['left-caption', 'right-caption'].entries()) {
      const [pane, ...caption] = layout[index] ?? [];
      byId(id).classList.toggle('below', pane?.top > 0);
      byId(id).replaceChildren(...caption);
    }
    for (const button of byId('modes').querySelectorAll('button')) {
      button.ariaPressed = String(button.value === this.#mode);
      button.disabled = this.#mode === 'lone';
    }
    this.#split.hidden = this.#mode !== 'slider';
    byId<HTMLButtonElement>('worst').disabled = !this.#heat?.largest;
    byId('fit').textContent = this.#chosenLens ? `${Math.round(100 * this.#chosenLens.zoom)}%` : 'Fit';
    const parts = readout(this.#pictures, this.#sides, this.#cursor);
    // A screen reader speaks each change, so blinking must not count as one.
    const text = parts.map((part) => part.textContent).join('');
    if (text !== byId('pixel').textContent) byId('pixel').replaceChildren(...parts);
  }
}
