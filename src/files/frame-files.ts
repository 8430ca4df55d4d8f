/** What stands under the name that `render` is about to write to. */
import { basename, dirname, join, relative } from 'node:path';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { ENDINGS, type FileRole, foldName, splitEnding } from '../core/file-names.ts';
import { statsOf } from '../core/files.ts';
import { filesIn } from '../core/folders.ts';
import { readOwner } from './golden-folder.ts';
import { FileSet, isOfKind, isScreenshotOrItsCapture } from './outputs.ts';

export const FRAME_NUMBER = /\.(\d{6})$/;

export interface FrameFile {
  readonly path: string;
  /** The path less its ending. */
  readonly stem: string;
  readonly kind: FileRole;
  /** In its sequence. */
  readonly number: number;
}

/** Finds the files of the sequence with this path less number and ending. It lists each folder once. */
export function sequenceFinder(): (stem: string) => FrameFile[] {
  const folders = new Map<string, Map<string, FrameFile[]>>();
  const sequencesIn = (folder: string): Map<string, FrameFile[]> => {
    const sequences = new Map<string, FrameFile[]>();
    for (const file of filesIn(folder, { depth: 1, withHidden: true })) {
      const { name = '', role } = splitEnding(file) ?? {};
      const digits = FRAME_NUMBER.exec(name)?.[1];
      if (!role || !digits) continue;
      const found = { path: join(folder, file), stem: join(folder, name), kind: role, number: Number(digits) };
      remember(sequences, foldName(name.replace(FRAME_NUMBER, '')), () => []).push(found);
    }
    return sequences;
  };
  return (stem) =>
    remember(folders, dirname(stem), () => sequencesIn(dirname(stem))).get(foldName(basename(stem))) ?? [];
}

/** Only a picture or a dump goes stale. What was saved on purpose stays, and so do goldens and screenshots. */
export function mayGoStale({ path, stem, kind }: Omit<FrameFile, 'number'>): boolean {
  const isDrawn = (kind === 'png' || kind === 'dump') && isOfKind(path, kind);
  return isDrawn && !statsOf(stem + ENDINGS.owner) && !isScreenshotOrItsCapture(path);
}

/** A golden may be written anew by rendering its own capture, and never by a namesake. */
export function refuseOthersGolden(stem: string, input: string | undefined): void {
  const capture = statsOf(stem + ENDINGS.owner) && readOwner(stem + ENDINGS.owner).owner?.capture;
  if (capture === undefined || !statsOf(capture) || (input && new FileSet([capture]).has(input))) return;
  throw new InputError(`${stem + ENDINGS.png} is the golden of ${relative('.', capture)}; write somewhere else`);
}
