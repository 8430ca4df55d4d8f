/**
 * Tests whether all that is left between two pictures is noise. Noise keeps the mean colour of every small area, and is
 * about as strong wherever the picture has as much contrast. A real difference breaks one of the two somewhere.
 */
import { sumOf } from '../../core/collections.ts';
import { type Mask, maskRect } from '../../image/mask.ts';
import { l1Distance, type PicturePair } from '../../image/metrics.ts';
import { type Rect, wordsOf } from '../../image/picture.ts';

/** Sums are taken over squares of this side, and tested over windows of squares that overlap by half. */
const CELL = 4;
/**
 * How far the mean colour of a window may be off, in levels: a base, a share of the picture's mean error, and a share of
 * the window's contrast, since an edge may fall a pixel further on.
 */
const WINDOWS = [
  { cells: 2, base: 3, perError: 3, perContrast: 0.4 },
  { cells: 6, base: 1.3, perError: 0.9, perContrast: 0.09 },
];
/** A window's error may be this many times what is usual at its contrast, and this many levels more. */
const SCATTER = { ratio: 4, base: 2, contrastOfFlat: 2 };

/** Rasterisers read a bump map differently, which moves what the water reflects. Its windows get these leeways. */
const LEEWAY_OF_WATER = { bias: 3, error: 1.25 };
/** The pixels at an object's feet are left out, but a codec spreads their error. So many in a window double what it may have. */
const FEET_TO_DOUBLE = 6;

/** What the edge of a bar adds to the mean error of the cells along it. */
const RINGING_LEVELS = 16;

export interface Floor {
  /** The mean error. */
  readonly level: number;
  /** By how much the channels are off all over, as far as that is allowed. */
  readonly bias: number;
  /** The mean difference between neighbouring pixels of our picture. */
  readonly contrast: number;
  /** The windows that noise does not account for, if there are any. */
  readonly outliers?: Mask;
}

const SUMS = { red: 0, green: 1, blue: 2, error: 3, contrast: 4, pixels: 5, water: 6, feet: 7, count: 8 };

/** Where drivers differ by more than rounding. See `PixelClues`. */
export interface DriverPixels {
  readonly water: Mask;
  readonly feet: Mask;
}

interface NoiseTolerance extends Partial<DriverPixels> {
  /** By how many levels a channel may be off all over the picture. */
  readonly maxBias: number;
  /** Factors on what a small and a large window are allowed. */
  readonly leeways: readonly number[];
  /** The error per level of contrast that counts as usual, even where the picture as a whole has less. */
  readonly minScatter?: number;
  /** The factor on the error that water is allowed, where that is more than usual. */
  readonly waterScatter?: number;
  /** Outside this, the codec's blocks also held what lay around the frame, such as black bars. */
  readonly wholeBlocks?: Rect;
  /** Levels by which a window may be off besides. */
  readonly rounding: number;
}

export function floorOf(pair: PicturePair, tolerance: NoiseTolerance): Floor {
  const { expected } = pair;
  const { maxBias, leeways, rounding, wholeBlocks, minScatter = 0, waterScatter = LEEWAY_OF_WATER.error } = tolerance;
  const { width, height } = expected;
  const [across, down] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const cells = cellSums(pair, tolerance);
  const meansOf = (
    left: number,
    top: number,
    side: number,
  ): { bias: number[] } & Record<'error' | 'contrast' | 'pixels' | 'water' | 'feet', number> => {
    const sums = [0, 0, 0, 0, 0, 0, 0, 0];
    for (let y = top; y < Math.min(top + side, down); y++) {
      const end = SUMS.count * (y * across + Math.min(left + side, across));
      for (let at = SUMS.count * (y * across + left); at < end; at += SUMS.count)
        for (let sum = 0; sum < SUMS.count; sum++) sums[sum] += cells[at + sum];
    }
    const [red, green, blue, error, contrast, pixels, water, feet] = sums;
    return {
      bias: [red / pixels, green / pixels, blue / pixels],
      error: error / (3 * pixels),
      contrast: contrast / (6 * pixels),
      pixels,
      water: water / pixels,
      feet,
    };
  };

  const whole = meansOf(0, 0, Math.max(across, down));
  const allowed = whole.bias.map((levels) => Math.min(Math.max(levels, -maxBias), maxBias));
  const errorPerContrast = Math.max(minScatter, whole.error / (whole.contrast + SCATTER.contrastOfFlat));
  let outliers: Mask | undefined;
  for (const [at, { cells: side, base, perError, perContrast }] of WINDOWS.entries()) {
    const leeway = leeways[at];
    for (let top = 0; top < down; top += side / 2) {
      for (let left = 0; left < across; left += side / 2) {
        const { bias, error, contrast, pixels, water, feet } = meansOf(left, top, side);
        if (2 * pixels < (side * CELL) ** 2) continue;
        const isCut =
          wholeBlocks &&
          [left, top].some(
            (cell, axis) =>
              CELL * cell < wholeBlocks[axis] || CELL * (cell + side) > wholeBlocks[axis] + wholeBlocks[axis + 2],
          );
        const besides = rounding + (isCut ? RINGING_LEVELS / side : 0);
        const maxOff =
          besides +
          Math.max(leeway, LEEWAY_OF_WATER.bias * water) * (base + perError * whole.error + perContrast * contrast);
        const maxError =
          besides +
          Math.max(leeway, waterScatter * water, 1 + Math.min(1, feet / FEET_TO_DOUBLE)) *
            (SCATTER.base + SCATTER.ratio * errorPerContrast * (contrast + SCATTER.contrastOfFlat));
        if (error <= maxError && bias.every((levels, channel) => Math.abs(levels - allowed[channel]) <= maxOff))
          continue;
        outliers ??= new Uint8Array(width * height);
        maskRect(outliers, expected, [CELL * left, CELL * top, CELL * side, CELL * side]);
      }
    }
  }
  const bias = sumOf(allowed, Math.abs) / allowed.length;
  return { level: whole.error, bias, contrast: whole.contrast, outliers };
}

/** `SUMS` for each cell, row by row. */
function cellSums({ expected, actual, mask }: PicturePair, { water, feet }: NoiseTolerance): Int32Array {
  const { width, height } = expected;
  const across = Math.ceil(width / CELL);
  const cells = new Int32Array(SUMS.count * across * Math.ceil(height / CELL));
  const theirs = wordsOf(expected);
  const ours = wordsOf(actual);
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = across * Math.floor(y / CELL);
    const above = y > 0 ? width : 0;
    for (let x = 0; x < width; x++, pixel++) {
      const at = SUMS.count * (row + ((x / CELL) | 0));
      if (feet?.[pixel]) cells[at + SUMS.feet]++;
      if (mask?.[pixel] || feet?.[pixel]) continue;
      const their = theirs[pixel];
      const our = ours[pixel];
      cells[at + SUMS.red] += (their & 255) - (our & 255);
      cells[at + SUMS.green] += ((their >> 8) & 255) - ((our >> 8) & 255);
      cells[at + SUMS.blue] += ((their >> 16) & 255) - ((our >> 16) & 255);
      cells[at + SUMS.error] += l1Distance(their, our);
      cells[at + SUMS.contrast] +=
        l1Distance(our, ours[x > 0 ? pixel - 1 : pixel]) + l1Distance(our, ours[pixel - above]);
      cells[at + SUMS.pixels]++;
      if (water?.[pixel]) cells[at + SUMS.water]++;
    }
  }
  return cells;
}
