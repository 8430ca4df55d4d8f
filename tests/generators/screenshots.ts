/** Frames as wrappers and windows show them. */
import type { Picture, Rect } from '../../src/image/picture.ts';

type ColorAround = (x: number, y: number, frame: Rect) => number[];

export const BLACK = [0, 0, 0];

/** A bevelled border of 4 pixels and a title bar of 19, on a desktop. */
export const windowColor: ColorAround = (x, y, [left, top, width, height]) => {
  const ring = Math.max(left - x, x + 1 - left - width, top - 19 - y, y + 1 - top - height);
  if (ring <= 0) return [10, 36, 106];
  return ring > 4 ? [0, 128, 128] : Array(3).fill([212, 212, 255, 128][ring - 1]);
};

/** The frame, scaled bilinearly to `rect`, in a picture of `size`. */
export function laidOut(
  frame: Picture,
  [width, height]: readonly number[],
  rect: Rect,
  colorAround: ColorAround = () => BLACK,
): Picture {
  const tapsOf = (at: number, axis: 0 | 1, length: number): number[] => {
    const place = Math.min(Math.max(((at - rect[axis] + 0.5) * length) / rect[axis + 2] - 0.5, 0), length - 1);
    return [Math.floor(place), Math.ceil(place), place % 1];
  };
  const pixels = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0; y < height; y++) {
    const [above, below, down] = tapsOf(y, 1, frame.height);
    for (let x = 0; x < width; x++) {
      const [left, right, across] = tapsOf(x, 0, frame.width);
      const isInside = x >= rect[0] && y >= rect[1] && x < rect[0] + rect[2] && y < rect[1] + rect[3];
      for (let channel = 0; channel < 3; channel++) {
        const inRow = (row: number): number =>
          (1 - across) * frame.pixels[4 * (row * frame.width + left) + channel] +
          across * frame.pixels[4 * (row * frame.width + right) + channel];
        pixels[4 * (y * width + x) + channel] = isInside
          ? Math.round((1 - down) * inRow(above) + down * inRow(below))
          : colorAround(x, y, rect)[channel];
      }
    }
  }
  return { width, height, pixels };
}
