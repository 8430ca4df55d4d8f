/** Finds the blur, swap, tone and colour depth that take the actual picture to the expected one, from a sample of both. */
import { remember } from '../../core/collections.ts';
import { clamp } from '../../core/math.ts';
import { type Adjustments, type ColourDepth, maskUncovered, recolor, type Tone } from '../../image/adjust.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import { type Picture, type Size, wordsOf } from '../../image/picture.ts';
import { type Grid, maskAt, resample } from '../../image/resample.ts';
import { agreement, confirmation } from './evidence.ts';
import { chooseTone, numbersIn, TONE_NAMES, toneCandidates } from './tone.ts';

/** The sample is so many squares of pixels, spread over the picture. */
const SAMPLE = { across: 24, down: 16, side: 4 };
/** An adjustment must remove this share of the error that there would be without it. */
const LEAST_GAIN = 0.01;
/** And this many levels. Beside a cut to 16 bits, a slight tone is more likely another way to round. */
const LEAST_LEVELS = 0.02;
const LEAST_LEVELS_AT_16_BITS = 0.25;
/** A HUD or a missing object may spoil the rest. */
const LEAST_AGREEMENT = 0.62;
const TENTATIVE_AGREEMENT = 0.15;

const SIGMAS = [0.5, 0.7, 1, 1.4, 2, 2.8, 4];
const FACTORS = [1.25, 1.333, 1.5, 1.6, 2, 2.5, 3, 4];
const OTHER_BLURS = [
  ...[3, 5, 7].map((width) => `box:${width}`),
  ...FACTORS.map((factor) => `scale:${factor}`),
  ...[1.5, 2, 3, 4].map((factor) => `pixelate:${factor}`),
];

/** The pair at the sample's pixels, with any adjustments applied to the actual side. */
type Sample = (adjustments: Adjustments) => PicturePair;

/**
 * What is in `settled` stays, and comes back with what was found.
 *
 * @param isTentative keeps a tone or a swap that holds in only part of the picture, for a search that may yet mend the rest
 */
export function fitAdjustments(pair: PicturePair, settled: Adjustments, isTentative: boolean = false): Adjustments {
  const sample = sampleOf(pair, settled);
  if (meanErrorOf(sample(settled)) === 0) return settled;
  const known = pixelations(pair.actual).length === 0 ? pixelations(pair.expected) : [];
  let found = fitColours(sample, settled);
  // A blur takes contrast away, so the first tone may be off, and the first blur with it.
  for (let round = 0; round < 2 && settled.blur === undefined; round++) {
    const blur = fitBlur(sample, without(found, 'blur'), known);
    if (blur === found.blur) break;
    found = fitColours(sample, { ...settled, ...(blur && { blur }) });
  }
  const leastAgreement = isTentative ? TENTATIVE_AGREEMENT : LEAST_AGREEMENT;
  return borneOut(sample, found, settled, leastAgreement, known.includes(found.blur ?? ''));
}

export function without(adjustments: Adjustments, ...names: readonly (keyof Adjustments)[]): Adjustments {
  return Object.fromEntries(Object.entries(adjustments).filter(([name]) => !names.includes(name as keyof Adjustments)));
}

/** The tone of up to three numbers that fits best, with no test of whether it holds. It is quick. */
export function roughTone(pair: PicturePair): Tone {
  const sample = sampleOf(pair, {});
  const tried = [{}, ...toneCandidates(sample({}), 3)].map((tone) => ({ tone, error: meanErrorOf(sample(tone)) }));
  return tried.reduce((best, each) => (each.error < best.error ? each : best)).tone;
}

/** A quick look, which holds however the pictures lie. */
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

function sampleOf(whole: PicturePair, moves: Adjustments): Sample {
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
      // Uneven steps, so that the squares keep time with no pattern in the picture.
      const within = ((square * 0.618) % 1) * (length / squares - SAMPLE.side);
      return Math.floor((square * length) / squares + within) + (at % SAMPLE.side);
    });
  return { columns: along(width, SAMPLE.across), rows: along(height, SAMPLE.down) };
}

function fitColours(sample: Sample, settled: Adjustments): Adjustments {
  const costOf = (adjustments: Adjustments): number =>
    meanErrorOf(sample(adjustments)) * (1 + 0.03 * numbersIn(adjustments));
  const plain = fitLevels(sample, settled);
  if (settled.swapRedBlue !== undefined || hueMatch(sample(settled)) > 0.5) return plain;
  const swapped = fitLevels(sample, { ...settled, swapRedBlue: true });
  return costOf(swapped) < costOf(plain) ? swapped : plain;
}

/** 1 where both pictures are alike in which of red and blue is the stronger, and −1 where they are opposite. */
function hueMatch({ expected, actual, mask }: PicturePair): number {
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
function fitLevels(sample: Sample, settled: Adjustments): Adjustments {
  const pair = sample(without(settled, 'colourDepth'));
  const isToneFree = numbersIn(settled) === 0;
  const candidates = isToneFree ? toneCandidates(pair) : [];
  const toned = (base: Adjustments, tones: readonly Tone[], leastPrice: number): Adjustments => ({
    ...base,
    ...chooseTone(tones, (tone) => meanErrorOf(sample({ ...base, ...tone })), leastPrice),
  });
  if (settled.colourDepth || !hasFewerLevels(pair)) return toned(settled, candidates, LEAST_LEVELS);

  const depths: readonly ColourDepth[] = isDithered(pair) ? ['dithered'] : ['truncated', 'rounded'];
  const fits = depths.map((colourDepth) => {
    const more = colourDepth !== 'rounded' && isToneFree ? withoutTruncationBias(pair) : [];
    const tones = [...candidates, ...more.flatMap((each) => toneCandidates(each, 3))];
    return toned({ ...settled, colourDepth }, tones, LEAST_LEVELS_AT_16_BITS);
  });
  const costOf = (each: Adjustments): number => meanErrorOf(sample(each)) + LEAST_LEVELS_AT_16_BITS * numbersIn(each);
  return fits.reduce((best, each) => (costOf(each) < costOf(best) ? each : best));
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
  return unlike > 0.15 * all;
}

/** Whether the expected picture uses far fewer levels of red and blue than the actual one, as 5 bits of 8 would. */
function hasFewerLevels({ expected, actual, mask }: PicturePair): boolean {
  const entropyOf = ({ pixels }: Picture, channel: number): number => {
    const counts = new Float64Array(256);
    for (let at = channel; at < pixels.length; at += 4) if (!mask?.[at >> 2]) counts[pixels[at]]++;
    const total = counts.reduce((sum, count) => sum + count);
    return counts.reduce((bits, count) => (count ? bits - (count / total) * Math.log2(count / total) : bits), 0);
  };
  return entropyOf(actual, 0) + entropyOf(actual, 2) - entropyOf(expected, 0) - entropyOf(expected, 2) > 2;
}

/** The pair as a tone fit needs it if bits were cut off after the tone changed, and if they were before. */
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

/** @param known blurs to try besides the usual ones */
function fitBlur(sample: Sample, sharp: Adjustments, known: readonly string[]): string | undefined {
  const pair = sample(sharp);
  // Even a slight blur is mostly borne out by any true one.
  const isLikely = confirmation(pair, sample({ ...sharp, blur: `gauss:${SIGMAS[0]}` }).actual) > 0.6;
  if (!isLikely && known.length === 0 && !isSofter(pair)) return undefined;
  const errors = new Map<string, number>();
  const errorOf = (blur: string): number => remember(errors, blur, () => meanErrorOf(sample({ ...sharp, blur })));
  const gauss = (sigma: number): { sigma: number; error: number } => ({ sigma, error: errorOf(`gauss:${sigma}`) });
  let best = gauss(SIGMAS[0]);
  for (const sigma of SIGMAS.slice(1)) {
    if (gauss(sigma).error > best.error) break;
    best = gauss(sigma);
  }
  // The error falls and rises in nearly straight lines, so two sides tell where those meet.
  for (const step of [0.2, 0.04]) {
    const [below, above] = [1 - step, 1 + step].map((factor) => gauss(Number((factor * best.sigma).toFixed(2))));
    const slope = Math.max(below.error, above.error) - best.error;
    const offset = slope > 0 ? clamp((below.error - above.error) / (2 * slope), -1, 1) : 0;
    const between = gauss(Number(((1 + step * offset) * best.sigma).toFixed(2)));
    [best] = [best, between, below, above].sort((a, b) => a.error - b.error);
  }
  // A filter's size is two to four times the sigma that comes nearest to it.
  const isNear = (blur: string): boolean => Math.abs(Math.log(Number(blur.split(':')[1]) / (2.7 * best.sigma))) < 0.6;
  const blurs = [`gauss:${best.sigma}`, ...OTHER_BLURS.filter(isNear), ...known];
  return blurs.reduce((least, blur) => (errorOf(blur) < errorOf(least) ? blur : least));
}

/** Whether the expected picture's edges are clearly less steep. Noise and misplacement leave them as they are. */
function isSofter({ expected, actual, mask }: PicturePair): boolean {
  const { width, height } = expected;
  const steepnessOf = ({ pixels }: Picture): number => {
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
  return steepnessOf(expected) < 0.7 * steepnessOf(actual);
}

/** A picture that was enlarged without filtering shows by how much, since some of its columns repeat the one before. */
function pixelations(picture: Picture): string[] {
  const { width } = picture;
  const { rows } = gridOf(picture);
  const words = wordsOf(picture);
  let count = 1;
  for (let x = 1; x < width; x++) if (rows.some((y) => words[y * width + x] !== words[y * width + x - 1])) count++;
  if (width < 1.1 * count || width > 8 * count) return [];
  // Each gives that many columns, and one of them the right number of rows as well.
  return [0, -0.45, 0.45].map((more) => `pixelate:${Number((width / (count + more)).toFixed(3))}`);
}

/** Drops each adjustment that the sample does not bear out, given the others. */
function borneOut(
  sample: Sample,
  found: Adjustments,
  settled: Adjustments,
  leastAgreement: number,
  isPixelated: boolean,
): Adjustments {
  // So heavy a blur is more often a way to hide that the pictures lie far apart.
  const isHeavy = Number(found.blur?.split('gauss:')[1]) > 3;
  const tests: [readonly (keyof Adjustments)[], (pair: PicturePair, changed: Picture) => boolean][] = [
    // The more numbers a tone has, the more it can pass for another hour's light.
    [TONE_NAMES, (pair, changed) => agreement(pair, changed, 0.2 / numbersIn(found)) >= leastAgreement],
    [['swapRedBlue'], (pair, changed) => agreement(pair, changed, 0.35) >= 0.7 * leastAgreement],
    // Detail that is merely misplaced confirms a blur too, up to a point, but is no softer.
    [
      ['blur'],
      (pair, changed) => confirmation(pair, changed) >= (isPixelated || (isSofter(pair) && !isHeavy) ? 0.3 : 0.75),
    ],
    [['colourDepth'], (pair, changed) => takenShare(pair, changed) >= 0.6],
  ];
  let kept = found;
  for (const [names, holds] of tests) {
    if (!names.some((name) => name in kept && !(name in settled))) continue;
    const rest = without(kept, ...names);
    const [before, after] = [sample(rest), sample(kept)];
    const least = Math.max(LEAST_GAIN * meanErrorOf(before), LEAST_LEVELS);
    if (meanErrorOf(before) - meanErrorOf(after) < least || !holds(before, after.actual)) kept = rest;
  }
  return kept;
}

/** Of the red and blue levels that differ by no more than 5 bits can, the share that `changed` makes equal. */
function takenShare({ expected, actual, mask }: PicturePair, changed: Picture): number {
  let [taken, near] = [0, 0];
  for (let at = 0; at < actual.pixels.length; at += 2) {
    const miss = Math.abs(expected.pixels[at] - actual.pixels[at]);
    if (miss === 0 || miss > 7 || mask?.[at >> 2]) continue;
    near++;
    if (changed.pixels[at] === expected.pixels[at]) taken++;
  }
  return near && taken / near;
}
