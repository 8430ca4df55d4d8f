import { InputError } from '../core/errors.ts';
import { crop, type Picture, type Rect, type Size, sameSize, sizeText } from './picture.ts';

/** One byte a pixel: 1 where the pixel is left out. */
export type Mask = Uint8Array;

/** A pixel of a mask file is painted if any channel reaches this. It is the top bit, so one test covers all three. */
const MIN_PAINTED_LEVEL = 128;

/** What overhangs is dropped, so one rectangle serves frames of several sizes. */
export function maskRect(mask: Mask, size: Size, [x, y, width, height]: Rect): void {
  const [left, right] = [Math.min(x, size.width), Math.min(x + width, size.width)];
  for (let row = y; row < Math.min(y + height, size.height); row++) {
    mask.fill(1, row * size.width + left, row * size.width + right);
  }
}

/** Leaves out what is painted white, or any other bright colour, on the whole screenshot or on its viewport. */
export function maskPainted(mask: Mask, painted: Picture, screen: Size, viewport: Rect, fileName: string): void {
  const cropped = { width: viewport[2], height: viewport[3] };
  if (!sameSize(painted, screen) && !sameSize(painted, cropped)) {
    const sizes = [...new Set([screen, cropped].map(sizeText))].join(' or ');
    throw new InputError(`${fileName}: the mask is ${sizeText(painted)}; it must be ${sizes}, and is never scaled`);
  }
  if (!painted.pixels.some((level, at) => at % 4 < 3 && level >= MIN_PAINTED_LEVEL)) {
    throw new InputError(`${fileName}: the mask leaves nothing out; paint white on black, since alpha is not read`);
  }
  const { pixels } = crop(painted, viewport);
  for (let pixel = 0; pixel < mask.length; pixel++) {
    if ((pixels[4 * pixel] | pixels[4 * pixel + 1] | pixels[4 * pixel + 2]) >= MIN_PAINTED_LEVEL) mask[pixel] = 1;
  }
}

/** What either leaves out. */
export function joinMasks(a: Mask | undefined, b: Mask | undefined): Mask | undefined {
  if (!a || !b) return a ?? b;
  const joined = a.slice();
  for (let pixel = 0; pixel < joined.length; pixel++) joined[pixel] |= b[pixel];
  return joined;
}

/** What both leave out. */
export function sharedMask(a: Mask | undefined, b: Mask | undefined): Mask | undefined {
  return a && b && a.map((value, pixel) => value & b[pixel]);
}

/** The smallest rectangle around the pixels that are set, of which there must be one. */
export function boundsOf(mask: Mask, { width }: Size): Rect {
  const columns = new Uint8Array(width);
  for (let pixel = 0; pixel < mask.length; pixel++) columns[pixel % width] |= mask[pixel];
  const [top, bottom] = [mask.indexOf(1), mask.lastIndexOf(1)].map((pixel) => Math.floor(pixel / width));
  return [columns.indexOf(1), top, columns.lastIndexOf(1) + 1 - columns.indexOf(1), bottom + 1 - top];
}

export function maskedCount(mask: Mask | undefined): number {
  return mask?.filter(Boolean).length ?? 0;
}
