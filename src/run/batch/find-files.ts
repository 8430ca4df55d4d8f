import { closeSync, openSync, readSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { statsOf } from '../../core/files.ts';

export interface Found {
  /** The folder that `paths` are relative to. */
  readonly folder: string;
  /** Sorted, with `/` between folders. */
  readonly paths: readonly string[];
}

export function kindOfPath(path: string): 'file' | 'folder' | undefined {
  const stats = statsOf(path);
  return stats && (stats.isDirectory() ? 'folder' : 'file');
}

/** Matches in any letter case. */
export function filesIn(folder: string, patterns: string | readonly string[]): string[] {
  return globSync(patterns, { cwd: resolve(folder), caseSensitiveMatch: false, ignore: '**/node_modules/**' }).sort();
}

/** Globs are expanded here, since cmd and PowerShell leave that to the program. */
export function expandGlob(pattern: string): Found | undefined {
  const segments = pattern.replaceAll(sep, '/').split('/');
  // A folder such as `Program Files (x86)` only looks like a pattern.
  const first = segments.findIndex(
    (segment, at) => segment !== '' && isDynamicPattern(segment) && !kindOfPath(segments.slice(0, at + 1).join('/')),
  );
  if (first < 0) return undefined;
  const folder = first > 0 ? `${segments.slice(0, first).join('/')}/` : '.';
  return { folder, paths: filesIn(folder, segments.slice(first).join('/')) };
}

/** Whether `path` is `folder` or lies in it. Letter case is ignored, as on Windows. */
export function isWithin(path: string, folder: string): boolean {
  const [inner, outer] = [path, folder].map((each) => (resolve(each) + sep).toLowerCase());
  return inner.startsWith(outer);
}

/** The `schema` that this program's own files open with, found without reading megabytes of dump. */
export function leadingSchema(path: string): string | undefined {
  const head = Buffer.alloc(128);
  const file = openSync(path, 'r');
  try {
    readSync(file, head);
  } finally {
    closeSync(file);
  }
  return /^\uFEFF?\{\s*"schema":\s*"([^"]*)"/.exec(head.toString())?.[1];
}
