import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './errors.ts';
import { checkLimit, type LIMITS } from './limits.ts';

/** Reads a file that the user named, refusing one past its limit before reading it. */
export function readInput(path: string, limit: keyof typeof LIMITS): Buffer {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) throw new InputError(`${path}: ${stats ? 'not a file' : 'no such file'}`);
  checkLimit(limit, stats.size, `${path}: the size in bytes`);
  return readFileSync(path);
}

/** The file appears whole or not at all. A pipe or a device is written to, and never replaced. */
export function writeOutput(path: string, content: Uint8Array | string): void {
  const data = typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  let step = `its folder ${dirname(path)} cannot be made`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    step = 'the system refused';
    if (existsSync(path) && !statSync(path).isFile()) writeFileSync(path, data);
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
