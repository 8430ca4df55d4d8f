import { clamp } from '../../core/math.ts';
import type { Point, Rect, Size } from '../../image/picture.ts';

const MIN_ZOOM = 1 / 64;
const MAX_ZOOM = 128;
/** Two panes are stacked, and not side by side, if that shows the picture this many times as large. */
const MIN_STACKING_GAIN = 1.2;

/** Which part of a picture a pane shows: the point in its middle, and screen pixels to a picture pixel. */
export interface PanZoom extends Point {
  readonly zoom: number;
}

/** Shows the whole picture. Above 2:1 the zoom is a whole number, so that all pixels come out equally large. */
export function fitted(picture: Size, pane: Size): PanZoom {
  const zoom = Math.min(pane.width / picture.width, pane.height / picture.height, MAX_ZOOM);
  return { x: picture.width / 2, y: picture.height / 2, zoom: zoom > 2 ? Math.floor(zoom) : zoom };
}

/** Shows a part of the picture with as much again around it. */
export function framing([x, y, width, height]: Rect, pane: Size): PanZoom {
  const { zoom } = fitted({ width: 2 * width, height: 2 * height }, pane);
  return { x: x + width / 2, y: y + height / 2, zoom };
}

/** Keeps some of the picture in sight. */
export function clamped({ x, y, zoom }: PanZoom, { width, height }: Size): PanZoom {
  return { x: clamp(x, 0, width), y: clamp(y, 0, height), zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM) };
}

/** Half of the stage: left and right, or top and bottom where that shows the picture clearly larger. */
export function halfOf(stage: Size, picture: Size): Size {
  const across = { width: Math.floor(stage.width / 2), height: stage.height };
  const down = { width: stage.width, height: Math.floor(stage.height / 2) };
  return fitted(picture, down).zoom > MIN_STACKING_GAIN * fitted(picture, across).zoom ? down : across;
}

export function toPicture({ x, y, zoom }: PanZoom, pane: Size, point: Point): Point {
  return { x: x + (point.x - pane.width / 2) / zoom, y: y + (point.y - pane.height / 2) / zoom };
}

export function toPane({ x, y, zoom }: PanZoom, pane: Size, point: Point): Point {
  return {
    x: Math.round(pane.width / 2 - x * zoom) + point.x * zoom,
    y: Math.round(pane.height / 2 - y * zoom) + point.y * zoom,
  };
}

/** The anchor, a point of the picture, stays where it is on the screen. */
export function zoomed(panZoom: PanZoom, factor: number, anchor: Point): PanZoom {
  const zoom = clamp(panZoom.zoom * factor, MIN_ZOOM, MAX_ZOOM);
  const keep = panZoom.zoom / zoom;
  return { x: anchor.x + (panZoom.x - anchor.x) * keep, y: anchor.y + (panZoom.y - anchor.y) * keep, zoom };
}

/** Moves as little as brings the pixel into the pane. */
export function revealing(panZoom: PanZoom, pane: Size, pixel: Point): PanZoom {
  const [across, down] = [pane.width, pane.height].map((length) => Math.max(0, length / 2 / panZoom.zoom - 0.5));
  const [x, y] = [pixel.x + 0.5, pixel.y + 0.5];
  return { x: clamp(panZoom.x, x - across, x + across), y: clamp(panZoom.y, y - down, y + down), zoom: panZoom.zoom };
}
