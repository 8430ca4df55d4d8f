export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + amountOf(item, index), 0);
}

/** −∞ for no items. `Math.max(...list)` overflows the stack on a long list. */
export function mostOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, amountOf(item)), -Infinity);
}

/** The first of those with the highest score. */
export function largestBy<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item | undefined {
  const scores = items.map(scoreOf);
  return items[scores.reduce((best, score, index) => (score > scores[best] ? index : best), 0)];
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

interface Cache<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** `Map.prototype.getOrInsertComputed`, which Node 20 lacks. */
export function remember<Key, Value>(cache: Cache<Key, Value>, key: Key, compute: () => Value): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const value = compute();
  cache.set(key, value);
  return value;
}

/** `Map.groupBy`, which Node 20 lacks too. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The memory of a typed array, which is little-endian on every machine that Dawn runs on. */
export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Computes a value when it is first asked for, and then lets go of what it was computed from. */
export function once<Value>(compute: () => Value): () => Value {
  let state: { readonly value: Value } | (() => Value) = compute;
  return () => {
    if (typeof state === 'function') state = { value: state() };
    return state.value;
  };
}
