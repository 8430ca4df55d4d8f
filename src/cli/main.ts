import { WORKER_SCRIPT } from '../core/package-root.ts';
import { endAllWorkers, withSpareWorker } from '../worker/worker.ts';

/** The command line as a process. This file imports little, so that a worker starts while the rest is loaded. */
export async function main(args: readonly string[]): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    // With its one handler gone, the signal then ends this process as it would have.
    process.once(signal, () => endAllWorkers().then(() => process.kill(process.pid, signal)));
  }
  await withSpareWorker(WORKER_SCRIPT, async () => {
    const [{ runCommandLine }, { watchOutput }] = await Promise.all([import('./program.ts'), import('./output.ts')]);
    watchOutput();
    await runCommandLine(args);
  });
}
