import { WORKER_SCRIPT } from '../core/package-root.ts';
import { Pool } from '../worker/pool.ts';

/** All that runs in a worker process. A command names its task, and the types of its input and result follow. */
export const TASKS = {
  render: async () => (await import('./render/task.ts')).renderTask,
  cameras: async () => (await import('./cameras/task.ts')).camerasTask,
  check: async () => (await import('./check/task.ts')).checkTask,
  compare: async () => (await import('./compare/task.ts')).compareTask,
  locate: async () => (await import('./locate/task.ts')).locateTask,
  trial: async () => (await import('./compare/helpers.ts')).trialTask,
  diff: async () => (await import('./diff/task.ts')).diffTask,
  inspect: async () => (await import('./inspect/task.ts')).inspectTask,
  verify: async () => (await import('./verify/task.ts')).verifyTask,
  listAdapters: async () => (await import('../gpu/adapters.ts')).adapterNames,
  testAdapter: async () => (await import('../gpu/test-frame.ts')).testAdapterTask,
  listObjects: async () => (await import('./session/task.ts')).listObjectsTask,
  renderFrame: async () => (await import('./session/task.ts')).renderFrameTask,
  drawFrame: async () => (await import('./session/task.ts')).drawFrameTask,
};

export type Tasks = typeof TASKS;

export const pool = new Pool<Tasks>(WORKER_SCRIPT);
