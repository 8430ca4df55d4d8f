import { InputError } from '../../core/errors.ts';
import type { DrawOptions, SceneOptions } from '../options.ts';
import { type AreaOptions, areaFiles } from './areas.ts';
import { collectCases } from './cases.ts';
import type { Rules } from './judge.ts';
import type { Reported } from './report-folder.ts';
import { type BatchOptions, runBatch } from './run-batch.ts';

export interface CompareOptions extends SceneOptions, DrawOptions, BatchOptions, AreaOptions, Rules {
  /** Search the day for the phase that fits each screenshot best, and measure that frame. */
  readonly fitAtmosphere?: boolean;
}

/** Draws captures, given as files, folders, globs or suites, and measures each against its native screenshot. */
export async function compare(inputs: readonly string[], options: CompareOptions = {}): Promise<Reported> {
  if (options.fitAtmosphere && options.atmosphereSeconds !== undefined) {
    throw new InputError('give --fit-atmosphere or --atmosphere-seconds, not both');
  }
  const { cases, errors, isComplete } = collectCases(inputs);
  const read = [...inputs, ...areaFiles(options), ...cases.flatMap((each) => [each.path, ...areaFiles(each.options)])];
  return runBatch({ job: 'compare', items: cases, errors, isComplete, inputs: read }, options);
}
