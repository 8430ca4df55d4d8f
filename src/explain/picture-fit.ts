/** Fits all that needs only the two pictures: placement first, then the other adjustments and the noise, then an overlay. */
import { once, remember } from '../core/collections.ts';
import type { Sampling } from '../frame/sampling.ts';
import { type Adjustments, adjustPicture, maskUncovered } from '../image/adjust.ts';
import type { Loss } from '../image/loss.ts';
import { joinMasks, type Mask } from '../image/mask.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { moveValues } from '../image/resample.ts';
import { adjustmentClaims, type Claim, overlayClaim } from './claims.ts';
import type { PixelClues } from './clues.ts';
import { fitAdjustments, sigmaOf, without } from './fit/adjustments.ts';
import { beyondNoise, fitNoise, MAX_SIGMA, type Noise, withNoise } from './fit/noise.ts';
import { fitOverlay, type Overlay, type OverlayClues } from './fit/overlay.ts';
import { fitPlacement, type PlacementFit } from './fit/placement.ts';
import { type NoisyPair, remainderOf } from './noise.ts';

/** An overlay must remove this share of the error that there would be without it. */
const MIN_OVERLAY_GAIN = 0.03;
/** The same between warped pictures, whose misplaced edges leave slivers that can look painted. */
const MIN_OVERLAY_GAIN_IF_WARPED = 0.12;
/** One that removes more cannot be part of the noise, which spares that test. A JPEG leaves too little to tell by that. */
const MAX_OVERLAY_GAIN_OF_NOISE = 0.2;
/** Of the error that halved chroma leaves. A codec also softens the luma a little. */
const MAX_LEFT_BY_A_SLIGHT_BLUR = 0.75;

/** The picture to be explained, and what the user has said about it. */
export interface FitTarget {
  readonly picture: Picture;
  readonly mask?: Mask;
  readonly loss?: Loss;
  /** These stay as they are, and their kinds are not looked for. */
  readonly adjustments: Adjustments;
  /** All that is painted over it is known and masked, so no overlay is looked for. */
  readonly isUnpainted?: boolean;
  /** An engine in the making drew it, so an edit is likelier than a rule that gives the same picture. */
  readonly isOnTrial?: boolean;
  /** As in `FitSource`, where it is the target whose pixels are known. */
  readonly clues?: PixelClues;
}

/** The picture that is adjusted to match the target. */
export interface FitSource {
  readonly picture: Picture;
  /** Where the owners of its pixels are known. */
  readonly clues?: PixelClues;
  /** The antialiasing that it was drawn with. */
  readonly sampling?: Sampling;
}

/** The target is `expected`. The other picture, with all that was found applied, is `actual`. */
export interface PictureFit extends NoisyPair {
  readonly claims: readonly Claim[];
  /** Those that were found, and those that the target came with. */
  readonly adjustments: Adjustments;
  /** `mask` without the overlay. */
  readonly bareMask?: Mask;
  /** Parts of the pictures lie off by different amounts. */
  readonly isWarped: boolean;
}

/** By target and picture. A search fits some pictures several times, and the placement is the same each time. */
const placements = new WeakMap<FitTarget, WeakMap<Picture, PlacementFit>>();

/** `isTentative` is as in `fitAdjustments`. */
export function fitPicture(
  target: FitTarget,
  { picture, clues: own, sampling }: FitSource,
  isTentative: boolean = false,
): PictureFit {
  const { picture: expected, adjustments: given } = target;
  const pair = { expected, actual: picture, mask: target.mask };
  const isPlaced = given.flip !== undefined && given.shift !== undefined;
  const known = remember(placements, target, () => new WeakMap());
  const placement = isPlaced ? undefined : remember(known, picture, () => fitPlacement(pair, given));
  // The placement was fitted without the user's own shift, so it says nothing about the pictures after it.
  const isWarped = placement?.isWarped === true && given.shift === undefined;
  const fixed = { ...placement?.moves, ...given };
  const bareMask = maskUncovered(target.mask, expected, fixed);
  const fitWithout = (overlay?: Overlay): Adjustments =>
    fitAdjustments({ ...pair, mask: joinMasks(target.mask, overlay?.mask) }, fixed, isTentative);

  const clues = {
    isShifted: fixed.shift !== undefined,
    segments: once(() => (own ? moveValues(own.segments(), expected, fixed) : target.clues?.segments())),
  };

  const moved = (mask: Mask): Mask =>
    fixed.flip || fixed.shift ? new Uint8Array(moveValues(new Int32Array(mask), expected, fixed)) : mask;
  const driverPixels = once(() => own && { water: moved(own.reflections()), feet: moved(own.feet()) });
  const fitWith = (
    found: Adjustments,
    mask: Mask | undefined,
    assumed?: Noise,
  ): Pick<PictureFit, 'adjustments' | 'actual' | 'noise' | 'noisy'> => {
    const actual = adjustPicture(picture, found, expected);
    const noise = assumed ?? fitNoise({ expected, actual, mask }, target.loss, sampling);
    const adjustments = noise ? beyondNoise(found, given, noise, picture) : found;
    if (adjustments !== found) return fitWith(adjustments, mask, assumed);
    const fit = { adjustments, actual, noise, noisy: noise ? withNoise(actual, noise) : actual };
    if (!found.blur || given.blur || (noise ? !noise.scaledFrom : sigmaOf(found.blur) > MAX_SIGMA.ofCompression))
      return fit;
    // The blur may be no more than the scaling, or than halved chroma, which in a picture of one hue looks just the same.
    const sharp = fitWith(
      without(found, 'blur'),
      mask,
      noise ? undefined : { softness: 0, hasHalvedChroma: true, sampling },
    );
    const [withoutBlur, withBlur] = [sharp, fit].map(({ noisy }) => meanErrorOf({ expected, actual: noisy, mask }));
    return withBlur < (noise ? 1 : MAX_LEFT_BY_A_SLIGHT_BLUR) * withoutBlur ? fit : sharp;
  };
  const first = fitWithout();
  let fit = fitWith(first, bareMask);
  const paint = (): Overlay | undefined =>
    overlayOf({ ...fit, expected, driverPixels, mask: bareMask }, clues, isWarped);
  let overlay = target.isUnpainted ? undefined : paint();
  // With the paint out of the way, the rest shows more clearly.
  const again = overlay && fitWithout(overlay);
  if (again && JSON.stringify(again) !== JSON.stringify(first)) {
    fit = fitWith(again, joinMasks(bareMask, overlay?.mask));
    overlay = paint();
  }
  const claims = [...adjustmentClaims(fit.adjustments, given), ...(overlay ? [overlayClaim(overlay)] : [])];
  return { ...fit, expected, driverPixels, mask: joinMasks(bareMask, overlay?.mask), bareMask, claims, isWarped };
}

function overlayOf(fit: NoisyPair, clues: OverlayClues, isWarped: boolean): Overlay | undefined {
  const pair = { ...fit, actual: fit.noisy };
  const overlay = fitOverlay(pair, clues);
  const mask = joinMasks(pair.mask, overlay?.mask);
  const least = isWarped ? MIN_OVERLAY_GAIN_IF_WARPED : fit.noise && overlay?.hasKnownShape ? 0 : MIN_OVERLAY_GAIN;
  if (!overlay || !mask?.includes(0)) return undefined;
  const gain = 1 - meanErrorOf({ ...pair, mask }) / meanErrorOf(pair);
  // Beside an error that has no name, a shapeless patch is likelier to be a part of that.
  if (
    fit.noise &&
    !overlay.hasKnownShape &&
    gain < MIN_OVERLAY_GAIN_IF_WARPED &&
    !remainderOf({ ...fit, mask }).noiseName
  )
    return undefined;
  // A codec rounds flat areas in blocks, which look like faint panels.
  return gain >= least && ((gain > MAX_OVERLAY_GAIN_OF_NOISE && !fit.noise?.components) || !remainderOf(fit).noiseText)
    ? overlay
    : undefined;
}
