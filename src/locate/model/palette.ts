/** The hours of a day by their colours, which tells a screenshot's hour roughly before its camera is known. */

import { remember } from '../../core/collections.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Ambience } from './ambience.ts';
import type { SphereTarget } from './features.ts';
import { Cell, castPanorama } from './panorama.ts';
import type { VoxelMap } from './voxels.ts';

/** So many bins make a factor of e. */
const BINS = { brightness: 8, hue: 16 };
const GRID = { step: Math.PI / 16, firstColumn: 0, firstRow: -3, columns: 32, rows: 6 };

/** Colours, and after each how often it occurs. */
export type ColorCounts = Float32Array;

/** Counts colours by their brightness and two hues, all as logarithms. */
function paletteOfCells(views: readonly Float32Array[], isWeighted: boolean): ColorCounts {
  const counts = new Map<number, number[]>();
  for (const cells of views) {
    for (let at = 0; at < cells.length; at += Cell.Size) {
      const weight = isWeighted ? cells[at + 3] : 1;
      if (weight < 0.5) continue;
      const [red, green, blue] = [0, 1, 2].map((channel) => Math.log(cells[at + channel] / weight + 10));
      const color = [BINS.brightness * green, BINS.hue * (red - green), BINS.hue * (blue - green)].map(Math.round);
      remember(counts, color[0] + 256 * (color[1] + 256 * color[2]), () => [...color, 0])[3]++;
    }
  }
  return Float32Array.from([...counts.values()].flat());
}

export function paletteOf(map: VoxelMap, ambience: Ambience, places: readonly Vec3[]): ColorCounts {
  const views = places.map((place, yaw) => {
    const cells = new Float32Array(Cell.Size * GRID.columns * GRID.rows);
    castPanorama(map, ambience, place, yaw, GRID, cells);
    return cells;
  });
  return paletteOfCells(views, false);
}

/** The log-likelihood of the screenshot's colours under each palette, by a kernel density estimate. */
export function likelihoodsOf(target: SphereTarget, palettes: readonly ColorCounts[]): number[] {
  const seen = paletteOfCells([target.values], true);
  return palettes.map((palette) => {
    let sum = 0;
    for (let own = 0; own < seen.length; own += 4) {
      let density = 0;
      let total = 0;
      for (let at = 0; at < palette.length; at += 4) {
        const squared =
          (seen[own] - palette[at]) ** 2 +
          (seen[own + 1] - palette[at + 1]) ** 2 +
          (seen[own + 2] - palette[at + 2]) ** 2;
        const weight = Math.sqrt(palette[at + 3]);
        density += weight / (1 + squared) ** 2;
        total += weight;
      }
      sum += Math.sqrt(seen[own + 3]) * Math.log(density / total);
    }
    return sum;
  });
}
