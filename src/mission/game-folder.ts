import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { foldCase } from '../formats/names.ts';
import { type ByteSource, sourceOf } from '../formats/nres.ts';

/** Paths are lists of names, spelled exactly as `list` gives them. */
export interface GameFolder {
  /** Empty for anything that is not a folder. */
  list(path: readonly string[]): readonly string[];
  /** Null for anything that is not a file. */
  open(path: readonly string[]): ByteSource | null;
}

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
  return {
    list: (path) => (statsOf(path)?.isDirectory() ? onDisk(path, (folder) => readdirSync(folder).sort()) : []),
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

/** Finds a path in any letter case. Only listed names match, so `..` can never leave the folder. */
export function locate(folder: GameFolder, path: string): string[] | null {
  const found: string[] = [];
  for (const wanted of splitPath(path)) {
    const names = folder.list(found);
    const name = names.includes(wanted) ? wanted : names.find((candidate) => foldCase(candidate) === foldCase(wanted));
    if (name === undefined) return null;
    found.push(name);
  }
  return found;
}

export const INSTALL_MARKS = ['Textures.lib', 'MISSIONS', 'DATA'] as const;

export function isInstall(folder: GameFolder): boolean {
  return INSTALL_MARKS.every((name) => locate(folder, name) !== null);
}
