import { ascending } from '../../../core/collections.ts';

/** An element of both sequences, by its index in each. */
export interface IndexPair {
  readonly before: number;
  readonly after: number;
}

export interface SequenceDiff {
  readonly removed: readonly number[];
  readonly added: readonly number[];
  /** In the order of the second sequence. */
  readonly matches: readonly IndexPair[];
}

interface Reordering {
  readonly swaps: readonly (readonly [IndexPair, IndexPair])[];
  /** The fewest other elements whose moves explain the new order. */
  readonly moves: readonly IndexPair[];
}

/** Pairs equal keys wherever they lie. A repeated key pairs by occurrence. */
export function matchSequences(before: readonly string[], after: readonly string[]): SequenceDiff {
  const unmatched = new Map<string, number[]>(before.map((key) => [key, []]));
  for (let index = before.length - 1; index >= 0; index--) unmatched.get(before[index])?.push(index);
  const added: number[] = [];
  const matches: IndexPair[] = [];
  for (const [index, key] of after.entries()) {
    const partner = unmatched.get(key)?.pop();
    if (partner === undefined) added.push(index);
    else matches.push({ before: partner, after: index });
  }
  return { removed: [...unmatched.values()].flat().sort(ascending), added, matches };
}

/** What is out of order among the matches. Elements that only shifted, as others came or went, are not. */
export function findReordering(matches: readonly IndexPair[]): Reordering {
  const oldOrder = matches.toSorted((a, b) => a.before - b.before);
  const oldRank = new Map(oldOrder.map((match, rank) => [match, rank]));
  const swaps: [IndexPair, IndexPair][] = [];
  const rest: IndexPair[] = [];
  for (const [rank, match] of matches.entries()) {
    const from = oldRank.get(match) ?? rank;
    const isSwapped = from !== rank && matches[from] === oldOrder[rank];
    if (!isSwapped) rest.push(match);
    else if (rank < from) swaps.push([match, matches[from]]);
  }
  const inOrder = longestRisingRun(rest);
  return { swaps, moves: rest.filter((match) => !inOrder.has(match)) };
}

/** Patience sorting, O(n log n) however much has changed. */
function longestRisingRun(matches: readonly IndexPair[]): Set<IndexPair> {
  const piles: IndexPair[] = [];
  const previous = new Map<IndexPair, IndexPair | undefined>();
  for (const match of matches) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (piles[middle].before < match.before) low = middle + 1;
      else high = middle;
    }
    previous.set(match, piles[low - 1]);
    piles[low] = match;
  }
  const run = new Set<IndexPair>();
  for (let match = piles.at(-1); match; match = previous.get(match)) run.add(match);
  return run;
}
