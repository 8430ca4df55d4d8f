/** The screenshot at the sizes that a search works at, with what is left out of it. */
import { type HudMaskName, hudMask } from '../game/hud.ts';
import { lumaAt } from '../image/luma.ts';
import { type Mask, maskRect } from '../image/mask.ts';
import { type Picture, type Size, wholeOf } from '../image/picture.ts';
import { resample, resize } from '../image/resample.ts';

export interface MaskedPicture {
  readonly picture: Picture;
  readonly mask: Mask;
}

/** A field of view goes with a layout of the HUD, and so with a mask. */
export type TargetByFov = (fov: number) => MaskedPicture;

export function sizeAtMost({ width, height }: Size, longerSide: number): Size {
  const scale = Math.min(1, longerSide / Math.max(width, height));
  return { width: Math.max(1, Math.round(scale * width)), height: Math.max(1, Math.round(scale * height)) };
}

/** As the game would have drawn it at a smaller size. A new pixel is left out if more than `maxMasked` of it is. */
export function scaledDown({ picture, mask }: MaskedPicture, longerSide: number, maxMasked: number = 0): MaskedPicture {
  const size = sizeAtMost(picture, longerSide);
  if (size.width === picture.width) return { picture, mask };
  const [across, down] = [size.width / picture.width, size.height / picture.height];
  const shares = new Float32Array(size.width * size.height);
  for (let pixel = 0; pixel < mask.length; pixel++) {
    const [x, y] = [pixel % picture.width, Math.floor(pixel / picture.width)];
    if (mask[pixel]) shares[Math.floor(y * down) * size.width + Math.floor(x * across)] += across * down;
  }
  // Direct3D samples a pixel at its top left corner, and scaling at its middle.
  const shift = (1 - across) / 2;
  return {
    picture: resample(resize(picture, wholeOf(picture), size), { shift: [shift, shift] }),
    mask: Uint8Array.from(shares, (share) => Number(share > maxMasked)),
  };
}

/**
 * In grey, with what is masked filled smoothly from around it by the pull-push method. A HUD's hard edges would otherwise
 * leak into every smaller copy, and drown a dim scene.
 */
export function inpainted({ picture, mask }: MaskedPicture): Picture {
  const { width, height, pixels } = picture;
  const levels = new Float32Array(mask.length);
  for (let pixel = 0; pixel < mask.length; pixel++)
    levels[pixel] = mask[pixel] ? Number.NaN : lumaAt(pixels, 4 * pixel);
  fillHoles(levels, picture);
  const words = new Uint32Array(mask.length);
  for (let pixel = 0; pixel < mask.length; pixel++) words[pixel] = 0xff000000 + 0x010101 * Math.round(levels[pixel]);
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

/** A hole is NaN, and takes the mean of the smallest block around it that has a value. */
function fillHoles(levels: Float32Array, { width, height }: Size): void {
  if (levels.length === 1 || !levels.includes(Number.NaN)) return;
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const [means, counts] = [0, 1].map(() => new Float32Array(half.width * half.height));
  const blockOf = (pixel: number): number => ((pixel / width) >> 1) * half.width + ((pixel % width) >> 1);
  for (let pixel = 0; pixel < levels.length; pixel++) {
    if (Number.isNaN(levels[pixel])) continue;
    means[blockOf(pixel)] += levels[pixel];
    counts[blockOf(pixel)]++;
  }
  for (let block = 0; block < means.length; block++) means[block] /= counts[block];
  fillHoles(means, half);
  for (let pixel = 0; pixel < levels.length; pixel++)
    if (Number.isNaN(levels[pixel])) levels[pixel] = means[blockOf(pixel)];
}

export function withHud({ picture, mask }: MaskedPicture, hud: HudMaskName | null): MaskedPicture {
  const wider = mask.slice();
  for (const rect of hud ? hudMask(hud, picture, wholeOf(picture)) : []) maskRect(wider, picture, rect);
  return { picture, mask: wider };
}
