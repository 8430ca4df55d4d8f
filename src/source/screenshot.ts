import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { once } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { linkStatsOf, readInput, reading } from '../core/files.ts';
import type { Capture } from '../game/camera/capture.ts';
import { HUD_MASKS, hudMask } from '../game/hud.ts';
import { readPicture } from '../image/decode.ts';
import { FOREIGN_ENDINGS, PICTURE_ENDINGS } from '../image/formats.ts';
import { type Mask, maskPainted, maskRect } from '../image/mask.ts';
import { crop, fits, type Picture, type Rect, rectText, type Size, sameSize, sizeText } from '../image/picture.ts';
import { parseRegions, type Region } from '../image/regions.ts';
import { resize } from '../image/resize.ts';
import { screenshotPaths } from './kinds.ts';
import type { CaseOptions } from './options.ts';

/** A screenshot this much larger than expected is more likely scaled than a picture with a border. */
const SUSPECT_SCALE = 1.2;

/** The parts of a picture that are left out, and those that are averaged. */
export interface Areas {
  readonly mask: Mask | undefined;
  readonly regions: readonly Region[] | undefined;
  readonly notes: readonly string[];
}

export interface Screenshot extends Areas {
  /** Cropped to the viewport. */
  readonly expected: Picture;
}

export function readScreenshot(capturePath: string, capture: Capture, options: CaseOptions): Screenshot {
  const path = findScreenshot(capturePath, capture);
  const { left, top, width, height } = capture.viewport;
  const viewport: Rect = [left, top, width, height];
  const screen = fitted(readPicture(path), path, capture, options);
  if (!fits(viewport, screen)) {
    const cause = `which does not hold the viewport, ${rectText(viewport)}`;
    throw new InputError(
      `${path}: the screenshot is ${sizeText(screen)}, ${cause}. If it was scaled, pass --screenshot-fit scale`,
    );
  }
  return { expected: crop(screen, viewport), ...readAreas(options, screen, viewport) };
}

/** The screenshot at the size of the game's own screen. A wrapper such as dgVoodoo can force another resolution. */
function fitted(
  picture: Picture,
  path: string,
  { screen, viewport }: Capture,
  { screenshotFit }: CaseOptions,
): Picture {
  const expected = screenOf({ screen, viewport });
  if (screenshotFit === 'crop' || sameSize(picture, expected)) return picture;
  if (screenshotFit === 'scale') return resize(picture, expected);
  const scales = [picture.width / expected.width, picture.height / expected.height];
  if (!screen && (Math.min(...scales) <= 1 || Math.max(...scales) < SUSPECT_SCALE)) return picture;
  const origin = screen ? `was taken at ${sizeText(screen)}` : `the viewport suggests ${sizeText(expected)}`;
  throw new InputError(
    `${path}: the screenshot is ${sizeText(picture)}, but ${origin}. It was probably scaled, or a wrapper forced the resolution: ` +
      'pass --screenshot-fit scale to measure it at that size, or --screenshot-fit crop to cut the viewport out of it as it is',
  );
}

/** A capture that names a screenshot has one, so that losing the file is an error and not another comparison. */
export function hasScreenshot(capturePath: string, capture: Capture): boolean {
  return capture.nativeFramePng !== null || screenshotOnDisk(capturePath, capture) !== undefined;
}

function findScreenshot(capturePath: string, capture: Capture): string {
  const path = screenshotOnDisk(capturePath, capture);
  if (path) return path;
  const names = screenshotPaths(capturePath, capture.nativeFramePng, ['.png']).map((each) => basename(each));
  throw new InputError(
    `${capturePath}: no screenshot beside it; looked for ${names.join(' and ')}, and for a JPEG, BMP or WebP of that name`,
  );
}

function screenshotOnDisk(capturePath: string, { nativeFramePng }: Capture): string | undefined {
  const folder = dirname(capturePath);
  const endings = [...PICTURE_ENDINGS, ...FOREIGN_ENDINGS];
  // The names come from Windows, where letter case never mattered.
  const listing = once(
    () => new Map(reading(folder, () => readdirSync(folder)).map((name) => [foldName(name), name] as const)),
  );
  for (const name of screenshotPaths(capturePath, nativeFramePng, endings).map((path) => basename(path))) {
    const onDisk = linkStatsOf(join(folder, name)) ? name : listing().get(foldName(name));
    if (onDisk) return join(folder, onDisk);
  }
  return undefined;
}

/** The game's whole screen. Where a capture does not say, the game has centred its viewport in it. */
export function screenOf({ screen, viewport }: Pick<Capture, 'screen' | 'viewport'>): Size {
  return screen ?? { width: 2 * viewport.left + viewport.width, height: 2 * viewport.top + viewport.height };
}

export function readAreas({ masks = [], regions }: CaseOptions, screen: Size, viewport: Rect): Areas {
  return {
    mask: masks.length > 0 ? readMask(masks, screen, viewport) : undefined,
    regions: regions === undefined ? undefined : parseRegions(readInput(regions, 'jsonBytes'), regions),
    notes: masks.some((mask) => String(mask).startsWith('hud:')) ? [HUD_MASKS.caveat] : [],
  };
}

function readMask(masks: readonly (Rect | string)[], screen: Size, viewport: Rect): Mask {
  const [, , width, height] = viewport;
  const mask = new Uint8Array(width * height);
  for (const each of masks) {
    const hud = HUD_MASKS.names.find((name) => each === `hud:${name}`);
    if (hud) for (const rect of hudMask(hud, screen, viewport)) maskRect(mask, { width, height }, rect);
    else if (typeof each === 'string') maskPainted(mask, readPicture(each), screen, viewport, each);
    else if (each[0] < width && each[1] < height) maskRect(mask, { width, height }, each);
    else
      throw new InputError(`the mask ${rectText(each)} lies wholly outside the ${sizeText({ width, height })} frame`);
  }
  if (!mask.includes(0)) throw new InputError('the masks leave out every pixel');
  return mask;
}
