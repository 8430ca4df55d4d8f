/** What the stage can show, and where the URL puts it on the canvas. */
import type { ComponentChildren } from 'preact';
import { clamp } from '../../core/math.ts';
import { fits, type Picture, type Point, type Rect, type Size, wholeOf } from '../../image/picture.ts';
import type { Region } from '../../image/regions.ts';
import type { PixelDifferences } from './differences.ts';
import { type UrlChanges, url } from './url-state.ts';

export const MODES = { side: 'Side by side', slider: 'Slider', blink: 'Blink', heat: 'Heat map', squares: 'Squares' };

const MIN_ZOOM = 1 / 64;
const MAX_ZOOM = 128;
/** Two panes are stacked, and not side by side, if that shows the picture this many times as large. */
const MIN_STACKING_GAIN = 1.2;
/** In screen pixels: the gap between two panes, and the least that a differing pixel covers in the heat map. */
const GAP = 2;
const HEAT_DOT = 1.5;
/** Of the chequerboard, across the pane. */
const SQUARES = 8;

/** A picture with what is drawn over it. */
export interface StagePicture {
  /** Its caption, and the shorter name that it has beside a pixel's values. */
  readonly label: string;
  readonly name: string;
  readonly picture: Picture;
  /** What Save writes, where `picture` only stands for it. */
  readonly stored?: Picture;
  /** The figures of a pixel, where they are not its R, G and B. */
  readonly valuesAt?: (pixel: Point) => readonly number[];
  /** For the line under a pixel's values. */
  readonly ownerAt?: (pixel: Point) => string;
  /** Of the picture's size, and partly clear. */
  readonly overlays?: readonly Picture[];
  readonly regions?: readonly Region[];
  /** In the picture's pixels. */
  readonly lines?: Path2D;
}

export interface StageContent {
  /** One picture, or two to compare. */
  readonly sides: readonly StagePicture[];
  /** Shown where the second picture's caption would be, if there is only one picture. */
  readonly remark?: ComponentChildren;
  /** Of two sides. It is called often, and should search only once. */
  readonly differences?: () => PixelDifferences;
  /** Finds the differences unasked, to ring the small ones and to point at the worst. */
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
}

/** One picture on the canvas. */
export interface Pane extends StagePicture {
  readonly side?: number;
  readonly corner: Point;
  /** The parts of the canvas in which it is visible. Elsewhere the pane beneath shows. */
  readonly windows: readonly Rect[];
  /** The side of the square of pixels that one pixel of `picture` stands for. */
  readonly cell?: number;
}

/** Which part of a picture a pane shows: the point in its middle, and screen pixels to a picture pixel. */
export interface PanZoom extends Point {
  readonly zoom: number;
}

export type StageView = ReturnType<typeof stageView>;

export function stageView(content: StageContent, canvas: Size, blinks: number) {
  const { sides, prefix = '', usualMode, marksDifferences } = content;
  const most = (side: keyof Size): number => Math.max(0, ...sides.map(({ picture }) => picture[side]));
  const size = { width: most('width'), height: most('height') };
  const mode = sides.length === 2 ? url.choice('mode', MODES, usualMode) : undefined;
  const pane = mode === 'side' ? halfOf(canvas, size) : canvas;
  const [zoom] = url.numbers(`${prefix}zoom`, 1) ?? [];
  const [x, y] = url.numbers(`${prefix}at`, 2) ?? [size.width / 2, size.height / 2];
  const picked = pixelInUrl(prefix, size);
  // The search takes time, so it waits until the URL asks for it.
  const found = mode && (marksDifferences || mode === 'heat' || url.get('find')) ? content.differences?.() : undefined;
  return {
    ...{ content, canvas, size, mode, pane, picked, found },
    /** While the URL has no zoom, the picture fits the pane however the window changes. */
    isFitted: zoom === undefined,
    panZoom: zoom === undefined ? fitted(size, pane) : clamped({ x, y, zoom }, size),
    /** The slider's place, from 0 to 1. */
    split: clamp(url.numbers('split', 1)?.[0] ?? 0.5, 0, 1),
    blinkSide: url.get('flip') ? Number(url.get('flip') === '1') : blinks % 2,
    cursor: picked ?? (marksDifferences ? found?.worst : undefined),
    rings: found?.areScattered && !url.get('rings') ? found.patches : [],
  };
}

/** The later lies on top. */
export function panesOf({ content, canvas, pane, mode, split, blinkSide, found, panZoom }: StageView): Pane[] {
  const { width, height } = pane;
  const paneOf = (side: number, windows = [wholeOf(pane)], corner = { x: 0, y: 0 }): Pane => ({
    ...content.sides[side],
    ...{ side, windows, corner },
  });
  switch (mode) {
    case 'side':
      if (width < canvas.width) return [paneOf(0), paneOf(1, [[width + GAP, 0, width, height]], { x: width, y: 0 })];
      return [paneOf(0), paneOf(1, [[0, height + GAP, width, height]], { x: 0, y: height })];
    case 'slider':
      return [paneOf(0), paneOf(1, [[Math.round(split * width), 0, width, height]])];
    case 'squares':
      return [paneOf(0), paneOf(1, oddSquares(pane))];
    case 'blink':
      return [paneOf(blinkSide)];
    case 'heat': {
      const cell = clamp(Math.round(HEAT_DOT / panZoom.zoom), 1, 256);
      return found ? [{ ...paneOf(1), picture: found.heatMap(cell), cell, valuesAt: () => [], side: undefined }] : [];
    }
    default:
      return content.sides.map((_, side) => paneOf(side));
  }
}

/** Shows the whole picture. Above 2:1 the zoom is a whole number, so that all pixels come out equally large. */
export function fitted(picture: Size, pane: Size): PanZoom {
  const zoom = Math.min(pane.width / picture.width, pane.height / picture.height, MAX_ZOOM);
  return { x: picture.width / 2, y: picture.height / 2, zoom: zoom > 2 ? Math.floor(zoom) : zoom };
}

/** Keeps some of the picture in sight. */
export function clamped({ x, y, zoom }: PanZoom, { width, height }: Size): PanZoom {
  return { x: clamp(x, 0, width), y: clamp(y, 0, height), zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM) };
}

/** Half of the stage: left and right, or top and bottom where that shows the picture clearly larger. */
function halfOf(stage: Size, picture: Size): Size {
  const across = { width: Math.floor(stage.width / 2), height: stage.height };
  const down = { width: stage.width, height: Math.floor(stage.height / 2) };
  return fitted(picture, down).zoom > MIN_STACKING_GAIN * fitted(picture, across).zoom ? down : across;
}

export function pixelWithin({ x, y }: Point, size: Size): Point | undefined {
  const pixel = { x: Math.floor(x), y: Math.floor(y) };
  return fits([pixel.x, pixel.y, 1, 1], size) ? pixel : undefined;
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
