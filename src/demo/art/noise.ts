// Integer hashing and the four basic operations only, so that every machine makes the same game.

/** White noise from 0 to 1, for whole numbers. */
export function grain(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x3779, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return (Math.imul(bits ^ (bits >>> 13), 0x297a2d39) >>> 8) / 0x1000000;
}

/** A stream of numbers from `low` to `high`. */
type Random = (low?: number, high?: number) => number;

export function randomStream(seed: number): Random {
  let draws = 0;
  return (low = 0, high = 1) => low + (high - low) * grain(draws++, seed);
}

/** 0 at `from`, 1 at `to`, eased between and constant beyond. `to` may be the smaller. */
export function ramp(x: number, from: number, to: number): number {
  const t = (x - from) / (to - from);
  return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Smooth noise from 0 to 1 with features about one unit across. */
export function swell(x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const s = ramp(x - column, 0, 1);
  const t = ramp(y - row, 0, 1);
  const top = grain(column, row) * (1 - s) + grain(column + 1, row) * s;
  const bottom = grain(column, row + 1) * (1 - s) + grain(column + 1, row + 1) * s;
  return top + (bottom - top) * t;
}

const FRACTAL_SIDE = 256;
const FRACTAL = fractalTable();

/** Cloud-like noise around 0, mostly within ±1, that repeats when `u` or `v` grows by 1. */
export function fractal(u: number, v: number): number {
  return wrappedSample(FRACTAL, FRACTAL_SIDE, u * FRACTAL_SIDE, v * FRACTAL_SIDE);
}

/** Doubles a small table again and again, adding ever finer and fainter noise. */
function fractalTable(): Float32Array {
  let table = new Float32Array(4);
  for (let side = 4, strength = 1.7; side <= FRACTAL_SIDE; side *= 2, strength *= 0.62) {
    const finer = new Float32Array(side * side);
    for (let i = 0; i < finer.length; i++) {
      const coarse = wrappedSample(table, side / 2, (i % side) / 2 - 0.25, Math.floor(i / side) / 2 - 0.25);
      finer[i] = coarse + strength * (grain(i, side + 7) - 0.5);
    }
    table = finer;
  }
  return table;
}

/** Bilinear. `side` is a power of two. */
function wrappedSample(table: Float32Array, side: number, x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const left = column & (side - 1);
  const right = (column + 1) & (side - 1);
  const top = (row & (side - 1)) * side;
  const bottom = ((row + 1) & (side - 1)) * side;
  const upper = table[top + left] + (table[top + right] - table[top + left]) * (x - column);
  const lower = table[bottom + left] + (table[bottom + right] - table[bottom + left]) * (x - column);
  return upper + (lower - upper) * (y - row);
}
