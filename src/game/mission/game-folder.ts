import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import { type ByteSource, sourceOf } from '../formats/nres.ts';

/** Paths are lists of names, spelled exactly as `list` gives them. */
export interface GameFolder {
  /** Empty for anything that is not a folder. */
  list(path: readonly string[]): readonly string[];
  /** Null for anything that is not a file. */
  open(path: readonly string[]): ByteSource | null;
}

/** Each folder is listed once, so make a new one of these for each job. */
export function diskFolder(root: string): GameFolder {
  /** Node's own message holds the user's full path, which a report meant for sharing must not. */
  const onDisk = <Result>(path: readonly string[], access: (file: string) => Result): Result => {
    try {
      return access(join(root, ...path));
    } catch (error) {
      throw new InputError(
        `${path.join('/') || 'the game folder'}: cannot be read (${(error as NodeJS.ErrnoException).code})`,
      );
    }
  };
  const statsOf = (path: readonly string[]): Stats | undefined =>
    onDisk(path, (file) => statSync(file, { throwIfNoEntry: false }));
  const readListing = (path: readonly string[]): string[] =>
    statsOf(path)?.isDirectory() ? onDisk(path, (folder) => readdirSync(folder).sort()) : [];
  const listings = new Map<string, string[]>();
  return {
    list: (path) => remember(listings, path.join('/'), () => readListing(path)),
    open(path) {
      const stats = statsOf(path);
      if (!stats?.isFile()) return null;
      return { size: stats.size, read: (offset, length) => onDisk(path, (file) => readPart(file, offset, length)) };
    },
  };
}

function readPart(file: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const descriptor = openSync(file, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** `files` maps paths with `/` to functions that make the bytes. */
export function memoryFolder(files: ReadonlyMap<string, () => Uint8Array>): GameFolder {
  return {
    list(path) {
      const prefix = path.map((name) => `${name}/`).join('');
      const below = [...files.keys()].filter((file) => file.startsWith(prefix));
      return [...new Set(below.map((file) => file.split('/')[path.length]))].sort();
    },
    open(path) {
      const produce = files.get(path.join('/'));
      return produce ? sourceOf(produce()) : null;
    },
  };
}

/** The game writes `\`, users write either, and both are sometimes doubled. */
export function splitPath(path: string): string[] {
  return path.split(/[\\/]/).filter((name) => name !== '' && name !== '.');
}

export function fileNameOf(path: string): string {
  return splitPath(path).at(-1) ?? '';
}

const indexes = new WeakMap<readonly string[], Map<string, string>>();

/** Each name under its own spelling and in lower case. Where two differ only in case, the exact one wins. */
function indexOf(names: readonly string[]): Map<string, string> {
  return new Map([
    ...names.map((name) => [foldCase(name), name] as const),
    ...names.map((name) => [name, name] as const),
  ]);
}

/** Finds a path in any letter case. Only listed names match, so `..` can never leave the folder. */
export function locate(folder: GameFolder, path: string): string[] | null {
  const found: string[] = [];
  for (const wanted of splitPath(path)) {
    const names = folder.list(found);
    const index = remember(indexes, names, () => indexOf(names));
    const name = index.get(wanted) ?? index.get(foldCase(wanted));
    if (name === undefined) return null;
    found.push(name);
  }
  return found;
}

export const INSTALL_MARKS = ['Textures.lib', 'MISSIONS', 'DATA'] as const;

export function isInstall(folder: GameFolder): boolean {
  return INSTALL_MARKS.every((name) => locate(folder, name) !== null);
}
