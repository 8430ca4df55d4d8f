import { setFlagsFromString } from 'node:v8';
import { TASKS } from './commands/tasks.ts';
import { serve } from './worker/serve.ts';

// A worker lives for seconds, and Node 20 spends a quarter of them on optimising code that is only lukewarm. These make it
// optimise later and inline less. They were measured for that version alone, since later ones have another compiler.
const LESS_OPTIMISING = [
  '--interrupt-budget=700000',
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-inline-array-builtins',
];
if (process.versions.node.startsWith('20.')) for (const flag of LESS_OPTIMISING) setFlagsFromString(flag);

// While Dawn waits for the device it polls through this global, which keeps a core busy. A timer lets the core go.
Object.assign(globalThis, { setImmediate: (poll: () => void) => setTimeout(poll, 1) });

serve(TASKS);
