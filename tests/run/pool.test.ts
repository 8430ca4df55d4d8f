import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { runInPool } from '../../src/run/pool.ts';
import { scratch } from '../support/cli.ts';

const task = join(scratch(), 'task.mjs');
writeFileSync(
  task,
  `export default async (input) => {
    await new Promise((resolve) => setTimeout(resolve, input === 'crash' ? 5 : 20));
    if (input === 'throw') throw new Error('refused');
    if (input === 'crash') {
      console.error('last words');
      process.kill(process.pid, 'SIGKILL');
    }
    return input;
  };`,
);

async function outcomesOf(inputs, jobs) {
  const outcomes = [];
  const onOutcome = (outcome, index) => {
    outcomes[index] = outcome.value ?? outcome.failure;
  };
  await runInPool(pathToFileURL(task).href, inputs, { jobs, onOutcome });
  return outcomes;
}

test.each([1, 3])(
  'with %i workers, one that dies fails its own item only, as a device failure with its last words',
  async (jobs) => {
    const died = { exitCode: 3, message: expect.stringMatching(/died.*\nlast words/) };
    expect(await outcomesOf(['a', 'crash', 'b', 'throw', 'c', 'crash'], jobs)).toEqual([
      'a',
      died,
      'b',
      { exitCode: 2, message: 'refused' },
      'c',
      died,
    ]);
  },
);
