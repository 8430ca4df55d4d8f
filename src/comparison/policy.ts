/** What the commands do differently on purpose. */
import { InputError } from '../core/errors.ts';
import type { CaseOptions } from '../source/options.ts';

export interface Policy {
  /** The two sides must be equal, as far as the options do not loosen that. Otherwise only a limit fails a case. */
  readonly demandsEquality: boolean;
  /** Where triangles were paired, the draws already say why the pictures differ, so it takes `--explain`. */
  readonly findings: 'never' | 'unless-paired' | 'always';
}

export const POLICIES = {
  check: { demandsEquality: true, findings: 'never' },
  compare: { demandsEquality: false, findings: 'always' },
  diff: { demandsEquality: true, findings: 'unless-paired' },
} as const satisfies Record<string, Policy>;

export const TOLERANCE_NEEDS_HARDWARE =
  'a tolerance needs --raster hardware; the exact rasteriser gives the same pixels everywhere';

export function checkStrictness({ strict, pixelsOnly }: CaseOptions): void {
  if (strict && pixelsOnly) throw new InputError('give --strict or --pixels-only, not both');
}

export function checkFindingOptions({ explain, findings }: CaseOptions): void {
  if (explain && findings === false) throw new InputError('give --explain or --no-findings, not both');
}
