import { type BigIntStats, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './errors.ts';
import { checkLimit, type LIMITS } from './limits.ts';

/** Undefined for a path that is not there or cannot be: Windows refuses one with `*`, and all refuse one below a file. */
export function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Reads a file that the user named, refusing one past its limit before reading it. */
export function readInput(path: string, limit: keyof typeof LIMITS): Buffer {
  const stats = statsOf(path);
  if (!stats?.isFile()) throw new InputError(`${path}: ${stats ? 'not a file' : 'no such file'}`);
  checkLimit(limit, Number(stats.size), `${path}: the size in bytes`);
  return readFileSync(path);
}

/** The file appears whole or not at all. A pipe or a device is written to, and never replaced. */
export function writeOutput(path: string, content: Uint8Array | string): void {
  const data = typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  let step = `its folder ${dirname(path)} cannot be made`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    step = 'the system refused';
    if (statsOf(path)?.isFile() === false) writeFileSync(path, data);
    else writeFileAtomic.sync(path, data, { fsync: false });
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${step} (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** A folder, its parent, and so on to the root. */
export function foldersUpFrom(path: string): string[] {
  const folder = resolve(path);
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
