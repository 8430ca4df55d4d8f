import { renameSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { writeOutput } from '../../core/files.ts';
import { ENDINGS, hasEnding } from '../file-names.ts';
import { filesIn } from './find-files.ts';
import { FRAMES_FOLDER, RESULTS_FILE } from './report-folder.ts';

const FRAME_KINDS = ['png', 'dump'] as const;

/** A frame on disk, under the names that rendering gives it. A golden is one. */
export interface FrameFiles {
  readonly png: string;
  readonly dump: string;
}

export function frameFiles(folder: string, name: string): FrameFiles {
  return { png: join(folder, name + ENDINGS.png), dump: join(folder, name + ENDINGS.dump) };
}

/** The name that a frame's PNG and dump have in common. Any other path is its own name. */
export function frameName(path: string): string {
  const kind = FRAME_KINDS.find((each) => hasEnding(path, each));
  return kind ? path.slice(0, -ENDINGS[kind].length) : path;
}

export function isFrameFile(path: string): boolean {
  return FRAME_KINDS.some((kind) => hasEnding(path, kind));
}

/** The PNG and JSON files below a folder, less the copies that reports keep there. */
export function picturesAndRecordsIn(folder: string): string[] {
  const paths = filesIn(folder, '**/*.{png,json}');
  const reports = paths.filter((path) => posix.basename(path) === RESULTS_FILE).map(posix.dirname);
  const copies = reports.map((report) => posix.join(report, FRAMES_FOLDER, '/'));
  return paths.filter((path) => !copies.some((prefix) => path.startsWith(prefix)));
}

/** Writes all the files before it replaces any, so that a full disk cannot part a PNG from its dump. */
export function replaceTogether(files: readonly (readonly [path: string, content: Uint8Array | string])[]): void {
  const staged: string[] = [];
  try {
    for (const [path, content] of files) {
      writeOutput(`${path}.new`, content);
      staged.push(`${path}.new`);
    }
    for (const [at, [path]] of files.entries()) renameSync(staged[at], path);
  } finally {
    for (const path of staged) rmSync(path, { force: true });
  }
}
