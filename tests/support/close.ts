import { expect } from 'vitest';

/** Numbers, or nested lists of them, each within an absolute tolerance. */
export function expectClose(actual, expected, tolerance) {
  const [got, wanted] = [actual, expected].map((value) => flatten(value));
  const snapped = got.map((value, i) => (Math.abs(value - wanted[i]) <= tolerance ? wanted[i] : value));
  expect(snapped).toEqual(wanted);
}

function flatten(value) {
  return value?.[Symbol.iterator] ? [...value].flatMap(flatten) : [value];
}

export const fromBits = (word) => new Float32Array(Uint32Array.of(word).buffer)[0];
