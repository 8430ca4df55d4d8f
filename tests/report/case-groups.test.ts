import { expect, test } from 'vitest';
import { reasonGroups } from '../../src/report/case-groups.ts';
import { verdict } from '../../src/report/results.ts';

const labelsOf = (reasons) =>
  reasonGroups(Object.entries(reasons).map(([name, reason]) => ({ name, ...verdict('changed', [reason]) }))).map(
    ({ label }) => label,
  );

test.each([
  [
    {
      a: 'draw 7, oak #1 crown: cull none → clockwise (and 2 more draws)',
      b: 'draw 90, oak #1 crown: cull none → clockwise',
    },
    ['oak #1 crown: cull none → clockwise'],
  ],
  [
    { a: '1 pixel (0.1%) differs, within 1×1 at 3,4', b: '2,500 pixels (12%) differ, within 90×40 at 0,0' },
    ['1–2,500 pixels (0.1–12%) differ'],
  ],
  [{ a: 'over 99% of the error is water', b: '60% of the error is water' }, ['60–99% of the error is water']],
  [{ dawn: 'gold/dawn.render.png is gone', dusk: 'gold/dusk.render.png is gone' }, ['gold/*.render.png is gone']],
  [{ 'a.png': 'only in A: old/a.png', 'b.png': 'only in A: old/b.png' }, ['only in A: old/*']],
])('reasons that differ only in figures, places or the name of the case are one (%#)', (reasons, labels) => {
  expect(labelsOf(reasons)).toEqual(labels);
});

test.each([
  [{ a: 'oak #1 moved', b: 'oak #2 moved' }],
  [{ a: 'the texels of LEAF.0 changed', b: 'the texels of LEAF.1 changed' }],
  [{ sky: 'the error lies on sky', water: 'the error lies on water' }],
])('reasons that name other things stay apart (%#)', (reasons) => {
  expect(labelsOf(reasons)).toEqual(Object.values(reasons));
});
