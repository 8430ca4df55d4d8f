import { type Failure, InputError } from '../core/errors.ts';
import type { Size } from '../image/picture.ts';
import type { DeliveryOptions, FrameReport } from './deliver.ts';
import type { GameOptions, SceneOptions } from './options.ts';
import { checkNamedOutput, outputFolder } from './outputs.ts';
import { runInChild, runInPool } from './pool.ts';
import type renderTask from './render-task.ts';
import type replayTask from './replay-task.ts';

const RENDER_TASK = 'run/render-task.js';

export interface RenderOptions extends SceneOptions, DeliveryOptions {
  /** The path of a camera capture. Without one the camera flies free. */
  readonly capture?: string;
  /** Of a free flight; 1280×720 by default. */
  readonly size?: Size;
  /** The path of a flight script. */
  readonly fly?: string;
  /** More than one writes a numbered sequence. */
  readonly frames?: number;
  /** Also write each frame's pending sample, for `replay`. */
  readonly saveSample?: boolean;
  /** Also write each frame's camera as a capture file. */
  readonly saveCapture?: boolean;
  /** A file for the last frame's raw RGBA bytes. */
  readonly readbackOut?: string;
  /** A folder for every frame's raw RGBA bytes. */
  readonly readbackSequenceOut?: string;
}

export interface RenderResult {
  readonly name: string;
  readonly mission: string;
  readonly frames: readonly FrameReport[];
  readonly warnings: readonly string[];
}

/** Draws a capture or a flight, and writes a PNG and a dump for each frame. */
export async function render(options: RenderOptions): Promise<RenderResult> {
  checkCombination(options);
  if (options.readbackOut !== undefined) checkNamedOutput('--readback-out', options.readbackOut, '.rgba');
  return runInChild<typeof renderTask>(RENDER_TASK, { ...options, out: outputFolder(options.out) });
}

export interface RenderAllOptions extends Omit<RenderOptions, 'capture' | 'size' | 'fly'> {
  /** Processes; by default as many as help. */
  readonly jobs?: number;
}

export type RenderOutcome = RenderResult | { readonly name: string; readonly failure: Failure };

/** Draws many captures, given as files, folders, globs or suites. One that fails never stops the others. */
export async function renderAll(
  captures: readonly string[],
  { jobs, ...options }: RenderAllOptions = {},
): Promise<RenderOutcome[]> {
  checkCombination({ ...options, capture: captures[0] });
  if ((options.readbackOut ?? options.readbackSequenceOut) !== undefined)
    throw new InputError('raw readbacks take one capture at a time');
  const out = outputFolder(options.out);
  const { cases, errors } = (await import('./batch/cases.ts')).collectCases(captures);
  const outcomes: RenderOutcome[] = [];
  await runInPool<typeof renderTask>(
    RENDER_TASK,
    cases.map(({ name, path, options: own }) => ({ ...options, ...own, capture: path, name, out })),
    {
      jobs,
      onOutcome(outcome, index) {
        outcomes[index] = 'value' in outcome ? outcome.value : { name: cases[index].name, ...outcome };
      },
    },
  );
  return [...outcomes, ...errors];
}

export interface ReplayOptions extends GameOptions, DeliveryOptions {
  /** Another size, for a sample of a free flight. */
  readonly size?: Size;
}

/** Draws a saved pending sample or a bundle again. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<RenderResult> {
  return runInChild<typeof replayTask>('run/replay-task.js', { ...options, file, out: outputFolder(options.out) });
}

function checkCombination({
  capture,
  fly,
  image,
  controlClockMs,
  readbackOut,
  readbackSequenceOut,
}: RenderOptions): void {
  if (capture !== undefined && fly !== undefined)
    throw new InputError('a captured camera cannot fly: give --legacy-camera-capture or --fly');
  if (readbackSequenceOut !== undefined && controlClockMs === undefined)
    throw new InputError('--readback-sequence-out needs --control-clock-ms');
  if (image === false && (readbackOut ?? readbackSequenceOut) !== undefined)
    throw new InputError('--no-image draws no pixels to read back');
}
