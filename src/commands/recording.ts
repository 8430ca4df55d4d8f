/** What can be asked of a whole recording. Nothing is drawn, so it is read in the caller's own process. */
import { InputError } from '../core/errors.ts';
import { checkInputs, checkOptions, type Given } from '../core/options.ts';
import { relayTo } from '../core/progress.ts';
import { identify, isCaseFile, nounOf } from '../source/kinds.ts';
import type { FrameList, ReadOptions } from '../trace/recording.ts';
import type { Survey } from '../trace/survey/survey.ts';
import { PROGRESS_OPTIONS } from './run-options.ts';

export type RecordingOptions = Given<typeof PROGRESS_OPTIONS>;

/** The whole frames of a recording, and which of them is the default. */
export async function listFrames(file: string, given: RecordingOptions = {}): Promise<FrameList> {
  const options = await readOptionsOf(file, given);
  return (await import('../trace/recording.ts')).listFrames(file, options);
}

/** A summary of a recording that holds no art and no paths. */
export async function survey(file: string, given: RecordingOptions = {}): Promise<Survey> {
  const options = await readOptionsOf(file, given);
  return (await import('../trace/survey/survey.ts')).surveyRecording(file, options);
}

async function readOptionsOf(file: string, given: RecordingOptions): Promise<ReadOptions> {
  const { onProgress } = checkOptions(PROGRESS_OPTIONS, given);
  const input = identify(checkInputs([file])[0]);
  const { kind } = input;
  // The reader says best what is wrong with a file of no known kind, and with a zip that is no bundle.
  if (!['recording', 'unknown', 'broken'].includes(kind) && (kind !== 'bundle' || isCaseFile(input)))
    throw new InputError(`${file} is ${nounOf(kind)}; expected a recording that apitrace made`);
  return (await import('../source/recording.ts')).inMegabytes(relayTo(onProgress));
}
