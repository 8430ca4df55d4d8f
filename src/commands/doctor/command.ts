import { messageOf } from '../../core/errors.ts';
import { pool } from '../tasks.ts';

export interface AdapterHealth {
  /** What `--adapter` takes, whole or in part. */
  readonly name: string;
  /** Null when the test frame came out right. */
  readonly problem: string | null;
}

/** The default comes first. With none it throws a `DeviceError` that says what to install. */
export function listAdapters(): Promise<string[]> {
  return pool.runOne('listAdapters', undefined);
}

/** Draws a test frame on each adapter, each in a process of its own so that one crash does not hide the others. */
export async function doctor(): Promise<AdapterHealth[]> {
  const examine = async (name: string): Promise<AdapterHealth> => ({
    name,
    problem: await pool.runOne('testAdapter', name).then(() => null, messageOf),
  });
  return Promise.all((await listAdapters()).map(examine));
}
