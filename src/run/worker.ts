import { failureOf } from '../core/errors.ts';
import type { Assignment, Reply, Task } from './pool.ts';
import type { Studio } from './studio.ts';

let studio: Promise<Studio> | undefined;

/** A task that takes no studio, such as a diff, is spared loading the renderer. */
async function run({ module, input }: Assignment): Promise<unknown> {
  const task: Task = (await import(module)).default;
  if (task.length > 1) studio ??= import('./studio.ts').then(({ Studio }) => new Studio());
  return task(input as never, (await studio) as Studio);
}

process.on('message', async (assignment: Assignment) => {
  const outcome = await run(assignment).then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: failureOf(error) }),
  );
  process.send?.({ index: assignment.index, outcome } satisfies Reply);
});

// Ctrl-C ends the parent, and with it this process, but never in the middle of writing a golden.
process.on('SIGINT', () => {});

// An open device keeps the event loop alive, so a worker whose parent is gone must leave by itself.
process.on('disconnect', () => process.exit());
