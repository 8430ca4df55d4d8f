import { InputError } from '../../core/errors.ts';
import type { CaseOptions } from '../../source/options.ts';

export const TOLERANCE_NEEDS_HARDWARE =
  'a tolerance needs --raster hardware; the exact rasteriser gives the same pixels everywhere';

export function checkStrictness({ strict, pixelsOnly }: CaseOptions): void {
  if (strict && pixelsOnly) throw new InputError('give --strict or --pixels-only, not both');
}
