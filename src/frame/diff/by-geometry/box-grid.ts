/** What a visitor says of the entry that it was shown. */
export const Visit = { Next: 0, Remove: 1, Stop: 2 } as const;
export type Visit = (typeof Visit)[keyof typeof Visit];

/**
 * Finds the boxes that may hold a point. Each box is kept in a grid whose cells are at least as large as the box, so
 * it lies in four cells at most. A search looks at a bounded number of entries, so that thousands of triangles on one
 * spot cannot make the pairing quadratic.
 */
export class BoxGrid {
  readonly #smallestCell: number;
  /** The first entry of each bucket, plus one. Cells share buckets, so the visitor must check what it is shown. */
  readonly #heads: Int32Array;
  readonly #next: Int32Array;
  readonly #ids: Int32Array;
  #entryCount = 0;
  readonly #cellSides: number[] = [];

  constructor(mostBoxes: number, smallestCell: number) {
    this.#smallestCell = smallestCell;
    this.#heads = new Int32Array(2 ** (33 - Math.clz32(mostBoxes)));
    this.#next = new Int32Array(4 * mostBoxes);
    this.#ids = new Int32Array(4 * mostBoxes);
  }

  /** Searches show the box that was added last first. */
  add(id: number, left: number, top: number, right: number, bottom: number): void {
    const size = Math.max(right - left, bottom - top);
    if (!Number.isFinite(size)) return;
    let side = this.#smallestCell;
    while (side < size) side *= 2;
    if (!this.#cellSides.includes(side)) this.#cellSides.push(side);
    const [column, row] = [Math.floor(left / side), Math.floor(top / side)];
    const columns = Math.floor(right / side) > column ? 2 : 1;
    const rows = Math.floor(bottom / side) > row ? 2 : 1;
    for (let i = 0; i < columns * rows; i++) {
      const bucket = this.#bucketOf(column + (i % columns), row + Math.floor(i / columns), side);
      this.#ids[this.#entryCount] = id;
      this.#next[this.#entryCount] = this.#heads[bucket];
      this.#heads[bucket] = ++this.#entryCount;
    }
  }

  search(x: number, y: number, mostVisits: number, visit: (id: number) => Visit): void {
    for (const side of this.#cellSides) {
      const bucket = this.#bucketOf(Math.floor(x / side), Math.floor(y / side), side);
      let previous = 0;
      let visits = 0;
      for (let entry = this.#heads[bucket]; entry > 0 && visits < mostVisits; entry = this.#next[entry - 1]) {
        const answer = visit(this.#ids[entry - 1]);
        if (answer === Visit.Stop) return;
        if (answer === Visit.Next) {
          previous = entry;
          visits++;
        } else if (previous === 0) this.#heads[bucket] = this.#next[entry - 1];
        else this.#next[previous - 1] = this.#next[entry - 1];
      }
    }
  }

  #bucketOf(column: number, row: number, side: number): number {
    const mixed = Math.imul(column | 0, 0x9e3779b1) ^ Math.imul(row | 0, 0x85ebca77) ^ (side / this.#smallestCell);
    const spread = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
    return (spread ^ (spread >>> 13)) & (this.#heads.length - 1);
  }
}
