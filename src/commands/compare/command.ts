import { InputError } from '../../core/errors.ts';
import { checkInputs, checkOptions, type Given } from '../../core/options.ts';
import { collectCases, filesOf, optionsOf, unusedFieldWarnings } from '../../source/cases.ts';
import { FRAME_OPTIONS, MEASURE_OPTIONS, SCREENSHOT_OPTIONS } from '../../source/options.ts';
import { forgetVerdict, type Reported } from '../batch/reports.ts';
import { runBatch } from '../batch/run-batch.ts';
import { BATCH_OPTIONS } from '../run-options.ts';

export const COMPARE_OPTIONS = { ...SCREENSHOT_OPTIONS, ...MEASURE_OPTIONS, ...FRAME_OPTIONS, ...BATCH_OPTIONS };

export type CompareOptions = Given<typeof COMPARE_OPTIONS>;

/** Draws captures, given as files, folders, globs or suites, and measures each against the game's screenshot. */
export async function compare(inputs: readonly string[], given: CompareOptions = {}): Promise<Reported> {
  forgetVerdict('compare', inputs, given);
  const options = checkOptions(COMPARE_OPTIONS, given);
  if (options.fitAtmosphere && options.atmosphereSeconds !== undefined) {
    throw new InputError('give --fit-atmosphere or --atmosphere-seconds, not both');
  }
  const { cases, errors, passedOver } = collectCases(checkInputs(inputs));
  const items = cases.map((each) => {
    const own = optionsOf(each, COMPARE_OPTIONS, options);
    return { ...each, options: own, inputs: filesOf(each, own), job: { path: each.file.path } };
  });
  const warnings = unusedFieldWarnings(cases, COMPARE_OPTIONS, 'compare');
  return runBatch({ command: 'compare', items, inputs, errors, passedOver, warnings }, options);
}
