/** Where two pictures differ, and the heat map that shows it. */
import { remember } from '../../core/collections.ts';
import { packRgba } from '../../gpu/packing.ts';
import type { Mask } from '../../image/mask.ts';
import { chebyshevDistance } from '../../image/metrics.ts';
import { type Picture, type Point, type Rect, type Size, wordsOf } from '../../image/picture.ts';

/** From a difference of 1 to the largest. Even the first stands out against the dimmed picture. */
const HEAT_RAMP = [
  [40, 80, 200],
  [190, 48, 160],
  [255, 120, 50],
  [255, 245, 150],
] as const;
/** The colour of the part that only the larger picture has. */
export const UNPAIRED = [0, 130, 120];
/** The search for patches ends here, which bounds its time and memory on a picture of noise. */
const MAX_PATCHES = 100_000;
/** Rings around more patches, or among more differing pixels, would only hide the picture. */
const MAX_SCATTERED = { patches: 200, share: 0.01 };

/** A connected component of the differing pixels. */
export interface DifferencePatch {
  readonly bounds: Rect;
  readonly worst: Point;
  readonly largest: number;
}

export type PixelDifferences = ReturnType<typeof findDifferences>;

/** In the part that both pictures have. `ignored` has the size of `actual`. */
export function findDifferences(expected: Picture, actual: Picture, ignored: Mask | undefined) {
  const size = { width: Math.min(expected.width, actual.width), height: Math.min(expected.height, actual.height) };
  const levels = levelsOf(expected, actual, ignored, size);
  let [worst, count] = [0, 0];
  for (let pixel = 0; pixel < levels.length; pixel++) {
    if (levels[pixel] > 0) count++;
    if (levels[pixel] > levels[worst]) worst = pixel;
  }
  const [largest, heatMaps] = [levels[worst], new Map<number, Picture>()];
  const patches = patchesOf(levels.slice(), size).sort((a, b) => b.largest - a.largest);
  return {
    largest,
    worst: largest > 0 ? { x: worst % size.width, y: Math.floor(worst / size.width) } : undefined,
    /** Worst first. Beyond `MAX_PATCHES`, those lower in the picture are left out. */
    patches,
    /** The differences are so few that they could be overlooked without rings. */
    areScattered: patches.length <= MAX_SCATTERED.patches && count <= MAX_SCATTERED.share * levels.length,
    heatMap: (cell: number): Picture => remember(heatMaps, cell, () => heatMap(cell)),
  };

  /** Max-pooled: each pixel shows the worst of `cell` × `cell`, so that no difference is lost when the view is zoomed out. */
  function heatMap(cell: number): Picture {
    const width = Math.ceil(Math.max(expected.width, actual.width) / cell);
    const height = Math.ceil(Math.max(expected.height, actual.height) / cell);
    const pooled = new Uint8Array(width * height);
    for (let y = 0, pixel = 0; y < size.height; y++) {
      for (let x = 0, row = Math.floor(y / cell) * width; x < size.width; x++, pixel++) {
        const at = row + Math.floor(x / cell);
        if (levels[pixel] > pooled[at]) pooled[at] = levels[pixel];
      }
    }
    const palette = new Int32Array(largest + 1).map((_, level) => packRgba(rampColor(level / largest)));
    const words = new Int32Array(width * height).fill(packRgba(UNPAIRED));
    for (let y = 0; y * cell < size.height; y++) {
      for (let x = 0, at = y * width; x * cell < size.width; x++, at++) {
        const from = 4 * cell * (y * actual.width + x);
        const grey = Math.floor((actual.pixels[from] + actual.pixels[from + 1] + actual.pixels[from + 2]) / 10);
        words[at] = pooled[at] > 0 ? palette[pooled[at]] : (0x010101 * grey) | (255 << 24);
      }
    }
    return { width, height, pixels: new Uint8Array(words.buffer) };
  }
}

/** Each pixel's largest difference in any channel. */
function levelsOf(expected: Picture, actual: Picture, ignored: Mask | undefined, { width, height }: Size): Uint8Array {
  const [before, after] = [wordsOf(expected), wordsOf(actual)];
  const levels = new Uint8Array(width * height);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0, a = y * expected.width, b = y * actual.width; x < width; x++, pixel++, a++, b++)
      if (!ignored?.[b]) levels[pixel] = chebyshevDistance(before[a], after[b]);
  }
  return levels;
}

/** A flood fill, which clears `levels` as it goes. */
function patchesOf(levels: Uint8Array, { width, height }: Size): DifferencePatch[] {
  const patches: DifferencePatch[] = [];
  for (let seed = 0; seed < levels.length && patches.length < MAX_PATCHES; seed++) {
    if (levels[seed] === 0) continue;
    let [left, top, right, bottom, worst, largest] = [width, height, 0, 0, seed, levels[seed]];
    levels[seed] = 0;
    for (let edge = [seed], next: number[] = []; edge.length > 0; edge = next, next = []) {
      for (const pixel of edge) {
        const x = pixel % width;
        const y = (pixel - x) / width;
        left = Math.min(left, x);
        top = Math.min(top, y);
        right = Math.max(right, x);
        bottom = Math.max(bottom, y);
        for (let row = Math.max(0, y - 1); row <= y + 1 && row < height; row++) {
          for (let column = Math.max(0, x - 1); column <= x + 1 && column < width; column++) {
            const at = row * width + column;
            if (levels[at] === 0) continue;
            if (levels[at] > largest) [worst, largest] = [at, levels[at]];
            levels[at] = 0;
            next.push(at);
          }
        }
      }
    }
    const bounds = [left, top, right + 1 - left, bottom + 1 - top] as const;
    patches.push({ bounds, worst: { x: worst % width, y: Math.floor(worst / width) }, largest });
  }
  return patches;
}

/** The square root spreads the small differences, which most are. */
export function rampColor(share: number): number[] {
  const position = Math.sqrt(share || 0) * (HEAT_RAMP.length - 1);
  const [low, high] = [HEAT_RAMP[Math.floor(position)], HEAT_RAMP[Math.ceil(position)]];
  return low.map((value, channel) => value + (high[channel] - value) * (position % 1));
}
