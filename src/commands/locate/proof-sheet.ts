/** The picture by which a person sees whether a camera is right. */
import { LETTER, paintText } from '../../image/lettering.ts';
import { type Picture, wholeOf, wordsOf } from '../../image/picture.ts';
import { resize } from '../../image/resample.ts';
import { sizeAtMost } from '../../locate/target.ts';

const PANEL_SIDE = 640;
const GAP = 4;
const LABEL_HEIGHT = LETTER.height + 2 * GAP;
const SQUARES_ACROSS = 8;
const OPAQUE_BLACK = 0xff000000;
const WHITE = [255, 255, 255];

/** The screenshot, our frame, and a chequerboard of the two, whose edges run on across the squares if the camera is right. */
export function proofSheet(screenshot: Picture, frame: Picture, isFound: boolean): Picture {
  const size = sizeAtMost(screenshot, PANEL_SIDE);
  const [theirs, ours] = [screenshot, frame].map((each) => wordsOf(resize(each, wholeOf(each), size)));
  const squareAt = (at: number): number => Math.floor((at * SQUARES_ACROSS) / size.width);
  const both = theirs.map((word, pixel) =>
    (squareAt(pixel % size.width) + squareAt(Math.floor(pixel / size.width))) % 2 ? ours[pixel] : word,
  );
  const panels = Object.entries({ screenshot: theirs, [isFound ? 'found' : 'not found']: ours, both });
  const [width, height] = [panels.length * (size.width + GAP) - GAP, LABEL_HEIGHT + size.height];
  const words = new Int32Array(width * height).fill(OPAQUE_BLACK);
  const sheet = { width, height, pixels: new Uint8Array(words.buffer) };
  for (const [index, [label, panel]] of panels.entries()) {
    const left = index * (size.width + GAP);
    if (GAP + label.length * LETTER.width <= size.width) paintText(sheet, label, { x: left + GAP, y: GAP }, 1, WHITE);
    for (let row = 0; row < size.height; row++)
      words.set(panel.subarray(row * size.width, (row + 1) * size.width), (LABEL_HEIGHT + row) * width + left);
  }
  return sheet;
}
