import { readdirSync } from 'node:fs';
import { packagePath } from '../../core/package-root.ts';
import type { Dump } from '../../frame/dump-schema.ts';
import type { Studio } from '../studio.ts';

/** The `targets` of each capture of the built-in game, as the exact rasteriser draws it on this adapter. */
export default async function hashesTask(adapter: string, studio: Studio): Promise<Record<string, Dump['targets']>> {
  const names = readdirSync(packagePath('captures')).filter((name) => name.endsWith('.json'));
  const targets: Record<string, Dump['targets']> = {};
  for (const name of names.sort()) {
    const still = await studio.still(packagePath('captures', name), { demo: true });
    targets[name] = (await studio.draw(still, { raster: 'exact', adapter })).dump.targets;
  }
  return targets;
}
