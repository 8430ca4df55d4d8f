// Runs every task in this process, and in no worker. For tests, which are then many times quicker, and for measurements,
// which then see all the work.
import { pool, TASKS, type Tasks } from '../src/commands/tasks.ts';
import { failureOf } from '../src/core/errors.ts';
import type { Outcome } from '../src/worker/messages.ts';

async function run(task: keyof Tasks, input: unknown): Promise<unknown> {
  return structuredClone(await (await TASKS[task]())(structuredClone(input) as never));
}

async function runAll(
  task: keyof Tasks,
  inputs: readonly unknown[],
  { onOutcome }: { onOutcome(outcome: Outcome<unknown>, index: number): unknown },
): Promise<unknown[]> {
  const kept: unknown[] = [];
  for (const [index, input] of inputs.entries()) {
    const outcome = await run(task, input).then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: failureOf(error) }),
    );
    kept.push(onOutcome(outcome, index));
  }
  return kept;
}

const IN_PROCESS = { runOne: run, runAll, connect: () => ({ run, close: async () => {} }) };

export function runInProcess(): void {
  Object.assign(pool, IN_PROCESS);
}

export function runInWorkers(): void {
  for (const name of Object.keys(IN_PROCESS)) Reflect.deleteProperty(pool, name);
}
