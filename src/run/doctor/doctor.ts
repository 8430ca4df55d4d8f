import { messageOf } from '../../core/errors.ts';
import { runInChild } from '../pool.ts';
import type listTask from './list-task.ts';
import type testFrameTask from './test-frame-task.ts';

export interface AdapterHealth {
  /** What `--adapter` takes, whole or in part. */
  readonly name: string;
  /** Null when the test frame came out right. */
  readonly problem: string | null;
}

/** The default comes first. With none it throws a `DeviceError` that says what to install. */
export function listAdapters(): Promise<string[]> {
  return runInChild<typeof listTask>('run/doctor/list-task.js', undefined);
}

/** Draws a test frame on each adapter, each in a process of its own so that one crash does not hide the others. */
export async function doctor(): Promise<AdapterHealth[]> {
  const examine = async (name: string): Promise<AdapterHealth> => ({
    name,
    problem: await runInChild<typeof testFrameTask>('run/doctor/test-frame-task.js', name).then(() => null, messageOf),
  });
  return Promise.all((await listAdapters()).map(examine));
}
