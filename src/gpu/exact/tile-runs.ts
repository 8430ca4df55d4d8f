/**
 * A dispatch draws at most so many entries of a tile, and leaves the rest to later ones. Mesa 22.3 silently ends an
 * invocation's loops after 65,535 rounds in all, and counts the rounds of a tile's eight rows together. An entry can take
 * 1 round in the depth pre-pass, 9 in the rows' searches, and 33 for each of 8 pixels: 274 in all.
 */
export const MAX_SLICE_ENTRIES = 224;

/**
 * The tiles of one dispatch and their entries, counted together. Windows resets a GPU that spends 2 s on a dispatch;
 * this is at most four million fragments. It is also the most workgroups that a dispatch may have.
 */
export const MAX_DISPATCH_WORK = 65_535;

/** Passing over this many tiles with nothing to draw costs about as much as another dispatch. */
const MAX_GAP = 256;

/** What one dispatch draws: a slice of the entries of each tile from `first` up to `end`, row by row. */
export interface TileRun {
  readonly first: number;
  readonly end: number;
  /** The entries of each tile that come before the slice. */
  readonly skippedEntries: number;
  /** Whether it is the first to draw these tiles. */
  readonly clears: boolean;
}

/**
 * Splits the work on tiles, given as `TileLists.take` returns them, into dispatches in drawing order. The first batch of
 * a target has to clear all tiles, and later ones need only those with entries.
 */
export function tileRuns(tiles: Int32Array, isFirstBatch: boolean): TileRun[] {
  const lengthOf = (tile: number): number => tiles[4 * tile + 1] - tiles[4 * tile];
  const runs: TileRun[] = [];
  let pending: number[] = [];
  for (let tile = 0; tile < tiles.length / 4; tile++) if (isFirstBatch || lengthOf(tile) > 0) pending.push(tile);
  for (let skippedEntries = 0; pending.length > 0; skippedEntries += MAX_SLICE_ENTRIES) {
    for (let at = 0; at < pending.length; ) {
      const first = pending[at];
      let end = first;
      for (let entries = 0; at < pending.length; end = pending[at++] + 1) {
        const tile = pending[at];
        entries += Math.min(lengthOf(tile) - skippedEntries, MAX_SLICE_ENTRIES);
        if (tile - end > MAX_GAP || tile + 1 - first + entries > MAX_DISPATCH_WORK) break;
      }
      runs.push({ first, end, skippedEntries, clears: isFirstBatch && skippedEntries === 0 });
    }
    pending = pending.filter((tile) => lengthOf(tile) > skippedEntries + MAX_SLICE_ENTRIES);
  }
  return runs;
}
