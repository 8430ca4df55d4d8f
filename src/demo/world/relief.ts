import { clamp } from '../../core/math.ts';
import { length, ramp } from '../art/noise.ts';

/** A square map as values on a regular grid, row by row from the south. */
export interface Relief {
  readonly side: number;
  /** Grid squares along a side; there is one more point than that. */
  readonly squares: number;
  readonly liquidLevel: number;
  readonly heights: Float32Array;
  /** Rise over run, along X and along Y. */
  readonly slopesX: Float32Array;
  readonly slopesY: Float32Array;
  /** How far rock, and how far sand, replace grass: 0 to 1. */
  readonly rock: Float32Array;
  readonly sand: Float32Array;
}

interface ReliefPlan extends Pick<Relief, 'side' | 'squares' | 'liquidLevel'> {
  readonly height: (x: number, y: number) => number;
  /** Bare ground away from the shore, 0 to 1. */
  readonly trodden?: (x: number, y: number) => number;
}

export function createRelief({ side, squares, liquidLevel, height, trodden }: ReliefPlan): Relief {
  const [points, step] = [squares + 1, side / squares];
  const grid = (value: (column: number, row: number, i: number) => number): Float32Array =>
    new Float32Array(points * points).map((_, i) => value(i % points, Math.floor(i / points), i));
  const heights = grid((column, row) => height(column * step, row * step));
  const at = (column: number, row: number): number =>
    heights[clamp(row, 0, squares) * points + clamp(column, 0, squares)];
  const slopesX = grid((column, row) => (at(column + 1, row) - at(column - 1, row)) / (2 * step));
  const slopesY = grid((column, row) => (at(column, row + 1) - at(column, row - 1)) / (2 * step));
  const rock = grid((_column, _row, i) =>
    ramp(length(slopesX[i], slopesY[i]) + ramp(heights[i], 70, 150) / 1.6, 0.55, 0.95),
  );
  const sand = grid((column, row, i) =>
    Math.max(ramp(heights[i] - liquidLevel, 2.8, 0.6), trodden?.(column * step, row * step) ?? 0),
  );
  return { side, squares, liquidLevel, heights, slopesX, slopesY, rock, sand };
}

/** One of the relief's grids, interpolated at a point inside the map. */
export function valueAt({ side, squares }: Relief, grid: Float32Array, x: number, y: number): number {
  const s = (x * squares) / side;
  const t = (y * squares) / side;
  const i = Math.floor(t) * (squares + 1) + Math.floor(s);
  const across = s - Math.floor(s);
  const south = grid[i] + (grid[i + 1] - grid[i]) * across;
  const north = grid[i + squares + 1] + (grid[i + squares + 2] - grid[i + squares + 1]) * across;
  return south + (north - south) * (t - Math.floor(t));
}
