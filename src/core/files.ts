import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from './errors.ts';
import { checkLimit, type LIMITS } from './limits.ts';

/** Reads a file that the user named, refusing one past its limit before reading it. */
export function readInput(path: string, limit: keyof typeof LIMITS): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`${path}: ${stats ? 'not a file' : 'no such file'}`);
  checkLimit(limit, stats.size, `${path}: the size in bytes`);
  return readFileSync(path);
}

/** The file appears whole or not at all. */
export async function writeOutput(path: string, content: Uint8Array | string): Promise<void> {
  const data = typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  try {
    mkdirSync(dirname(path), { recursive: true });
    await writeFileAtomic(path, data, { fsync: false });
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
