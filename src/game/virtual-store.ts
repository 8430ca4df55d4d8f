import { join, parse, resolve } from 'node:path';
import { statsOf } from '../core/files.ts';

/**
 * Windows does not let an old program write under Program Files. It keeps what the game writes there in the user's
 * VirtualStore, and shows the game that copy in place of the original. This is the copy of a file or folder, if it has one.
 */
export function virtualCopyOf(path: string): string | undefined {
  const { LOCALAPPDATA } = process.env;
  const full = resolve(path);
  const { root } = parse(full);
  // The store stands for the system's drive alone.
  if (!LOCALAPPDATA || parse(LOCALAPPDATA).root.toLowerCase() !== root.toLowerCase()) return undefined;
  const copy = join(LOCALAPPDATA, 'VirtualStore', full.slice(root.length));
  return statsOf(copy) && copy;
}
