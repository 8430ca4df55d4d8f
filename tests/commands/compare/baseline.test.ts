import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { encodePng } from '../../../src/image/png.ts';
import { flat } from '../../support/builders.ts';
import { project, tinyCapture } from '../../support/in-process.ts';
import { shoot, shots } from './shots.ts';

const LAST = 'out/compare/results.json';
const [right, wrong] = [encodePng(await shoot()), encodePng(await shoot({ hideObjects: ['0'] }))];

/** A run has been made. Since then the candidate's frame `a` has lost its building, and `b` has got it. */
async function afterOneRun() {
  const folder = shots(
    { a: null, b: null, c: null },
    { 'mine/a.png': right, 'mine/b.png': wrong, 'mine/c.png': wrong },
  );
  const compare = (...flags) => folder.compare('--candidate', 'mine', '--no-findings', '--no-html', ...flags);
  await compare();
  folder.write('mine/a.png', wrong);
  folder.write('mine/b.png', right);
  return { ...folder, compare, before: folder.read(LAST) };
}

const trendsOf = ({ results }) =>
  Object.fromEntries(results.cases.map(({ name, baseline }) => [name, baseline?.trend]));
const TRENDS = { a: 'worse', b: 'better', c: 'same' };

test('a baseline says what got better and worse, by frame and by cause, and fails only when asked to', async () => {
  const { compare, write, before } = await afterOneRun();
  write('base.json', before);
  const told = await compare('--baseline', 'base.json');
  expect([told.code, trendsOf(told)]).toEqual([0, TRENDS]);
  expect(told.stderr).toMatch(/worse than the baseline: mean error 0 → .*object generator #0 \+/);
  expect(told.stderr).toContain('since the baseline: 1 worse, 1 better, 1 same');

  const failed = await compare('--baseline', 'base.json', '--fail-on-worse', '--junit', 'junit.xml');
  expect([failed.code, failed.statuses]).toEqual([1, { a: 'changed', b: 'measured', c: 'measured' }]);
  expect((await compare('--baseline', 'base.json', '--fail-on-worse', '--baseline-margin', '50')).code).toBe(0);
});

test('the baseline may be the results that the run replaces, which then stay beside the new ones', async () => {
  const { compare, read, before } = await afterOneRun();
  expect(trendsOf(await compare('--baseline', LAST))).toEqual(TRENDS);
  expect(read('out/compare/.baseline.json')).toBe(before);
  expect(trendsOf(await compare('--baseline', 'out/compare/.baseline.json'))).toEqual(TRENDS);
  expect(trendsOf(await compare('--baseline', 'out/compare'))).toEqual({ a: 'same', b: 'same', c: 'same' });
});

test('runs that are refused leave no verdict, and lose no baseline', async () => {
  const { compare, list, at } = await afterOneRun();
  symlinkSync(at(LAST), at('link.json'));
  for (const slip of [
    ['--basline', LAST],
    ['--baseline', LAST, '--gamma', 'x'],
    ['--baseline', LAST, '--only', 'z'],
  ])
    expect((await compare(...slip)).code).toBe(2);
  expect(list('out/compare')).not.toContain('results.json');
  expect(trendsOf(await compare('--baseline', 'link.json'))).toEqual(TRENDS);
});

test('results that are gone are not made up for by older ones', async () => {
  const { compare, list } = await afterOneRun();
  await compare();
  expect(list('out/compare').filter((name) => name.startsWith('.'))).toEqual([]);
});

test('shards give the same against a baseline, whether they or the report are given it', async () => {
  const { compare, batch, write, before } = await afterOneRun();
  write('base.json', before);
  const flags = ['--baseline', 'base.json', '--fail-on-worse'];
  const whole = await compare(...flags);
  for (const shard of ['1/2', '2/2']) {
    await compare('--shard', shard, '-o', 'early', ...flags);
    await compare('--shard', shard, '-o', 'late');
  }
  for (const joined of [await batch('report', 'early'), await batch('report', 'late', ...flags)])
    expect([joined.code, joined.results.baseline]).toEqual([1, whole.results.baseline]);
});

test('results of release 0.1.0 are a baseline, and cases that came or went are named', async () => {
  const stored = packagePath('tests', 'fixtures', 'stored', 'compare-results.json');
  const black = encodePng(flat(16, 12, 0));
  const { batch } = project({
    's/kept.json': tinyCapture(),
    's/kept.png': black,
    's/new.json': tinyCapture(),
    's/new.png': black,
  });
  const outcome = await batch('compare', 's', '--baseline', stored);
  // Its screenshots were the frames themselves.
  expect(trendsOf(outcome)).toEqual({ kept: 'worse', new: 'new' });
  expect(outcome.results.baseline.gone).toEqual(['dropped']);
});

test.each([
  [['--fail-on-worse'], '--fail-on-worse needs --baseline'],
  [['--baseline', 'nowhere.json'], 'nowhere.json'],
  [['--baseline', 'out/diff'], 'holds the results of diff'],
  [
    ['--baseline', packagePath('tests', 'fixtures', 'stored', 'compare-results.json')],
    "measured none of this run's cases",
  ],
])('%j is refused', async (flags, text) => {
  const { batch, compare } = shots({ a: null }, { 'x.png': right });
  await batch('diff', 'x.png', 'x.png');
  const { code, stderr } = await compare(...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(text)]);
});
