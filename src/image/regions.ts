import { z } from 'zod';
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
export function regionMeans({ name, rect }: Region, original: Picture, ours: Picture): RegionMeans {
  if (!fits(rect, original)) {
    const where = `region "${name}", ${rectText(rect)}, overhangs the ${sizeText(original)} frame`;
    throw new InputError(`${where}; a rect is x, y, width, height within the viewport`);
  }
  return { name, rect, original_rgb: meanColor(original, rect), fparkan_rgb: meanColor(ours, rect) };
}

function meanColor(picture: Picture, [x, y, width, height]: Rect): number[] {
  return [0, 1, 2].map((channel) => {
    let sum = 0;
    for (let row = y; row < y + height; row++) {
      const start = 4 * (row * picture.width + x);
      for (let at = start + channel; at < start + 4 * width; at += 4) sum += picture.pixels[at];
    }
    return Number((sum / (width * height)).toFixed(4));
  });
}
