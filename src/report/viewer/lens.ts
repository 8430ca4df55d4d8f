import { clamp } from '../../core/math.ts';
import type { Point, Rect, Size } from '../../image/picture.ts';

const LEAST_ZOOM = 1 / 64;
const MOST_ZOOM = 128;

/** Which part of a picture a pane shows: the point in its middle, and screen pixels to a picture pixel. */
export interface Lens extends Point {
  readonly zoom: number;
}

/** Whole steps above 1:1, so that all pixels come out equally large. */
export function fitted(picture: Size, pane: Size): Lens {
  const zoom = Math.min(pane.width / picture.width, pane.height / picture.height, MOST_ZOOM);
  return { x: picture.width / 2, y: picture.height / 2, zoom: zoom > 2 ? Math.floor(zoom) : zoom };
}

/** Shows a part of the picture with as much again around it. */
export function framing([x, y, width, height]: Rect, pane: Size): Lens {
  const { zoom } = fitted({ width: 2 * width, height: 2 * height }, pane);
  return { x: x + width / 2, y: y + height / 2, zoom };
}

/** Keeps some of the picture in sight. */
export function limited({ x, y, zoom }: Lens, { width, height }: Size): Lens {
  return { x: clamp(x, 0, width), y: clamp(y, 0, height), zoom: clamp(zoom, LEAST_ZOOM, MOST_ZOOM) };
}

/** Half of the stage: left and right, or top and bottom where that shows the picture clearly larger. */
export function halfOf(stage: Size, picture: Size): Size {
  const across = { width: Math.floor(stage.width / 2), height: stage.height };
  const down = { width: stage.width, height: Math.floor(stage.height / 2) };
  return fitted(picture, down).zoom > 1.2 * fitted(picture, across).zoom ? down : across;
}

export function toPicture({ x, y, zoom }: Lens, pane: Size, point: Point): Point {
  return { x: x + (point.x - pane.width / 2) / zoom, y: y + (point.y - pane.height / 2) / zoom };
}

export function toPane({ x, y, zoom }: Lens, pane: Size, point: Point): Point {
  return {
    x: Math.round(pane.width / 2 - x * zoom) + point.x * zoom,
    y: Math.round(pane.height / 2 - y * zoom) + point.y * zoom,
  };
}

/** The anchor, a point of the picture, stays where it is on the screen. */
export function zoomed(lens: Lens, factor: number, anchor: Point): Lens {
  const zoom = clamp(lens.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
  const keep = lens.zoom / zoom;
  return { x: anchor.x + (lens.x - anchor.x) * keep, y: anchor.y + (lens.y - anchor.y) * keep, zoom };
}

/** Moves as little as brings the pixel into the pane. */
export function revealing(lens: Lens, pane: Size, pixel: Point): Lens {
  const [across, down] = [pane.width, pane.height].map((length) => Math.max(0, length / 2 / lens.zoom - 0.5));
  const [x, y] = [pixel.x + 0.5, pixel.y + 0.5];
  return { x: clamp(lens.x, x - across, x + across), y: clamp(lens.y, y - down, y + down), zoom: lens.zoom };
}
