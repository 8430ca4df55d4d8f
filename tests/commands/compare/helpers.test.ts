import { expect, test, vi } from 'vitest';
import { trialTask } from '../../../src/commands/compare/helpers.ts';
import { isDormant } from '../../../src/game/mission/idle-rules.ts';
import { DEFAULT_RULES } from '../../../src/game/rules.ts';
import { Pool } from '../../../src/worker/pool.ts';
import { cli } from '../../support/cli.ts';
import { shoot, shots } from './shots.ts';

const spoilt = await shoot({ camera: { yaw: 2 }, atmosphereSeconds: 400, rules: { 'texture-filter': 'point' } });

/** The results and every file of the report. */
const outputOf = (folder) => folder.snapshot('out');

test.each([
  [['--explain'], 30],
  [['--fit-atmosphere', '--try', 'water,dither'], 30],
])('%s gives the same report with helpers that are ready at once, one of which dies', async (flags, minDrawn) => {
  const folder = shots({ a: spoilt });
  await folder.compare(...flags, '--jobs', '1');
  const alone = outputOf(folder);

  let [drawn, aborted] = [0, 0];
  const connect = vi.spyOn(Pool.prototype, 'connect').mockImplementation(() => ({
    async run(_, job) {
      if (++drawn === 10) throw new Error('the helper has died');
      return structuredClone(await trialTask(structuredClone(job)));
    },
    abort: () => aborted++,
  }));
  await folder.compare(...flags, '--jobs', '3').finally(() => connect.mockRestore());
  expect(outputOf(folder)).toEqual(alone);
  expect(drawn).toBeGreaterThan(minDrawn);
  expect(aborted).toBe(2);
});

test('helpers in processes of their own give the same report', async () => {
  const folder = shots({ a: spoilt });
  const outputs = [];
  for (const jobs of ['1', '3']) {
    const { code } = await cli(['compare', 'shots', '--demo', '--fit-atmosphere', '--jobs', jobs], { cwd: folder.cwd });
    expect(code).toBe(0);
    outputs.push(outputOf(folder));
  }
  expect(outputs[1]).toEqual(outputs[0]);
});

test.each([
  ['dither', 'ordered', { 'bit-depth': '16' }],
  ['mirror-water-alpha', '1', { water: 'mirror' }],
])('a search may skip %s while it is dormant, since it then changes no pixel', async (name, value, waking) => {
  for (const others of [{}, waking]) {
    const [before, after] = [await shoot({ rules: others }), await shoot({ rules: { ...others, [name]: value } })];
    const isSame = Buffer.compare(before.pixels, after.pixels) === 0;
    expect([isSame, isDormant(name, { ...DEFAULT_RULES, ...others })]).toEqual([others !== waking, others !== waking]);
  }
});
