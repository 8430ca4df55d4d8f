import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { failureOf } from '../core/errors.ts';
import { listenToProgress } from '../core/progress.ts';
import type { Reply, Request, TaskTable } from './messages.ts';

/** Makes this process a worker, which runs tasks for its parent until the parent lets go. */
export function serve(tasks: TaskTable): void {
  listenToProgress((progress) => send({ progress }));
  process.once('message', ({ workerCount }: Request) => tuneEngine(workerCount));
  process.on('message', async ({ id, task, input }: Request) => {
    const run = async (): Promise<unknown> => (await tasks[task]())(input as never);
    const outcome = await run().then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: failureOf(error) }),
    );
    send({ id, outcome });
  });
  // These run between two writes, never inside one. An open device would keep the process alive, and closing it in good
  // order only takes time.
  for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(event, () => process.kill(process.pid, 'SIGKILL'));
}

function send(reply: Reply): void {
  // Without a callback, a parent that is gone would be an uncaught error.
  process.send?.(reply, () => {});
}

/** With fewer cores than this for each worker, the threads that optimise its code take time from those that run it. */
const AMPLE_CORES = 4;

/**
 * Node 20 optimises code that is only lukewarm, and a larger budget makes it wait longer. Later versions have another
 * compiler, and were not measured. docs/internals/performance.md has the figures.
 */
function tuneEngine(workerCount: number): void {
  const isCrowded = availableParallelism() < AMPLE_CORES * workerCount;
  if (isCrowded && process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=700000');
}
