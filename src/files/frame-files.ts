/** Tells this program's earlier outputs from the user's files, so that only the former are ever removed. */
import { basename } from 'node:path';
import { InputError } from '../core/errors.ts';
import { ENDINGS, foldName, splitEnding } from '../core/file-names.ts';
import { linkStatsOf, readHead, readInput, statsOf } from '../core/files.ts';
import { hashOf } from '../core/hash.ts';
import { identify } from '../source/kinds.ts';
import { isSavedCapture } from './outputs.ts';

/** A run without dumps lists its files in one of this ending. The line after its heading stands for the first frame. */
export const LIST_ENDING = '.frames.txt';
const LIST_HEADING =
  'Written by fparkan-render --no-dump. The next run of this name removes these files, unless they were changed.';

export function listHeading(firstDumpText: string): string {
  return `${LIST_HEADING}\n${frameHash(firstDumpText)}\n`;
}

export function listLine(path: string, content: Uint8Array | string): string {
  return `${hashOf(content)}  ${basename(path)}\n`;
}

export function isList(path: string): boolean {
  return Boolean(statsOf(path)?.isFile()) && readHead(path).toString().startsWith(LIST_HEADING);
}

export function refuseForeignList(path: string): void {
  if (linkStatsOf(path) && !isList(path)) {
    throw new InputError(`--no-dump would overwrite ${path}, which this program did not write; write somewhere else`);
  }
}

interface NewRun {
  /** The path of its first frame, less the ending. */
  readonly stem: string;
  readonly dumpText: string;
  readonly listPath: string;
}

/**
 * Of the files that stood under a name before this run, those that must go so that all under it is from one run. Only
 * this program's own are taken, which a dump of their name or the list shows. What was saved of this very frame stays.
 */
export function staleFiles(earlier: readonly string[], { stem, dumpText, listPath }: NewRun): string[] {
  const [, listedFrame, ...lines] = isList(listPath)
    ? readInput(listPath, 'recordBytes').toString().split(/\r?\n/)
    : [];
  const listed = new Map(lines.map((line) => [foldName(line.replace(/^\w+ {2}/, '')), line.split(' ')[0]]));
  return earlier.filter((path) => {
    const { name = '', role } = splitEnding(path) ?? {};
    // With a record of its capture beside it, it is a golden, which only `check --prune` removes.
    if (statsOf(name + ENDINGS.owner)) return false;
    const listedHash = listed.get(foldName(basename(path)));
    if (listedHash !== undefined) {
      if (!statsOf(path)?.isFile() || hashOf(readInput(path, 'bundleBytes')) !== listedHash) return false;
      return role === 'png' || name !== stem || listedFrame !== frameHash(dumpText);
    }
    const dumpPath = name + ENDINGS.dump;
    if (identify(dumpPath).kind !== 'dump') return false;
    if (role === 'dump' || role === 'png') return true;
    if (identify(path).kind !== role || (role === 'capture' && !isSavedCapture(path))) return false;
    return name !== stem || frameHash(readInput(dumpPath, 'recordBytes').toString()) !== frameHash(dumpText);
  });
}

/** A dump ends with what the device made of the frame, which is no part of the frame. */
function frameHash(dumpText: string): string {
  return hashOf(dumpText.slice(0, dumpText.lastIndexOf('"targets":')));
}
