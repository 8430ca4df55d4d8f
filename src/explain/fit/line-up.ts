/** Tells pictures that show the scene from one place, however differently, from those whose cameras differ. */
import { chebyshevDistance, type PicturePair } from '../../image/metrics.ts';
import { wordsOf } from '../../image/picture.ts';

const CELLS = { across: 8, down: 6 };
/** About this many pixels are sampled. */
const SAMPLES = 30_000;
/** An edge of this many levels counts half as much as the hardest. */
const HALF_EDGE_LEVELS = 6;
/** A cell says nothing unless it has this many samples, whose edges have this mean square in both pictures. */
const MIN_CELL = { samples: 60, energy: 0.002 };
/** A cell lines up if its edges correlate by this much more than they do with those some pixels off. */
const MIN_PEAK = 0.15;
const OFF_PIXELS = 3;
/** The pictures line up if this share of the cells does. Another texture, or a large object that has moved, spoils the rest. */
const MIN_SHARE = 0.3;
/** Fewer cells cannot give a full share, or a camera that sees only sky would seem the best. */
const MIN_TELLING_CELLS = 6;
/** They also do if the outlines of what stands in front have this many times the edge that is found beside them. */
const OUTLINE = { minRatio: 1.5, minDepthRatio: 1.15, minSamples: 50 };

export interface LineUp {
  /** Of the picture's cells, those whose edges lie in the same places. */
  readonly share: number;
  readonly linesUp: boolean;
}

/** @param inverseDepth of the actual picture. The sky then does not count, since it stays in place when the camera moves. */
export function lineUpOf(pair: PicturePair, inverseDepth?: Float32Array): LineUp {
  const { aligned, telling } = countCells(pair, inverseDepth);
  const hasOutlines = (): boolean => inverseDepth !== undefined && outlineRatio(pair, inverseDepth) >= OUTLINE.minRatio;
  return {
    share: aligned / Math.max(telling, MIN_TELLING_CELLS),
    linesUp: aligned >= MIN_SHARE * telling || hasOutlines(),
  };
}

/** Calls `visit` for an even sample of the pixels that are not masked, nor near a side. */
function sample(
  { expected: { width, height }, mask }: PicturePair,
  visit: (pixel: number, x: number, y: number) => void,
): void {
  const stride = Math.ceil((width * height) / SAMPLES) | 1;
  const margin = OFF_PIXELS + 1;
  for (let pixel = margin * width; pixel < width * (height - margin); pixel += stride) {
    const x = pixel % width;
    if (x >= margin && x < width - margin && !mask?.[pixel]) visit(pixel, x, (pixel - x) / width);
  }
}

function countCells(pair: PicturePair, inverseDepth: Float32Array | undefined): { aligned: number; telling: number } {
  const { expected, actual } = pair;
  const { width, height } = expected;
  const edgeAt = (pixels: Uint8Array, pixel: number, step: number): number => {
    const rise = pixels[4 * (pixel + step) + 1] - pixels[4 * (pixel - step) + 1];
    return rise / (Math.abs(rise) + HALF_EDGE_LEVELS);
  };
  const cells = Array.from({ length: CELLS.across * CELLS.down }, () => ({ samples: 0, theirs: 0, ours: 0, peak: 0 }));
  sample(pair, (pixel, x, y) => {
    if (inverseDepth?.[pixel] === 0) return;
    const cell = cells[CELLS.across * Math.floor((y * CELLS.down) / height) + Math.floor((x * CELLS.across) / width)];
    for (let step = 1; step <= width; step += width - 1) {
      const their = edgeAt(expected.pixels, pixel, step);
      const our = edgeAt(actual.pixels, pixel, step);
      const off =
        edgeAt(expected.pixels, pixel - OFF_PIXELS * step, step) +
        edgeAt(expected.pixels, pixel + OFF_PIXELS * step, step);
      cell.samples++;
      cell.theirs += their * their;
      cell.ours += our * our;
      cell.peak += our * (their - off / 2);
    }
  });
  const telling = cells.filter(
    ({ samples, theirs, ours }) => samples >= MIN_CELL.samples && Math.min(theirs, ours) >= MIN_CELL.energy * samples,
  );
  const aligned = telling.filter(({ theirs, ours, peak }) => peak >= MIN_PEAK * Math.sqrt(theirs * ours));
  return { aligned: aligned.length, telling: telling.length };
}

function outlineRatio(pair: PicturePair, inverseDepth: Float32Array): number {
  const { width } = pair.expected;
  const theirs = wordsOf(pair.expected);
  const edgeAt = (pixel: number, step: number): number => {
    const rise = chebyshevDistance(theirs[pixel], theirs[pixel + step]);
    return rise / (rise + 2 * HALF_EDGE_LEVELS);
  };
  let [count, on, beside] = [0, 0, 0];
  sample(pair, (pixel) => {
    for (let step = 1; step <= width; step += width - 1) {
      const [here, next] = [inverseDepth[pixel], inverseDepth[pixel + step]];
      if (Math.max(here, next) <= OUTLINE.minDepthRatio * Math.min(here, next)) continue;
      count++;
      on += edgeAt(pixel, step);
      beside += (edgeAt(pixel - OFF_PIXELS * step, step) + edgeAt(pixel + OFF_PIXELS * step, step)) / 2;
    }
  });
  return count >= OUTLINE.minSamples ? on / (beside || 1) : 0;
}
