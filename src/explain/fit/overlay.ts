/**
 * Finds what is painted over the expected picture. A mask lowers the error wherever it lies, so that proves nothing. The
 * evidence is the outline: paint ends at an edge that only the expected picture has. What is missing there, or has
 * another colour, ends at an edge of the actual picture.
 */
import { mostOf } from '../../core/collections.ts';
import { type Mask, maskRect } from '../../image/mask.ts';
import { contrast, type PicturePair } from '../../image/metrics.ts';
import { type Rect, type Size, wordsOf } from '../../image/picture.ts';
import { differenceMap, noiseCeiling } from './evidence.ts';

/** Pixels that differ are joined by way of squares of this side, so that the letters of a line are one patch. */
const CELL = 4;
const EDGE_WIDTH = 4;
const LEAST_PIXELS = 12;
/** Of the picture. */
const LARGE = 0.004;
/** In pixels. */
const LARGEST_SPECK = 300;
const HIGHEST_CEILING = 80;
const LEAST_NEW_EDGE = 0.62;
const MOST_COVERED = 0.7;
const MOST_RECTANGLES = 6;

export interface Overlay {
  readonly mask: Mask;
  /** The same pixels, where a few rectangles hold them well. */
  readonly rects?: readonly Rect[];
  /** Around each patch, largest first. */
  readonly bounds: readonly Rect[];
}

interface Patch {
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
  /** Then a thin strip along a side is the edge that the shift uncovered, spread by a blur. */
  readonly isShifted: boolean;
  /** For each pixel of the actual picture, a number for the thing that it shows. Paint does not end where a thing does. */
  things(): Int32Array | undefined;
}

export function fitOverlay(pair: PicturePair, clues: OverlayClues): Overlay | undefined {
  const size = pair.expected;
  const painted = paintedPatches(pair, clues).sort((a, b) => b.pixels - a.pixels);
  if (painted.length === 0) return undefined;

  const area = size.width * size.height;
  const isBox = ({ cells, bounds: [, , width, height] }: Patch): boolean =>
    cells.length * CELL * CELL >= 0.7 * width * height || width * height < 0.01 * area;
  const rects = painted.flatMap((patch) =>
    isBox(patch) ? [patch.bounds] : patch.cells.map((cell) => rectOf(cell, size)),
  );
  if (rects.reduce((sum, rect) => sum + rect[2] * rect[3], 0) > MOST_COVERED * area) return undefined;
  const mask = new Uint8Array(area);
  for (const rect of rects) maskRect(mask, size, rect);
  return { mask, bounds: painted.map(({ bounds }) => bounds), ...(rects.length <= MOST_RECTANGLES && { rects }) };
}

/** Paint that touches another error forms one patch with it. What is not accepted is looked at again, where it differs most. */
function paintedPatches(pair: PicturePair, { isShifted, things }: OverlayClues): Patch[] {
  const size = pair.expected;
  const differences = differenceMap(pair);
  const leastLarge = LARGE * size.width * size.height;
  let painted: Patch[] = [];
  const noise = noiseCeiling(differences);
  for (let ceiling = Math.min(noise, HIGHEST_CEILING); ceiling <= HIGHEST_CEILING; ceiling *= 2.5) {
    const patches = joinedCells(differences, ceiling, size)
      .map((cells) => patchOf(cells, { ...pair, things: things() }, differences, ceiling))
      .filter(({ pixels, alongSide }) => pixels >= LEAST_PIXELS && !(isShifted && alongSide > 0.8));
    // Something that only stands elsewhere also leaves a place where it is missing.
    const missing = patches.filter(({ oldEdge, newEdge }) => oldEdge > 0.25 && newEdge < LEAST_NEW_EDGE);
    const largestMissing = mostOf(missing, ({ pixels }) => pixels);
    const isPaint = ({ newEdge, straight, flat, raggedness, pixels }: Patch): boolean => {
      const isStraight = straight > 0.6;
      // The core of a larger error must make a stronger case than a patch that stands alone.
      if (ceiling !== noise && (pixels < leastLarge || newEdge < (isStraight ? LEAST_NEW_EDGE : 0.8))) return false;
      if (isStraight) return newEdge > 0.35;
      const isShaped = flat > 0.75 || (raggedness < 2.5 && pixels > 6 * largestMissing);
      return isShaped && newEdge >= LEAST_NEW_EDGE && noise <= HIGHEST_CEILING;
    };
    const found = patches.filter(isPaint);
    painted = painted.concat(found);
    if (!patches.some((patch) => patch.pixels > leastLarge && !isPaint(patch))) break;
    for (const cell of found.flatMap(({ cells }) => cells)) {
      const [x, top] = rectOf(cell, size);
      for (let y = top; y < top + CELL; y++)
        differences.fill(0, y * size.width + x, y * size.width + Math.min(x + CELL, size.width));
    }
  }
  // Specks all over the picture are rain or stars. A crosshair and a cursor are few.
  return painted.length > 3 && painted.every(({ pixels }) => pixels < Math.min(leastLarge / 2, LARGEST_SPECK))
    ? []
    : painted;
}

function rectOf(cell: number, { width }: Size): Rect {
  const across = Math.ceil(width / CELL);
  return [CELL * (cell % across), CELL * Math.floor(cell / across), CELL, CELL];
}

/** Groups of touching cells in which several pixels differ, each with the cells around it in which any does. */
function joinedCells(differences: Uint8Array, ceiling: number, { width, height }: Size): number[][] {
  const [across, down] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const counts = new Uint8Array(across * down);
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = across * Math.floor(y / CELL);
    for (let x = 0; x < width; x++) if (differences[pixel++] > ceiling) counts[row + Math.floor(x / CELL)]++;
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

function patchOf(
  cells: readonly number[],
  pair: PicturePair & { readonly things?: Int32Array },
  differences: Uint8Array,
  ceiling: number,
): Patch {
  const { width, height } = pair.expected;
  const [theirs, ours] = [wordsOf(pair.expected), wordsOf(pair.actual)];
  const sums = { pixels: 0, flat: 0, alongSide: 0, steps: 0, outline: 0, newEdge: 0, oldEdge: 0, straight: 0 };
  let [left, top, right, bottom] = [width, height, 0, 0];
  const isOut = (x: number, y: number): boolean =>
    x < 0 || y < 0 || x >= width || y >= height || pair.mask?.[y * width + x] === 1;
  const repeats = (pixel: number, before: number): boolean =>
    theirs[pixel] === theirs[before] && differences[before] > ceiling;
  const endsAt = (pixel: number, step: number): boolean =>
    differences[pixel] > ceiling && differences[pixel + step] <= ceiling;
  const crossOutline = (pixel: number, step: number, along: number): void => {
    if (differences[pixel + step] > ceiling || pair.mask?.[pixel + step]) return;
    // A blur spreads an edge, so this goes further in for as long as the difference grows fast.
    let inner = pixel;
    for (let far = 0; far < EDGE_WIDTH && differences[inner - step] > 1.2 * differences[inner]; far++) inner -= step;
    const their = contrast(theirs[inner], theirs[pixel + step]);
    const our = contrast(ours[inner], ours[pixel + step]);
    // Each step counts by its height, up to a point: where paint happens to match what lies under it, it has no edge.
    const weight = Math.min(differences[inner] - differences[pixel + step], 4 * ceiling);
    sums.outline += weight;
    sums.steps++;
    const isBetweenThings = pair.things?.[inner] !== pair.things?.[pixel + step];
    if (their > 2 * our + 2 && !isBetweenThings) sums.newEdge += weight;
    if (our > 2 * their + 2) sums.oldEdge += weight;
    const runsOn = (way: number): boolean =>
      endsAt(pixel + way, step) && endsAt(pixel + 2 * way, step) && endsAt(pixel + 3 * way, step);
    if (runsOn(along) && runsOn(-along)) sums.straight += weight;
  };
  for (const cell of cells) {
    const [cellX, cellY] = rectOf(cell, pair.expected);
    for (let y = cellY; y < Math.min(cellY + CELL, height); y++) {
      for (let x = cellX, pixel = y * width + x; x < Math.min(cellX + CELL, width); x++, pixel++) {
        if (differences[pixel] <= ceiling) continue;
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
