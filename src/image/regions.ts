import * as z from 'zod';
import { InputError } from '../core/errors.ts';
import { decodeJson, validate } from '../core/json.ts';
import { checkLimit } from '../core/limits.ts';
import { fits, type Picture, type Rect, rectText, sizeText } from './picture.ts';

export interface Region {
  readonly name: string;
  readonly rect: Rect;
}

/** Mean R, G and B of the stored bytes, to four decimals. The keys are those of upstream's `compare-frames.ps1`. */
export interface RegionMeans extends Region {
  readonly original_rgb: readonly number[];
  readonly fparkan_rgb: readonly number[];
}

export const rectSchema = z.tuple(
  [z.int().nonnegative(), z.int().nonnegative(), z.int().positive(), z.int().positive()],
  'expected [x, y, width, height]',
);

const regionsSchema = z
  .array(
    z.object({ name: z.string().trim().min(1, 'a region needs a name'), rect: rectSchema }),
    'expected a list such as [{"name": "wall", "rect": [120, 400, 200, 150]}]',
  )
  .min(1, 'the list of regions is empty');

export function parseRegions(bytes: Uint8Array, fileName: string): Region[] {
  const value = decodeJson(bytes, fileName);
  // PowerShell's ConvertTo-Json writes a list of one as the bare element.
  const isBareRegion = typeof value === 'object' && value !== null && 'rect' in value;
  const regions = validate(regionsSchema, isBareRegion ? [value] : value, fileName);
  checkLimit('regions', regions.length, `${fileName}: the number of regions`);
  return regions;
}

/** Masks do not apply: a region is averaged whole, as upstream does. */
export function regionMeans(regions: readonly Region[], original: Picture, ours: Picture): RegionMeans[] {
  const overhanging = regions.find(({ rect }) => !fits(rect, original));
  if (overhanging) {
    const where = `region "${overhanging.name}", ${rectText(overhanging.rect)}, overhangs the ${sizeText(original)} frame`;
    throw new InputError(`${where}; a rect is x, y, width, height within the viewport`);
  }
  const [originalMeans, ourMeans] = [original, ours].map((picture) => meanColors(picture, regions));
  return regions.map(({ name, rect }, at) => ({
    name,
    rect,
    original_rgb: originalMeans[at],
    fparkan_rgb: ourMeans[at],
  }));
}

/**
 * In one sweep down the picture, however many regions there are and however they overlap. A region's sum is what the
 * totals of its columns gain from its top row to its bottom one.
 */
function meanColors({ width, height, pixels }: Picture, regions: readonly Region[]): number[][] {
  const columnTotals = new Uint32Array(4 * width);
  const sums = regions.map(() => [0, 0, 0]);
  for (let row = 0; row <= height; row++) {
    for (const [index, { rect }] of regions.entries()) {
      const sign = Number(row === rect[1] + rect[3]) - Number(row === rect[1]);
      for (let at = 4 * rect[0]; sign !== 0 && at < 4 * (rect[0] + rect[2]); at += 4) {
        for (let channel = 0; channel < 3; channel++) sums[index][channel] += sign * columnTotals[at + channel];
      }
    }
    for (let at = 0; row < height && at < 4 * width; at++) columnTotals[at] += pixels[4 * width * row + at];
  }
  return sums.map((sum, index) => {
    const [, , columns, rows] = regions[index].rect;
    return sum.map((total) => Number((total / (columns * rows)).toFixed(4)));
  });
}
