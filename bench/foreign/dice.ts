import { createHash } from 'node:crypto';

/** Random choices that follow from a name alone. */
export class Dice {
  readonly #name: string;
  #throws = 0;

  constructor(name: string) {
    this.#name = name;
  }

  /** To two decimals. */
  range(low: number, high: number): number {
    return Number((low + this.#next() * (high - low)).toFixed(2));
  }

  /** The same, with either sign. */
  signed(low: number, high: number): number {
    return this.pick([-1, 1]) * this.range(low, high);
  }

  whole(low: number, high: number): number {
    return low + Math.floor(this.#next() * (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)];
  }

  #next(): number {
    return (
      createHash('sha256')
        .update(`${this.#name} ${this.#throws++}`)
        .digest()
        .readUInt32LE() /
      2 ** 32
    );
  }
}
