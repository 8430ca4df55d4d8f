/** All that two pictures alone can tell. */
import { once } from '../core/collections.ts';
import { type Adjustments, adjustPicture, maskUncovered } from '../image/adjust.ts';
import { joinMasks, type Mask } from '../image/mask.ts';
import { meanErrorOf, type PicturePair } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { moveValues } from '../image/resample.ts';
import { adjustmentClaims, type Claim, overlayClaim } from './claims.ts';
import { fitAdjustments } from './fit/adjustments.ts';
import { fitOverlay, type Overlay, type OverlayClues } from './fit/overlay.ts';
import { fitPlacement } from './fit/placement.ts';

/** An overlay must remove this share of the error that there would be without it. */
const LEAST_OVERLAY_GAIN = 0.03;
/** Edges that lie off leave slivers, and some of those look painted. */
const LEAST_GAIN_IF_WARPED = 0.12;

/** The picture to be explained, and what the user has settled about it. */
export interface Target {
  readonly picture: Picture;
  readonly mask?: Mask;
  /** These stay as they are, and their kinds are not looked for. */
  readonly adjustments: Adjustments;
  /** All that is painted over it is known and masked, so no overlay is looked for. */
  readonly isUnpainted?: boolean;
  /** As in `Model`, where it is the target whose pixels are known. */
  things?(): Int32Array | undefined;
}

/** The picture that is adjusted to match the target. */
export interface Model {
  readonly picture: Picture;
  /** For each pixel a number for its pass and object, where those are known. */
  things?(): Int32Array | undefined;
}

/** The target is `expected`. The other picture, with all that was found applied, is `actual`. */
export interface PictureFit extends PicturePair {
  readonly claims: readonly Claim[];
  /** The target's own among them. */
  readonly adjustments: Adjustments;
  /** `mask` without the overlay. */
  readonly bareMask?: Mask;
  /** Parts of the pictures lie off by different amounts. */
  readonly isWarped: boolean;
}

/** `isTentative` is as in `fitAdjustments`. */
export function fitPicture(target: Target, { picture, things }: Model, isTentative: boolean = false): PictureFit {
  const { picture: expected, adjustments: given } = target;
  const pair = { expected, actual: picture, mask: target.mask };
  const isPlaced = given.flip !== undefined && given.shift !== undefined;
  const placement = isPlaced ? undefined : fitPlacement(pair, given);
  // It was measured before the user's own shift.
  const isWarped = placement?.isWarped === true && given.shift === undefined;
  const settled = { ...placement?.moves, ...given };
  const bareMask = maskUncovered(target.mask, expected, settled);
  const fitWithout = (overlay?: Overlay): Adjustments =>
    fitAdjustments({ ...pair, mask: joinMasks(target.mask, overlay?.mask) }, settled, isTentative);

  const clues = {
    isShifted: settled.shift !== undefined,
    things: once(() => {
      const own = things?.();
      return own ? moveValues(own, expected, settled) : target.things?.();
    }),
  };

  const leastGain = isWarped ? LEAST_GAIN_IF_WARPED : LEAST_OVERLAY_GAIN;
  let adjustments = fitWithout();
  let actual = adjustPicture(picture, adjustments, expected);
  let overlay = target.isUnpainted ? undefined : overlayOf({ expected, actual, mask: bareMask }, clues, leastGain);
  // With the paint out of the way, the rest shows more clearly.
  const again = overlay && fitWithout(overlay);
  if (again && JSON.stringify(again) !== JSON.stringify(adjustments)) {
    adjustments = again;
    actual = adjustPicture(picture, adjustments, expected);
    overlay = overlayOf({ expected, actual, mask: bareMask }, clues, leastGain);
  }
  const claims = [...adjustmentClaims(adjustments, given), ...(overlay ? [overlayClaim(overlay)] : [])];
  return { expected, actual, mask: joinMasks(bareMask, overlay?.mask), bareMask, claims, adjustments, isWarped };
}

function overlayOf(pair: PicturePair, clues: OverlayClues, leastGain: number): Overlay | undefined {
  const overlay = fitOverlay(pair, clues);
  const mask = joinMasks(pair.mask, overlay?.mask);
  const helps = overlay && mask?.includes(0) && meanErrorOf({ ...pair, mask }) <= (1 - leastGain) * meanErrorOf(pair);
  return helps ? overlay : undefined;
}
