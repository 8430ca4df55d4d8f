/**
 * Finds what is painted over the expected picture. A mask lowers the error wherever it lies, so that proves nothing. The
 * evidence is the outline: paint ends at an edge that only the expected picture has. What is missing there, or has
 * another colour, ends at an edge of the actual picture.
 */

import { mostOf } from '../../core/collections.ts';
import { type Mask, maskRect } from '../../image/mask.ts';
import { chebyshevDistance, type PicturePair } from '../../image/metrics.ts';
import { type Rect, type Size, wordsOf } from '../../image/picture.ts';
import { differenceMap, noiseThreshold } from './evidence.ts';
import { grown, panelWithin } from './panel.ts';

/** Connected components are found on squares of this side, so that the letters of a line are one component. */
const CELL = 4;
/** In pixels: how far a blur may spread an edge, and how near to the picture's side counts as along it. */
const EDGE_WIDTH = 4;
/** A component of fewer pixels is noise. */
const MIN_PIXELS = 12;
/** A component with this share of the picture is large: if it is not paint, its core is tested at a higher threshold. */
const LARGE_SHARE = 0.004;
/** The threshold of a difference rises by this factor each round, up to this many levels. */
const THRESHOLD = { growth: 2.5, maxLevels: 80 };
/** More components than this, all under this size, are rain or stars. A crosshair and a cursor are few. */
const SPECKS = { maxCount: 3, maxPixels: 300 };
/** In a shifted picture, a component with more than this share of its pixels along a side is the uncovered edge. */
const MAX_ALONG_SIDE = 0.8;
/** An overlay covers at most this share of the picture. */
const MAX_COVERED = 0.7;
/** A component is masked by its bounding box if it fills this share of it, or if the box is this small in the picture. */
const BOX = { minFilled: 0.7, smallShare: 0.01 };
/** A remedy lists at most this many rectangles. More are written as a mask file. */
const MAX_RECTANGLES = 6;

/** What tells paint from other errors. See `ConnectedComponent` for the measures. */
const PAINT = {
  /** The `newEdge` that it needs: as a rule, if it is straight, and if it is the unstraight core of a larger error. */
  minNewEdge: 0.62,
  minNewEdgeIfStraight: 0.35,
  minNewEdgeOfCore: 0.8,
  /** Above this it is straight, as a panel is. */
  minStraight: 0.6,
  /** What is not straight must be this flat, as letters are, or else compact and no moved object. */
  minFlat: 0.75,
  maxRaggedness: 2.5,
  /** With more `oldEdge` than this, a component is the place that something has left. */
  minOldEdgeOfMissing: 0.25,
  /** A compact component is no moved object if it is this many times as large as any such place. */
  minRatioToMissing: 6,
};

/** A panel is looked for at these multiples of the noise threshold, since another error may touch it. */
const PANEL_THRESHOLDS = [1, 3];

/** What tells a line of letters whose colours are not flat. */
const LETTERS = {
  /** They differ by more than this many levels, in this many pixels. */
  threshold: 48,
  minPixels: 30,
  /** The line is this many times as wide as it is high, and has at most this share of the picture's height. */
  minAspect: 1.4,
  maxHeight: 0.12,
  minRaggedness: 1.8,
  ifBusy: { minNewEdge: 0.45, maxOldEdge: 0.05 },
  /** No more components are looked at. */
  maxWords: 200,
  /** It has this many times the pixels of any other difference that is as strong and is no paint. */
  minRatioToMissing: 2,
};

/** How an outline is measured. */
const EDGE = {
  /** A blurred edge goes on inwards for as long as the difference grows by this factor a pixel. */
  minGrowth: 1.2,
  /** An edge is one picture's alone if it is this many times as strong as the other's, and this many levels more. */
  ratio: 2,
  marginLevels: 2,
  /** A step of the outline counts by its height, up to this many thresholds. */
  maxWeight: 4,
};

export interface Overlay {
  readonly mask: Mask;
  /** The same pixels, where a few rectangles hold them well. */
  readonly rects?: readonly Rect[];
  /** Around each component, largest first. */
  readonly bounds: readonly Rect[];
  /** It holds a panel or a line of letters, which count however little of the error they are. */
  readonly hasKnownShape: boolean;
}

/** A connected component of the pixels that differ by more than a threshold. */
interface ConnectedComponent {
  readonly cells: readonly number[];
  readonly bounds: Rect;
  readonly pixels: number;
  /** Shares of its outline: with an edge in the expected picture alone, in the actual one alone, and in straight runs. */
  readonly newEdge: number;
  readonly oldEdge: number;
  readonly straight: number;
  /** The share of its pixels that have the very colour of the one before or above, as lines and letters do. */
  readonly flat: number;
  /** The length of its outline over that of a square of its area. */
  readonly raggedness: number;
  /** The share of its pixels that lie near the side of the picture, or of what is masked. */
  readonly alongSide: number;
}

export interface OverlayClues {
  /** In a shifted picture, a thin strip along a side is the edge that the shift uncovered, spread by a blur. */
  readonly isShifted: boolean;
  /** For each pixel of the actual picture, its label among `PixelClues.segments`. An edge between two labels is no evidence of paint. */
  segments(): Int32Array | undefined;
}

export function fitOverlay(pair: PicturePair, clues: OverlayClues): Overlay | undefined {
  const size = pair.expected;
  const differences = differenceMap(pair);
  const sharp = paintedComponents(pair, differences.slice(), clues);
  const isNew = ({ bounds }: ConnectedComponent): boolean => !sharp.some((other) => holds(other.bounds, bounds));
  const shaped = softComponents(pair, differences, clues);
  const soft = shaped.filter(isNew);
  const others = sharp.filter(({ bounds }) => !soft.some((other) => holds(other.bounds, bounds)));
  const painted = [...others, ...soft].sort((a, b) => b.pixels - a.pixels);
  if (painted.length === 0) return undefined;

  const area = size.width * size.height;
  const isBox = (component: ConnectedComponent): boolean => {
    const boxed = component.bounds[2] * component.bounds[3];
    return (
      soft.includes(component) ||
      component.cells.length * CELL * CELL >= BOX.minFilled * boxed ||
      boxed < BOX.smallShare * area
    );
  };
  const rects = painted.flatMap((component) =>
    isBox(component) ? [component.bounds] : component.cells.map((cell) => rectOf(cell, size)),
  );
  if (rects.reduce((sum, rect) => sum + rect[2] * rect[3], 0) > MAX_COVERED * area) return undefined;
  const mask = new Uint8Array(area);
  for (const rect of rects) maskRect(mask, size, rect);
  return {
    mask,
    hasKnownShape: shaped.length > 0,
    bounds: painted.map(({ bounds }) => bounds),
    ...(rects.length <= MAX_RECTANGLES && { rects }),
  };
}

/** Paint that touches another error forms one component with it, so what is rejected is tested again at a higher threshold. */
function paintedComponents(
  pair: PicturePair,
  differences: Uint8Array,
  { isShifted, segments }: OverlayClues,
): ConnectedComponent[] {
  const size = pair.expected;
  const largePixels = LARGE_SHARE * size.width * size.height;
  let painted: ConnectedComponent[] = [];
  const noise = noiseThreshold(differences);
  for (
    let threshold = Math.min(noise, THRESHOLD.maxLevels);
    threshold <= THRESHOLD.maxLevels;
    threshold *= THRESHOLD.growth
  ) {
    const components = connectedComponents(differences, threshold, size)
      .map((cells) => measureComponent(cells, { ...pair, segments: segments() }, differences, threshold))
      .filter(({ pixels, alongSide }) => pixels >= MIN_PIXELS && !(isShifted && alongSide > MAX_ALONG_SIDE));
    // Something that only stands elsewhere also leaves a place where it is missing.
    const missing = components.filter(
      ({ oldEdge, newEdge }) => oldEdge > PAINT.minOldEdgeOfMissing && newEdge < PAINT.minNewEdge,
    );
    const largestMissing = mostOf(missing, ({ pixels }) => pixels);
    const isPaint = ({ newEdge, straight, flat, raggedness, pixels }: ConnectedComponent): boolean => {
      const isStraight = straight > PAINT.minStraight;
      // The core of a larger error must make a stronger case than a component that stands alone.
      if (
        threshold !== noise &&
        (pixels < largePixels || newEdge < (isStraight ? PAINT.minNewEdge : PAINT.minNewEdgeOfCore))
      )
        return false;
      if (isStraight) return newEdge > PAINT.minNewEdgeIfStraight;
      const isShaped =
        flat > PAINT.minFlat || (raggedness < PAINT.maxRaggedness && pixels > PAINT.minRatioToMissing * largestMissing);
      return isShaped && newEdge >= PAINT.minNewEdge && noise <= THRESHOLD.maxLevels;
    };
    const found = components.filter(isPaint);
    painted = painted.concat(found);
    if (!components.some((component) => component.pixels > largePixels && !isPaint(component))) break;
    for (const cell of found.flatMap(({ cells }) => cells)) {
      const [x, top] = rectOf(cell, size);
      for (let y = top; y < top + CELL; y++)
        differences.fill(0, y * size.width + x, y * size.width + Math.min(x + CELL, size.width));
    }
  }
  return painted.length > SPECKS.maxCount &&
    painted.every(({ pixels }) => pixels < Math.min(largePixels / 2, SPECKS.maxPixels))
    ? []
    : painted;
}

/** Paint whose outline is soft, or was smeared by compression, is known by its shape: a panel, or a line of letters. */
function softComponents(
  pair: PicturePair,
  differences: Uint8Array,
  { isShifted, segments }: OverlayClues,
): ConnectedComponent[] {
  const size = pair.expected;
  const measured = (cells: readonly number[], threshold: number): ConnectedComponent =>
    measureComponent(cells, { ...pair, segments: segments() }, differences, threshold);
  const componentsAt = (threshold: number): ConnectedComponent[] =>
    connectedComponents(differences, threshold, size).map((cells) => measured(cells, threshold));
  const noise = noiseThreshold(differences);
  if (noise > LETTERS.threshold) return [];
  const panels: ConnectedComponent[] = [];
  for (const threshold of PANEL_THRESHOLDS.map((factor) => factor * noise)) {
    for (const component of componentsAt(threshold).filter(({ oldEdge }) => oldEdge <= PAINT.minOldEdgeOfMissing)) {
      const bounds = panelWithin(component.bounds, pair, differences, threshold, segments());
      if (bounds && !panels.some((other) => holds(other.bounds, bounds))) panels.push({ ...component, bounds });
    }
  }

  const words = componentsAt(LETTERS.threshold).filter(
    ({ bounds }) => !panels.some((each) => holds(each.bounds, bounds)),
  );
  const strong = linesOf(words).map((line) =>
    line.length > 1
      ? measured(
          line.flatMap(({ cells }) => cells),
          LETTERS.threshold,
        )
      : line[0],
  );
  const largestMissing = mostOf(strong, (each) => (hasNewEdge(each) ? 0 : each.pixels));
  const letters = strong.filter(
    ({ bounds: [, , width, height], pixels, newEdge, oldEdge, raggedness, alongSide }) =>
      !(isShifted && alongSide > MAX_ALONG_SIDE) &&
      pixels >= Math.max(LETTERS.minPixels, LETTERS.minRatioToMissing * largestMissing) &&
      width >= LETTERS.minAspect * height &&
      height <= LETTERS.maxHeight * size.height &&
      raggedness >= LETTERS.minRaggedness &&
      hasNewEdge({ newEdge, oldEdge }),
  );
  return [...panels, ...letters.map((each) => ({ ...each, bounds: grown(each.bounds, 1, size) }))];
}

/** Over a busy scene, much of the outline of letters lies on edges of ours too, and counts as neither new nor old. */
function hasNewEdge({ newEdge, oldEdge }: Pick<ConnectedComponent, 'newEdge' | 'oldEdge'>): boolean {
  return newEdge >= (oldEdge <= LETTERS.ifBusy.maxOldEdge ? LETTERS.ifBusy.minNewEdge : PAINT.minNewEdge);
}

/** Groups the components that stand side by side, no further apart than they are high. */
function linesOf(words: readonly ConnectedComponent[]): ConnectedComponent[][] {
  const lines: ConnectedComponent[][] = [];
  for (const word of words.toSorted((a, b) => a.bounds[0] - b.bounds[0]).slice(0, LETTERS.maxWords)) {
    const [x, y, , height] = word.bounds;
    const line = lines.find((each) => {
      const [left, top, width, tall] = each[each.length - 1].bounds;
      return x - left - width <= Math.max(height, tall) && Math.abs(y + height / 2 - top - tall / 2) < tall / 2;
    });
    if (line) line.push(word);
    else lines.push([word]);
  }
  return lines;
}

/** Whether the middle of `inner` lies in `outer`, which is about as large or larger. */
function holds(outer: Rect, inner: Rect): boolean {
  return [0, 1].every((axis) => {
    const middle = inner[axis] + inner[axis + 2] / 2 - outer[axis];
    return middle >= 0 && middle <= outer[axis + 2] && inner[axis + 2] <= outer[axis + 2] + 2 * EDGE_WIDTH;
  });
}

function rectOf(cell: number, { width }: Size): Rect {
  const across = Math.ceil(width / CELL);
  return [CELL * (cell % across), CELL * Math.floor(cell / across), CELL, CELL];
}

/** With hysteresis: a component grows through cells in which several pixels differ, and ends with those in which any does. */
function connectedComponents(differences: Uint8Array, threshold: number, { width, height }: Size): number[][] {
  const [across, down] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const counts = new Uint8Array(across * down);
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = across * Math.floor(y / CELL);
    for (let x = 0; x < width; x++) if (differences[pixel++] > threshold) counts[row + Math.floor(x / CELL)]++;
  }
  const groups: number[][] = [];
  for (let first = 0; first < counts.length; first++) {
    if (counts[first] < CELL) continue;
    const [dense, fringe] = [[first], [] as number[]];
    counts[first] = 0;
    for (const cell of dense) {
      const [column, row] = [cell % across, Math.floor(cell / across)];
      for (let y = Math.max(0, row - 1); y <= Math.min(down - 1, row + 1); y++) {
        for (let x = Math.max(0, column - 1); x <= Math.min(across - 1, column + 1); x++) {
          const next = y * across + x;
          if (counts[next] > 0) (counts[next] >= CELL ? dense : fringe).push(next);
          counts[next] = 0;
        }
      }
    }
    if (dense.length > 1) groups.push(dense.concat(fringe));
  }
  return groups;
}

function measureComponent(
  cells: readonly number[],
  pair: PicturePair & { readonly segments?: Int32Array },
  differences: Uint8Array,
  threshold: number,
): ConnectedComponent {
  const { width, height } = pair.expected;
  const [theirs, ours] = [wordsOf(pair.expected), wordsOf(pair.actual)];
  const sums = { pixels: 0, flat: 0, alongSide: 0, steps: 0, outline: 0, newEdge: 0, oldEdge: 0, straight: 0 };
  let [left, top, right, bottom] = [width, height, 0, 0];
  const isOut = (x: number, y: number): boolean =>
    x < 0 || y < 0 || x >= width || y >= height || pair.mask?.[y * width + x] === 1;
  const repeats = (pixel: number, before: number): boolean =>
    theirs[pixel] === theirs[before] && differences[before] > threshold;
  const endsAt = (pixel: number, step: number): boolean =>
    differences[pixel] > threshold && differences[pixel + step] <= threshold;
  const crossOutline = (pixel: number, step: number, along: number): void => {
    if (differences[pixel + step] > threshold || pair.mask?.[pixel + step]) return;
    let inner = pixel;
    for (let far = 0; far < EDGE_WIDTH && differences[inner - step] > EDGE.minGrowth * differences[inner]; far++)
      inner -= step;
    const their = chebyshevDistance(theirs[inner], theirs[pixel + step]);
    const our = chebyshevDistance(ours[inner], ours[pixel + step]);
    // Steps are weighted because where paint happens to match what lies under it, it has no edge.
    const weight = Math.min(differences[inner] - differences[pixel + step], EDGE.maxWeight * threshold);
    sums.outline += weight;
    sums.steps++;
    const isBetweenSegments = pair.segments?.[inner] !== pair.segments?.[pixel + step];
    if (their > EDGE.ratio * our + EDGE.marginLevels && !isBetweenSegments) sums.newEdge += weight;
    if (our > EDGE.ratio * their + EDGE.marginLevels) sums.oldEdge += weight;
    const runsOn = (way: number): boolean =>
      endsAt(pixel + way, step) && endsAt(pixel + 2 * way, step) && endsAt(pixel + 3 * way, step);
    if (runsOn(along) && runsOn(-along)) sums.straight += weight;
  };
  for (const cell of cells) {
    const [cellX, cellY] = rectOf(cell, pair.expected);
    for (let y = cellY; y < Math.min(cellY + CELL, height); y++) {
      for (let x = cellX, pixel = y * width + x; x < Math.min(cellX + CELL, width); x++, pixel++) {
        if (differences[pixel] <= threshold) continue;
        sums.pixels++;
        if (isOut(x - EDGE_WIDTH, y - EDGE_WIDTH) || isOut(x + EDGE_WIDTH, y + EDGE_WIDTH)) sums.alongSide++;
        if (repeats(pixel, pixel - 1) || repeats(pixel, pixel - width)) sums.flat++;
        left = Math.min(left, x);
        top = Math.min(top, y);
        right = Math.max(right, x + 1);
        bottom = Math.max(bottom, y + 1);
        if (x > 0) crossOutline(pixel, -1, width);
        if (x < width - 1) crossOutline(pixel, 1, width);
        if (y > 0) crossOutline(pixel, -width, 1);
        if (y < height - 1) crossOutline(pixel, width, 1);
      }
    }
  }
  const { pixels, flat, alongSide, outline, newEdge, oldEdge, straight } = sums;
  const ofOutline = (sum: number): number => outline && sum / outline;
  return {
    cells,
    bounds: [left, top, right - left, bottom - top],
    pixels,
    flat: flat / pixels,
    raggedness: sums.steps / (4 * Math.sqrt(pixels)),
    alongSide: alongSide / pixels,
    newEdge: ofOutline(newEdge),
    oldEdge: ofOutline(oldEdge),
    straight: ofOutline(straight),
  };
}
