/** Keeps a system solvable when the data say nothing of one unknown, which then stays 0. */
const DAMPING = 1e-7;

/** Gathers equations `row · x = value`, and finds the x with the least weighted sum of squared misses. */
export class LeastSquares {
  readonly #count: number;
  /** The upper triangle of the normal equations, with their right side as one more column. */
  readonly #sums: Float64Array;

  constructor(unknowns: number) {
    this.#count = unknowns;
    this.#sums = new Float64Array(unknowns * (unknowns + 1));
  }

  add(row: ArrayLike<number>, value: number, weight: number = 1): void {
    const count = this.#count;
    const sums = this.#sums;
    for (let i = 0; i < count; i++) {
      const weighted = weight * row[i];
      for (let j = i; j < count; j++) sums[i * (count + 1) + j] += weighted * row[j];
      sums[i * (count + 1) + count] += weighted * value;
    }
  }

  solve(): number[] {
    const count = this.#count;
    const sumAt = (i: number, j: number): number => this.#sums[Math.min(i, j) * (count + 1) + Math.max(i, j)];
    const rows = Array.from({ length: count }, (_, i) =>
      Array.from({ length: count + 1 }, (_, j) => (i === j ? sumAt(i, i) * (1 + DAMPING) || 1 : sumAt(i, j))),
    );
    for (const [i, pivot] of rows.entries()) {
      for (const row of rows) {
        const factor = row === pivot ? 0 : row[i] / pivot[i];
        for (let j = i; j <= count; j++) row[j] -= factor * pivot[j];
      }
    }
    return rows.map((row, i) => row[count] / row[i]);
  }
}
