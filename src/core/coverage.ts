import { sumOf } from './collections.ts';

/** How often a frame approximates or leaves out something, by the name of a counter. One that was never raised is absent. */
export type Coverage = Record<string, number>;

/** The sum of several sets of counters, in name order. */
export function mergeCoverage(...parts: readonly Coverage[]): Coverage {
  const sum: Coverage = {};
  for (const name of [...new Set(parts.flatMap(Object.keys))].sort()) {
    sum[name] = sumOf(parts, (part) => part[name] ?? 0);
  }
  return sum;
}
