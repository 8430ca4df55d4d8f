/** The cases of `compare`: those that the user named, or those that `locate` makes of screenshots with no captures. */

import { InputError } from '../../core/errors.ts';
import type { Checked } from '../../core/options.ts';
import type { CaseResult } from '../../report/results-schema.ts';
import { type BadInput, type Batch, badInput, type Case, collectCases } from '../../source/cases.ts';
import { identify } from '../../source/kinds.ts';
import { areLooseScreenshots, collectScreenshots } from '../../source/loose-screenshots.ts';
import type { CaseOptions } from '../../source/options.ts';
import { type LOCATE_OPTIONS, locateAll } from '../locate/command.ts';
import type { FoundCamera } from '../locate/task.ts';
import { bestGuessText, notFoundText, viewText } from '../locate/text.ts';

interface ComparedCases extends Pick<Batch, 'errors' | 'passedOver'> {
  readonly cases: readonly (Case & { readonly located?: CaseResult['located'] })[];
  /** The options for every case. */
  readonly shared: CaseOptions;
  readonly warnings: readonly string[];
}

export async function casesToCompare(
  inputs: readonly string[],
  options: CaseOptions & Checked<typeof LOCATE_OPTIONS>,
): Promise<ComparedCases> {
  const { eye, lookAt, fov, ...shared } = options;
  if (!areLooseScreenshots(inputs)) {
    if ((eye ?? lookAt ?? fov) !== undefined)
      throw new InputError('--eye, --look-at and --fov are for screenshots that have no capture');
    return { ...collectCases(inputs, shared), shared, warnings: [] };
  }

  const { screenshots } = await locateAll(collectScreenshots(inputs, options.masks), options);
  const cases: ComparedCases['cases'][number][] = [];
  const errors: BadInput[] = [];
  for (const { name, path, capture, picture, finding, failure } of screenshots) {
    if (capture && finding?.camera) cases.push({ name, file: identify(capture), located: locatedOf(finding.camera) });
    else if (finding)
      errors.push(badInput(name, `${path}: ${notFoundText(finding)}. ${bestGuessText(finding, picture)}`));
    else if (failure) errors.push({ name, failure });
  }
  const warnings = new Set(screenshots.flatMap(({ capture, finding }) => (capture ? [] : (finding?.warnings ?? []))));
  return { cases, errors, passedOver: [], shared, warnings: [...warnings] };
}

function locatedOf(camera: FoundCamera): CaseResult['located'] {
  const { eye, lookAt, fovDegrees, atmosphereSeconds, score, rivalScore } = camera;
  return { text: viewText(camera), eye, lookAt, fovDegrees, atmosphereSeconds, score, rivalScore };
}
