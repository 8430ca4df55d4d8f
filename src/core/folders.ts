import { readdirSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { groupBy, remember } from './collections.ts';
import { foldName } from './file-names.ts';
import { linkStatsOf, reading, statsOf } from './files.ts';

export interface FoundFiles {
  /** The folder that `paths` are relative to. */
  readonly folder: string;
  /** Sorted, with `/` between folders. */
  readonly paths: readonly string[];
}

export interface WalkOptions {
  /** 1 is the folder's own files. */
  readonly depth?: number;
  /** Also what starts with a dot, and `node_modules`. Git's own folder never counts. */
  readonly withHidden?: boolean;
  /** Whether to enter a folder that a link leads to. */
  readonly followLinks?: boolean;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

/**
 * The files below a folder. Glob libraries pass over a folder that cannot be read and a link that leads nowhere, and the
 * cases in them would vanish. Here the first is an error, and the second is listed like any file.
 */
export function filesIn(folder: string, options: WalkOptions = {}): string[] {
  const { depth = Infinity, withHidden = false, followLinks = true } = options;
  // Paths are bytes here, so that the files in a folder whose name is not UTF-8 are listed, and fail by name.
  const walk = (path: Buffer, prefix: string, above: readonly string[]): string[] => {
    const stats = statsOf(path);
    const identity = `${stats?.dev} ${stats?.ino}`;
    if (!stats?.isDirectory() || above.length >= depth || above.includes(identity)) return [];
    const entries = reading(join(folder, prefix), () => readdirSync(path, { withFileTypes: true, encoding: 'buffer' }));
    return entries.flatMap((entry) => {
      const name = String(entry.name);
      const isHidden = name.startsWith('.') || name === 'node_modules';
      if (name === '.git' || (isHidden && !withHidden)) return [];
      if (entry.isFile()) return [prefix + name];
      const inner = Buffer.concat([path, Buffer.from(entry.name)]);
      if (!statsOf(inner)?.isDirectory()) return [prefix + name];
      if (entry.isSymbolicLink() && !followLinks) return [];
      return walk(Buffer.concat([inner, Buffer.from(sep)]), `${prefix}${name}/`, [...above, identity]);
    });
  };
  return walk(Buffer.from(join(folder, '.', sep)), '', []).sort();
}

/** Globs are expanded here, in any letter case, since cmd and PowerShell leave that to the program. */
export function expandGlob(pattern: string): FoundFiles | undefined {
  const segments = pattern.replaceAll(sep, '/').split('/');
  // A folder such as `Program Files (x86)` only looks like a pattern.
  const first = segments.findIndex(
    (segment, at) => picomatch.scan(segment).isGlob && !statsOf(segments.slice(0, at + 1).join('/')),
  );
  if (first < 0) return undefined;
  const folder = first > 0 ? `${segments.slice(0, first).join('/')}/` : '.';
  const rest = segments.slice(first).join('/');
  const matches = picomatch(rest, { nocase: true });
  const depth = rest.includes('**') ? Infinity : segments.length - first;
  return { folder, paths: filesIn(folder, { depth }).filter((path) => matches(path)) };
}

/** The files of a folder or a glob. Undefined for anything else. */
export function expandFolder(input: string): FoundFiles | undefined {
  if (isFolder(input)) return { folder: input, paths: filesIn(input) };
  return statsOf(input) ? undefined : expandGlob(input);
}

export function pathsOf({ folder, paths }: FoundFiles): string[] {
  return paths.map((path) => join(folder, path));
}

/** Finds files as any file system would, and lists each folder once. */
export class Disk {
  readonly #listings = new Map<string, Map<string, string[]>>();

  /** The absolute path as it is spelled on disk. Undefined only if it is known not to be there. */
  find(path: string): string | undefined {
    if (dirname(path) === path) return path;
    const folder = this.find(dirname(path));
    if (folder === undefined) return undefined;
    try {
      const listing = remember(this.#listings, folder, () => groupBy(readdirSync(folder).sort(), foldName));
      const spellings = listing.get(foldName(basename(path))) ?? [];
      const name = spellings.includes(basename(path)) ? basename(path) : spellings.at(0);
      // Windows also answers to short names, which it does not list.
      return name === undefined ? linkStatsOf(path) && path : join(folder, name);
    } catch (error) {
      // A folder that is closed to the user may well hold it.
      return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')
        ? undefined
        : join(folder, basename(path));
    }
  }
}
