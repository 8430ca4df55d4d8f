/**
 * Estimates what compression, scaling and antialiasing did to the expected picture, and does the same to ours. What then
 * still differs is the residual, on which claims are judged.
 */

import { remember } from '../../core/collections.ts';
import { clamp } from '../../core/math.ts';
import type { Sampling } from '../../frame/sampling.ts';
import { type Adjustments, recolor } from '../../image/adjust.ts';
import {
  coefficientsOf,
  type Loss,
  type Planes,
  pictureOfPlanes,
  planesOf,
  throughCoding,
  throughScaling,
} from '../../image/loss.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { evenGrid, resample } from '../../image/resample.ts';
import { sigmaOf, without } from './adjustments.ts';
import { TONE_NAMES } from './tone.ts';

/** About this many pixels tell how much fine detail each picture has. */
const DETAIL_SAMPLES = 15_000;
/** The expected picture is softer if it has less than this share of the energy of our finest detail. */
const MAX_ENERGY_IF_SOFTER = 0.85;
/** Its chroma is subsampled if that keeps less than this share of the detail that its luma keeps. */
const MAX_CHROMA_KEPT = 0.5;
/** With less of our detail in its luma, the pictures have too little in common to tell. */
const MIN_LUMA_KEPT = 0.15;
/** A JPEG was saved before if it keeps less of the detail that its own tables leave. Another texture filter adds energy. */
const RESAVED = { maxKept: 0.93, maxEnergy: 1.15 };
/** Video loses this much detail without any filter. */
const MAX_SOFTNESS_OF_A_CODEC = 0.06;
/** With this weight of each neighbour, a filter removes the finest detail altogether. */
const MAX_SOFTNESS = 0.25;

/** How much a picture is blurred by scaling it up and down again, in the coarser pixels, and by compression. */
export const MAX_SIGMA = { ofScaling: 0.75, ofCompression: 0.6 };
/** Under compression, a tone must change the picture by this many levels, measured on every so many pixels. */
const MIN_TONE_LEVELS = 2;
const TONE_STEP = 7;
/** A level of chroma moves a channel by up to this many levels. */
const LEVELS_PER_CHROMA = 1.772;
/** Where the loss turns from quadratic to linear: at a multiple of the mean residual, within these levels. */
const KNEE = { perLevel: 3, min: 1, max: 8 };

export interface Noise extends Loss {
  /** The weight that a filter of three taps gives to each neighbour, across and down. */
  readonly softness: number;
  /** Two pixels each way share their colour, as in video. */
  readonly hasHalvedChroma: boolean;
  /** It has lost more than its file's tables account for. */
  readonly isResaved?: boolean;
  /** Our picture has this antialiasing already, since it takes a draw. */
  readonly sampling?: Sampling;
  /** Those of the expected picture, if it is a JPEG. */
  readonly coefficients?: Planes;
}

const knownCoefficients = new WeakMap<Picture, Planes>();

/** Nothing if the expected picture has lost nothing, though another rasteriser may have drawn it. */
export function fitNoise(pair: PicturePair, given: Loss = {}, sampling?: Sampling): Noise | undefined {
  const { components, origin } = given;
  const coefficients =
    components && remember(knownCoefficients, pair.expected, () => coefficientsOf(pair.expected, components, origin));
  const loss = { ...given, coefficients, sampling };
  const known = { ...loss, softness: 0, hasHalvedChroma: false };
  const actual = loss.components ? withNoise(pair.actual, known) : throughScaling(pair.actual, loss);
  const { luma, chroma, slope } = compareDetail({ ...pair, actual });
  const isRelated = luma.kept > MIN_LUMA_KEPT;
  const hasHalvedChroma = loss.format !== undefined || (isRelated && chroma.kept < MAX_CHROMA_KEPT * luma.kept);
  const isCodecsOwn = hasHalvedChroma && !components && !loss.scaledFrom && slope < MAX_SOFTNESS_OF_A_CODEC;
  const isSofter = isRelated && luma.energy < MAX_ENERGY_IF_SOFTER && !isCodecsOwn;
  if (!isSofter && !hasHalvedChroma && !loss.scaledFrom && !sampling) return undefined;
  const isResaved = loss.components && luma.kept < RESAVED.maxKept && luma.energy < RESAVED.maxEnergy;
  return { ...loss, softness: isSofter ? clamp(slope, 0, MAX_SOFTNESS) : 0, hasHalvedChroma, isResaved };
}

/** Leaves out what was fitted to the noise: a blur that it gives, a tone as faint as a codec's rounding, and 16 bits. */
export function beyondNoise(found: Adjustments, given: Adjustments, noise: Noise, picture: Picture): Adjustments {
  const { scaledFrom, hasHalvedChroma } = noise;
  const ofScaling = scaledFrom ? MAX_SIGMA.ofScaling * Math.max(1, picture.width / scaledFrom.width) : 0;
  const isSlight =
    found.blur && sigmaOf(found.blur) <= Math.max(ofScaling, hasHalvedChroma ? MAX_SIGMA.ofCompression : 0);
  const expected = resample(picture, {}, evenGrid(picture, TONE_STEP));
  const toned = recolor(expected, without(found, 'swapRedBlue', 'colourDepth'), expected);
  const isFaint = meanErrorOf({ expected, actual: toned }) < (hasHalvedChroma ? MIN_TONE_LEVELS : maxBiasOf(noise));
  const names = [
    ...(isSlight ? ['blur' as const] : []),
    ...(isFaint ? TONE_NAMES : []),
    ...(noise.format ? ['colourDepth' as const] : []),
  ];
  const dropped = names.filter((name) => name in found && !(name in given));
  return dropped.length > 0 ? without(found, ...dropped) : found;
}

/** By how many levels the noise may move a channel's mean. ffmpeg's way to luma and chroma and back darkens by one or two. */
export function maxBiasOf(noise: Noise | undefined): number {
  if (noise?.hasHalvedChroma && !noise.components) return MIN_TONE_LEVELS;
  return noise?.softness || noise?.scaledFrom || noise?.sampling ? 1 : 0.5;
}

/**
 * The step, in levels, to which a JPEG rounds the mean colour of a block. Two all but equal colours may round apart, and a
 * flat area is then off by a whole step.
 */
export function meanColourStepOf(noise: Noise | undefined): number {
  if (!noise?.components) return 0;
  // A block's first coefficient is 8 times its mean, and the decoder rounds that to whole levels.
  return LEVELS_PER_CHROMA * Math.max(1, ...noise.components.map(({ steps }) => steps[0] / 8));
}

/** Our picture after the same losses. */
export function withNoise(picture: Picture, noise: Noise): Picture {
  const { components, coefficients, origin, softness, hasHalvedChroma } = noise;
  const scaled = throughScaling(picture, noise);
  if (!components && !hasHalvedChroma && softness === 0) return scaled;
  const planes = planesOf(scaled).map((plane, at) => {
    const soft = softness > 0 ? smoothed(plane, picture, softness) : plane;
    if (components) return throughCoding(soft, picture, components[at], origin, coefficients?.[at]);
    return hasHalvedChroma && at > 0 ? throughCoding(soft, picture, { span: [2, 2] }, origin) : soft;
  });
  return pictureOfPlanes(planes, picture);
}

/** Only a JPEG's loss and antialiasing can be repeated to the pixel. Under any other, the finest detail is no evidence. */
export function isRepeated({ components, hasHalvedChroma, softness, isResaved }: Noise): boolean {
  return softness === 0 && (components ? !isResaved : !hasHalvedChroma);
}

/** Either picture, without the detail that is no evidence. */
export function withoutFinestDetail(picture: Picture, noise: Noise): Picture {
  if (isRepeated(noise)) return picture;
  return pictureOfPlanes(
    planesOf(picture).map((plane) => smoothed(plane, picture, MAX_SOFTNESS)),
    picture,
  );
}

/** The expected picture, less the slight bias of each channel that the noise may have given it. */
export function withoutBias(pair: PicturePair, noise: Noise): Picture {
  const { expected } = pair;
  const biases = [0, 1, 2].map((channel) => Math.round(biasOf(pair, channel, noise)));
  const pixels = new Uint8ClampedArray(expected.pixels.length);
  for (let at = 0; at < pixels.length; at++) pixels[at] = expected.pixels[at] - (biases[at & 3] ?? 0);
  return { ...expected, pixels: new Uint8Array(pixels.buffer) };
}

function biasOf({ expected, actual, mask }: PicturePair, channel: number, noise: Noise): number {
  const most = maxBiasOf(noise);
  let [sum, count] = [0, 0];
  for (let at = channel; at < expected.pixels.length; at += 4) {
    const difference = expected.pixels[at] - actual.pixels[at];
    // A fault would pull the mean its way.
    if (mask?.[at >> 2] || Math.abs(difference) > KNEE.max) continue;
    sum += difference;
    count++;
  }
  return clamp(sum / (count || 1), -most, most);
}

/** Expected less actual, which has the noise already. Masked pixels have none, and a slight bias is taken out. */
function residualOf(pair: PicturePair, noise: Noise): Planes {
  const { expected, actual, mask } = pair;
  return [0, 1, 2].map((channel) => {
    const plane = new Float32Array(expected.width * expected.height);
    const bias = biasOf(pair, channel, noise);
    for (let pixel = 0, at = channel; pixel < plane.length; pixel++, at += 4)
      if (!mask?.[pixel]) plane[pixel] = expected.pixels[at] - actual.pixels[at] - bias;
    return isRepeated(noise) ? plane : smoothed(plane, expected, MAX_SOFTNESS);
  });
}

export interface Improvement {
  /** As `improvementRatio`. */
  readonly ratio: number;
  /** The fall of the mean error, in levels and as a share. */
  readonly gain: number;
  readonly share: number;
}

/**
 * As `improvementRatio`, for a change from one noisy picture to another. The absolute error hardly falls where a true
 * change is fainter than the noise, so the loss is Charbonnier's: quadratic within the noise, and linear beyond it.
 */
export function improvementUnder(noise: Noise, pair: PicturePair, changed: Picture): Improvement {
  const [before, after] = [pair.actual, changed].map((actual) => residualOf({ ...pair, actual }, noise));
  let level = 0;
  for (const plane of after) for (let at = 0; at < plane.length; at++) level += Math.abs(plane[at]);
  const knee = clamp((KNEE.perLevel * level) / (3 * after[0].length), KNEE.min, KNEE.max);
  const lossOf = (residual: number): number => Math.sqrt(residual * residual + knee * knee) - knee;
  let [loss, gained, moved] = [0, 0, 0];
  for (const [channel, old] of before.entries()) {
    const now = after[channel];
    for (let at = 0; at < old.length; at++) {
      const own = lossOf(old[at]);
      loss += own;
      gained += own - lossOf(now[at]);
      moved += lossOf(old[at] - now[at]);
    }
  }
  return { ratio: moved && gained / moved, gain: gained / (3 * before[0].length), share: loss && gained / loss };
}

/** Whether the expected picture has less fine detail than the actual one. */
export function losesDetail(pair: PicturePair): boolean {
  return compareDetail(pair).luma.energy < 1;
}

function smoothed(plane: Float32Array, { width, height }: Size, weight: number): Float32Array {
  const [across, result] = [new Float32Array(plane.length), new Float32Array(plane.length)];
  const own = 1 - 2 * weight;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++)
      across[at] = own * plane[at] + weight * (plane[x > 0 ? at - 1 : at] + plane[x < width - 1 ? at + 1 : at]);
  }
  for (let at = 0; at < plane.length; at++) {
    const neighbours = across[at >= width ? at - width : at] + across[at + width < plane.length ? at + width : at];
    result[at] = own * across[at] + weight * neighbours;
  }
  return result;
}

interface DetailRatios {
  /** The expected picture's, over ours. */
  readonly energy: number;
  /** The regression of the expected picture's detail on ours. */
  readonly kept: number;
}

/** Detail is the Laplacian. `slope` is the regression of the luma's error on it, which is a filter's softness. */
function compareDetail({
  expected,
  actual,
  mask,
}: PicturePair): Record<'luma' | 'chroma', DetailRatios> & { slope: number } {
  const { width, height } = expected;
  const stride = Math.ceil((width * height) / DETAIL_SAMPLES) | 1;
  const row = 4 * width;
  const laplacian = ({ pixels }: Picture, at: number): number =>
    pixels[at - 4] + pixels[at + 4] + pixels[at - row] + pixels[at + row] - 4 * pixels[at];
  const error = (_: Picture, at: number): number => expected.pixels[at] - actual.pixels[at];
  const lumaOf = (of: typeof laplacian, picture: Picture, at: number): number =>
    0.299 * of(picture, at) + 0.587 * of(picture, at + 1) + 0.114 * of(picture, at + 2);
  const [luma, chroma] = [0, 1].map(() => ({ theirs: 0, ours: 0, both: 0 }));
  const add = (sums: typeof luma, theirs: number, ours: number): void => {
    sums.theirs += theirs * theirs;
    sums.ours += ours * ours;
    sums.both += theirs * ours;
  };
  let slope = 0;
  for (let pixel = width + 1; pixel < width * (height - 1) - 1; pixel += stride) {
    if (mask?.[pixel] || mask?.[pixel - 1] || mask?.[pixel + 1] || mask?.[pixel - width] || mask?.[pixel + width])
      continue;
    const at = 4 * pixel;
    const [theirs, ours] = [lumaOf(laplacian, expected, at), lumaOf(laplacian, actual, at)];
    add(luma, theirs, ours);
    add(chroma, laplacian(expected, at) - theirs, laplacian(actual, at) - ours);
    add(chroma, laplacian(expected, at + 2) - theirs, laplacian(actual, at + 2) - ours);
    slope += ours * lumaOf(error, actual, at);
  }
  const ratiosOf = ({ theirs, ours, both }: typeof luma): DetailRatios =>
    ours > 0 ? { energy: theirs / ours, kept: both / ours } : { energy: 1, kept: 1 };
  return { luma: ratiosOf(luma), chroma: ratiosOf(chroma), slope: slope / (luma.ours || 1) };
}
