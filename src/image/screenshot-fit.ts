/** Where a frame lies in a screenshot of another size. The browser runs this too, so it imports nothing of Node. */
import { type Rect, rectText, type Size, sameSize, sizeText } from './picture.ts';

export const SCREENSHOT_FIT_KINDS = ['cropped', 'scaled', 'stretched', 'bars', 'border'] as const;

export interface ScreenshotFit {
  readonly kind: (typeof SCREENSHOT_FIT_KINDS)[number];
  /** The viewport, in the screenshot's pixels. */
  readonly rect: Rect;
  /** Of the whole screenshot. */
  readonly size: Size;
}

export const SCREENSHOT_FIT_WORDS: Record<ScreenshotFit['kind'], string> = {
  cropped: 'at its own place and size',
  scaled: 'scaled',
  stretched: 'stretched',
  bars: 'between bars',
  border: 'inside a border',
};

/** It names no file, so that a batch of like screenshots says it once. */
export function screenshotFitText({ kind, rect, size }: ScreenshotFit, frame: Size): string {
  const place = `a screenshot of ${sizeText(size)} has its frame ${SCREENSHOT_FIT_WORDS[kind]}, ${rectText(rect)}`;
  return sameSize(frame, { width: rect[2], height: rect[3] })
    ? `${place}; that is what is measured`
    : `${place}; that is measured at ${sizeText(frame)}, and scaling adds some error of its own`;
}
