/** Paints the stage's canvas. */
import { remember } from '../../core/collections.ts';
import { type Picture, type Point, sizeText } from '../../image/picture.ts';
import { rgbaAt } from './pixels.ts';
import { type Pane, panesOf, type StageView } from './stage-view.ts';

/** From this zoom on, a pixel has room for its values. */
export const VALUES_ZOOM = 48;
/** In screen pixels. A patch of differences that is this large can be seen without a ring. */
const RING_RADIUS = 9;
/** Figures are black on a pixel whose red and twice its green come to more than this, and otherwise white. */
const MIN_LIGHT_BACKGROUND = 380;
const MARK_COLOR = '#ffe14d';
/** Every browser makes a canvas of this many pixels. A larger one may silently stay blank. */
const SAFE_CANVAS_PIXELS = 4096 * 4096;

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

export function paintStage(canvas: HTMLCanvasElement, view: StageView): void {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const [width, height] = [view.canvas.width, view.canvas.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width === width && canvas.height === height) context.reset();
  else Object.assign(canvas, { width, height });
  context.scale(devicePixelRatio, devicePixelRatio);
  for (const pane of width > 0 ? panesOf(view) : []) paintPane(context, pane, view);
  context.fillStyle = '#ffffff';
  if (view.mode === 'slider') context.fillRect(Math.round(view.split * view.pane.width), 0, 2, view.pane.height);
}

function paintPane(context: CanvasRenderingContext2D, pane: Pane, view: StageView): void {
  const { picture, corner, windows, cell = 1, overlays = [], regions = [], lines } = pane;
  const [{ x, y, zoom }, { width, height }] = [view.panZoom, view.pane];
  context.save();
  context.beginPath();
  for (const rect of windows) context.rect(...rect);
  context.clip();
  context.clearRect(corner.x, corner.y, width, height);
  // From here on, lengths are in screen pixels from the picture's top left corner.
  context.translate(corner.x + Math.round(width / 2 - x * zoom), corner.y + Math.round(height / 2 - y * zoom));
  for (const each of [picture, ...overlays]) {
    const scale = each === picture ? zoom * cell : zoom;
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(canvasOf(each), 0, 0, each.width * scale, each.height * scale);
  }
  context.font = '11px system-ui, sans-serif';
  if (zoom >= VALUES_ZOOM) paintValues(context, pane, view);
  context.textAlign = 'left';
  context.fillStyle = context.strokeStyle = MARK_COLOR;
  const outlines = new Path2D();
  if (lines) outlines.addPath(lines, { a: zoom, d: zoom });
  for (const { name, rect } of regions) {
    outlines.rect(rect[0] * zoom - 0.5, rect[1] * zoom - 0.5, rect[2] * zoom + 1, rect[3] * zoom + 1);
    context.fillText(name, rect[0] * zoom + 4, rect[1] * zoom + 13);
  }
  context.stroke(outlines);
  paintRings(context, view);
  if (view.cursor) paintCursor(context, view.cursor, zoom);
  context.restore();
}

function paintValues(context: CanvasRenderingContext2D, { picture, valuesAt }: Pane, view: StageView): void {
  const { panZoom, pane } = view;
  const [{ zoom }, across, down] = [panZoom, pane.width / 2 / panZoom.zoom, pane.height / 2 / panZoom.zoom];
  context.textAlign = 'center';
  context.strokeStyle = '#80808040';
  for (let y = Math.floor(panZoom.y - down); y < panZoom.y + down; y++) {
    for (let x = Math.floor(panZoom.x - across); x < panZoom.x + across; x++) {
      const color = rgbaAt(picture, { x, y });
      const values = color && (valuesAt?.({ x, y }) ?? color.slice(0, 3));
      if (!color || !values?.length) continue;
      context.strokeRect(x * zoom, y * zoom, zoom, zoom);
      context.fillStyle = (color[0] + 2 * color[1]) * color[3] > MIN_LIGHT_BACKGROUND * 255 ? '#000000' : '#ffffff';
      for (const [channel, value] of values.entries())
        context.fillText(String(value), (x + 0.5) * zoom, (y + 0.5) * zoom + 11 * (channel - values.length / 2) + 9);
    }
  }
}

function paintRings(context: CanvasRenderingContext2D, { rings, panZoom: { zoom } }: StageView): void {
  context.beginPath();
  for (const { x, y } of rings.filter(({ span }) => span * zoom <= RING_RADIUS)) {
    context.moveTo((x + 0.5) * zoom + RING_RADIUS, (y + 0.5) * zoom);
    context.arc((x + 0.5) * zoom, (y + 0.5) * zoom, RING_RADIUS, 0, 2 * Math.PI);
  }
  strokeOnBlack(context, '#ff5ad2', 1.5);
}

function paintCursor(context: CanvasRenderingContext2D, { x, y }: Point, zoom: number): void {
  const margin = Math.max(1, (7 - zoom) / 2);
  context.beginPath();
  context.rect(x * zoom - margin, y * zoom - margin, zoom + 2 * margin, zoom + 2 * margin);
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
