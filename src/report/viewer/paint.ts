import { remember } from '../../core/collections.ts';
import { type Picture, type Point, type Rect, type Size, sizeText } from '../../image/picture.ts';
import type { Region } from '../../image/regions.ts';
import { type PanZoom, toPane, toPicture } from './pan-zoom.ts';

/** From this zoom on, a pixel has room for its values. */
export const VALUES_ZOOM = 48;
/** In screen pixels. A patch of differences that is this large can be seen without a ring. */
const RING_RADIUS = 9;
/** Figures are black on a pixel whose red and twice its green come to more than this, and otherwise white. */
const MIN_LIGHT_BACKGROUND = 380;
const MARK_COLOR = '#ffe14d';
/** Every browser makes a canvas of this many pixels. A larger one may silently stay blank. */
const SAFE_CANVAS_PIXELS = 4096 * 4096;

/** A picture with what is drawn over it. */
export interface Layers {
  readonly picture: Picture;
  /** The figures that a pixel shows when it is large enough. The default is its R, G and B. */
  readonly valuesAt?: (pixel: Point) => readonly number[];
  /** Of the picture's size, and partly clear. */
  readonly overlays?: readonly Picture[];
  readonly regions?: readonly Region[];
  /** In the picture's pixels. */
  readonly lines?: Path2D;
}

/** One picture on the stage. */
export interface Pane extends Size, Layers {
  /** Where it lies on the canvas. */
  readonly left: number;
  readonly top: number;
  /** The parts of it that are visible. Elsewhere the pane beneath shows. */
  readonly windows: readonly Rect[];
  /** The side of the square of pixels that one pixel of `picture` stands for. */
  readonly cell?: number;
}

interface Marks {
  readonly rings: readonly Rect[];
  readonly cursor: Point | undefined;
}

const canvases = new WeakMap<Picture, OffscreenCanvas>();

/** Throws if the browser cannot hold the picture. */
export function canvasOf(picture: Picture): OffscreenCanvas {
  return remember(canvases, picture, () => {
    const { width, height, pixels } = picture;
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext('2d');
    const bytes = new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, pixels.length);
    context?.putImageData(new ImageData(bytes, width, height), 0, 0);
    const isBlank = width * height > SAFE_CANVAS_PIXELS && context?.getImageData(0, 0, 1, 1).data[3] !== pixels[3];
    if (!context || isBlank) throw new RangeError(`it makes no canvas of ${sizeText(picture)}`);
    return canvas;
  });
}

/** R, G, B and A, or nothing outside the picture. */
export function rgbaAt(picture: Picture | undefined, { x, y }: Point): number[] | undefined {
  if (!picture || x < 0 || y < 0 || x >= picture.width || y >= picture.height) return undefined;
  const at = 4 * (y * picture.width + x);
  return [...picture.pixels.subarray(at, at + 4)];
}

export function paintPane(context: CanvasRenderingContext2D, pane: Pane, panZoom: PanZoom, marks: Marks): void {
  const { picture, cell, overlays = [], regions = [], lines } = pane;
  context.save();
  context.translate(pane.left, pane.top);
  context.beginPath();
  for (const rect of pane.windows) context.rect(...rect);
  context.clip();
  context.clearRect(0, 0, pane.width, pane.height);
  const origin = toPane(panZoom, pane, { x: 0, y: 0 });
  for (const each of [picture, ...overlays]) {
    const zoom = panZoom.zoom * ((each === picture && cell) || 1);
    context.imageSmoothingEnabled = zoom < 1;
    context.drawImage(canvasOf(each), origin.x, origin.y, each.width * zoom, each.height * zoom);
  }
  context.font = '11px system-ui, sans-serif';
  if (panZoom.zoom >= VALUES_ZOOM) paintValues(context, pane, panZoom);
  context.textAlign = 'left';
  context.fillStyle = context.strokeStyle = MARK_COLOR;
  if (lines) {
    const placed = new Path2D();
    placed.addPath(lines, { a: panZoom.zoom, d: panZoom.zoom, e: origin.x, f: origin.y });
    context.stroke(placed);
  }
  for (const { name, rect } of regions) {
    const { x, y } = toPane(panZoom, pane, { x: rect[0], y: rect[1] });
    context.strokeRect(x - 0.5, y - 0.5, rect[2] * panZoom.zoom + 1, rect[3] * panZoom.zoom + 1);
    context.fillText(name, x + 4, y + 13);
  }
  paintRings(context, pane, panZoom, marks.rings);
  if (marks.cursor) paintCursor(context, toPane(panZoom, pane, marks.cursor), panZoom.zoom);
  const edge = pane.windows.length === 1 ? pane.windows[0][0] : 0;
  context.fillStyle = edge > 0 ? '#ffffff' : '#0d0e11';
  if (pane.left + edge > 0) context.fillRect(edge, 0, 2, pane.height);
  if (pane.top > 0) context.fillRect(0, 0, pane.width, 2);
  context.restore();
}

function paintValues(context: CanvasRenderingContext2D, pane: Pane, panZoom: PanZoom): void {
  const { picture, valuesAt } = pane;
  const first = toPicture(panZoom, pane, { x: 0, y: 0 });
  const last = toPicture(panZoom, pane, { x: pane.width, y: pane.height });
  context.textAlign = 'center';
  context.strokeStyle = '#80808040';
  for (let y = Math.floor(first.y); y < last.y; y++) {
    for (let x = Math.floor(first.x); x < last.x; x++) {
      const color = rgbaAt(picture, { x, y });
      const values = color && (valuesAt?.({ x, y }) ?? color.slice(0, 3));
      if (!color || !values?.length) continue;
      const corner = toPane(panZoom, pane, { x, y });
      context.strokeRect(corner.x, corner.y, panZoom.zoom, panZoom.zoom);
      context.fillStyle = (color[0] + 2 * color[1]) * color[3] > MIN_LIGHT_BACKGROUND * 255 ? '#000000' : '#ffffff';
      for (const [channel, value] of values.entries()) {
        const down = panZoom.zoom / 2 + 11 * (channel - values.length / 2) + 9;
        context.fillText(String(value), corner.x + panZoom.zoom / 2, corner.y + down);
      }
    }
  }
}

function paintRings(context: CanvasRenderingContext2D, pane: Pane, panZoom: PanZoom, patches: readonly Rect[]): void {
  context.beginPath();
  for (const [left, top, width, height] of patches) {
    if (Math.max(width, height) * panZoom.zoom > RING_RADIUS) continue;
    const { x, y } = toPane(panZoom, pane, { x: left + width / 2, y: top + height / 2 });
    context.moveTo(x + RING_RADIUS, y);
    context.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
  }
  strokeOnBlack(context, '#ff5ad2', 1.5);
}

function paintCursor(context: CanvasRenderingContext2D, { x, y }: Point, zoom: number): void {
  const margin = Math.max(1, (7 - zoom) / 2);
  context.beginPath();
  context.rect(x - margin, y - margin, zoom + 2 * margin, zoom + 2 * margin);
  strokeOnBlack(context, '#ffffff', 2);
}

/** Strokes the path with a black outline, so that it shows on any colour. */
function strokeOnBlack(context: CanvasRenderingContext2D, color: string, width: number): void {
  for (const [style, extra] of [['#000000', 2] as const, [color, 0] as const]) {
    context.strokeStyle = style;
    context.lineWidth = width + extra;
    context.stroke();
  }
}
