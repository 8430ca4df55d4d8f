import { basename, join } from 'node:path';
import { byName, remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { DUMP_SCHEMA } from '../../frame/dump.ts';
import { type AreaOptions, areaFiles } from './areas.ts';
import { kindOfPath, leadingSchema } from './find-files.ts';
import { frameName, isFrameFile, picturesAndRecordsIn } from './frame-files.ts';
import type { Rules } from './judge.ts';
import type { Reported } from './report-folder.ts';
import { type BatchOptions, runBatch } from './run-batch.ts';

export interface DiffOptions extends BatchOptions, AreaOptions, Rules {}

/** The paths on side A and side B, where they exist. */
export interface DiffItem {
  readonly name: string;
  readonly png: (string | undefined)[];
  readonly dump: (string | undefined)[];
}

/** Two PNGs, two dumps, or two folders of them. It needs no game and no GPU. */
export async function diff(a: string, b: string, options: DiffOptions = {}): Promise<Reported> {
  const [kindA, kindB] = [a, b].map((path) => {
    const kind = kindOfPath(path);
    if (!kind) throw new InputError(`${path}: no such file or folder`);
    return kind === 'folder' ? kind : formatOf(path);
  });
  if (kindA !== kindB) throw new InputError(`${a} is a ${kindA} and ${b} is a ${kindB}; give two of one kind`);
  const items = kindA === 'folder' ? pairUp(a, b) : [{ name: basename(b), png: [], dump: [], [kindA]: [a, b] }];
  return runBatch({ job: 'diff', items, inputs: [a, b, ...areaFiles(options)] }, options);
}

function formatOf(path: string): 'png' | 'dump' {
  return /\.json$/i.test(path) ? 'dump' : 'png';
}

function pairUp(a: string, b: string): DiffItem[] {
  const items = new Map<string, DiffItem>();
  for (const [side, folder] of [a, b].entries()) {
    for (const path of picturesAndRecordsIn(folder)) {
      const [name, format, file] = [frameName(path), formatOf(path), join(folder, path)];
      if (format === 'dump' && !isFrameFile(path) && leadingSchema(file) !== DUMP_SCHEMA) continue;
      remember(items, name, () => ({ name, png: [], dump: [] }))[format][side] = file;
    }
  }
  if (items.size === 0) throw new InputError(`neither ${a} nor ${b} holds a PNG or a dump`);
  checkLimit('batchCases', items.size, 'the number of cases');
  return [...items.values()].sort(byName);
}
