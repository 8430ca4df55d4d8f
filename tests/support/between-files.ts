// Test files that share a process each start with the real pool of workers, and with no open device.
import { afterAll } from 'vitest';
import { runInWorkers } from '../../scripts/in-process.ts';
import { closeRenderers } from '../../src/gpu/drawing.ts';

afterAll(async () => {
  runInWorkers();
  await closeRenderers();
});
