/** A file that the user named, read once, and the frames that it gives under any options. */

import { InputError } from '../core/errors.ts';
import { splitEnding } from '../core/file-names.ts';
import { flagName } from '../core/options.ts';
import type { Capture } from '../game/camera/capture.ts';
import { withEdits } from './edited.ts';
import { FRAME_KINDS, type FrameKind, identify, type KindName, nounOf } from './kinds.ts';
import { CASE_OPTIONS, type CaseOptions } from './options.ts';
import type { Opener, Source, SourceFrame } from './source.ts';

/** A source of exactly one frame, with that frame built. */
export type Still = Omit<Source, 'frames' | 'frameCount'> & SourceFrame;

export interface Input extends Opener {
  /** Without one, the camera is of the options' own making. */
  readonly path: string | undefined;
  readonly kind: KindName;
  /** For a command that takes one frame. */
  still(options: CaseOptions): Promise<Still>;
}

/** What is of no known kind is read as a capture, whose reader then says what is wrong with it. */
export async function loadInput(path: string | undefined): Promise<Input> {
  if (path === undefined) return sceneInput(undefined);
  const found = identify(path).kind;
  const ifUnknown = found === 'broken' && splitEnding(path)?.role === 'sample' ? 'sample' : 'capture';
  const kind = found === 'broken' || found === 'unknown' ? ifUnknown : found;
  const frameKind = FRAME_KINDS[kind];
  if (!frameKind) {
    const nouns = Object.values(FRAME_KINDS).map(({ noun }) => noun);
    throw new InputError(`${path} is ${nounOf(kind)}; expected ${nouns.slice(0, -1).join(', ')} or ${nouns.at(-1)}`);
  }
  return inputOf(path, kind, await frameKind.read(path));
}

/** A mission seen from `capture`, which was recovered from the file at `path`, or else from a view of the options. */
export async function sceneInput(path: string | undefined, capture?: Capture): Promise<Input> {
  const { openScene } = await import('./scene.ts');
  return inputOf(path, 'capture', { capture, open: (options) => openScene(path, options, capture) });
}

function inputOf(path: string | undefined, kind: KindName, opener: Opener): Input {
  const open = async (options: CaseOptions): Promise<Source> => {
    refuseIdleOptions(path, kind, options);
    const { edits = [], saveSample } = options;
    if (edits.length > 0 && saveSample)
      throw new InputError('a sample cannot hold an --edit; --bundle keeps the edited frame');
    const source = await opener.open(options);
    return edits.length > 0 ? withEdits(source, edits) : source;
  };
  const still = async (options: CaseOptions): Promise<Still> => {
    const { frames, frameCount, ...source } = await open(options);
    if (frameCount !== 1) {
      throw new InputError(
        `${path ?? 'the view'} gives ${frameCount} frames, and one is needed; render it with --save-sample, and name one of those`,
      );
    }
    const [frame] = frames;
    return { ...source, ...frame };
  };
  return { path, kind, capture: opener.capture, open, still };
}

export async function openSource(path: string | undefined, options: CaseOptions): Promise<Source> {
  return (await loadInput(path)).open(options);
}

export async function openStill(path: string | undefined, options: CaseOptions): Promise<Still> {
  return (await loadInput(path)).still(options);
}

/** A stored frame takes its own size, which only its reader knows, and its reflection is whole anyway. */
const HARMLESS = ['size', 'wholeReflection'];

function takes(kind: FrameKind | undefined, option: string): boolean {
  return kind?.takes.includes(option) ?? false;
}

/** A kind would ignore the options that only other kinds take, and no option is dropped in silence. */
export function refuseIdleOptions(path: string | undefined, kind: KindName, options: CaseOptions): void {
  const given = (Object.keys(options) as (keyof CaseOptions)[]).filter((name) => options[name] !== undefined);
  const isOthers = (name: string): boolean => Object.values(FRAME_KINDS).some((other) => takes(other, name));
  const idle = given.find((name) => !HARMLESS.includes(name) && !takes(FRAME_KINDS[kind], name) && isOthers(name));
  if (idle === undefined) return;
  const what = path === undefined ? 'none is given' : `${path} is ${nounOf(kind)}`;
  if (idle === 'frame') throw new InputError(`--frame chooses a frame of a recording, and ${what}`);
  throw finishedMomentError(path, idle);
}

export function finishedMomentError(path: string | undefined, option: keyof CaseOptions): InputError {
  const flag = flagName(CASE_OPTIONS[option]);
  return new InputError(`${path} is a finished moment: ${flag} would change the scene, and does not apply to it`);
}

/**
 * Opens one or two frames. An option that only one of the two kinds takes is meant for that one alone. Edits go to the
 * second, unless that is a recording or a draw list and the first is neither, or `adjustOther` turns the choice round.
 */
export async function openStills(paths: readonly (string | undefined)[], options: CaseOptions): Promise<Still[]> {
  const inputs = await Promise.all(paths.map(loadInput));
  const stills: Still[] = [];
  const [isFirstForeign, isSecondForeign = false] = inputs.map(({ kind }) => FRAME_KINDS[kind]?.isForeign);
  const isFirstUsual = isSecondForeign && !isFirstForeign;
  const edited = inputs.at(isFirstUsual !== (options.adjustOther ?? false) ? 0 : -1);
  const isSlow = ({ kind }: Input): number => Number(FRAME_KINDS[kind]?.isSlow ?? false);
  // A fault of the quicker one is found first.
  for (const input of inputs.toSorted((a, b) => isSlow(a) - isSlow(b))) {
    const other = inputs.find((each) => each !== input);
    const [own, others] = [input, other].map((each) => each && FRAME_KINDS[each.kind]);
    // Beside a capture, a sample keeps the rules that it was taken with.
    const keepsRules = input.kind === 'sample' && other?.kind === 'capture';
    const isMeant = (name: string): boolean =>
      name === 'edits'
        ? input === edited
        : !takes(others, name) || (takes(own, name) && !(keepsRules && name === 'rules'));
    const meant = Object.fromEntries(Object.entries(options).filter(([name]) => isMeant(name)));
    // A frame that was stored whole holds all of the reflection.
    stills[inputs.indexOf(input)] = await input.still(others?.isWhole ? { ...meant, wholeReflection: true } : meant);
  }
  return stills;
}
