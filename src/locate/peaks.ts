/** Non-maximum suppression: at most `count`, the best first, and none that is the same as a better one. */
export function peaksAmong<Item extends { readonly score: number }>(
  items: readonly Item[],
  count: number,
  isSame: (better: Item, item: Item) => boolean,
): Item[] {
  const peaks: Item[] = [];
  for (const item of items.toSorted((a, b) => b.score - a.score)) {
    if (peaks.length < count && !peaks.some((peak) => isSame(peak, item))) peaks.push(item);
  }
  return peaks;
}
