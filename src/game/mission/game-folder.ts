import { type BigIntStats, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { causeOf, readPart } from '../../core/files.ts';
import { LONGEST_STAND_IN, refuseGitArtifact } from '../../core/git.ts';
import { foldCase } from '../formats/names.ts';
import { type ByteSource, sourceOf } from '../formats/nres.ts';
import { virtualCopyOf } from '../virtual-store.ts';

/** Paths are lists of names, spelled exactly as `list` gives them. */
export interface GameFolder {
  /** Empty for anything that is not a folder. */
  list(path: readonly string[]): readonly string[];
  /** Null for anything that is not a file. */
  open(path: readonly string[]): OpenedFile | null;
  /** Where Windows keeps what the game has written to this folder, if that is elsewhere. */
  virtualStore?(): GameFolder | undefined;
}

interface OpenedFile extends ByteSource {
  /** Equal for two paths that lead to one file, as through a link. */
  readonly identity?: string;
}

export interface GameFile extends OpenedFile {
  /** Its path from the game's root, as it is spelled on disk. */
  readonly name: string;
}

/** Each folder is listed once, so make a new one of these for each job. */
export function diskFolder(root: string): GameFolder {
  /** Node's own message holds the user's full path, which a report meant for sharing must not. */
  const onDisk = <Result>(path: readonly string[], access: (file: string) => Result): Result => {
    try {
      return access(join(root, ...path));
    } catch (error) {
      throw new InputError(`${path.join('/') || 'the game folder'}: cannot be read: ${causeOf(error)}`);
    }
  };
  const statsOf = (path: readonly string[]): BigIntStats | undefined =>
    onDisk(path, (file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  const readListing = (path: readonly string[]): string[] =>
    statsOf(path)?.isDirectory() ? onDisk(path, (folder) => readdirSync(folder).sort()) : [];
  const listings = new Map<string, string[]>();
  return {
    list: (path) => remember(listings, path.join('/'), () => readListing(path)),
    virtualStore() {
      const copy = virtualCopyOf(root);
      return copy ? diskFolder(copy) : undefined;
    },
    open(path) {
      const stats = statsOf(path);
      if (!stats?.isFile()) return null;
      return {
        size: Number(stats.size),
        identity: `${stats.dev} ${stats.ino}`,
        read: (offset, length) => onDisk(path, (file) => readPart(file, offset, length)),
      };
    },
  };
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

const indexes = new WeakMap<readonly string[], Map<string, string[]>>();

function spellingsIn(names: readonly string[], wanted: string): readonly string[] {
  const index = remember(indexes, names, () => groupBy(names, foldCase));
  return index.get(foldCase(wanted)) ?? [];
}

/**
 * Every path that Windows would take for this one. A mod unpacked on Linux can leave `Missions` beside `MISSIONS`, and
 * the two are one folder to the game. Only listed names match, so `..` can never leave the folder.
 */
export function locate(folder: GameFolder, path: string): string[][] {
  return splitPath(path).reduce<string[][]>(
    (found, wanted) =>
      found.flatMap((parent) => spellingsIn(folder.list(parent), wanted).map((name) => [...parent, name])),
    [[]],
  );
}

export function exists(folder: GameFolder, path: string): boolean {
  return locate(folder, path).length > 0;
}

/** Two files whose names differ only in letter case. Nothing says which of them the game would read. */
export class AmbiguousFileError extends InputError {}

/** Null when there is no such file. Two files of one name are refused, and so is what Git left in a file's place. */
export function openFile(folder: GameFolder, path: string): GameFile | null {
  const [first, ...others] = locate(folder, path).flatMap((found) => {
    const opened = folder.open(found);
    return opened ? [{ ...opened, name: found.join('/') }] : [];
  });
  const twin = others.find(({ identity }) => identity === undefined || identity !== first.identity);
  if (twin)
    throw new AmbiguousFileError(
      `${first.name} and ${twin.name} are one name to the game; keep one, and remove the other`,
    );
  if (first && first.size <= LONGEST_STAND_IN) refuseGitArtifact(Buffer.from(first.read(0, first.size)), first.name);
  return first ?? null;
}

export const INSTALL_MARKS = ['Textures.lib', 'MISSIONS', 'DATA'] as const;

export function isInstall(folder: GameFolder): boolean {
  return INSTALL_MARKS.every((name) => exists(folder, name));
}
