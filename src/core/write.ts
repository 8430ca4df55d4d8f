import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { InputError } from './errors.ts';
import { causeOf, foldersUpFrom, isSystemError, linkStatsOf, realPath, statsOf } from './files.ts';
import { hashOf } from './hash.ts';

export interface FileChange {
  readonly path: string;
  /** Null removes the file. */
  readonly content: Uint8Array | string | null;
  /** For what the user will keep, such as a golden: it reaches the disk before it takes its name. */
  readonly isStored?: boolean;
}

/** On Windows a viewer or a virus scanner that has a file open blocks its renaming, usually for a moment. */
const BUSY = ['EPERM', 'EBUSY', 'EACCES'];
const RETRY_WAITS_MS = [10, 20, 50, 100, 200, 400];

/** A temporary file is named after its machine and process, so that a later run can tell whether it is still in use. */
const MACHINE = hashOf(`${process.platform} ${hostname()}`);
const TEMPORARY_NAME = /^\.fparkan-(?:(\w+)\.(\d+)\.)?[\da-f-]{36}\.(?:tmp|lock)$/;
/** Where the process cannot be asked, as in another container, a temporary file counts as abandoned at this age. */
export const ABANDONED_AFTER_MS = 60_000;

const sweptFolders = new Set<string>();

interface StagedChange {
  /** As the user spelled it. */
  readonly path: string;
  readonly target: string;
  /** Temporary files beside the target, which hold its new and its old content. */
  replacement?: string;
  backup?: string;
}

/**
 * The one way in which this program writes or removes files. Either all the changes happen or, after an error, none.
 * It never yields, so a signal's handler cannot end the process halfway. A pipe or a device is written to as it is.
 */
export function changeFiles(changes: readonly FileChange[]): void {
  const staged: StagedChange[] = [];
  let committed = 0;
  try {
    for (const [index, change] of changes.entries()) {
      writing(change.path, () => stage(change, staged, index < changes.length - 1));
    }
    for (const { path, target, replacement } of staged) {
      writing(path, () => retrying(() => (replacement ? renameSync(replacement, target) : unlinkSync(target))));
      committed++;
    }
  } catch (error) {
    for (const { path, target, backup } of staged.slice(0, committed)) {
      writing(path, () => retrying(() => (backup ? renameSync(backup, target) : unlinkSync(target))));
    }
    throw error;
  } finally {
    for (const path of staged.flatMap(({ replacement = [], backup = [] }) => [replacement, backup].flat())) {
      rmSync(path, { force: true, maxRetries: 3 });
    }
  }
}

export function writeFile(path: string, content: Uint8Array | string): void {
  changeFiles([{ path, content }]);
}

/** One by one, for files that need not go together. A link is removed, and not what it leads to. */
export function removeFiles(paths: readonly string[]): void {
  for (const path of paths) changeFiles([{ path, content: null }]);
}

/** Removes the folders above a removed file that are now empty, up to but not including `top`. */
export function removeEmptyFolders(path: string, top: string): void {
  const folders = foldersUpFrom(dirname(path)).filter((folder) => folder.length > resolve(top).length);
  for (const folder of folders) attempt(() => rmdirSync(folder));
}

/** In place, for a file that another program holds and adds to as well. After an error it is as long as before. */
export function appendToFile(path: string, text: string): void {
  writing(path, () => {
    const before = statsOf(path);
    makeFolderOf(path);
    try {
      appendFileSync(path, text);
    } catch (error) {
      if (statsOf(path)?.isFile()) truncateSync(path, Number(before?.size ?? 0));
      throw error;
    }
  });
}

/** Of these files in a folder, removes the temporary ones that a killed process left, and returns those that are in use. */
export function removeAbandoned(folder: string, files: readonly string[]): string[] {
  return files
    .map((file) => join(folder, file))
    .filter((path) => {
      const [name, machine, pid] = TEMPORARY_NAME.exec(basename(path)) ?? [];
      if (!name) return false;
      const isFresh = Date.now() - Number(linkStatsOf(path)?.mtimeMs ?? 0) < ABANDONED_AFTER_MS;
      const isInUse = isFresh && machine !== undefined && (machine !== MACHINE || isRunning(Number(pid)));
      if (!isInUse) attempt(() => unlinkSync(path));
      return isInUse;
    });
}

/** A stream to a file that is already open. Node's own, for standard output, takes a short write for a whole one. */
export function wholeWrites(descriptor: number): Writable {
  return new Writable({
    write(chunk, _, done) {
      try {
        writeFileSync(descriptor, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
}

/** `mayBeUndone` when a later change can still fail. */
function stage({ path, content, isStored = false }: FileChange, staged: StagedChange[], mayBeUndone: boolean): void {
  const old = statsOf(path);
  if (content === null && !linkStatsOf(path)) return;
  if (content !== null && old && !old.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const change: StagedChange = { path, target: content === null ? path : realPath(path) };
  staged.push(change);
  const folder = dirname(change.target);
  if (!sweptFolders.has(folder)) attempt(() => removeAbandoned(folder, readdirSync(folder)));
  sweptFolders.add(folder);
  const writeTemporary = (role: 'replacement' | 'backup', bytes: Uint8Array | string, flush: boolean): void => {
    const temporary = temporaryIn(folder, 'tmp');
    change[role] = temporary;
    writeFileSync(temporary, bytes, { flag: 'wx', flush });
    // A network share may have no modes, and refuse to set one.
    if (old) attempt(() => chmodSync(temporary, Number(old.mode)));
  };
  if (content !== null) {
    makeFolderOf(change.target);
    writeTemporary('replacement', content, isStored || old !== undefined);
  }
  if (old && mayBeUndone) writeTemporary('backup', readFileSync(change.target), false);
}

/** Not named after its target, whose name may be as long as a name can be. */
export function temporaryIn(folder: string, ending: 'tmp' | 'lock'): string {
  return join(folder, `.fparkan-${MACHINE}.${process.pid}.${randomUUID()}.${ending}`);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // It is another user's.
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** For a step that the run can do without. */
function attempt(step: () => void): void {
  try {
    step();
  } catch {}
}

function makeFolderOf(path: string): void {
  // Windows refuses to make the root of a drive, even though it is there.
  if (statsOf(dirname(path))?.isDirectory()) return;
  const file = foldersUpFrom(dirname(path)).find((folder) => statsOf(folder)?.isFile());
  if (file) throw new InputError(`cannot write ${path}: ${file} is a file, where a folder is needed`);
  mkdirSync(dirname(path), { recursive: true });
}

function writing(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const isHeld = ['rename', 'unlink'].includes(String(error.syscall)) && isBusy(error);
    throw new InputError(`cannot write ${path}: ${causeOf(error)}${isHeld ? '; is it open in another program?' : ''}`);
  }
}

function isBusy(error: unknown): boolean {
  return BUSY.includes((error as NodeJS.ErrnoException).code ?? '');
}

function retrying(change: () => void, waitsMs: readonly number[] = RETRY_WAITS_MS): void {
  try {
    change();
  } catch (error) {
    if (!isBusy(error) || waitsMs.length === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitsMs[0]);
    retrying(change, waitsMs.slice(1));
  }
}
