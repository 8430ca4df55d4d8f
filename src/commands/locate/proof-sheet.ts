/** The picture by which a person sees whether a camera is right. */

import { bytesOf } from '../../core/collections.ts';
import { labelledSheet } from '../../image/lettering.ts';
import { type Picture, wholeOf, wordsOf } from '../../image/picture.ts';
import { resize } from '../../image/resample.ts';
import { sizeAtMost } from '../../locate/target.ts';

const PANEL_SIDE = 640;
const SQUARES_ACROSS = 8;

/** The screenshot, our frame, and a chequerboard of the two, whose edges run on across the squares if the camera is right. */
export function proofSheet(screenshot: Picture, frame: Picture, isFound: boolean): Picture {
  const size = sizeAtMost(screenshot, PANEL_SIDE);
  const [theirs, ours] = [screenshot, frame].map((each) => wordsOf(resize(each, wholeOf(each), size)));
  const squareAt = (at: number): number => Math.floor((at * SQUARES_ACROSS) / size.width);
  const both = theirs.map((word, pixel) =>
    (squareAt(pixel % size.width) + squareAt(Math.floor(pixel / size.width))) % 2 ? ours[pixel] : word,
  );
  const panels = Object.entries({ screenshot: theirs, [isFound ? 'found' : 'not found']: ours, both }).map(
    ([label, words]) => ({ label, picture: { ...size, pixels: bytesOf(words) } }),
  );
  return labelledSheet(panels, { ...size, columns: panels.length, dot: 1, margin: 4 });
}
