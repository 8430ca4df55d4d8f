import {
  type BigIntStats,
  closeSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.ts';
import { foldName } from './file-names.ts';
import { refuseGitArtifact } from './git.ts';
import { checkLimit, type LIMITS } from './limits.ts';

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** What the system said, in words and without the path that Node adds: `permission denied (EACCES)`. */
export function causeOf(error: unknown): string {
  const [code, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return code ? `${words} (${code})` : messageOf(error);
}

/** Turns the system's refusal into a message with the path and the cause. */
export function readError(path: string, error: unknown): unknown {
  return isSystemError(error) ? new InputError(`${path}: cannot be read: ${causeOf(error)}`) : error;
}

/** Runs a call on the file system. */
export function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw readError(path, error);
  }
}

/** A path can be absent in several ways: Windows refuses one with `*`, and all refuse one below a file. */
const ABSENT = ['ENOENT', 'ENOTDIR', 'EINVAL', 'ENAMETOOLONG', 'ELOOP'];

function lookUp(path: string | Buffer, stat: typeof statSync): BigIntStats | undefined {
  return reading(String(path), () => {
    try {
      return stat(path, { bigint: true, throwIfNoEntry: false });
    } catch (error) {
      if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
      throw error;
    }
  });
}

/** Undefined for a path that is not there. One that is closed to the user is an error: it may well be there. */
export function statsOf(path: string | Buffer): BigIntStats | undefined {
  return lookUp(path, statSync);
}

/** The same, of a link itself and not of what it leads to. */
export function linkStatsOf(path: string): BigIntStats | undefined {
  return lookUp(path, lstatSync);
}

/** Reads a file that the user named, refusing one past its limit before reading it. */
export function readInput(path: string, limit: keyof typeof LIMITS): Buffer {
  checkLimit(limit, sizeOfFile(path), `${path}: the size in bytes`);
  const bytes = reading(path, () => readFileSync(path));
  refuseGitArtifact(bytes, path);
  return bytes;
}

/** The first bytes of a file, which say what kind it is. */
export function readHead(path: string, length: number = 256): Buffer {
  const size = Math.min(length, sizeOfFile(path));
  return Buffer.from(reading(path, () => readPart(path, 0, size)));
}

/** It is shorter where the file ends. The system's errors are left to the caller. */
export function readPart(path: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const descriptor = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** Why a path leads nowhere. Node puts U+FFFD for each byte of a name that is not UTF-8, and such a name opens nothing. */
export function absenceOf(path: string, usualCause: string): string {
  return path.includes('\uFFFD')
    ? 'its name is not UTF-8, as after unpacking an archive from Windows; rename it, for example with convmv -f cp1251 -t utf8'
    : usualCause;
}

function sizeOfFile(path: string): number {
  const stats = statsOf(path);
  if (stats?.isFile()) return Number(stats.size);
  const ifAbsent = linkStatsOf(path) ? 'a link to a file that is not there' : absenceOf(path, 'no such file');
  throw new InputError(`${path}: ${stats ? 'not a file' : ifAbsent}`);
}

/** The `schema` that this program's JSON files open with, found without reading megabytes of dump. */
export function leadingSchema(path: string): string | undefined {
  return /^\uFEFF?\{\s*"schema":\s*"([^"]*)"/.exec(readHead(path).toString())?.[1];
}

/** The absolute path without links, for a file that need not exist yet. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (statsOf(full)) return reading(path, () => realpathSync(full));
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}

/** Whether `path` is `folder` or lies in it, on any file system and through any link. */
export function isWithin(path: string, folder: string): boolean {
  const [inner, outer] = [path, folder].map((each) => foldName(join(realPath(each), sep)));
  return inner.startsWith(outer);
}

/** A folder, its parent, and so on to the root. */
export function foldersUpFrom(path: string): string[] {
  const folder = resolve(path);
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
