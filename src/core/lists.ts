export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + amountOf(item, index), 0);
}

/** For sorting numbers, which `sort` would otherwise compare as text. */
export function ascending(a: number, b: number): number {
  return a - b;
}

/** An order of text that is the same in every locale. */
export function byCodeUnits(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return byCodeUnits(a.name, b.name);
}

/** Each element with the next, and the last with the first. */
export function edgesOf<Point>(ring: readonly Point[]): [Point, Point][] {
  return ring.map((point, i) => [point, ring[(i + 1) % ring.length]]);
}
