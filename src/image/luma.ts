/** A picture's brightness as a summed-area table, so that any part of it can be held to another picture at any scale. */
import type { Picture, Rect, Size } from './picture.ts';

export interface Luma extends Size {
  /** For each corner of a pixel, the sum of all that lies above and to the left of it. A row has `width + 1`. */
  readonly sums: Float64Array;
}

/** By the weights of Rec. 601, which give what a JPEG keeps at full resolution. */
export function lumaAt(pixels: Uint8Array, offset: number): number {
  return 0.299 * pixels[offset] + 0.587 * pixels[offset + 1] + 0.114 * pixels[offset + 2];
}

export function lumaOf({ width, height, pixels }: Picture): Luma {
  const sums = new Float64Array((width + 1) * (height + 1));
  for (let y = 0, from = 0; y < height; y++) {
    let row = 0;
    for (let x = 0, to = (y + 1) * (width + 1) + 1; x < width; x++, from += 4, to++) {
      row += lumaAt(pixels, from);
      sums[to] = sums[to - width - 1] + row;
    }
  }
  return { width, height, sums };
}

/** Over whole pixels. */
export function sumWithin({ width, sums }: Luma, [x, y, across, down]: Rect): number {
  const [top, bottom] = [y * (width + 1) + x, (y + down) * (width + 1) + x];
  return sums[bottom + across] - sums[bottom] - sums[top + across] + sums[top];
}

/**
 * The steps in brightness between the cells of a grid over `rect`, to the right and then downwards, less their means
 * and scaled to unit length. Each step counts by its square root, so that a HUD's few hard edges do not outweigh a dim scene.
 */
export function gradientsOf(luma: Luma, rect: Rect, grid: Size): Float32Array {
  const { width, height } = grid;
  const cells = cellsOf(luma, rect, grid);
  const count = (width - 1) * (height - 1);
  const steps = new Float32Array(2 * count);
  let [sumAcross, sumDown] = [0, 0];
  for (let y = 0, to = 0; y < height - 1; y++) {
    for (let x = 0, at = y * width; x < width - 1; x++, at++, to++) {
      sumAcross += steps[to] = signedRoot(cells[at + 1] - cells[at]);
      sumDown += steps[count + to] = signedRoot(cells[at + width] - cells[at]);
    }
  }
  for (let at = 0; at < steps.length; at++) steps[at] -= (at < count ? sumAcross : sumDown) / count;
  const length = Math.sqrt(dot(steps, steps));
  for (let at = 0; length > 0 && at < steps.length; at++) steps[at] /= length;
  return steps;
}

/** Of two results of `gradientsOf`, it is their normalised cross-correlation, from -1 to 1. */
export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Less than this many levels is the rounding of the sums, which a flat picture must not be left with. */
const MIN_STEP = 1e-3;

function signedRoot(step: number): number {
  return Math.abs(step) < MIN_STEP ? 0 : step / Math.sqrt(Math.abs(step));
}

/** The mean of each cell. Cells may cut through pixels, where the table is bilinear. */
function cellsOf({ width, height, sums }: Luma, [left, top, across, down]: Rect, grid: Size): Float32Array {
  const cells = new Float32Array(grid.width * grid.height);
  const area = (across * down) / cells.length;
  let [above, below] = [new Float64Array(grid.width + 1), new Float64Array(grid.width + 1)];
  for (let row = 0; row <= grid.height; row++) {
    const y = top + (row * down) / grid.height;
    const wholeY = Math.min(Math.floor(y), height - 1);
    for (let column = 0; column <= grid.width; column++) {
      const x = left + (column * across) / grid.width;
      const wholeX = Math.min(Math.floor(x), width - 1);
      const at = wholeY * (width + 1) + wholeX;
      const upper = sums[at] + (x - wholeX) * (sums[at + 1] - sums[at]);
      const lower = sums[at + width + 1] + (x - wholeX) * (sums[at + width + 2] - sums[at + width + 1]);
      below[column] = upper + (y - wholeY) * (lower - upper);
      if (row > 0 && column > 0)
        cells[(row - 1) * grid.width + column - 1] =
          (below[column] - below[column - 1] - above[column] + above[column - 1]) / area;
    }
    [above, below] = [below, above];
  }
  return cells;
}
