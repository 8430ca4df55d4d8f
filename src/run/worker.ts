import { failureOf } from '../core/errors.ts';
import type { Assignment, Reply, Task } from './pool.ts';
import { Studio } from './studio.ts';

const studio = new Studio();

process.on('message', async ({ index, module, input }: Assignment) => {
  const reply = (message: Reply): unknown => process.send?.(message);
  try {
    const task: Task = (await import(module)).default;
    reply({ index, outcome: { value: await task(input as never, studio) } });
  } catch (error) {
    reply({ index, outcome: { failure: failureOf(error) } });
  }
});

// An open device keeps the event loop alive, so a worker whose parent is gone must leave by itself.
process.on('disconnect', () => process.exit());
