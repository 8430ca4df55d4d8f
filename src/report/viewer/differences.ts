/** Where two pictures differ, and the heat map that shows it. */
import { remember } from '../../core/collections.ts';
import { packRgba } from '../../gpu/packing.ts';
import { chebyshevDistance } from '../../image/metrics.ts';
import { type Picture, type Point, type Size, wordsOf } from '../../image/picture.ts';
import { pictureWith } from './pixels.ts';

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

/** A connected component of the differing pixels, at its worst pixel. */
export interface DifferencePatch extends Point {
  readonly largest: number;
  /** About how many pixels it measures across. */
  readonly span: number;
}

export type PixelDifferences = ReturnType<typeof findDifferences>;

/** In the part that both pictures have. `isIgnored` gets the number of a pixel of `actual`. */
export function findDifferences(expected: Picture, actual: Picture, isIgnored?: (at: number) => unknown) {
  const size = { width: Math.min(expected.width, actual.width), height: Math.min(expected.height, actual.height) };
  const [before, after] = [wordsOf(expected), wordsOf(actual)];
  // Each pixel's largest difference in any channel.
  const levels = new Uint8Array(size.width * size.height);
  let [worst, count] = [0, 0];
  for (let y = 0, at = 0; y < size.height; y++) {
    for (let x = 0, a = y * expected.width, b = y * actual.width; x < size.width; x++, at++, a++, b++) {
      if (before[a] === after[b] || isIgnored?.(b)) continue;
      levels[at] = chebyshevDistance(before[a], after[b]);
      count++;
      if (levels[at] > levels[worst]) worst = at;
    }
  }
  const [largest, heatMaps] = [levels[worst], new Map<number, Picture>()];
  const patches = patchesOf(levels.slice(), size).sort((a, b) => b.largest - a.largest);
  return {
    largest,
    worst: largest > 0 ? pointOf(worst, size.width) : undefined,
    /** Worst first. Beyond `MAX_PATCHES`, those lower in the picture are left out. */
    patches,
    /** The differences are so few that they could be overlooked without rings. */
    areScattered: count > 0 && patches.length <= MAX_SCATTERED.patches && count <= MAX_SCATTERED.share * levels.length,
    heatMap: (cell: number): Picture => remember(heatMaps, cell, () => heatMap(cell)),
  };

  /** Max-pooled: each pixel shows the worst of `cell` × `cell`, so that no difference is lost when the view is zoomed out. */
  function heatMap(cell: number): Picture {
    const width = Math.ceil(Math.max(expected.width, actual.width) / cell);
    const height = Math.ceil(Math.max(expected.height, actual.height) / cell);
    const palette = Array.from({ length: largest + 1 }, (_, level) => packRgba(rampColor(level / largest)));
    return pictureWith({ width, height }, (_, x, y) => {
      if (x * cell >= size.width || y * cell >= size.height) return packRgba(UNPAIRED);
      let level = 0;
      for (let row = y * cell; row < (y + 1) * cell && row < size.height; row++)
        for (let column = x * cell; column < (x + 1) * cell && column < size.width; column++)
          level = Math.max(level, levels[row * size.width + column]);
      const from = 4 * cell * (y * actual.width + x);
      const grey = Math.floor((actual.pixels[from] + actual.pixels[from + 1] + actual.pixels[from + 2]) / 10);
      return level > 0 ? palette[level] : (0x010101 * grey) | (255 << 24);
    });
  }
}

const pointOf = (at: number, width: number): Point => ({ x: at % width, y: Math.floor(at / width) });

/** A flood fill, which clears `levels` as it goes. */
function patchesOf(levels: Uint8Array, { width, height }: Size): DifferencePatch[] {
  const patches: DifferencePatch[] = [];
  for (let seed = 0; seed < levels.length && patches.length < MAX_PATCHES; seed++) {
    if (levels[seed] === 0) continue;
    let [worst, largest, span] = [seed, levels[seed], 0];
    levels[seed] = 0;
    for (let edge = [seed], next: number[] = []; edge.length > 0; edge = next, next = [], span++) {
      for (const pixel of edge) {
        const { x, y } = pointOf(pixel, width);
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
    patches.push({ ...pointOf(worst, width), largest, span });
  }
  return patches;
}

/** The square root spreads the small differences, which most are. */
export function rampColor(share: number): number[] {
  const position = Math.sqrt(share || 0) * (HEAT_RAMP.length - 1);
  const [low, high] = [HEAT_RAMP[Math.floor(position)], HEAT_RAMP[Math.ceil(position)]];
  return low.map((value, channel) => value + (high[channel] - value) * (position % 1));
}
