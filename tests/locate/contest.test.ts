import { expect, test } from 'vitest';
import { doubtOf } from '../../src/locate/contest.ts';

test("a rival that fits every depth half as well as the winner's worst is too close", () => {
  expect(doubtOf({ score: 0.8, weakestBand: 0.5 }, [{ score: 0.3, weakestBand: 0.3 }])).toBe('rivalled');
});

test.each([
  ['fits at every depth, far ahead of its rivals', [0.6, 0.5], [0.1, 0.05], null],
  ['fits little better than nothing', [0.2, 0.2], [0.01], 'weak'],
  ['fits only the skyline, or only the near ground', [0.6, 0.05], [0.01], 'partial'],
  ['has one close rival among poor ones', [0.6, 0.5], [0.01, 0.45, 0.02], 'rivalled'],
  ['fits only fairly, on ground that also fits elsewhere', [0.44, 0.42], [0.21], 'rivalled'],
  ['fits only fairly, and alone', [0.44, 0.42], [0.03], null],
  ['fits one depth worse than a rival fits the whole', [0.7, 0.2], [0.3], 'rivalled'],
])('a camera that %s', (_, [score, weakestBand], rivals, doubt) => {
  const others = rivals.map((rival) => ({ score: rival, weakestBand: 0 }));
  expect(doubtOf({ score, weakestBand }, others)).toBe(doubt);
});
