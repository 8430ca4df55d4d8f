/** A recording of the game's Direct3D 7 calls, as a source of one frame. */
import { InputError } from '../core/errors.ts';
import { type Progress, reportProgress } from '../core/progress.ts';
import { type ReadOptions, readRecordedFrame } from '../trace/recording.ts';
import type { CaseOptions } from './options.ts';
import { type Source, wholeFrameSource } from './source.ts';

/** It needs no game. */
export async function openRecording(path: string, options: CaseOptions): Promise<Source> {
  // Reading may take minutes, so this is not left to the command.
  if (options.saveSample) throw new InputError(`${path} is a recording, and has no sample for --save-sample`);
  const read = { frame: options.frame, ...inMegabytes(reportProgress) };
  const { frame, facts, number, warnings } = await readRecordedFrame(path, read);
  return {
    ...wholeFrameSource(path, { frame, facts }, options),
    warnings: warnings.map((warning) => `${path}: ${warning}`),
    notes: options.frame === undefined ? [`this is frame ${number} of ${path}; --frame N chooses another`] : [],
  };
}

/** Tells how much of the file has been read. */
export function inMegabytes(tell: (progress: Progress) => unknown): ReadOptions {
  const megabytesOf = (bytes: number): number => Math.ceil(bytes / 1e6);
  return {
    onProgress: ({ bytesRead, fileBytes }) =>
      tell({ done: megabytesOf(bytesRead), total: megabytesOf(fileBytes), unit: 'MB' }),
  };
}
