import { keepComparison } from '../../src/commands/batch/keep.ts';
import { compareSides } from '../../src/comparison/comparison.ts';
import { POLICIES } from '../../src/comparison/policy.ts';
import { reasonText } from '../../src/comparison/reasons.ts';
import { verdictOf } from '../../src/comparison/verdict.ts';
import { dumpDifferences } from '../../src/game/dump/differences.ts';
import { outcomeOf } from '../../src/report/results.ts';

/** A case's result with reasons in any words. */
export const verdict = (status, lines) =>
  outcomeOf({ status, reasons: lines.map((subject) => ({ code: 'text', subject })) });

/** What `check` says of a golden and a render that are given by their parts. */
export async function judge({ expected, actual, dumps = [], owners, draws, mask }, options = {}) {
  const sides = {
    expected: { origin: 'golden', picture: expected, dump: dumps[0], mask },
    actual: { origin: 'render', picture: actual, dump: dumps[1], attribution: owners && { owners, draws } },
  };
  const comparison = await compareSides(sides, POLICIES.check, options);
  return keepComparison({ report: {} }, comparison, verdictOf(comparison, options), { isShown: false });
}

/** With its summary in words. */
export function wordedDifferences(before, after) {
  const differences = dumpDifferences(before, after);
  return { ...differences, summary: differences.summary.map(reasonText) };
}
