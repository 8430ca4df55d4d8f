import { listAdapters } from '../src/commands/doctor/command.ts';
import { openSession } from '../src/commands/session/command.ts';
import { filesIn } from '../src/core/folders.ts';
import { hashOf } from '../src/core/hash.ts';
import { packagePath } from '../src/core/package-root.ts';
import type { Dump } from '../src/game/dump/schema.ts';

/** The `targets` of each capture, as every adapter and system must draw them. */
export const PINNED_HASHES = packagePath('golden', 'capture-hashes.json');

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
    const session = openSession();
    const targets: Record<string, Dump['targets']> = {};
    try {
      for (const name of filesIn(packagePath('captures'), { depth: 1 })) {
        targets[name] = (
          await session.renderFrame({
            capture: packagePath('captures', name),
            demo: true,
            adapter,
            wholeReflection: true,
          })
        ).dump.targets;
      }
    } finally {
      await session.close();
    }
    results.push({ adapter, hash: hashOf(JSON.stringify(targets)), targets });
  }
  return results;
}
