/**
 * Finds a frame in a screenshot that was scaled, put between bars or left in its window.
 *
 * The rectangles that are tried come from the screenshot alone: the usual layouts, and what its straight lines enclose.
 * Our render only chooses among them. A free search would also fit away a wrong camera, which the user wants to see.
 */
import { ascending, largestBy, sumOf } from '../core/collections.ts';
import { type Axis, type Border, bordersOf, linesIn } from './borders.ts';
import { dot, gradientsOf, type Luma, lumaAt, lumaOf, sumWithin } from './luma.ts';
import { fits, type Picture, type Rect, type Size, sameRect, wholeOf } from './picture.ts';
import type { ScreenshotFit } from './screenshot-fit.ts';

/** The size that the frame was drawn for, and the part of it that was drawn. */
export interface Screen extends Size {
  readonly viewport: Rect;
}

// These were tuned on `bench/screenshots` with its seed 1.
/** Cells along the longer side. Every rectangle is tried on the first grid, and the best on both. */
const SEARCH_GRIDS = [24, 64];
/** Enough to tell rectangles that are a pixel apart. */
const FINE_GRID = 800;
const SHORTLIST = 12;
/** The correlation that separates a frame under a HUD or at another hour from another scene with the same horizon. */
const MIN_CORRELATION = 0.4;
/** By this much the best rectangle must beat any that lies elsewhere. */
const MIN_LEAD = 0.04;
/** Rectangles whose sides lie within this share of their size of each other are one reading. */
const SAME_PLACE = 0.03;
/** Among the rectangles of one reading, what each sign of being the right one is worth in correlation. */
const WORTH = { line: 0.3, innermost: 0.1, astray: -1, layout: 1, centred: 0.3, shape: 0.3, size: 1 };
/** The innermost pixels of a border may be as bright as the scene. A side further than this from every line is astray. */
const MAX_BEVEL = 4;
/** A frame takes up at least this share of each side of the screenshot. */
const MIN_SHARE = 0.25;
/** Shapes of monitors, in which a wrapper may be told to show any frame. */
export const ASPECTS = [4 / 3, 5 / 4, 16 / 10, 16 / 9];
/** The mean level of bars. Video has black at 16. */
export const MAX_BAR_LEVEL = 20;
/** In this many steps along each axis, a part of a frame is slid over our render. */
const PART_STEPS = 8;

/** The viewport in the screenshot's pixels. Undefined where no rectangle clearly fits. */
export function findFrame(screenshot: Picture, render: Picture, screen: Screen): Rect | undefined {
  const [theirs, ours] = [lumaOf(screenshot), lumaOf(render)];
  const [coarse, medium, fine] = [...SEARCH_GRIDS, FINE_GRID].map((cells) => correlator(theirs, ours, cells));
  const inside = (rects: readonly Rect[]): Rect[] =>
    [...new Map(rects.map((rect) => [String(rect), rect])).values()].filter(
      (rect) => rect[2] > 1 && rect[3] > 1 && fits(rect, screenshot),
    );
  const layouts = inside(layoutsOf(screenshot, screen));
  const isLayout = (rect: Rect): boolean => layouts.some((each) => sameRect(each, rect));
  const enclosed = inside(enclosedBy(linesIn(screenshot, 0), linesIn(screenshot, 1), screen)).filter(
    (rect) => rect[2] >= MIN_SHARE * screenshot.width && rect[3] >= MIN_SHARE * screenshot.height,
  );

  const shortlist = ranked(enclosed, coarse)
    .slice(0, SHORTLIST)
    .map(({ rect }) => rect);
  // Black bars round a usual layout show where the frame is. Only a rectangle with lines all round can then rival it.
  const isBarred = layouts.some(
    (rect) => kindOf(rect, screenshot, screen) === 'bars' && hasLinesAllRound(bordersOf(screenshot, rect)),
  );
  const plausible = [...layouts, ...shortlist].filter(
    (rect) => sameRect(rect, screen.viewport) || (isBarred ? hasLinesAllRound : isFramed)(bordersOf(screenshot, rect)),
  );
  const [best, ...others] = ranked(plausible, (rect) => (coarse(rect) + medium(rect)) / 2);
  const rival = others.find(({ rect }) => !isSamePlace(rect, best.rect));
  if (!best || best.score < MIN_CORRELATION || (rival && best.score - rival.score < MIN_LEAD)) return undefined;

  // The exact sides follow from lines and sizes rather than from the scene, which a wrong camera shifts.
  const borders = bordersOf(screenshot, best.rect).map(({ lines }) => lines);
  const [xs, ys] = [0, 1].map((axis) => [...borders[axis], ...borders[axis + 2]].sort(ascending));
  const near = inside([...layouts, best.rect, ...enclosedBy(xs, ys, screen)]).filter((rect) =>
    isSamePlace(rect, best.rect),
  );
  const worthOf = (rect: Rect): number =>
    sumOf(sidesOf(rect), (at, side) => worthOfSide(at, borders[side])) +
    WORTH.layout * Number(isLayout(rect)) +
    WORTH.centred * Number(isCentred(rect, screenshot, 0)) +
    WORTH.shape * Number(keepsShape(rect, screen)) +
    WORTH.size * Number(rect[2] === render.width && rect[3] === render.height);
  const found = largestBy(ranked(near, worthOf).slice(0, SHORTLIST), ({ rect, score }) => score + fine(rect))?.rect;
  return found && showsOnlyPart(theirs, found, ours) ? undefined : found;
}

/** A frame that was snipped by hand, or overhangs the desktop, has lost its edges. It passes for one that was scaled down. */
function showsOnlyPart(theirs: Luma, rect: Rect, ours: Luma): boolean {
  const [, , width, height] = rect;
  const lost = [ours.width - width, ours.height - height];
  if (Math.min(...lost) < 0 || Math.max(...lost) <= MAX_BEVEL) return false;
  const grid = gridOf(ours, SEARCH_GRIDS[1]);
  const shown = gradientsOf(theirs, rect, grid);
  const scoreOf = (part: Rect): number => dot(shown, gradientsOf(ours, part, grid));
  const toBeat = scoreOf([0, 0, ours.width, ours.height]) + MIN_LEAD;
  const [xs, ys] = lost.map((length) =>
    Array.from({ length: PART_STEPS + 1 }, (_, step) => (step * length) / PART_STEPS),
  );
  return xs.some((x) => ys.some((y) => scoreOf([x, y, width, height]) > toBeat));
}

/** Names how a frame came to lie at `rect`. */
export function fitAt(rect: Rect, screenshot: Picture, screen: Screen): ScreenshotFit {
  const { width, height } = screenshot;
  return { kind: kindOf(rect, screenshot, screen), rect, size: { width, height } };
}

/** Where the viewport lies if the whole screen is shown at `shown`. */
export function viewportIn([x, y, width, height]: Rect, screen: Screen): Rect {
  const [left, top, right, bottom] = sidesOf(screen.viewport).map((at, side) =>
    Math.round(side % 2 === 0 ? x + (at * width) / screen.width : y + (at * height) / screen.height),
  );
  return [left, top, right - left, bottom - top];
}

function gridOf({ width, height }: Size, cells: number): Size {
  const scale = Math.min(1, cells / Math.max(width, height));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

function correlator(theirs: Luma, ours: Luma, cells: number): (rect: Rect) => number {
  const grid = gridOf(ours, cells);
  const wanted = gradientsOf(ours, [0, 0, ours.width, ours.height], grid);
  return (rect) => dot(wanted, gradientsOf(theirs, rect, grid));
}

function ranked(rects: readonly Rect[], scoreOf: (rect: Rect) => number): { rect: Rect; score: number }[] {
  return rects.map((rect) => ({ rect, score: scoreOf(rect) })).sort((a, b) => b.score - a.score);
}

/** As it is; filling the screenshot; or centred, as large as a shape allows or at a whole multiple of its size. */
function layoutsOf(screenshot: Size, screen: Screen): Rect[] {
  const { width, height } = screenshot;
  const multiples = Math.floor(Math.min(width / screen.width, height / screen.height));
  const sizes = [
    [width, height],
    ...[screen.width / screen.height, ...ASPECTS].map((aspect) => [
      Math.min(width, Math.round(height * aspect)),
      Math.min(height, Math.round(width / aspect)),
    ]),
    ...[1, multiples].map((times) => [times * screen.width, times * screen.height]),
  ];
  const centred = sizes.map(([across, down]): Rect => [(width - across) >> 1, (height - down) >> 1, across, down]);
  return [screen.viewport, ...centred.map((rect) => viewportIn(rect, screen))];
}

/** The lines may be those of the screen or of its viewport. A side that shows no line follows from the size or the shape. */
function enclosedBy(xs: readonly number[], ys: readonly number[], screen: Screen): Rect[] {
  type Span = readonly [start: number, length: number];
  const between = (lines: readonly number[]): Span[] =>
    lines.flatMap((start, at) => lines.slice(at + 1).map((end): Span => [start, end - start]));
  // Beside each line, and midway between the outermost.
  const beside = (lines: readonly number[], exactLength: number): Span[] => {
    const length = Math.round(exactLength);
    const middle = lines.length > 1 ? [(lines[0] + lines[lines.length - 1] - length) >> 1] : [];
    return [...lines, ...lines.map((line) => line - length), ...middle].map((start) => [start, length]);
  };
  const crossed = (columns: readonly Span[], rows: readonly Span[]): Rect[] =>
    columns.flatMap(([x, width]) => rows.map(([y, height]): Rect => [x, y, width, height]));
  const shaped = (width: number, height: number): Rect[] => [
    ...crossed(between(xs), between(ys)),
    ...crossed(beside(xs, width), beside(ys, height)),
    ...between(xs).flatMap((span) => crossed([span], beside(ys, (span[1] * height) / width))),
    ...between(ys).flatMap((span) => crossed(beside(xs, (span[1] * width) / height), [span])),
  ];
  return [
    ...shaped(screen.width, screen.height).map((rect) => viewportIn(rect, screen)),
    ...shaped(screen.viewport[2], screen.viewport[3]),
  ];
}

/** Left, top, right and bottom. */
function sidesOf([x, y, width, height]: Rect): number[] {
  return [x, y, x + width, y + height];
}

function worthOfSide(at: number, lines: readonly number[]): number {
  if (lines.includes(at)) return WORTH.line + (at === lines[0] ? WORTH.innermost : 0);
  return lines.length > 0 && lines.every((line) => Math.abs(line - at) > MAX_BEVEL) ? WORTH.astray : 0;
}

function isSamePlace(a: Rect, b: Rect): boolean {
  const others = sidesOf(b);
  return sidesOf(a).every((at, side) => Math.abs(at - others[side]) <= SAME_PLACE * b[2 + (side % 2)]);
}

function isFramed(borders: readonly Border[]): boolean {
  return borders.every(({ isOpen }) => !isOpen);
}

function hasLinesAllRound(borders: readonly Border[]): boolean {
  return borders.every(({ lines }) => lines.length > 0);
}

/** Whether two opposite edges of `rect` are black, as they are if a smaller frame lies between bars within it. */
export function mayHoldBars({ width, pixels }: Picture, rect: Rect): boolean {
  const [left, top, right, bottom] = sidesOf(rect);
  const isBlack = (x: number, y: number): boolean => lumaAt(pixels, 4 * (y * width + x)) <= MAX_BAR_LEVEL;
  const along = (length: number): number[] => Array.from({ length }, (_, at) => at);
  return (
    along(rect[3]).every((y) => isBlack(left, top + y) && isBlack(right - 1, top + y)) ||
    along(rect[2]).every((x) => isBlack(left + x, top) && isBlack(left + x, bottom - 1))
  );
}

function kindOf(rect: Rect, screenshot: Picture, screen: Screen): ScreenshotFit['kind'] {
  const whole = wholeOf(screenshot);
  if (sameRect(rect, screen.viewport)) return 'cropped';
  if (sameRect(rect, whole) || sameRect(rect, viewportIn(whole, screen)))
    return keepsShape(rect, screen) ? 'scaled' : 'stretched';
  const luma = lumaOf(screenshot);
  const levelAround = (sumWithin(luma, whole) - sumWithin(luma, rect)) / (whole[2] * whole[3] - rect[2] * rect[3]);
  return isCentred(rect, screenshot, 0) && isCentred(rect, screenshot, 1) && levelAround <= MAX_BAR_LEVEL
    ? 'bars'
    : 'border';
}

function isCentred(rect: Rect, screenshot: Size, axis: Axis): boolean {
  return Math.abs(2 * rect[axis] + rect[axis + 2] - wholeOf(screenshot)[axis + 2]) <= 1;
}

/** But for rounding to whole pixels. */
function keepsShape([, , width, height]: Rect, { viewport }: Screen): boolean {
  return Math.abs((width * viewport[3]) / viewport[2] - height) < 0.7;
}
