import { TASKS } from './commands/tasks.ts';
import { serve } from './worker/serve.ts';

// While Dawn waits for the device it polls through this global, which keeps a core busy. A timer lets the core go.
Object.assign(globalThis, { setImmediate: (poll: () => void) => setTimeout(poll, 1) });

serve(TASKS);
// It has time until its first task, and nearly every task needs this one's code. A task that does reports the failure.
if (process.argv.includes('spare')) TASKS.render().catch(() => {});
