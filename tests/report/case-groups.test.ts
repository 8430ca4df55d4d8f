import { expect, test } from 'vitest';
import { reasonGroups } from '../../src/report/case-groups.ts';
import { outcomeOf } from '../../src/report/results.ts';

const labelsOf = (reasons) =>
  reasonGroups(
    reasons.map((reason, at) => ({ name: `${at}`, ...outcomeOf({ status: 'changed', reasons: [reason] }) })),
  ).map(({ label }) => label);
const draw = (subject, detail, draw, more = 0) => ({ code: 'draw', subject, detail, figures: { draw, more } });
const pixels = (differing) => ({
  code: 'pixels',
  figures: { differing, pixels: 1000, largest: 3, x: 0, y: 0, width: differing, height: 1 },
});

test.each([
  [
    [draw('oak #1 crown', 'cull none → clockwise', 7, 2), draw('oak #1 crown', 'cull none → clockwise', 90)],
    'oak #1 crown: cull none → clockwise',
  ],
  [[pixels(1), pixels(250)], 'pixels differ'],
  [[pixels(1), pixels(1)], '1 pixel (0.1%) differs by up to 3 levels, within 1×1 at 0,0'],
  [['a.png', 'b.png'].map((detail) => ({ code: 'only-in', subject: 'A', detail })), 'only in A'],
])('reasons of one code and subject are one line, which says what they share (%#)', (reasons, label) => {
  expect(labelsOf(reasons)).toEqual([label]);
});

test('another subject, or being only a note, keeps reasons apart', () => {
  const changed = { code: 'changed', subject: 'the rules', detail: 'stars on → off' };
  expect(
    labelsOf([draw('oak #1', 'moved', 1), draw('oak #2', 'moved', 1), changed, { ...changed, isNote: true }]),
  ).toEqual([
    'draw 1, oak #1: moved',
    'draw 1, oak #2: moved',
    'the rules changed: stars on → off',
    'note: the rules changed: stars on → off',
  ]);
});
