import type { Trials } from '../../comparison/trials.ts';
import { InputError } from '../../core/errors.ts';
import { isRecorded } from '../../frame/recorded.ts';
import { drawPixels } from '../../gpu/drawing.ts';
import type { Picture } from '../../image/picture.ts';
import type { CaseOutcome } from '../../report/results-schema.ts';
import type { CandidateFile } from '../../source/candidate.ts';
import { findScene } from '../../source/game.ts';
import { type Input, loadInput } from '../../source/input.ts';
import { FRAME_KINDS, nounOf } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import { type Areas, hasScreenshot, readAreas, readScreenshot, screenOf } from '../../source/screenshot.ts';
import { compareFrame, type FrameJob } from './frame.ts';
import { withTrials } from './helpers.ts';
import { candidateAt, type Lineup } from './lineup.ts';
import { fitOf } from './sweeps.ts';

export interface CompareJob extends FrameJob {
  readonly path: string;
  /** The case is a view of its options, and `path` is its suite. */
  readonly isView?: boolean;
  /** Where the capture is one that was found for a screenshot. */
  readonly located?: CaseOutcome['located'];
  /** With `--candidate`: the file of the case's frame, or why there is none. */
  readonly candidate?: CandidateFile | { readonly fault: string };
}

/** Finds the pictures that belong to a file. */
export async function compareTask(job: CompareJob): Promise<CaseOutcome> {
  const { path, options, candidate } = job;
  if (candidate && 'fault' in candidate) throw new InputError(candidate.fault);
  const scene = await loadInput(job.isView ? undefined : path);
  const { kind } = scene;
  // A missing --mission should not waste minutes of reading.
  if (FRAME_KINDS[kind]?.isSlow) await findScene(path, options);
  if (FRAME_KINDS[kind]?.isWhole) {
    // The other options are meant for our own frame.
    const stored = await scene.still({ frame: options.frame });
    if (isRecorded(stored)) return (await import('./recording.ts')).compareRecording(job, stored, candidate);
  }
  return withTrials(scene, job, (trials) => compareScene(job, trials, candidate));
}

async function compareScene(job: CompareJob, trials: Trials, candidate?: CandidateFile): Promise<CaseOutcome> {
  const { path, options } = job;
  const { scene } = trials;
  const { capture, kind } = scene;
  // A fault of the game's files is told before one of the pictures.
  await scene.open(options);
  if (!capture && !candidate) {
    throw new InputError(
      `${path}: ${job.isView ? 'a view' : nounOf(kind)} has no screenshot; compare takes captures and recordings, unless --candidate is given`,
    );
  }
  const screenshot =
    capture && (!candidate || hasScreenshot(path, capture))
      ? await readScreenshot(path, capture, options, () => renderOf(scene, options))
      : undefined;
  const lineup: Lineup = {
    scene,
    trials,
    candidate: candidate && candidateAt(candidate, capture, options),
    reference: screenshot && { origin: 'screenshot', picture: screenshot.picture, loss: screenshot.loss },
    areas: screenshot?.areas ?? (await areasAlone(scene, options)),
  };
  const outcome = await compareFrame(job, lineup, await fitOf(job, lineup));
  return { ...outcome, screenshotFit: screenshot?.fit, located: job.located };
}

async function renderOf(scene: Input, options: CaseOptions): Promise<Picture> {
  return (await drawPixels((await scene.still(options)).frame, options)).rendered.picture;
}

async function areasAlone(scene: Input, options: CaseOptions): Promise<Areas> {
  const { capture } = scene;
  const { left, top, width, height } = capture?.viewport ?? { left: 0, top: 0, ...(await scene.still(options)).frame };
  return readAreas(options, capture ? screenOf(capture) : { width, height }, [left, top, width, height]);
}
