import { hashOf } from '../../core/hash.ts';
import type { Dump } from '../../frame/dump-schema.ts';
import { runInChild } from '../pool.ts';
import { listAdapters } from './doctor.ts';
import type hashesTask from './hashes-task.ts';

interface AdapterHashes {
  readonly adapter: string;
  /** Of all `targets` together. */
  readonly hash: string;
  /** By capture. */
  readonly targets: Readonly<Record<string, Dump['targets']>>;
}

/** Draws the built-in game's captures on every adapter. The exact rasteriser should give each the same hash. */
export async function adapterHashes(): Promise<AdapterHashes[]> {
  const results: AdapterHashes[] = [];
  for (const adapter of await listAdapters()) {
    const targets = await runInChild<typeof hashesTask>('run/doctor/hashes-task.js', adapter);
    results.push({ adapter, hash: hashOf(JSON.stringify(targets)), targets });
  }
  return results;
}
