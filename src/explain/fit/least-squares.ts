/** Levenberg-Marquardt damping of the diagonal. It keeps the system solvable when the data do not determine an unknown. */
const DAMPING = 1e-7;

/** Gathers equations `row · x = value`, and finds the x with the least weighted sum of squared residuals. */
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

  /** Gaussian elimination in place, so call it once. The matrix is symmetric and positive definite, and needs no pivoting. */
  solve(): number[] {
    const count = this.#count;
    const sums = this.#sums;
    const stride = count + 1;
    for (let i = 0; i < count; i++) sums[i * stride + i] = sums[i * stride + i] * (1 + DAMPING) || 1;
    for (let pivot = 0; pivot < count; pivot++) {
      for (let i = pivot + 1; i < count; i++) {
        const factor = sums[pivot * stride + i] / sums[pivot * stride + pivot];
        for (let j = i; j <= count; j++) sums[i * stride + j] -= factor * sums[pivot * stride + j];
      }
    }
    const solution = Array<number>(count).fill(0);
    for (let i = count - 1; i >= 0; i--) {
      let rest = sums[i * stride + count];
      for (let j = i + 1; j < count; j++) rest -= sums[i * stride + j] * solution[j];
      solution[i] = rest / sums[i * stride + i];
    }
    return solution;
  }
}
