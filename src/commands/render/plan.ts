import { basename, dirname, join, relative } from 'node:path';
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { ENDINGS, type FileRole, foldName, splitEnding } from '../../core/file-names.ts';
import { statsOf } from '../../core/files.ts';
import { filesIn } from '../../core/folders.ts';
import { LIST_ENDING, refuseForeignList } from '../../files/frame-files.ts';
import { readOwner } from '../../files/golden-folder.ts';
import { checkNamedOutput, FileSet, refuseCollisions } from '../../files/outputs.ts';
import type { InputFile } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import type { RenderJob } from './task.ts';

export interface RenderRequest {
  readonly name: string;
  /** Without one, the options say what the camera sees. */
  readonly file: InputFile | undefined;
  readonly options: CaseOptions;
  /** All that it reads, or that belongs to what it reads. */
  readonly inputs: readonly string[];
}

const FRAME_NUMBER = /\.\d{6}$/;

/** Refuses a run whose outputs collide with its inputs or each other, and finds what earlier runs left under its names. */
export function planRender(requests: readonly RenderRequest[], out: string): RenderJob[] {
  const inputs = new FileSet(requests.flatMap((request) => request.inputs));
  const names = new Set(requests.map(({ name }) => foldName(join(out, name))));
  const sequences = new Set(requests.filter(isSequence).map(({ name }) => foldName(name)));
  const listings = new Map<string, Map<string, string[]>>();
  const outputs: string[] = [];

  const jobs = requests.map((request): RenderJob => {
    const { name, file, options } = request;
    checkCombination(options);
    if (FRAME_NUMBER.test(name) && sequences.has(foldName(name.replace(FRAME_NUMBER, '')))) {
      throw new InputError(`"${name}" is the name of a case and of a frame of another; give one a "name" in a suite`);
    }
    const stem = join(out, name);
    const listing = remember(listings, dirname(stem), () => filesByFrameName(dirname(stem)));
    const isOwnName = (path: string): boolean => {
      const key = foldName(splitEnding(path)?.name ?? '');
      return key === foldName(stem) || !names.has(key);
    };
    const standing = (listing.get(foldName(basename(stem))) ?? []).filter(isOwnName);
    if (!isSequence(request) && standing.includes(stem + ENDINGS.owner)) refuseOthersGolden(stem, file);
    const roles = rolesWritten(options);
    const numbered = standing.filter((path) => {
      const { name: found = '', role = 'owner' } = splitEnding(path) ?? {};
      return foldName(found) !== foldName(stem) && roles.includes(role);
    });
    for (const path of [...roles.map((role) => stem + ENDINGS[role]), ...(isSequence(request) ? numbered : [])])
      outputs.push(path);
    if (options.dump === false) {
      refuseForeignList(stem + LIST_ENDING);
      outputs.push(stem + LIST_ENDING);
    }
    if (options.readbackOut !== undefined) outputs.push(options.readbackOut);
    return { name, path: file?.path, options, out, earlier: standing.filter((path) => !inputs.has(path)) };
  });
  refuseCollisions(inputs, outputs);
  const rawFolders = requests.flatMap(({ options }) => options.readbackSequenceOut ?? []);
  if (new Set(rawFolders).size < rawFolders.length)
    throw new InputError('each case needs its own --readback-sequence-out');
  return jobs;
}

/** A golden may be written anew by rendering its own capture, and never by a namesake. */
function refuseOthersGolden(stem: string, file: InputFile | undefined): void {
  const capture = readOwner(stem + ENDINGS.owner).owner?.capture;
  if (capture === undefined || !statsOf(capture) || (file && new FileSet([capture]).has(file.path))) return;
  throw new InputError(`${stem + ENDINGS.png} is the golden of ${relative('.', capture)}; write somewhere else`);
}

function isSequence({ file, options: { frames, fly } }: RenderRequest): boolean {
  return frames === undefined ? fly !== undefined || file?.kind === 'flight' : frames > 1;
}

function rolesWritten({ image = true, dump = true, saveSample, saveCapture, bundle }: CaseOptions): FileRole[] {
  const wanted = { png: image, dump, sample: saveSample, capture: saveCapture, bundle };
  return (Object.keys(wanted) as (keyof typeof wanted)[]).filter((role) => wanted[role]);
}

/** The files of a still and those of a sequence of the same name are listed together. */
function filesByFrameName(folder: string): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const file of filesIn(folder, { depth: 1, withHidden: true })) {
    const name = splitEnding(file)?.name;
    for (const key of new Set(name === undefined ? [] : [name, name.replace(FRAME_NUMBER, '')])) {
      remember(byName, foldName(key), () => []).push(join(folder, file));
    }
  }
  return byName;
}

function checkCombination(options: CaseOptions): void {
  const { image, controlClockMs, readbackOut, readbackSequenceOut } = options;
  if (rolesWritten(options).length === 0) throw new InputError('--no-image and --no-dump leave nothing to write');
  if (readbackSequenceOut !== undefined && controlClockMs === undefined) {
    throw new InputError('--readback-sequence-out needs --control-clock-ms');
  }
  if (image === false && (readbackOut ?? readbackSequenceOut) !== undefined) {
    throw new InputError('--no-image draws no pixels to read back');
  }
  if (readbackOut !== undefined) checkNamedOutput('--readback-out', readbackOut, '.rgba');
}
