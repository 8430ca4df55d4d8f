import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ReportFolder } from '../../src/files/report-folder.ts';
import { RESULTS_SCHEMA } from '../../src/report/results.ts';
import { project } from '../support/in-process.ts';

const CASES = [
  { name: 'changed', status: 'changed' },
  { name: 'new', status: 'new' },
  { name: 'passed', status: 'passed' },
  { name: 'updated', status: 'changed', updated: true },
  { name: 'error', status: 'error' },
];

function leftAfterANewRun({ at, list }) {
  const folder = new ReportFolder(at('report'));
  folder.forgetVerdict(false);
  folder.start([]);
  return list('.').map((path) => path.replace(/^report\/frames\/|\.render\.png$/g, ''));
}

test.each([
  ['check', ['error', 'passed', 'updated']],
  ['compare', ['error']],
  ['diff', ['changed', 'error', 'new', 'passed', 'updated']],
])("after %s, the frames that it never writes are the user's and stay: %j", (job, left) => {
  const frames = Object.fromEntries(CASES.map(({ name }) => [`report/frames/${name}.render.png`, 'png']));
  const folder = project({ 'report/results.json': { schema: RESULTS_SCHEMA, job, cases: CASES }, ...frames });
  expect(leftAfterANewRun(folder)).toEqual(left);
});

test.runIf(process.platform === 'linux')('no name in a list of frames reaches a file outside the report', () => {
  const folder = project({
    'report/.frames.json': ['../../shots/a', 'linked/a'],
    'report/frames/other.txt': '',
    'shots/a.render.png': 'png',
  });
  symlinkSync('../../shots', folder.at('report/frames/linked'));
  expect(leftAfterANewRun(folder)).toContain('shots/a');
});

test("results that are the user's own are kept, and so is an input in the report's folder", () => {
  const folder = project({ 'report/results.json': { mine: true } });
  expect(leftAfterANewRun(folder)).toEqual(['report/results.json']);
  const plan = (inputs) => () => new ReportFolder(folder.at('report')).checkPlan(inputs.map(folder.at), [], true);
  expect(plan(['report/a.json'])).toThrow('where the report goes');
  expect(plan(['report/masks/a.png'])).toThrow('results.json is not from an earlier report');
});
