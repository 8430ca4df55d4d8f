/** Two sides as two pictures that can be measured: what is left out of them, and which of them is adjusted. */
import { InputError } from '../core/errors.ts';
import { adjustPicture, maskUncovered } from '../image/adjust.ts';
import { joinMasks, type Mask } from '../image/mask.ts';
import type { PicturePair } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { moveValues } from '../image/resample.ts';
import { adjustmentsOf, type CaseOptions } from '../source/options.ts';
import type { Areas } from '../source/screenshot.ts';
import { type Attribution, type Role, type Side, traitsOf } from './side.ts';

export interface Sides extends Readonly<Record<Role, Side>> {
  /** The user's masks and regions. */
  readonly areas?: Areas;
}

/** Before any adjustment. The pictures have one size. */
export interface PictureSides extends Readonly<Record<Role, Side & { readonly picture: Picture }>> {
  readonly mask: Mask | undefined;
}

export interface MeasuredPair extends PicturePair {
  readonly attribution?: Attribution;
}

export const OTHER_ROLE = { expected: 'actual', actual: 'expected' } as const;

/** Both sides must have pictures of one size. */
export function pictureSidesOf({ expected, actual, areas }: Sides): PictureSides {
  const mask = joinMasks(areas?.mask, joinMasks(expected.mask, actual.mask));
  if (mask?.includes(0) === false) throw new InputError('the masks and the HUD leave out every pixel');
  return { expected, actual, mask } as PictureSides;
}

/** The picture that is changed to match the other. */
export function adjustedRole({ actual }: Sides, { adjustOther }: CaseOptions): Role {
  const usual = traitsOf(actual).isOnTrial ? 'expected' : 'actual';
  return adjustOther ? OTHER_ROLE[usual] : usual;
}

/** The side whose draws own the pixels. They serve both pictures. */
export function attributedRole({ actual }: PictureSides): Role {
  return actual.attribution ? 'actual' : 'expected';
}

/** With the adjustments that the options ask for. */
export function adjustedPair(sides: PictureSides, options: CaseOptions): MeasuredPair {
  const adjustments = adjustmentsOf(options);
  const role = adjustedRole(sides, options);
  const [expected, actual] = [sides.expected.picture, sides.actual.picture];
  const mask = maskUncovered(sides.mask, expected, adjustments);
  if (mask && !mask.includes(0)) throw new InputError(`--shift ${options.shift} leaves no pixel to measure`);
  const { attribution } = sides[attributedRole(sides)];
  const moves = role === attributedRole(sides) ? adjustments : {};
  return {
    ...{ expected, actual, mask },
    [role]: adjustPicture(sides[role].picture, adjustments, sides[OTHER_ROLE[role]].picture),
    attribution: attribution && { ...attribution, owners: moveValues(attribution.owners, expected, moves) },
  };
}
