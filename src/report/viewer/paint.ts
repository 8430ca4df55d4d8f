import type { Point, Size } from '../../image/picture.ts';
import type { Region } from '../../image/regions.ts';
import { type Lens, toPane, toPicture } from './lens.ts';
import { colorAt, type Layer } from './pictures.ts';

/** From this zoom on, a pixel has room for its three values. */
export const VALUES_ZOOM = 48;

/** One picture on the stage. */
export interface Pane extends Size {
  readonly layer: Layer | undefined;
  /** Where it lies on the canvas. */
  readonly left: number;
  readonly top: number;
  /** Its first column that shows. Left of it, the pane beneath does. */
  readonly from: number;
  readonly showsValues: boolean;
}

interface Marks {
  readonly hatch: Layer | undefined;
  readonly regions: readonly Region[];
  readonly cursor: Point | undefined;
}

export function paintPane(context: CanvasRenderingContext2D, pane: Pane, lens: Lens, marks: Marks): void {
  const shown = [pane.from, 0, pane.width - pane.from, pane.height] as const;
  context.save();
  context.translate(pane.left, pane.top);
  context.beginPath();
  context.rect(...shown);
  context.clip();
  context.clearRect(...shown);
  context.imageSmoothingEnabled = lens.zoom < 1;
  const origin = toPane(lens, pane, { x: 0, y: 0 });
  for (const { canvas } of [pane.layer, marks.hatch].filter((layer) => layer !== undefined)) {
    context.drawImage(canvas, origin.x, origin.y, canvas.width * lens.zoom, canvas.height * lens.zoom);
  }
  context.font = '11px system-ui, sans-serif';
  if (pane.showsValues && lens.zoom >= VALUES_ZOOM) paintValues(context, pane, lens);
  context.textAlign = 'left';
  context.fillStyle = context.strokeStyle = '#ffe14d';
  for (const { name, rect } of marks.regions) {
    const { x, y } = toPane(lens, pane, { x: rect[0], y: rect[1] });
    context.strokeRect(x + 0.5, y + 0.5, rect[2] * lens.zoom - 1, rect[3] * lens.zoom - 1);
    context.fillText(name, x + 4, y + 13);
  }
  if (marks.cursor) paintCursor(context, toPane(lens, pane, marks.cursor), lens.zoom);
  context.fillStyle = pane.from > 0 ? '#ffffff' : '#0d0e11';
  if (pane.left + pane.from > 0) context.fillRect(pane.from, 0, 2, pane.height);
  if (pane.top > 0) context.fillRect(0, 0, pane.width, 2);
  context.restore();
}

function paintValues(context: CanvasRenderingContext2D, pane: Pane, lens: Lens): void {
  const first = toPicture(lens, pane, { x: 0, y: 0 });
  const last = toPicture(lens, pane, { x: pane.width, y: pane.height });
  context.textAlign = 'center';
  context.strokeStyle = '#80808040';
  for (let y = Math.floor(first.y); y < last.y; y++) {
    for (let x = Math.floor(first.x); x < last.x; x++) {
      const color = colorAt(pane.layer, { x, y });
      if (!color) continue;
      const corner = toPane(lens, pane, { x, y });
      context.strokeRect(corner.x, corner.y, lens.zoom, lens.zoom);
      context.fillStyle = color[0] + 2 * color[1] > 380 ? '#000000' : '#ffffff';
      for (const [channel, value] of color.entries()) {
        context.fillText(String(value), corner.x + lens.zoom / 2, corner.y + lens.zoom / 2 + 12 * channel - 8);
      }
    }
  }
}

/** White within black, to show on any colour. */
function paintCursor(context: CanvasRenderingContext2D, { x, y }: Point, zoom: number): void {
  const margin = Math.max(1, (7 - zoom) / 2);
  for (const [color, width] of [['#000000', 4] as const, ['#ffffff', 2] as const]) {
    context.strokeStyle = color;
    context.lineWidth = width;
    context.strokeRect(x - margin, y - margin, zoom + 2 * margin, zoom + 2 * margin);
  }
}
