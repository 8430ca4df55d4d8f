/** The changes of the URL that move about in the picture, and the gestures of a mouse or fingers that make them. */
import type { HTMLAttributes } from 'preact';
import { clamp } from '../../core/math.ts';
import { fits, type Point, type Rect } from '../../image/picture.ts';
import { VALUES_ZOOM } from './paint.ts';
import { clamped, fitted, type PanZoom, panesOf, pixelWithin, type StageView } from './stage-view.ts';
import { type UrlChanges, url } from './url-state.ts';

/** In screen pixels. A press that moves no further is a click, and any other a drag. */
const CLICK_TOLERANCE = 4;
/** In screen pixels. A drag that starts this near to the slider moves it, and any other pans. */
const SLIDER_TOLERANCE = 12;
/** The wheel's delta that doubles or halves the zoom. */
const WHEEL_PER_DOUBLING = 200;

const centerOf = ({ x, y }: Point): Point => ({ x: x + 0.5, y: y + 0.5 });

/** Without a pan and zoom, the picture fits. */
export function panning({ content: { prefix = '' }, size }: StageView, panZoom?: PanZoom): UrlChanges {
  const to = panZoom && clamped(panZoom, size);
  return {
    [`${prefix}zoom`]: to && Number(to.zoom.toPrecision(4)),
    [`${prefix}at`]: to && [to.x, to.y].map((value) => Number(value.toFixed(2))).join(),
  };
}

function picking({ content: { prefix = '', onPick } }: StageView, { x, y }: Point, side?: number): UrlChanges {
  return { [`${prefix}pixel`]: `${x},${y}`, ...onPick?.(side) };
}

export function slideTo(share: number): void {
  url.go({ mode: 'slider', split: Number(clamp(share, 0, 1).toFixed(3)) }, 'slide');
}

/** The anchor, a point of the picture, stays where it is on the screen. Without one, the chosen pixel does. */
export function zoomBy(view: StageView, factor: number, anchor?: Point): void {
  const { panZoom, cursor, size } = view;
  const { x, y } = anchor ?? (cursor ? centerOf(cursor) : panZoom);
  const { zoom } = clamped({ x, y, zoom: panZoom.zoom * factor }, size);
  const keep = panZoom.zoom / zoom;
  url.go(panning(view, { x: x + (panZoom.x - x) * keep, y: y + (panZoom.y - y) * keep, zoom }), 'zoom');
}

/** Shows a part of the picture with as much again around it. */
export function zoomToRect(view: StageView, [x, y, width, height]: Rect): void {
  const { zoom } = fitted({ width: 2 * width, height: 2 * height }, view.pane);
  url.go(panning(view, { x: x + width / 2, y: y + height / 2, zoom }));
}

/** Chooses a pixel that differs, and zooms in until its values show. */
export function zoomToDifference(view: StageView, pixel: Point): void {
  url.go({ ...picking(view, pixel), ...panning(view, { ...centerOf(pixel), zoom: VALUES_ZOOM }), find: 'on' });
}

/** Chooses the nearest pixel that the picture has, and pans as little as brings it into the pane. */
export function moveTo(view: StageView, to: Point, gesture?: string): void {
  const { size, pane, panZoom, isFitted } = view;
  const pixel = { x: clamp(Math.floor(to.x), 0, size.width - 1), y: clamp(Math.floor(to.y), 0, size.height - 1) };
  const [across, down] = [pane.width, pane.height].map((length) => Math.max(0, length / 2 / panZoom.zoom - 0.5));
  const { x, y } = centerOf(pixel);
  const near = { ...panZoom, x: clamp(panZoom.x, x - across, x + across), y: clamp(panZoom.y, y - down, y + down) };
  url.go({ ...picking(view, pixel), ...panning(view, isFitted ? undefined : near) }, gesture);
}

/** Where each pointer that is down lies, and how the only one began. A page has one canvas. */
const pressed = new Map<number, Point>();
let drag: { from: Point; panZoom: PanZoom; isSlider: boolean; hasMoved: boolean } | undefined;

/** The handlers of the canvas. `hover` gets the pixel that is pointed at, if any. */
export function gestures(view: StageView, hover: (pixel?: Point) => void): HTMLAttributes<HTMLCanvasElement> {
  const { pane, panZoom, size, mode, split } = view;
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
  const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const inPicture = ({ x, y }: Point): Point => ({
    x: panZoom.x + ((x % pane.width) - pane.width / 2) / panZoom.zoom,
    y: panZoom.y + ((y % pane.height) - pane.height / 2) / panZoom.zoom,
  });
  const click = (at: Point): void => {
    const pixel = pixelWithin(inPicture(at), size);
    const isHit = ([x, y, width, height]: Rect): boolean => fits([at.x - x, at.y - y, 0, 0], { width, height });
    if (pixel) url.go(picking(view, pixel, panesOf(view).findLast(({ windows }) => windows.some(isHit))?.side));
  };
  const release = ({ type, pointerId }: PointerEvent): void => {
    if (type === 'pointerup' && drag?.hasMoved === false) click(drag.from);
    pressed.delete(pointerId);
    drag = undefined;
  };
  return {
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const from = pointOf(event);
      pressed.set(event.pointerId, from);
      const isSlider = mode === 'slider' && Math.abs(from.x - split * pane.width) <= SLIDER_TOLERANCE;
      drag = pressed.size === 1 ? { from, panZoom, isSlider, hasMoved: false } : undefined;
    },
    onPointerMove(event) {
      const [at, last] = [pointOf(event), pressed.get(event.pointerId)];
      if (!last) return hover(pixelWithin(inPicture(at), size));
      pressed.set(event.pointerId, at);
      const other = [...pressed.values()].find((each) => each !== at);
      if (other) return zoomBy(view, apart(at, other) / (apart(last, other) || 1), inPicture(other));
      if (!drag || (!drag.hasMoved && apart(at, drag.from) <= CLICK_TOLERANCE)) return;
      drag.hasMoved = true;
      if (drag.isSlider) return slideTo(at.x / pane.width);
      const [{ from }, { x, y, zoom }] = [drag, drag.panZoom];
      url.go(panning(view, { x: x - (at.x - from.x) / zoom, y: y - (at.y - from.y) / zoom, zoom }), 'pan');
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: () => hover(undefined),
    onWheel(event) {
      event.preventDefault();
      zoomBy(view, 2 ** (-event.deltaY / WHEEL_PER_DOUBLING), inPicture(pointOf(event)));
    },
  };
}
