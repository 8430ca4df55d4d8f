import { expect, test } from 'vitest';
import { formatRecord } from '../../src/core/json.ts';
import { measure } from '../../src/image/metrics.ts';
import { junitReport } from '../../src/report/junit.ts';
import { markdownReport } from '../../src/report/markdown.ts';
import { errorCase } from '../../src/report/results.ts';
import type { CaseResult } from '../../src/report/results-schema.ts';
import { parseResults } from '../../src/report/results-schema.ts';
import { resultsOf } from '../../src/report/summaries.ts';
import { textReport } from '../../src/report/text.ts';
import { flat } from '../support/builders.ts';
import { verdict } from '../support/verdicts.ts';

const batchOf = (...cases: CaseResult[]) => resultsOf({ job: 'check', batch: 'b', shard: null, cases });
const changed = (name: string, levels: number): CaseResult => ({
  name,
  ...verdict('changed', [`${name} moved`]),
  metrics: measure({ expected: flat(1, 1, 0), actual: flat(1, 1, levels) }),
});
const passed: CaseResult = { name: 'fine', ...verdict('passed', []) };
const mixed = batchOf(
  passed,
  changed('little', 1),
  errorCase('lost', { message: 'no adapter', exitCode: 3 }),
  changed('much', 9),
);

test('cases are ranked worst first, and the highest exit code wins', () => {
  expect(mixed.cases.map(({ name }) => name)).toEqual(['lost', 'much', 'little', 'fine']);
  expect([mixed, batchOf(passed, changed('a', 1)), batchOf(passed)].map(({ exitCode }) => exitCode)).toEqual([3, 1, 0]);
});

test('results survive a trip through their file', () => {
  expect(parseResults(Buffer.from(formatRecord(mixed)), 'results.json')).toEqual(mixed);
});

test('results that point outside their folder are refused', () => {
  const text = formatRecord(batchOf({ ...passed, view: '../../elsewhere.js' }));
  expect(() => parseResults(Buffer.from(text), 'results.json')).toThrow('cases.0.view');
});

test('the terminal says first that a camera was located, since every finding rests on it', () => {
  const camera = { eye: [1, 2, 3], lookAt: [4, 5, 6], fovDegrees: 74.5, atmosphereSeconds: 300 };
  const located = { ...camera, text: 'a free view', score: 0.8, rivalScore: 0.25 };
  const results = { ...batchOf({ ...changed('shot', 1), located }), job: 'compare' };
  expect(textReport(results, false).split('\n')[1].trim()).toBe(
    'located: a free view, with a match of 0.8 against 0.25 for the best camera elsewhere',
  );
});

test('the terminal shows what failed, and ends with the verdict', () => {
  expect(textReport(batchOf(passed, changed('noon', 1)), false)).toBe(
    'changed   noon\n          noon moved\n\ncheck: 2 cases, 1 changed, 1 passed',
  );
});

test('a thousand failures stay a page of terminal and a small summary', () => {
  const many = batchOf(...Array.from({ length: 1000 }, (_, index) => changed(`case ${index}`, 1)));
  expect(textReport(many, false)).toContain('… and 960 more cases');
  expect(markdownReport(many)).toContain('… and 900 more cases');
});

test('JUnit counts failures and errors apart, and an updated golden as neither', () => {
  const updated: CaseResult = { ...changed('redone', 1), updated: true, exitCode: 0 };
  expect(junitReport(batchOf(...mixed.cases, updated))).toContain('tests="5" failures="2" errors="1"');
});

test('a name stays text in every report', () => {
  const results = batchOf(changed('<script>|*=1+1*]]>\n\x1b[2J', 1));
  expect(textReport(results, false)).toContain('<script>|*=1+1*]]>\\x0a\\x1b[2J');
  expect(markdownReport(results)).toContain('| &lt;script&gt;\\|\\*=1+1\\*\\]\\]&gt;\\\\x0a\\\\x1b\\[2J |');
  expect(junitReport(results)).toContain('name="&lt;script&gt;|*=1+1*]]&gt;\\x0a\\x1b[2J"');
  expect(junitReport(results)).not.toContain('<script');
});
