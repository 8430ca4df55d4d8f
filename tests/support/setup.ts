import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratch } from './scratch.ts';

afterAll(removeScratch);

// A failure must come back on the next run; FUZZ_SEED and FUZZ_RUNS explore further.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 1998), numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
