/** Finds the blur, swap, tone and colour depth that take the actual picture to the expected one, from a sample of both. */
import { remember } from '../../core/collections.ts';
import { clamp } from '../../core/math.ts';
import { type Adjustments, type ColourDepth, maskUncovered, recolor, type Tone } from '../../image/adjust.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import { type Picture, type Size, wordsOf } from '../../image/picture.ts';
import { type Grid, maskAt, resample } from '../../image/resample.ts';
import { agreeingCellShare, improvementRatio } from './evidence.ts';
import { GOLDEN_RATIO_FRACTION, minBy } from './numbers.ts';
import { chooseTone, parameterCount, TONE_NAMES, toneCandidates } from './tone.ts';

/** The sample is a grid of small squares of pixels, spread over the picture. */
const SAMPLE = { across: 24, down: 16, side: 4 };
/** An adjustment must remove this share of the error that there would be without it, and this many levels. */
const MIN_GAIN = 0.01;
const MIN_LEVELS = 0.02;
/** The same for each parameter of a tone beside a cut to 16 bits, where a slight tone is more likely another rounding. */
const MIN_LEVELS_AT_16_BITS = 0.25;
/** The share of cells that a tone must put right. A HUD or a missing object may spoil the rest. */
const MIN_AGREEMENT = 0.62;
/** The same while a search is under way, which may yet mend the other cells. */
const MIN_TENTATIVE_AGREEMENT = 0.15;
/** For `agreeingCellShare`. It is divided by the number of parameters, since with many a tone can mimic another hour. */
const TONE_TOLERANCE = 0.2;

/** A video codec gives a tone of up to `levels`, so one that is no stronger may leave only this share of the error. */
const FAINT_TONE = { levels: 2, maxLeft: 0.6 };

/** A tone that keeps less of our contrast than `maxKept` must leave less than `minLeft` of what one flat colour would. */
const FLATTENING = { maxKept: 0.3, minLeft: 0.5 };

/** What tells swapped red and blue from a tone. */
const SWAP = {
  /** With a higher `hueCorrelation`, a swap is not tried. */
  maxHueCorrelation: 0.5,
  /** Between a fit with a swap and one without, each parameter of the tone costs this share of the error. */
  parameterPenalty: 0.03,
  /** For `agreeingCellShare`. */
  tolerance: 0.35,
  /** A swap needs this part of the agreement that a tone needs. */
  relativeAgreement: 0.7,
};

/** What tells 16-bit colour from noise. */
const COLOUR_DEPTH = {
  /** It is tried only if the entropy of red and blue together is lower than ours by this many bits. */
  minEntropyLoss: 2,
  /** The picture is dithered if it differs in this share of the places where ours repeats a level. */
  minDitheredShare: 0.15,
  /** Of the levels that are near enough, this share must be 16-bit forms of ours. */
  minMatchedShare: 0.6,
};

/** What tells a blur from noise and from misplaced detail, both of which a blur also lessens. */
const BLUR = {
  /** Blurs are searched if the slightest one has this `improvementRatio`, which most true blurs give it. */
  minFirstImprovement: 0.6,
  /** The expected picture is softer if it has less than this share of our gradient energy. */
  maxGradientEnergy: 0.7,
  /** The `improvementRatio` that a blur needs if the picture is softer, and if it is not. */
  minImprovementIfSofter: 0.3,
  minImprovement: 0.75,
  /** A larger sigma more often hides that the pictures lie far apart, so being softer is no evidence for it. */
  maxPlausibleSigma: 3,
  /** Another filter is tried if the logarithm of its size is within this of the size that the best sigma suggests. */
  maxLogSizeRatio: 0.6,
};
/** A box or a scaler blurs about as much as a Gaussian whose sigma is its size over this. */
export const FILTER_SIZE_PER_SIGMA = 2.7;
/** The factors by which a picture with repeated columns is taken to have been enlarged. */
const PIXELATION_FACTORS = { min: 1.1, max: 8 };

const SIGMAS = [0.5, 0.7, 1, 1.4, 2, 2.8, 4];
/** The best of `SIGMAS` is refined twice, by these shares of it. */
const SIGMA_REFINEMENTS = [0.2, 0.04];
const OTHER_BLURS = [
  ...[3, 5, 7].map((width) => `box:${width}`),
  ...[1.25, 1.333, 1.5, 1.6, 2, 2.5, 3, 4].map((factor) => `scale:${factor}`),
  ...[1.5, 2, 3, 4].map((factor) => `pixelate:${factor}`),
];

/** The pair at the sample's pixels, with any adjustments applied to the actual side. */
type SampledPair = (adjustments: Adjustments) => PicturePair;

/**
 * What is in `fixed` stays, and comes back with what was found.
 *
 * @param isTentative keeps a tone or a swap that holds in only part of the picture, for a search that may yet mend the rest
 */
export function fitAdjustments(pair: PicturePair, fixed: Adjustments, isTentative: boolean = false): Adjustments {
  const sample = sampleOf(pair, fixed);
  if (meanErrorOf(sample(fixed)) === 0) return fixed;
  const suggested = pixelations(pair.actual).length === 0 ? pixelations(pair.expected) : [];
  let found = fitColours(sample, fixed);
  // A blur takes contrast away, so the first tone may be off, and the first blur with it.
  for (let round = 0; round < 2 && fixed.blur === undefined; round++) {
    const blur = fitBlur(sample, without(found, 'blur'), suggested);
    if (blur === found.blur) break;
    found = fitColours(sample, { ...fixed, ...(blur && { blur }) });
  }
  const minAgreement = isTentative ? MIN_TENTATIVE_AGREEMENT : MIN_AGREEMENT;
  return keepSupported(sample, found, fixed, minAgreement, suggested.includes(found.blur ?? ''));
}

export function without(adjustments: Adjustments, ...names: readonly (keyof Adjustments)[]): Adjustments {
  return Object.fromEntries(Object.entries(adjustments).filter(([name]) => !names.includes(name as keyof Adjustments)));
}

/** The tone of up to three parameters that fits best, with no test of whether it holds. It is quick. */
export function quickToneFit(pair: PicturePair): Tone {
  const sample = sampleOf(pair, {});
  return minBy([{}, ...toneCandidates(sample({}), 3)], (tone) => meanErrorOf(sample(tone)));
}

/** Whether the expected picture is the softer one. It is quick, and holds even if the pictures are not aligned. */
export function seemsSofter(pair: PicturePair): boolean {
  return isSofter(sampleOf(pair, {})({}));
}

/** The expected picture at a grid's pixels, and the mask there once the other picture has been moved. */
export function expectedAt(
  { expected, mask }: PicturePair,
  moves: Adjustments,
  grid: Grid,
): Omit<PicturePair, 'actual'> {
  const left = maskUncovered(mask, expected, moves);
  return { expected: resample(expected, {}, grid), mask: left && maskAt(left, expected, grid) };
}

function sampleOf(whole: PicturePair, moves: Adjustments): SampledPair {
  const grid = gridOf(whole.expected);
  const pair = expectedAt(whole, moves, grid);
  const resampled = new Map<string | undefined, Picture>();
  return (adjustments) => {
    const picture = remember(resampled, adjustments.blur, () => resample(whole.actual, adjustments, grid));
    return { ...pair, actual: recolor(picture, adjustments, pair.expected) };
  };
}

function gridOf({ width, height }: Size): Grid {
  const along = (length: number, squares: number): number[] =>
    Array.from({ length: Math.min(length, squares * SAMPLE.side) }, (_, at) => {
      if (length <= squares * SAMPLE.side) return at;
      const square = Math.floor(at / SAMPLE.side);
      const within = ((square * GOLDEN_RATIO_FRACTION) % 1) * (length / squares - SAMPLE.side);
      return Math.floor((square * length) / squares + within) + (at % SAMPLE.side);
    });
  return { columns: along(width, SAMPLE.across), rows: along(height, SAMPLE.down) };
}

function fitColours(sample: SampledPair, fixed: Adjustments): Adjustments {
  const costOf = (adjustments: Adjustments): number =>
    meanErrorOf(sample(adjustments)) * (1 + SWAP.parameterPenalty * parameterCount(adjustments));
  const plain = fitLevels(sample, fixed);
  if (fixed.swapRedBlue !== undefined || hueCorrelation(sample(fixed)) > SWAP.maxHueCorrelation) return plain;
  const swapped = fitLevels(sample, { ...fixed, swapRedBlue: true });
  return costOf(swapped) < costOf(plain) ? swapped : plain;
}

/** 1 where both pictures are alike in which of red and blue is the stronger, and −1 where they are opposite. */
function hueCorrelation({ expected, actual, mask }: PicturePair): number {
  let [both, squares] = [0, 0];
  for (let at = 0; at < actual.pixels.length; at += 4) {
    if (mask?.[at >> 2]) continue;
    const theirs = expected.pixels[at] - expected.pixels[at + 2];
    const ours = actual.pixels[at] - actual.pixels[at + 2];
    both += theirs * ours;
    squares += theirs * theirs + ours * ours;
  }
  return squares ? (2 * both) / squares : 1;
}

/** Tone and colour depth go together, since cutting bits off darkens a picture too. */
function fitLevels(sample: SampledPair, fixed: Adjustments): Adjustments {
  const pair = sample(without(fixed, 'colourDepth'));
  const isToneFree = parameterCount(fixed) === 0;
  const candidates = isToneFree ? toneCandidates(pair) : [];
  const toned = (base: Adjustments, tones: readonly Tone[], minPenalty: number): Adjustments => ({
    ...base,
    ...chooseTone(tones, (tone) => meanErrorOf(sample({ ...base, ...tone })), minPenalty),
  });
  const coarsest = coarsestChannels(pair);
  if (fixed.colourDepth || !hasFewerLevels(coarsest)) return toned(fixed, candidates, MIN_LEVELS);

  const depths: readonly ColourDepth[] = isDithered(coarsest) ? ['dithered'] : ['truncated', 'rounded'];
  const fits = depths.map((colourDepth) => {
    const more = colourDepth !== 'rounded' && isToneFree ? withoutTruncationBias(pair) : [];
    const tones = [...candidates, ...more.flatMap((each) => toneCandidates(each, 3))];
    return toned({ ...fixed, colourDepth }, tones, MIN_LEVELS_AT_16_BITS);
  });
  const costOf = (each: Adjustments): number =>
    meanErrorOf(sample(each)) + MIN_LEVELS_AT_16_BITS * parameterCount(each);
  return minBy(fits, costOf);
}

/** 16 bits show most in red and blue. Night vision has neither, so its green is put in their place. */
function coarsestChannels(pair: PicturePair): PicturePair {
  if (pair.actual.pixels.some((level, at) => at % 2 === 0 && level > 0 && !pair.mask?.[at >> 2])) return pair;
  const grey = (picture: Picture): Picture => ({
    ...picture,
    pixels: picture.pixels.map((_, at) => picture.pixels[(at & ~3) + 1]),
  });
  return { ...pair, expected: grey(pair.expected), actual: grey(pair.actual) };
}

/** Where the actual picture has two like pixels side by side, only a dither often makes the expected ones differ. */
function isDithered({ expected, actual, mask }: PicturePair): boolean {
  let [unlike, all] = [0, 0];
  for (let at = 0; at < actual.pixels.length; at += 2) {
    const isLast = ((at >> 2) % actual.width) % SAMPLE.side === SAMPLE.side - 1;
    if (isLast || mask?.[at >> 2] || actual.pixels[at] !== actual.pixels[at + 4]) continue;
    all++;
    if (expected.pixels[at] !== expected.pixels[at + 4]) unlike++;
  }
  return unlike > COLOUR_DEPTH.minDitheredShare * all;
}

/** Whether the expected picture uses far fewer levels of red and blue than the actual one, as 5 bits of 8 would. Saturated ones tell nothing. */
function hasFewerLevels({ expected, actual, mask }: PicturePair): boolean {
  const entropyOf = ({ pixels }: Picture, channel: number): number => {
    const counts = new Float64Array(256);
    for (let at = channel; at < pixels.length; at += 4)
      if (!mask?.[at >> 2] && actual.pixels[at] < 255) counts[pixels[at]]++;
    const total = counts.reduce((sum, count) => sum + count);
    return counts.reduce((bits, count) => (count ? bits - (count / total) * Math.log2(count / total) : bits), 0);
  };
  return (
    entropyOf(actual, 0) + entropyOf(actual, 2) - entropyOf(expected, 0) - entropyOf(expected, 2) >
    COLOUR_DEPTH.minEntropyLoss
  );
}

/**
 * Cutting bits off darkens a picture, which would bias a tone fit. The first pair makes up for a cut after the tone
 * changed, and the other two for a cut before it.
 */
function withoutTruncationBias(pair: PicturePair): PicturePair[] {
  const mapped = (picture: Picture, change: (top: number, bits: number) => number): Picture => {
    const bitsAt = (at: number): number => (at % 4 === 1 ? 6 : 5);
    const pixels = picture.pixels.map((level, at) => change(level & (255 << (8 - bitsAt(at))), bitsAt(at)));
    return { ...picture, pixels };
  };
  return [
    { ...pair, expected: mapped(pair.expected, (top, bits) => top + (128 >> bits)) },
    { ...pair, actual: mapped(pair.actual, (top, bits) => top | (top >> bits)) },
    { ...pair, actual: mapped(pair.actual, (top) => top) },
  ];
}

/** @param suggested blurs to try besides the usual ones */
function fitBlur(sample: SampledPair, sharp: Adjustments, suggested: readonly string[]): string | undefined {
  const pair = sample(sharp);
  const isLikely =
    improvementRatio(pair, sample({ ...sharp, blur: `gauss:${SIGMAS[0]}` }).actual) > BLUR.minFirstImprovement;
  if (!isLikely && suggested.length === 0 && !isSofter(pair)) return undefined;
  const errors = new Map<string, number>();
  const errorOf = (blur: string): number => remember(errors, blur, () => meanErrorOf(sample({ ...sharp, blur })));
  const gauss = (sigma: number): { sigma: number; error: number } => ({ sigma, error: errorOf(`gauss:${sigma}`) });
  let best = gauss(SIGMAS[0]);
  for (const sigma of SIGMAS.slice(1)) {
    if (gauss(sigma).error > best.error) break;
    best = gauss(sigma);
  }
  // The error is nearly V-shaped around its minimum, so one sample on each side tells where the two lines meet.
  for (const step of SIGMA_REFINEMENTS) {
    const [below, above] = [1 - step, 1 + step].map((factor) => gauss(Number((factor * best.sigma).toFixed(2))));
    const slope = Math.max(below.error, above.error) - best.error;
    const offset = slope > 0 ? clamp((below.error - above.error) / (2 * slope), -1, 1) : 0;
    const between = gauss(Number(((1 + step * offset) * best.sigma).toFixed(2)));
    [best] = [best, between, below, above].sort((a, b) => a.error - b.error);
  }
  const isNear = (blur: string): boolean =>
    Math.abs(Math.log(Number(blur.split(':')[1]) / (FILTER_SIZE_PER_SIGMA * best.sigma))) < BLUR.maxLogSizeRatio;
  const blurs = [`gauss:${best.sigma}`, ...OTHER_BLURS.filter(isNear), ...suggested];
  return minBy(blurs, errorOf);
}

/** Whether the expected picture's edges are clearly less steep. Noise and misplacement leave them as they are. */
function isSofter({ expected, actual, mask }: PicturePair): boolean {
  const { width, height } = expected;
  const gradientEnergyOf = ({ pixels }: Picture): number => {
    let sum = 0;
    for (let pixel = 0; pixel < width * (height - 1); pixel++) {
      const isLast =
        (pixel % width) % SAMPLE.side === SAMPLE.side - 1 ||
        Math.floor(pixel / width) % SAMPLE.side === SAMPLE.side - 1;
      if (isLast || mask?.[pixel]) continue;
      const at = 4 * pixel + 1;
      const rise = Math.abs(pixels[at + 4] - pixels[at]) + Math.abs(pixels[at + 4 * width] - pixels[at]);
      sum += rise * rise;
    }
    return sum;
  };
  return gradientEnergyOf(expected) < BLUR.maxGradientEnergy * gradientEnergyOf(actual);
}

/** A picture that was enlarged without filtering shows by how much, since some of its columns repeat the one before. */
function pixelations(picture: Picture): string[] {
  const { width } = picture;
  const { rows } = gridOf(picture);
  const words = wordsOf(picture);
  let count = 1;
  for (let x = 1; x < width; x++) if (rows.some((y) => words[y * width + x] !== words[y * width + x - 1])) count++;
  if (width < PIXELATION_FACTORS.min * count || width > PIXELATION_FACTORS.max * count) return [];
  // All three factors give that many columns, but they may round the number of rows differently.
  return [0, -0.45, 0.45].map((more) => `pixelate:${Number((width / (count + more)).toFixed(3))}`);
}

/** Drops each adjustment that the sample does not support, given the others. */
function keepSupported(
  sample: SampledPair,
  found: Adjustments,
  fixed: Adjustments,
  minAgreement: number,
  isPixelated: boolean,
): Adjustments {
  const isHeavy = Number(found.blur?.split('gauss:')[1]) > BLUR.maxPlausibleSigma;
  const tests: [readonly (keyof Adjustments)[], (pair: PicturePair, changed: Picture) => boolean][] = [
    [
      TONE_NAMES,
      (pair, changed) =>
        !onlyFlattens(pair, changed) &&
        agreeingCellShare(pair, changed, TONE_TOLERANCE / parameterCount(found)) >= minAgreement &&
        (meanErrorOf({ ...pair, expected: changed }) > FAINT_TONE.levels ||
          meanErrorOf({ ...pair, actual: changed }) < FAINT_TONE.maxLeft * meanErrorOf(pair)),
    ],
    [
      ['swapRedBlue'],
      (pair, changed) => agreeingCellShare(pair, changed, SWAP.tolerance) >= SWAP.relativeAgreement * minAgreement,
    ],
    [
      ['blur'],
      (pair, changed) =>
        improvementRatio(pair, changed) >=
        (isPixelated || (isSofter(pair) && !isHeavy) ? BLUR.minImprovementIfSofter : BLUR.minImprovement),
    ],
    [
      ['colourDepth'],
      (pair, changed) =>
        matchedShare(coarsestChannels(pair), coarsestChannels({ ...pair, actual: changed }).actual) >=
        COLOUR_DEPTH.minMatchedShare,
    ],
  ];
  let kept = found;
  for (const [names, holds] of tests) {
    if (!names.some((name) => name in kept && !(name in fixed))) continue;
    const rest = without(kept, ...names);
    const [before, after] = [sample(rest), sample(kept)];
    const least = Math.max(MIN_GAIN * meanErrorOf(before), MIN_LEVELS);
    if (meanErrorOf(before) - meanErrorOf(after) < least || !holds(before, after.actual)) kept = rest;
  }
  return kept;
}

/** A tone can turn any picture into one flat colour, which then fits a wall in front of the camera as well as any other does. */
function onlyFlattens({ expected, actual, mask }: PicturePair, changed: Picture): boolean {
  const spreadOf = (picture: Picture): number => {
    const sums = [0, 0, 0, 0];
    for (let at = 0; at < picture.pixels.length; at++) sums[at & 3] += picture.pixels[at];
    const pixels = picture.pixels.map((_, at) => Math.round((4 * sums[at & 3]) / picture.pixels.length));
    return meanErrorOf({ expected: picture, actual: { ...picture, pixels }, mask });
  };
  if (spreadOf(changed) >= FLATTENING.maxKept * spreadOf(actual)) return false;
  return meanErrorOf({ expected, actual: changed, mask }) >= FLATTENING.minLeft * spreadOf(expected);
}

/** Of the red and blue levels that differ by no more than 5 bits can, the share that `changed` makes equal. */
function matchedShare({ expected, actual, mask }: PicturePair, changed: Picture): number {
  let [matched, near] = [0, 0];
  for (let at = 0; at < actual.pixels.length; at += 2) {
    const residual = Math.abs(expected.pixels[at] - actual.pixels[at]);
    if (residual === 0 || residual > 7 || mask?.[at >> 2]) continue;
    near++;
    if (changed.pixels[at] === expected.pixels[at]) matched++;
  }
  return near && matched / near;
}

/** Of any kind of blur, in pixels. */
export function sigmaOf(blur: string): number {
  const [kind, size] = blur.split(':');
  return Number(size) / (kind === 'gauss' ? 1 : FILTER_SIZE_PER_SIGMA);
}
