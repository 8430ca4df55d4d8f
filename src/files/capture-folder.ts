/** The folder of one mission's captures, in which only what `cameras` wrote is ever replaced, or with `--prune` removed. */

import { join } from 'node:path';
import { catchInputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { readInput } from '../core/files.ts';
import { filesIn } from '../core/folders.ts';
import { hashOf } from '../core/hash.ts';
import { decodeJson, formatRecord } from '../core/json.ts';
import { changeFiles, type FileChange } from '../core/write.ts';
import { isScreenshotOrItsCapture } from './outputs.ts';

export interface PlannedCapture {
  readonly name: string;
  readonly capture: object;
}

export interface FolderUpdate {
  /** All that now stand there as planned, whether they had to be written or not. */
  readonly files: readonly string[];
  /** Those of an earlier run that show what the mission no longer has. */
  readonly stale: readonly string[];
  /** The same, where they were pruned. */
  readonly removed: readonly string[];
  /** The user's files that stand where a capture was to go. */
  readonly kept: readonly string[];
}

/** It covers the name too, so that neither an edited capture nor a copy under another name counts as this program's. */
function hashOfCapture(fileName: string, capture: object): string {
  return hashOf(JSON.stringify([foldName(fileName), capture]));
}

/** Of a capture that stands as it was written, whatever Git or an editor did to its layout. Otherwise undefined. */
function ownHash(folder: string, fileName: string): string | undefined {
  const path = join(folder, fileName);
  const stored = catchInputError(() => decodeJson(readInput(path, 'jsonBytes'), path));
  const { cameras_hash: recorded, ...capture } = Object(stored);
  return recorded === hashOfCapture(fileName, capture) ? recorded : undefined;
}

/** The captures of an earlier run that stand as they were written: each one's path, by its name. */
export function ownCaptures(folder: string): Map<string, string> {
  const own = capturesIn(folder).filter((name) => ownHash(folder, name) !== undefined);
  return new Map(own.map((name) => [foldName(name).replace(/\.json$/, ''), join(folder, name)]));
}

function capturesIn(folder: string): string[] {
  return filesIn(folder, { depth: 1 }).filter((name) => /\.json$/i.test(name));
}

export function updateFolder(folder: string, captures: readonly PlannedCapture[], prune: boolean): FolderUpdate {
  const standing = new Map(capturesIn(folder).map((name) => [foldName(name), name]));
  // A screenshot beside a capture cannot be taken again, and is worth nothing with another camera.
  const mayGo = (name: string): boolean =>
    ownHash(folder, name) !== undefined && !isScreenshotOrItsCapture(join(folder, name));
  const changes: FileChange[] = [];
  const [files, kept]: string[][] = [[], []];

  for (const { name, capture } of captures) {
    const old = standing.get(foldName(`${name}.json`));
    standing.delete(foldName(`${name}.json`));
    const path = join(folder, old ?? `${name}.json`);
    const hash = hashOfCapture(`${name}.json`, capture);
    if (old !== undefined && ownHash(folder, old) === hash) {
      files.push(path);
    } else if (old === undefined || mayGo(old)) {
      files.push(path);
      changes.push({ path, content: formatRecord({ ...capture, cameras_hash: hash }), isStored: true });
    } else {
      kept.push(path);
    }
  }
  const left = [...standing.values()].filter(mayGo).map((name) => join(folder, name));
  const [removed, stale] = prune ? [left, []] : [[], left];
  changeFiles([...changes, ...removed.map((path) => ({ path, content: null }))]);
  return { files, stale, removed, kept };
}
