/**
 * Tests whether all that is left between two pictures is noise. Noise keeps the mean colour of every small area, and is
 * about as strong wherever the picture has as much contrast. A real difference breaks one of the two somewhere.
 */
import { type Mask, maskRect } from '../../image/mask.ts';
import { l1Distance, type PicturePair } from '../../image/metrics.ts';
import { wordsOf } from '../../image/picture.ts';

/** Sums are taken over squares of this side, and tested over windows of squares that overlap by half. */
const CELL = 4;
/**
 * How far the mean colour of a window may be off, in levels: a base, a share of the picture's mean error, and a share of
 * the window's contrast, since an edge may fall a pixel further on.
 */
const WINDOWS = [
  { cells: 2, base: 3, perError: 3, perContrast: 0.4 },
  { cells: 6, base: 1.1, perError: 0.9, perContrast: 0.09 },
];
/** A window's error may be this many times what is usual at its contrast, and this many levels more. */
const SCATTER = { ratio: 4, base: 2, contrastOfFlat: 2 };

export interface Floor {
  /** The mean error. */
  readonly level: number;
  /** The mean difference between neighbouring pixels of our picture. */
  readonly contrast: number;
  /** The windows that noise does not account for, if there are any. */
  readonly outliers?: Mask;
}

const SUMS = { red: 0, green: 1, blue: 2, error: 3, contrast: 4, pixels: 5, count: 6 };

interface NoiseTolerance {
  /** By how many levels a channel may be off all over the picture. */
  readonly maxBias: number;
  /** A factor on what each window is allowed. */
  readonly leeway: number;
  /** Levels by which a window's mean colour may be off besides. */
  readonly rounding: number;
}

export function floorOf({ expected, actual, mask }: PicturePair, { maxBias, leeway, rounding }: NoiseTolerance): Floor {
  const { width, height } = expected;
  const [across, down] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const cells = new Int32Array(SUMS.count * across * down);
  const [theirs, ours] = [wordsOf(expected), wordsOf(actual)];
  for (let y = 0, pixel = 0; y < height; y++) {
    const [row, above] = [across * Math.floor(y / CELL), y > 0 ? width : 0];
    for (let x = 0; x < width; x++, pixel++) {
      if (mask?.[pixel]) continue;
      const at = SUMS.count * (row + Math.floor(x / CELL));
      for (let channel = 0; channel < 3; channel++)
        cells[at + channel] += expected.pixels[4 * pixel + channel] - actual.pixels[4 * pixel + channel];
      cells[at + SUMS.error] += l1Distance(theirs[pixel], ours[pixel]);
      cells[at + SUMS.contrast] +=
        l1Distance(ours[pixel], ours[x > 0 ? pixel - 1 : pixel]) + l1Distance(ours[pixel], ours[pixel - above]);
      cells[at + SUMS.pixels]++;
    }
  }
  const meansOf = (
    left: number,
    top: number,
    side: number,
  ): { bias: number[]; error: number; contrast: number; pixels: number } => {
    const sums = [0, 0, 0, 0, 0, 0];
    for (let y = top; y < Math.min(top + side, down); y++) {
      const end = SUMS.count * (y * across + Math.min(left + side, across));
      for (let at = SUMS.count * (y * across + left); at < end; at += SUMS.count)
        for (let sum = 0; sum < SUMS.count; sum++) sums[sum] += cells[at + sum];
    }
    const [red, green, blue, error, contrast, pixels] = sums;
    return {
      bias: [red / pixels, green / pixels, blue / pixels],
      error: error / (3 * pixels),
      contrast: contrast / (6 * pixels),
      pixels,
    };
  };

  const whole = meansOf(0, 0, Math.max(across, down));
  const allowed = whole.bias.map((levels) => Math.min(Math.max(levels, -maxBias), maxBias));
  const errorPerContrast = whole.error / (whole.contrast + SCATTER.contrastOfFlat);
  let outliers: Mask | undefined;
  for (const { cells: side, base, perError, perContrast } of WINDOWS) {
    for (let top = 0; top < down; top += side / 2) {
      for (let left = 0; left < across; left += side / 2) {
        const { bias, error, contrast, pixels } = meansOf(left, top, side);
        if (2 * pixels < (side * CELL) ** 2) continue;
        const maxOff = rounding + leeway * (base + perError * whole.error + perContrast * contrast);
        const maxError =
          leeway * (SCATTER.base + SCATTER.ratio * errorPerContrast * (contrast + SCATTER.contrastOfFlat));
        if (error <= maxError && bias.every((levels, channel) => Math.abs(levels - allowed[channel]) <= maxOff))
          continue;
        outliers ??= new Uint8Array(width * height);
        maskRect(outliers, expected, [CELL * left, CELL * top, CELL * side, CELL * side]);
      }
    }
  }
  return { level: whole.error, contrast: whole.contrast, outliers };
}
