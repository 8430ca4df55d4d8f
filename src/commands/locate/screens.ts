/** The ways in which a screenshot may hold the game's screen, each with the user's masks. */
import { InputError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { readPicture } from '../../image/decode.ts';
import { onlyColorOf } from '../../image/metrics.ts';
import { crop, fits, type Picture, type Rect, rectText, sameSize, sizeText, wholeOf } from '../../image/picture.ts';
import { resize } from '../../image/resample.ts';
import { screensIn } from '../../locate/screen.ts';
import type { MaskedPicture } from '../../locate/target.ts';
import type { CaseOptions } from '../../source/options.ts';
import { readAreas } from '../../source/screenshot.ts';

/** A smaller screen has too little detail to tell one camera from another. */
const MIN_SIDE = 90;
/** The longer side is at most so many times the shorter, as on three monitors side by side. */
const MAX_ASPECT = 6;
/** Wide monitors and videos often stretch the game's usual screen to a shape between these. */
const STRETCH = { from: 4 / 3, least: 1.55, most: 1.8 };

export interface PlacedScreen extends MaskedPicture {
  /** In the screenshot. It is wider than `picture` if that was stretched. */
  readonly rect: Rect;
}

const isLargeEnough = ([, , width, height]: Rect): boolean =>
  Math.min(width, height) >= Math.max(MIN_SIDE, Math.max(width, height) / MAX_ASPECT);

/** The likeliest first. */
export function screensOf(path: string, screenshot: Picture, { screenshotFit, masks }: CaseOptions): PlacedScreen[] {
  const given = typeof screenshotFit === 'string' ? wholeOf(screenshot) : screenshotFit;
  if (given && !fits(given, screenshot))
    throw new InputError(`${path} is ${sizeText(screenshot)}, which does not hold --screenshot-fit ${rectText(given)}`);
  const rects = given ? [given] : screensIn(screenshot);
  if (!rects.some(isLargeEnough)) {
    const [, , width, height] = rects[rects.length - 1];
    throw new InputError(
      `${path}: the game's screen is ${sizeText({ width, height })}. To find a camera, its shorter side needs at least ${MIN_SIDE} pixels, and 1/${MAX_ASPECT} of the longer one`,
    );
  }
  const color = onlyColorOf(screenshot, undefined);
  if (color) throw new InputError(`${path} is blank: every pixel is ${color}`);

  // A mask that counts in the frame's pixels would lie elsewhere in a stretched one.
  const mayBeStretched = screenshotFit !== 'crop' && (masks ?? []).every((mask) => String(mask).startsWith('hud:'));
  return rects.filter(isLargeEnough).flatMap((rect) => {
    const [, , width, height] = rect;
    checkLimit('viewportSide', Math.max(width, height), `${path}: the longer side`);
    const isWide = mayBeStretched && width >= STRETCH.least * height && width <= STRETCH.most * height;
    const cuts = [
      (each: Picture): Picture => crop(each, rect),
      (each: Picture): Picture => resize(each, rect, { width: Math.round(STRETCH.from * height), height }),
    ];
    return cuts.slice(0, isWide ? 2 : 1).map((cut) => {
      const picture = cut(screenshot);
      const { mask } = readAreas({ masks }, picture, wholeOf(picture), (maskPath) => {
        const painted = readPicture(maskPath);
        return sameSize(painted, screenshot) ? cut(painted) : painted;
      });
      return { rect, picture, mask: mask ?? new Uint8Array(picture.width * picture.height) };
    });
  });
}
