/** Finds an upright rectangle of error, as a panel of a HUD gives even where its edge is soft and nothing in a scene does. */
import type { PicturePair } from '../../image/metrics.ts';
import type { Rect, Size } from '../../image/picture.ts';

/** A panel is at least this many pixels each way. */
const MIN_SIDE = 14;
/** Its rows and columns are those with this share of the wrong pixels of the fullest. */
const MIN_OF_FULLEST = 0.6;
/** Each side is tested along a line this many pixels inside it, and one as far outside. */
const MARGIN = 3;
/** The share of wrong pixels that the inner line needs, and that the outer one may have. */
const MIN_WRONG_INSIDE = 0.7;
const MAX_WRONG_OUTSIDE = 0.25;
/** With more of its sides between two of our objects, it is the outline of one of them. */
const MAX_BETWEEN_SEGMENTS = 0.6;

/** @param segments as in `OverlayClues` */
export function panelWithin(
  bounds: Rect,
  { expected: size, mask }: PicturePair,
  differences: Uint8Array,
  threshold: number,
  segments: Int32Array | undefined,
): Rect | undefined {
  if (Math.min(bounds[2], bounds[3]) < MIN_SIDE) return undefined;
  const counts = [new Int32Array(bounds[2]), new Int32Array(bounds[3])];
  for (let y = 0; y < bounds[3]; y++) {
    for (let x = 0, pixel = (bounds[1] + y) * size.width + bounds[0]; x < bounds[2]; x++, pixel++) {
      if (differences[pixel] <= threshold) continue;
      counts[0][x]++;
      counts[1][y]++;
    }
  }
  const ranges = counts.map((profile, axis) => {
    const least = MIN_OF_FULLEST * profile.reduce((most, count) => Math.max(most, count));
    const isFull = (count: number): boolean => count >= least;
    return [bounds[axis] + profile.findIndex(isFull), bounds[axis] + profile.findLastIndex(isFull)];
  });
  if (ranges.some(([first, last]) => last - first + 1 < MIN_SIDE)) return undefined;

  const [lengths, steps] = [
    [size.width, size.height],
    [1, size.width],
  ];
  const outline = { all: 0, between: 0 };
  const hasSides = (axis: number): boolean => {
    const [first, last] = ranges[1 - axis];
    // A side along the picture's own has no outside, and is not tested.
    const sides = ranges[axis]
      .map((place, end) => [place - (2 * end - 1) * MARGIN, place + (2 * end - 1) * MARGIN])
      .filter(([, outer]) => outer >= 0 && outer < lengths[axis]);
    const isSide = ([inner, outer]: number[]): boolean => {
      const sums = { all: 0, inside: 0, outside: 0, between: 0 };
      for (let along = first; along <= last; along++) {
        const [within, beyond] = [inner, outer].map((place) => place * steps[axis] + along * steps[1 - axis]);
        if (mask?.[within] || mask?.[beyond]) continue;
        sums.all++;
        sums.inside += Number(differences[within] > threshold);
        // A soft edge still has a tail there.
        sums.outside += Number(differences[beyond] > Math.max(threshold, differences[within] / 3));
        sums.between += Number(segments?.[within] !== segments?.[beyond]);
      }
      const { all, inside, outside, between } = sums;
      outline.all += all;
      outline.between += between;
      return inside > MIN_WRONG_INSIDE * all && outside <= MAX_WRONG_OUTSIDE * all;
    };
    return sides.length > 0 && sides.every(isSide);
  };
  if (!hasSides(0) || !hasSides(1) || outline.between > MAX_BETWEEN_SEGMENTS * outline.all) return undefined;
  const [[left, right], [top, bottom]] = ranges;
  return grown([left, top, right + 1 - left, bottom + 1 - top], MARGIN - 1, size);
}

/** Larger by `margin` on each side, as far as the picture goes. */
export function grown([x, y, width, height]: Rect, margin: number, size: Size): Rect {
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  return [left, top, Math.min(size.width, x + width + margin) - left, Math.min(size.height, y + height + margin) - top];
}
