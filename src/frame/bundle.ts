import { type Zippable, zipSync } from 'fflate';
import { bytesOf } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { formatRecord } from '../core/json.ts';
import { checkLimit } from '../core/limits.ts';
import type { FrameDump } from './dump-schema.ts';
import type { Frame } from './frame.ts';

export const BUNDLE_SCHEMA = 'fparkan-bundle-v1';
export const MANIFEST_ENTRY = 'manifest.json';
export const DUMP_ENTRY = 'frame.json';
export const bufferEntry = (hash: string): string => `buffers/${hash}`;
export const textureEntry = (hash: string): string => `textures/${hash}`;

/** A zip stores local time, so a local date gives the same bytes in every time zone. */
const FIXED_DATE = new Date(2001, 0, 1, 12);

/** One zip: the dump, and every buffer and texture that it names by hash. */
export function writeBundle({ draws }: Frame, dump: FrameDump): Uint8Array {
  const entries: Zippable = {};
  const textures: Record<string, object> = {};
  for (const [index, draw] of draws.entries()) {
    for (const kind of ['positions', 'uvs', 'colors', 'indices', 'inverseW'] as const) {
      const [array, hash] = [draw[kind], dump.draws[index].hashes[kind]];
      if (array && hash) entries[bufferEntry(hash)] = bytesOf(array);
    }
    for (const { texture } of draw.stages) {
      if (texture === 'offscreen') continue;
      const { hash, width, height, levelCount, texels } = texture;
      entries[textureEntry(hash)] = texels;
      textures[hash] = { width, height, levelCount };
    }
  }
  checkLimit('bundleEntries', Object.keys(entries).length + 2, "the number of the bundle's entries");

  const dumpBytes = Buffer.from(formatRecord(dump));
  const manifest = Buffer.from(formatRecord({ schema: BUNDLE_SCHEMA, dump: hashOf(dumpBytes), textures }));
  return zipSync({ [MANIFEST_ENTRY]: manifest, [DUMP_ENTRY]: dumpBytes, ...entries }, { level: 1, mtime: FIXED_DATE });
}
