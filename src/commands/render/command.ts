import { type Failure, InputError } from '../../core/errors.ts';
import { type Checked, checkInputs, checkOptions, type Given, option, path, toggle } from '../../core/options.ts';
import { outputFolder } from '../../files/outputs.ts';
import { collectCases, filesOf, optionsOf, unusedFieldWarnings } from '../../source/cases.ts';
import { viewName } from '../../source/game.ts';
import { frameSuffix, identify, stemOf } from '../../source/kinds.ts';
import {
  caseOptionsOf,
  FRAME_OPTIONS,
  filesReadBy,
  OUTPUT_OPTIONS,
  SEQUENCE_OPTIONS,
  VIEW_OPTIONS,
} from '../../source/options.ts';
import { JOB_OPTIONS, OUT_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';
import { planRender } from './plan.ts';
import type { RenderResult } from './task.ts';

export const RENDER_OPTIONS = {
  ...FRAME_OPTIONS,
  ...VIEW_OPTIONS,
  ...SEQUENCE_OPTIONS,
  ...OUTPUT_OPTIONS,
  ...OUT_OPTIONS,
  ...JOB_OPTIONS,
  // Upstream's. Here no mission is ever simulated, and a validation error always fails.
  viewer: option('--viewer', toggle, null),
  validation: option('--validation', toggle, null),
};

const ONE_INPUT_OPTIONS = {
  ...RENDER_OPTIONS,
  capture: option(null, path, 'a capture, or any other file that gives frames'),
};

export type RenderOptions = Given<typeof ONE_INPUT_OPTIONS>;
export type RenderAllOptions = Given<typeof RENDER_OPTIONS>;
export type ReplayOptions = RenderAllOptions;
export type RenderOutcome = RenderResult | { readonly name: string; readonly failure: Failure };

/** Draws a capture, a sample, a bundle or a free view, and writes a PNG and a dump for each frame. */
export async function render(given: RenderOptions): Promise<RenderResult> {
  const { capture, ...options } = checkOptions(ONE_INPUT_OPTIONS, given);
  return renderOne(capture, options);
}

/** The same as `render`, with the file first. */
export async function replay(file: string, given: ReplayOptions = {}): Promise<RenderResult> {
  return renderOne(checkInputs([file])[0], checkOptions(RENDER_OPTIONS, given));
}

async function renderOne(input: string | undefined, given: Checked<typeof RENDER_OPTIONS>): Promise<RenderResult> {
  const options = caseOptionsOf(given);
  const out = outputFolder(given.out);
  const file = input === undefined ? undefined : identify(input);
  const named = file ?? (options.fly === undefined ? undefined : identify(options.fly));
  const name = named ? stemOf(named) + frameSuffix(named, options) : await viewName(options);
  const inputs = file ? filesOf({ name, file }, options) : filesReadBy(options);
  const [job] = planRender([{ name, file, options, inputs }], out);
  return pool.runOne('render', job, given.onProgress);
}

/** Draws many inputs, given as files, folders, globs or suites. One that fails never stops the others. */
export async function renderAll(
  inputs: readonly string[],
  givenOptions: RenderAllOptions = {},
): Promise<RenderOutcome[]> {
  const given = checkOptions(RENDER_OPTIONS, givenOptions);
  if ((given.readbackOut ?? given.readbackSequenceOut) !== undefined) {
    throw new InputError('raw readbacks take one capture at a time');
  }
  const out = outputFolder(given.out);
  const { cases, errors } = collectCases(checkInputs(inputs), given);
  const requests = cases.map((each) => {
    const options = optionsOf(each, RENDER_OPTIONS, given);
    return { ...each, options, inputs: filesOf(each, { ...options, ...each.suite?.options }) };
  });
  const outcomes = await pool.runAll('render', planRender(requests, out), {
    ...given,
    onOutcome(outcome, index): RenderOutcome {
      if ('failure' in outcome) return { name: cases[index].name, ...outcome };
      const unused = unusedFieldWarnings([cases[index]], RENDER_OPTIONS, 'render');
      return { ...outcome.value, warnings: [...unused, ...outcome.value.warnings] };
    },
  });
  return [...outcomes, ...errors];
}
