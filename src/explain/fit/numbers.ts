/** Arithmetic that the fits share. */
import { largestBy } from '../../core/collections.ts';

/** Multiples of this, modulo 1, spread evenly and never repeat, so samples taken by them follow no pattern in a picture. */
export const GOLDEN_RATIO_FRACTION = 0.618;

/** The first of the items with the lowest cost. There must be at least one. */
export function minBy<Item>(items: readonly Item[], costOf: (item: Item) => number): Item {
  return largestBy(items, (item) => -costOf(item)) as Item;
}

/** Rounded as a remedy prints it. Adding 0 turns −0 into 0. */
export function toDecimals(value: number, decimals: number): number {
  return Number(value.toFixed(decimals)) + 0;
}
