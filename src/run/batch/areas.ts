import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { type Mask, maskPainted, maskRect } from '../../image/mask.ts';
import type { Rect, Size } from '../../image/picture.ts';
import { parseRegions, type Region } from '../../image/regions.ts';
import { readPicture } from './read-picture.ts';

export interface AreaOptions {
  /** What to leave out: rectangles within the viewport, and paths of PNGs. */
  readonly masks?: readonly (Rect | string)[];
  /** The path of a regions file. */
  readonly regions?: string;
}

export interface Areas {
  readonly mask: Mask | undefined;
  readonly regions: readonly Region[] | undefined;
}

/** The parts of a screenshot's viewport that are left out, and those that are averaged. */
export function readAreas({ masks = [], regions }: AreaOptions, screen: Size, viewport: Rect): Areas {
  return {
    mask: masks.length > 0 ? readMask(masks, screen, viewport) : undefined,
    regions: regions === undefined ? undefined : parseRegions(readInput(regions, 'jsonBytes'), regions),
  };
}

export function areaFiles({ masks = [], regions }: AreaOptions): string[] {
  return [...masks, regions].filter((path) => typeof path === 'string');
}

function readMask(masks: readonly (Rect | string)[], screen: Size, viewport: Rect): Mask {
  const [, , width, height] = viewport;
  const mask = new Uint8Array(width * height);
  for (const each of masks) {
    if (typeof each === 'string') maskPainted(mask, readPicture(each), screen, viewport, each);
    else maskRect(mask, { width, height }, each);
  }
  if (!mask.includes(0)) throw new InputError('the masks leave out every pixel');
  return mask;
}
