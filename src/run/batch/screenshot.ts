import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Capture } from '../../game/camera/capture.ts';
import { crop, fits, type Picture, type Rect, rectText, sameSize, sizeText } from '../../image/picture.ts';
import { screenshotPaths } from '../file-names.ts';
import { type AreaOptions, type Areas, readAreas } from './areas.ts';
import { readPicture } from './read-picture.ts';

export interface Screenshot extends Areas {
  /** Cropped to the viewport. */
  readonly expected: Picture;
}

export function readScreenshot(capturePath: string, capture: Capture, options: AreaOptions): Screenshot {
  const path = findScreenshot(capturePath, capture);
  const screen = readPicture(path);
  const { left, top, width, height } = capture.viewport;
  const viewport: Rect = [left, top, width, height];
  const refuse = (cause: string): InputError =>
    new InputError(`${path}: the screenshot is ${sizeText(screen)}, ${cause}; it must not be cropped or scaled`);
  if (capture.screen && !sameSize(screen, capture.screen)) throw refuse(`but was taken at ${sizeText(capture.screen)}`);
  if (!fits(viewport, screen)) throw refuse(`which does not hold the viewport, ${rectText(viewport)}`);
  return { expected: crop(screen, viewport), ...readAreas(options, screen, viewport) };
}

function findScreenshot(capturePath: string, { nativeFramePng }: Capture): string {
  const folder = dirname(capturePath);
  const names = screenshotPaths(capturePath, nativeFramePng).map((path) => basename(path));
  for (const name of names) {
    // The names come from Windows, where letter case never mattered.
    const onDisk = existsSync(join(folder, name))
      ? name
      : readdirSync(folder).find((each) => each.toLowerCase() === name.toLowerCase());
    if (onDisk) return join(folder, onDisk);
  }
  throw new InputError(`${capturePath}: no screenshot beside it; looked for ${names.join(' and ')}`);
}
