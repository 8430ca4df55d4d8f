import { InputError } from '../../core/errors.ts';
import { isRecorded } from '../../frame/recorded.ts';
import type { Verdict } from '../../report/results.ts';
import { identify, nounOf, openSource, openStill } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import { findScene } from '../../source/scene.ts';
import { type Areas, hasScreenshot, readAreas, readScreenshot, screenOf } from '../../source/screenshot.ts';
import { type Comparison, type ComparisonJob, candidateAt, compareFrame, fitOf } from './comparison.ts';

export interface CompareJob extends ComparisonJob {
  readonly path: string;
  /** With `--candidate`: the file of the case's frame, or why there is none. */
  readonly candidate?: { readonly path: string } | { readonly fault: string };
}

/** Finds the pictures that belong to a file. */
export async function compareTask(job: CompareJob): Promise<Verdict> {
  const { path, options, candidate } = job;
  if (candidate && 'fault' in candidate) throw new InputError(candidate.fault);
  const { kind } = identify(path);
  // Reading a recording may take minutes, which a missing --mission should not waste.
  if (kind === 'recording') await findScene(path, options);
  if (kind === 'recording' || kind === 'bundle') {
    // The other options are meant for our own frame.
    const stored = await openStill(path, { frame: options.frame });
    if (isRecorded(stored)) return (await import('./recording.ts')).compareRecording(job, stored, candidate?.path);
  }
  const { capture } = await openSource(path, options);
  if (!capture && !candidate) {
    throw new InputError(
      `${path}: ${nounOf(kind)} has no screenshot; compare takes captures and recordings, unless --candidate is given`,
    );
  }
  const areasAlone = async (): Promise<Areas & { expected?: undefined }> => {
    const { left, top, width, height } = capture?.viewport ?? {
      left: 0,
      top: 0,
      ...(await openStill(path, options)).frame,
    };
    return readAreas(options, capture ? screenOf(capture) : { width, height }, [left, top, width, height]);
  };
  const isShot = capture && (!candidate || hasScreenshot(path, capture));
  const { expected, ...areas } = isShot ? readScreenshot(path, capture, options) : await areasAlone();
  const comparison: Comparison = {
    ...areas,
    open: (changed: CaseOptions) => openStill(path, changed),
    isScene: capture !== undefined,
    screenshot: expected,
    candidate: candidate && candidateAt(candidate.path, capture, options),
    recordedPhase: capture?.clocks.atmosphereSeconds,
  };
  return compareFrame(job, comparison, await fitOf(job, comparison));
}
