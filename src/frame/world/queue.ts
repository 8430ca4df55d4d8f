/** Far to near, by the game's own binary insertion. It is not stable: five equal keys A to E come out as C E D B A. */
export function farToNear<Item extends { readonly sortKey: number }>(items: readonly Item[]): Item[] {
  const queue: Item[] = [];
  for (const item of items) queue.splice(positionIn(queue, item.sortKey), 0, item);
  return queue;
}

function positionIn(queue: readonly { readonly sortKey: number }[], key: number): number {
  if (queue.length === 0) return 0;
  let low = 0;
  let high = queue.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key === queue[middle].sortKey) return middle;
    if (key > queue[middle].sortKey) high = middle;
    else low = middle + 1;
  }
  return key < queue[low].sortKey ? low + 1 : low;
}
