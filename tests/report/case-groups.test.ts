import { expect, test } from 'vitest';
import { caseGroups } from '../../src/report/case-groups.ts';
import { outcomeOf } from '../../src/report/results.ts';
import { resultsOf } from '../../src/report/summaries.ts';

const groupsOf = (cases) =>
  [...caseGroups(resultsOf({ job: 'check', batch: '', shard: null, cases })).values()].filter(({ key }) =>
    key.startsWith('reason:'),
  );
const caseOf = (reason, at) => ({ name: `${at}`, ...outcomeOf({ status: 'changed', reasons: [reason] }) });
const labelsOf = (reasons) => groupsOf(reasons.map(caseOf)).map(({ label }) => label);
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

test('another subject keeps reasons apart, and a note is no cause', () => {
  const changed = { code: 'changed', subject: 'the rules', detail: 'stars on → off' };
  expect(
    labelsOf([draw('oak #1', 'moved', 1), draw('oak #2', 'moved', 1), changed, { ...changed, isNote: true }]),
  ).toEqual(['draw 1, oak #1: moved', 'draw 1, oak #2: moved', 'the rules changed: stars on → off']);
});

test('a root cause stands once, with all its cases and the detail that they agree on', () => {
  const oak = { kind: 'object', name: 'oak #1', mission: 'm', detail: 'turned', accept: 'object:oak #1@m' };
  const camera = (detail) => ({ kind: 'case', name: 'camera', detail, accept: 'case:camera' });
  const cases = [[camera('fov'), oak], [oak], [oak, camera('eye')]].map((rootCauses, at) => ({
    ...caseOf(pixels(1), at),
    rootCauses,
  }));
  expect(groupsOf(cases).map(({ label, cases }) => [label, cases.map(({ name }) => name).join()])).toEqual([
    ['oak #1 in m: turned', '0,1,2'],
    ['the camera', '0,2'],
  ]);
});
