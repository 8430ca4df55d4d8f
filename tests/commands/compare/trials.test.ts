import { expect, test } from 'vitest';
import { shoot, shots } from './shots.ts';

test('--try gives the error under every combination, by frame and over the batch, also from shards', async () => {
  const plain = await shoot({ rules: { water: 'plain' } });
  const folder = shots({ a: plain, b: plain, c: await shoot() });
  const flags = ['--try', 'water,bit-depth', '--no-findings'];
  const { results, stderr } = await folder.compare(...flags);
  const best = (trials) => trials[0].rules;
  expect(results.cases.map(({ trials }) => [trials.length, trials[0].meanError, best(trials).water])).toEqual([
    [6, 0, 'plain'],
    [6, 0, 'plain'],
    [6, 0, 'bump'],
  ]);
  // Only c is wrong under it, by as much as a and b are under the default.
  const meanError = expect.closeTo(results.cases[0].metrics.meanError / 3, 9);
  expect(results.trials[0]).toEqual({ rules: { water: 'plain', 'bit-depth': '32' }, meanError, bestIn: 2 });
  expect(stderr).toMatch(/Over the batch:[\s\S]*water=plain bit-depth=32, best in 2 frames/);

  for (const shard of ['1/2', '2/2']) await folder.compare(...flags, '--shard', shard, '-o', 'shards');
  expect((await folder.batch('report', 'shards')).results.trials).toEqual(results.trials);
  await folder.compare('--try', 'water', '--no-findings', '--shard', '2/2', '-o', 'shards');
  expect((await folder.batch('report', 'shards')).stderr).toContain('not shards of one batch');
});

test('a rule that does not show in the frame is said to make no difference', async () => {
  const { stderr } = await shots({ a: await shoot() }).compare('--try', 'save-tilt');
  expect(stderr).toContain('makes no difference here');
});

test.each([
  ['waters', 'one of build'],
  ['texture-filter,mip-skip,water-shadows,mirror-water-alpha,water', 'ruleCombinations'],
])('--try %s is refused before anything is drawn', async (rules, text) => {
  const { code, stderr } = await shots({ a: null }).compare('--try', rules);
  expect([code, stderr]).toEqual([2, expect.stringContaining(text)]);
});
