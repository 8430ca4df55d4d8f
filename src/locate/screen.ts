/** What a screenshot tells before any camera is known: where the game's screen lies in it, and whether it is a briefing's. */
import { hudMask } from '../game/hud.ts';
import { type Axis, bordersOf, linesIn } from '../image/borders.ts';
import { ASPECTS, MAX_BAR_LEVEL } from '../image/find-frame.ts';
import { lumaAt, lumaOf, sumWithin } from '../image/luma.ts';
import { crop, type Picture, type Rect, sameRect, wholeOf } from '../image/picture.ts';

/** A line of a bar is no brighter than the outermost by more than this many levels, which allows for a JPEG's ringing. */
const BAR_NOISE = 3;
/** The game's screen takes up at least this share of each side of a screenshot. */
const MIN_SHARE = 0.4;
/** How far a window's shape may be from a monitor's: by its strongest lines, and by its innermost ones. */
const SHAPE_SLACK = { rough: 0.05, exact: 0.004 };
/** Even a row of a briefing's bar that runs through a subtitle is black by this share. */
const MIN_BLACK_SHARE = 0.4;
/** A bar's rectangle has a margin, and compression smears its edge. So many rows there are not looked at. */
const BAR_EDGE_ROWS = 3;

/** The places where the game's screen may lie, the likeliest first. */
export function screensIn(screenshot: Picture): Rect[] {
  const window = windowIn(screenshot) ?? windowIn(blueOf(screenshot));
  const unbarred = withinBars(screenshot);
  const isBarred = !sameRect(unbarred, wholeOf(screenshot));
  return window && !isBarred && !hasBriefingBars(screenshot) ? [window, unbarred] : [unbarred];
}

export function hasBriefingBars(screen: Picture): boolean {
  const { width, pixels } = screen;
  return hudMask('briefing', screen, wholeOf(screen)).every(([, top, , height]) => {
    for (let y = top + BAR_EDGE_ROWS; y < top + height - BAR_EDGE_ROWS; y++) {
      let black = 0;
      for (let x = 0; x < width; x++) black += Number(lumaAt(pixels, 4 * (y * width + x)) <= MAX_BAR_LEVEL);
      if (black < MIN_BLACK_SHARE * width) return false;
    }
    return true;
  });
}

/** Bars come in pairs, so a night sky above lit ground is none. A briefing's are part of the screen. */
function withinBars(screenshot: Picture): Rect {
  const { width, height } = screenshot;
  const luma = lumaOf(screenshot);
  const barOf = (length: number, levelAt: (at: number) => number): number => {
    const black = Math.min(levelAt(0) + BAR_NOISE, MAX_BAR_LEVEL);
    for (let at = 0; at < (length * (1 - MIN_SHARE)) / 2; at++) {
      if (Math.max(levelAt(at), levelAt(length - 1 - at)) > black) return at;
    }
    return 0;
  };
  const left = barOf(width, (x) => sumWithin(luma, [x, 0, 1, height]) / height);
  const tall: Rect = [left, 0, width - 2 * left, height];
  if (hasBriefingBars(crop(screenshot, tall))) return tall;
  const top = barOf(height, (y) => sumWithin(luma, [0, y, width, 1]) / width);
  return [left, top, tall[2], height - 2 * top];
}

/** As grey levels. A grey title bar may be as bright as the sky below it, and brightness counts blue least. */
function blueOf({ width, height, pixels }: Picture): Picture {
  return { width, height, pixels: pixels.map((_, at) => pixels[(at & ~3) + 2]) };
}

/** The smallest rectangle of a monitor's shape that has a border all round. */
function windowIn(screenshot: Picture): Rect | undefined {
  const spansOn = (axis: Axis): number[][] => {
    const lines = linesIn(screenshot, axis);
    const spans = lines.flatMap((start, at) => lines.slice(at + 1).map((end) => [start, end - start]));
    return spans.filter(([, length]) => length >= MIN_SHARE * wholeOf(screenshot)[axis + 2]);
  };
  const hasShape = ([, , width, height]: Rect, slack: number): boolean =>
    ASPECTS.some((aspect) => Math.abs(width / height / aspect - 1) <= slack);
  const rows = spansOn(1);
  return spansOn(0)
    .flatMap(([x, width]) => rows.map(([y, height]): Rect => [x, y, width, height]))
    .filter((rect) => hasShape(rect, SHAPE_SLACK.rough))
    .flatMap((rect): Rect[] => {
      const [lefts, tops, rights, bottoms] = bordersOf(screenshot, rect).map(({ lines }) => lines);
      return lefts.length * tops.length * rights.length * bottoms.length > 0
        ? [[lefts[0], tops[0], rights[0] - lefts[0], bottoms[0] - tops[0]]]
        : [];
    })
    .filter((rect) => rect[0] > 0 && rect[1] > 0 && hasShape(rect, SHAPE_SLACK.exact))
    .sort((a, b) => a[2] - b[2])
    .at(0);
}
