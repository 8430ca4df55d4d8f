import { lerp } from './math.ts';

type Corner = readonly number[];

/** The part of a convex polygon where `distanceOf` is not negative. Every number of a corner is interpolated. */
export function clipPolygon(corners: readonly Corner[], distanceOf: (corner: Corner) => number): Corner[] {
  const distances = corners.map(distanceOf);
  const kept: Corner[] = [];
  for (const [i, from] of corners.entries()) {
    const next = (i + 1) % corners.length;
    const [start, end] = [distances[i], distances[next]];
    if (start >= 0) kept.push(from);
    if (start >= 0 !== end >= 0)
      kept.push(from.map((value, k) => lerp(value, corners[next][k], start / (start - end))));
  }
  return kept;
}
