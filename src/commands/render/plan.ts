import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { ENDINGS, type FileRole, foldName } from '../../core/file-names.ts';
import { FRAME_NUMBER, mayGoStale, refuseOthersGolden, sequenceFinder } from '../../files/frame-files.ts';
import { FileSet, type Output, refuseCollisions } from '../../files/outputs.ts';
import { type Case, isView } from '../../source/cases.ts';
import type { InputFile } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import type { RenderJob } from './task.ts';

export interface RenderRequest {
  readonly name: string;
  /** Without one, the options say what the camera sees. */
  readonly file: InputFile | undefined;
  readonly options: CaseOptions;
  readonly suite?: Case['suite'];
  /** All that it reads, or that belongs to what it reads. */
  readonly inputs: readonly string[];
}

/** Refuses a run whose outputs collide with its inputs or each other, and finds what earlier runs left under its names. */
export function planRender(requests: readonly RenderRequest[], out: string): RenderJob[] {
  const inputs = new FileSet(requests.flatMap((request) => request.inputs));
  const sequences = new Set(requests.filter(isSequence).map(({ name }) => foldName(name)));
  const findSequence = sequenceFinder();
  const outputs: Output[] = [];

  const jobs = requests.map((request): RenderJob => {
    const { name, file, options } = request;
    checkCombination(options);
    if (FRAME_NUMBER.test(name) && sequences.has(foldName(name.replace(FRAME_NUMBER, '')))) {
      throw new InputError(`"${name}" is the name of a case and of a frame of another; give one a "name" in a suite`);
    }
    const stem = join(out, name);
    const roles = rolesWritten(options);
    const still = (Object.keys(ENDINGS) as FileRole[]).map((kind) => ({ path: stem + ENDINGS[kind], stem, kind }));
    const sequence = isSequence(request) ? findSequence(stem) : [];
    // How many frames a flight has is known only once it is open, and one frame is a still.
    const { frames = Infinity } = options;
    const replaced = [...still, ...sequence.filter(({ number }) => number < frames)];
    for (const each of replaced.filter(({ kind }) => roles.includes(kind))) {
      refuseOthersGolden(each.stem, file?.path);
      outputs.push(each);
    }
    if (options.readbackOut !== undefined) outputs.push({ path: options.readbackOut, kind: 'raw' });
    const stale = (files: typeof still): string[] =>
      files.filter((each) => mayGoStale(each) && !inputs.has(each.path)).map(({ path }) => path);
    const earlier = {
      still: stale(still),
      sequence: sequence.some(({ number }) => number === 0) ? stale(sequence) : [],
    };
    return { name, path: isView(request) ? undefined : file?.path, options, out, earlier };
  });
  refuseCollisions(inputs, outputs);
  const rawFolders = requests.flatMap(({ options }) => options.readbackSequenceOut ?? []);
  if (new Set(rawFolders).size < rawFolders.length)
    throw new InputError('each case needs its own --readback-sequence-out');
  return jobs;
}

function isSequence({ file, options: { frames, fly } }: RenderRequest): boolean {
  return frames === undefined ? fly !== undefined || file?.kind === 'flight' : frames > 1;
}

function rolesWritten({ image = true, dump = true, saveSample, saveCapture, bundle }: CaseOptions): FileRole[] {
  const wanted = { png: image, dump, sample: saveSample, capture: saveCapture, bundle };
  return (Object.keys(wanted) as (keyof typeof wanted)[]).filter((role) => wanted[role]);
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
}
