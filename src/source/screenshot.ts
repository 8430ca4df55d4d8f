import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { once } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { linkStatsOf, readInput, reading } from '../core/files.ts';
import type { Capture } from '../game/camera/capture.ts';
import { HUD_MASKS, hudMask } from '../game/hud.ts';
import { readPicture, readWithLoss } from '../image/decode.ts';
import { findFrame, fitAt, mayHoldBars, type Screen, viewportIn } from '../image/find-frame.ts';
import { endingAmong, FOREIGN_ENDINGS, PICTURE_ENDINGS } from '../image/formats.ts';
import { type Loss, lossOfPart } from '../image/loss.ts';
import { type Mask, maskPainted, maskRect } from '../image/mask.ts';
import {
  crop,
  fits,
  type Picture,
  type Rect,
  rectText,
  type Size,
  sameRect,
  sameSize,
  sizeText,
  wholeOf,
} from '../image/picture.ts';
import { parseRegions, type Region } from '../image/regions.ts';
import { resample, resize } from '../image/resample.ts';
import { type ScreenshotFit, screenshotFitText } from '../image/screenshot-fit.ts';
import { screenshotPaths } from './kinds.ts';
import type { CaseOptions } from './options.ts';

/** The parts of a picture that are left out, and those that are averaged. */
export interface Areas {
  readonly mask: Mask | undefined;
  readonly regions: readonly Region[] | undefined;
  readonly notes: readonly string[];
}

export interface Screenshot {
  /** The part that shows the viewport, at the viewport's size. */
  readonly picture: Picture;
  readonly loss?: Loss;
  readonly areas: Areas;
  /** Absent for a screenshot that has the size of the game's screen, and so is only cropped to the viewport. */
  readonly fit?: ScreenshotFit;
}

/** @param render our own picture of the capture, which is asked for only if the frame has to be searched for */
export async function readScreenshot(
  capturePath: string,
  capture: Capture,
  given: CaseOptions,
  render: () => Promise<Picture>,
): Promise<Screenshot> {
  const masks = [...(given.masks ?? []), ...(capture.screenshotHud ? [`hud:${capture.screenshotHud}`] : [])];
  const options = { ...given, masks, screenshotFit: given.screenshotFit ?? capture.screenshotFit ?? undefined };
  const [path, ...others] = findScreenshots(capturePath, capture);
  // The one that is taken may be left over from an earlier attempt.
  const unused = others
    .filter((other) => endingAmong(PICTURE_ENDINGS, other))
    .map((other) => `the screenshot is ${basename(path)}, and not ${basename(other)} beside it`);
  const noted = (areas: Areas, ...notes: string[]): Areas => ({
    ...areas,
    notes: [...unused, ...notes, ...areas.notes],
  });
  const { picture, loss: lossOfFile } = readWithLoss(path);
  const { left, top, width, height } = capture.viewport;
  const screen: Screen = { ...screenOf(capture), viewport: [left, top, width, height] };
  const hasOwnSize = sameSize(picture, screen) && !Array.isArray(options.screenshotFit);
  const isSearched = !hasOwnSize || (options.screenshotFit === undefined && mayHoldBars(picture, screen.viewport));
  const found = isSearched ? await frameIn(picture, screen, options, render) : undefined;
  const rect = found ?? (hasOwnSize ? screen.viewport : undefined);
  if (!rect) {
    throw new InputError(
      `${path}: the screenshot is ${sizeText(picture)} where ${sizeText(screen)} was expected, and no part of it ` +
        `clearly shows all that this capture draws. It may belong to another capture, or have lost its edges. ${FIT_REMEDY}`,
    );
  }
  const isAsExpected = hasOwnSize && sameRect(rect, screen.viewport);
  if (!fits(rect, picture)) {
    throw new InputError(
      `${path}: the screenshot is ${sizeText(picture)}, which does not hold the frame, ${rectText(rect)}. ${FIT_REMEDY}`,
    );
  }
  const loss = lossOfPart(lossOfFile, rect, { width, height });
  if (isAsExpected) return { picture: crop(picture, rect), loss, areas: noted(readAreas(options, screen, rect)) };

  const fit = fitAt(rect, picture, screen);
  // Scaling the whole screen first keeps a viewport in place whose edges fall within pixels.
  const isWhole = sameRect(rect, viewportIn(wholeOf(picture), screen));
  const cut = (each: Picture): Picture =>
    isWhole ? crop(resize(each, wholeOf(each), screen), screen.viewport) : resize(each, rect, { width, height });
  const paintedAt = (maskPath: string): Picture => {
    const painted = readPicture(maskPath);
    return sameSize(painted, picture) && !sameSize(painted, capture.viewport) ? cut(painted) : painted;
  };
  // The HUD is stretched over the whole screen, and a screenshot that is taken as it is shows how large that is.
  const areas = readAreas(options, fit.kind === 'cropped' ? picture : screen, screen.viewport, paintedAt);
  const note = screenshotFitText(fit, { width, height });
  return { picture: cut(picture), loss, fit, areas: noted(areas, note) };
}

const FIT_REMEDY =
  'Say where the frame lies: --screenshot-fit scale if it fills the screenshot, --screenshot-fit crop if it is ' +
  'at its own place and size, or else --screenshot-fit X,Y,WIDTH,HEIGHT';

async function frameIn(
  picture: Picture,
  screen: Screen,
  { screenshotFit, flip, explain }: CaseOptions,
  render: () => Promise<Picture>,
): Promise<Rect | undefined> {
  if (screenshotFit === 'crop') return screen.viewport;
  if (screenshotFit === 'scale') return viewportIn(wholeOf(picture), screen);
  const found = screenshotFit ?? findFrame(picture, resample(await render(), { flip }), screen);
  // Our frame is not recognised from another camera, which `--explain` can find once the screenshot is scaled.
  const hasShape = Math.abs((picture.width * screen.height) / screen.width - picture.height) < 1;
  return found ?? (explain && hasShape ? viewportIn(wholeOf(picture), screen) : undefined);
}

/** A capture that names a screenshot has one, so that losing the file is an error and not another comparison. */
export function hasScreenshot(capturePath: string, capture: Capture): boolean {
  return capture.nativeFramePng !== null || screenshotsOnDisk(capturePath, capture).length > 0;
}

function findScreenshots(capturePath: string, capture: Capture): string[] {
  const paths = screenshotsOnDisk(capturePath, capture);
  if (paths.length > 0) return paths;
  const names = screenshotPaths(capturePath, capture.nativeFramePng, ['.png']).map((each) => basename(each));
  throw new InputError(
    `${capturePath}: no screenshot beside it; looked for ${names.join(' and ')}, and for a JPEG, BMP or WebP of that name`,
  );
}

/** The one to take comes first. */
function screenshotsOnDisk(capturePath: string, { nativeFramePng }: Capture): string[] {
  const folder = dirname(capturePath);
  const endings = [...PICTURE_ENDINGS, ...FOREIGN_ENDINGS];
  // The names come from Windows, where letter case never mattered.
  const listing = once(
    () => new Map(reading(folder, () => readdirSync(folder)).map((name) => [foldName(name), name] as const)),
  );
  const names = screenshotPaths(capturePath, nativeFramePng, endings).map((path) => basename(path));
  for (const [at, name] of names.entries()) {
    const onDisk = linkStatsOf(join(folder, name)) ? name : listing().get(foldName(name));
    if (!onDisk) continue;
    // Listing the folder for each capture would take the square of their number, so the others are asked for by name.
    const others = names.slice(at + 1).filter((other) => linkStatsOf(join(folder, other)));
    return [onDisk, ...others.filter((other) => foldName(other) !== foldName(onDisk))].map((each) =>
      join(folder, each),
    );
  }
  return [];
}

/** The game's whole screen. Where a capture does not say, the game has centred its viewport in it. */
export function screenOf({ screen, viewport }: Pick<Capture, 'screen' | 'viewport'>): Size {
  return screen ?? { width: 2 * viewport.left + viewport.width, height: 2 * viewport.top + viewport.height };
}

export function readAreas(
  { masks = [], regions }: CaseOptions,
  screen: Size,
  viewport: Rect,
  paintedAt = readPicture,
): Areas {
  return {
    mask: masks.length > 0 ? readMask(masks, screen, viewport, paintedAt) : undefined,
    regions: regions === undefined ? undefined : parseRegions(readInput(regions, 'jsonBytes'), regions),
    notes: masks.some((mask) => String(mask).startsWith('hud:') && mask !== 'hud:briefing') ? [HUD_MASKS.caveat] : [],
  };
}

function readMask(
  masks: readonly (Rect | string)[],
  screen: Size,
  viewport: Rect,
  paintedAt: typeof readPicture,
): Mask {
  const [, , width, height] = viewport;
  const mask = new Uint8Array(width * height);
  for (const each of masks) {
    const hud = HUD_MASKS.names.find((name) => each === `hud:${name}`);
    if (hud) for (const rect of hudMask(hud, screen, viewport)) maskRect(mask, { width, height }, rect);
    else if (typeof each === 'string') maskPainted(mask, paintedAt(each), screen, viewport, each);
    else if (each[0] < width && each[1] < height) maskRect(mask, { width, height }, each);
    else
      throw new InputError(`the mask ${rectText(each)} lies wholly outside the ${sizeText({ width, height })} frame`);
  }
  if (!mask.includes(0)) throw new InputError('the masks leave out every pixel');
  return mask;
}
