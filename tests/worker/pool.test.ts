import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterEach, expect, test, vi } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { Pool, shareOutJobs } from '../../src/worker/pool.ts';
import { isRunning, scratch } from '../support/cli.ts';

const [source, script] = ['worker.ts', 'worker.mjs'].map((name) => join(scratch(), name));
writeFileSync(
  source,
  `import { InputError } from ${JSON.stringify(packagePath('src', 'core', 'errors.ts'))};
  import { reportProgress } from ${JSON.stringify(packagePath('src', 'core', 'progress.ts'))};
  import { serve } from ${JSON.stringify(packagePath('src', 'worker', 'serve.ts'))};
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  async function act(input) {
    await pause(input === 'crash' ? 5 : 20);
    if (input === 'refuse') throw new InputError('refused');
    if (input === 'slip') null.length;
    if (input === 'spin') for (;;);
    if (input === 'wait') await new Promise(() => {});
    if (input === 'pid') return process.pid;
    for (let i = 0; input === 'slow' && i < 30; i++) await pause(100).then(() => reportProgress());
    if (input === 'crash') {
      console.error('last words');
      process.kill(process.pid, 'SIGKILL');
    }
    return input;
  }
  serve({ act: async () => act });`,
);
buildSync({ entryPoints: [source], outfile: script, bundle: true, format: 'esm', platform: 'node' });
const pool = new Pool(script);
afterEach(() => vi.unstubAllEnvs());

async function outcomesOf(inputs, jobs) {
  const outcomes = [];
  const onOutcome = (outcome, index) => {
    outcomes[index] = outcome.value ?? outcome.failure;
  };
  await pool.runAll('act', inputs, { jobs, onOutcome });
  return outcomes;
}

test.each([1, 3])('with %i workers, one that dies fails its own item only, with its last words', async (jobs) => {
  const died = { exitCode: 3, message: expect.stringMatching(/died.*\nlast words/) };
  const refused = { exitCode: 2, message: 'refused' };
  expect(await outcomesOf(['a', 'crash', 'b', 'refuse', 'c', 'crash'], jobs)).toEqual([
    'a',
    died,
    'b',
    refused,
    'c',
    died,
  ]);
});

test('a bug has an exit code of its own, its stack, and where to report it', async () => {
  expect(await outcomesOf(['slip'], 1)).toEqual([
    { exitCode: 4, message: expect.stringMatching(/bug in fparkan-render.*issue tracker.*\nTypeError.*\n +at act/) },
  ]);
});

test.concurrent.for(['spin', 'wait', 'slow'])(
  'only a worker that is silent past the deadline is ended (%s)',
  async (input, { expect }) => {
    vi.stubEnv('FPARKAN_HANG_SECONDS', '2');
    const hung = { exitCode: 3, message: expect.stringContaining('hung for 2 s') };
    expect(await outcomesOf([input], 1)).toEqual([input === 'slow' ? input : hung]);
  },
);

test('no worker outlives its run, even when the caller throws', async () => {
  const pids = [];
  const onOutcome = ({ value }) => {
    pids.push(value);
    throw new Error('the caller');
  };
  await expect(pool.runAll('act', Array(8).fill('pid'), { jobs: 2, onOutcome })).rejects.toThrow('the caller');
  pids.push(await pool.runOne('act', 'pid'));
  expect(pids.filter(isRunning)).toEqual([]);
});

test.each([
  // Items, searches among them and --jobs; then workers, and helpers for each search.
  [1, 1, 1, 1, 0],
  [1, 1, 16, 1, 15],
  [3, 3, 16, 3, 4],
  [5, 2, 16, 5, 5],
  [40, 40, 16, 16, 0],
  [3, 0, 16, 3, 0],
])(
  '%i items with %i searches share out %i processes, and no more',
  (items, searches, limit, jobs, helpersPerSearch) => {
    expect(shareOutJobs(items, searches, limit)).toEqual({ jobs, helpersPerSearch });
  },
);

test('an aborted connection ends its worker in mid-task, and starts no other', async () => {
  const connection = pool.connect();
  const pid = await connection.run('act', 'pid');
  const tasks = Promise.allSettled([connection.run('act', 'spin'), connection.run('act', 'pid')]);
  await new Promise((resolve) => setTimeout(resolve, 50));
  connection.abort();
  expect((await tasks).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});
