/** Fits a gamma, a gain and an offset to the transfer curve between two pictures, with as few parameters as will do. */
import { clamp } from '../../core/math.ts';
import { type ByChannel, TONE_RANGES, type Tone } from '../../image/adjust.ts';
import type { PicturePair } from '../../image/metrics.ts';
import { LeastSquares } from './least-squares.ts';
import { minBy, toDecimals } from './numbers.ts';

export const TONE_NAMES = ['gamma', 'gain', 'offset'] as const;
type ToneParameter = (typeof TONE_NAMES)[number];

/** The finest decimal place that is fitted. A change of one there moves a level by about a tenth. */
const DECIMALS = { gamma: 3, gain: 3, offset: 1 };

const FORMS: readonly (readonly ToneParameter[])[] = [
  ['gamma'],
  ['gain'],
  ['offset'],
  ['gain', 'offset'],
  ['gamma', 'gain'],
  ['gamma', 'offset'],
  TONE_NAMES,
];
/** The curve has one point for each run of this many levels. */
const BIN_LEVELS = 4;
/** One for each difference from −255 to 255. */
const DIFFERENCE_BINS = 511;
/** A bin's value is the mean between these quantiles: a median that has fractions. */
const TRIMMED_QUANTILES = [0.35, 0.65];
/** Outside these levels the expected picture may be clipped, and says nothing about the curve. */
const UNCLIPPED_LEVELS = [1, 253];
/** No tone is fitted unless more than `share` of the curve is further than `levels` from the identity. */
const MIN_DEVIATION = { levels: 0.01, share: 0.1 };
/** Of the Gauss-Newton fit, and of the refinement in one direction. */
const MAX_STEPS = 8;
/** The fit has converged when a step moves the curve by less than about this. */
const CONVERGED_LEVELS = 0.05;
/** Smaller residuals are weighted like this one, so that the weights stay finite. */
const MIN_RESIDUAL_LEVELS = 0.5;
/** Each parameter of a tone must remove this share of what the best tone removes. */
const PARAMETER_PENALTY = 0.025;
/** A tone with more parameters that leaves more levels of error is not refined: its last digits would mean nothing. */
const MAX_REFINED = { parameters: 3, levels: 2 };
/** A parameter loses its last decimal if that raises the error by less than this share. */
const ROUNDING_ALLOWANCE = 0.002;

/** What the expected picture shows where the actual one has about this level. */
interface CurvePoint {
  readonly from: number;
  readonly to: number;
  readonly weight: number;
}

export function parameterCount(tone: Tone): number {
  return TONE_NAMES.flatMap((name) => tone[name] ?? []).length;
}

/** Tones of each form, with up to `maxParameters` parameters, that take the actual picture to the expected one. */
export function toneCandidates(pair: PicturePair, maxParameters: number = 9): Tone[] {
  const curves = [0, 1, 2].map((channel) => transferCurve(pair, channel));
  const all = curves.flat();
  const weightOf = (points: CurvePoint[]): number => points.reduce((sum, { weight }) => sum + weight, 0);
  if (
    weightOf(all.filter(({ from, to }) => Math.abs(to - from) > MIN_DEVIATION.levels)) <=
    MIN_DEVIATION.share * weightOf(all)
  )
    return [];
  return FORMS.flatMap((form) => {
    const shared = fitCurve(all, form);
    const own = 3 * form.length <= maxParameters ? curves.map((points) => fitCurve(points, form)) : [];
    const toneOf = (read: (name: ToneParameter) => unknown): Tone =>
      Object.fromEntries(form.map((name) => [name, read(name)]));
    return [
      toneOf((name) => shared[name]),
      ...(own.length > 0 ? [toneOf((name) => own.map((each) => each[name]))] : []),
    ];
  });
}

/**
 * The candidate that fits best once its parameters are penalised, refined, and with no more digits than matter.
 *
 * @param leastPrice the levels of error that each parameter must remove at the least
 */
export function chooseTone(candidates: readonly Tone[], errorOf: (tone: Tone) => number, minPenalty: number): Tone {
  if (candidates.length === 0) return {};
  const tried = [{}, ...candidates].map((tone) => ({ tone, error: errorOf(tone) }));
  const removed = tried[0].error - Math.min(...tried.map(({ error }) => error));
  const costOf = ({ tone, error }: (typeof tried)[number]): number =>
    error + Math.max(PARAMETER_PENALTY * removed, minPenalty) * parameterCount(tone);
  // A simple tone that is a little off may lose to one with more parameters, and win once it is refined.
  const [simple, any] = [tried.filter(({ tone }) => parameterCount(tone) <= 1), tried].map((some) =>
    minBy(some, costOf),
  );
  const refined = [...new Set([simple, any])].map((each) =>
    parameterCount(each.tone) > MAX_REFINED.parameters && each.error > MAX_REFINED.levels
      ? each
      : refine(each.tone, errorOf, removed),
  );
  return minBy(refined, costOf).tone;
}

/** Coordinate descent on the last decimals. */
function refine(start: Tone, errorOf: (tone: Tone) => number, removed: number): { tone: Tone; error: number } {
  let best = { tone: start, error: errorOf(start) };
  const keepIfBetter = (tone: Tone, allowance: number): boolean => {
    const error = errorOf(tone);
    const isBetter = error < best.error + allowance;
    if (isBetter) best = { tone, error };
    return isBetter;
  };
  for (const name of TONE_NAMES) {
    for (const channel of [start[name] ?? []].flat().keys()) {
      const changed = (change: (value: number) => number): Tone => {
        const values = [best.tone[name] ?? []].flat().map((value, at) => (at === channel ? change(value) : value));
        const within = values.map((value) => rounded(name, value));
        return { ...best.tone, [name]: (within.length > 1 ? within : within[0]) as ByChannel };
      };
      for (const units of [4, -4, 1, -1]) {
        const step = units * 10 ** -DECIMALS[name];
        const stepped = (): Tone => changed((value) => value + step);
        for (let steps = 0; steps < MAX_STEPS; steps++) if (!keepIfBetter(stepped(), 0)) break;
      }
      const allowance = 1e-9 + ROUNDING_ALLOWANCE * Math.min(removed, best.error);
      keepIfBetter(
        changed((value) => Number(value.toFixed(DECIMALS[name] - 1))),
        allowance,
      );
    }
  }
  return best;
}

function rounded(name: ToneParameter, value: number): number {
  const [min, max] = TONE_RANGES[name];
  return toDecimals(clamp(value, min, max), DECIMALS[name]);
}

/** Its points are medians, which neither a HUD nor a stray object moves. */
function transferCurve({ expected, actual, mask }: PicturePair, channel: number): CurvePoint[] {
  const binCount = 256 / BIN_LEVELS;
  // For each bin, how often the level rises by −255 to 255.
  const histograms = new Int32Array(binCount * DIFFERENCE_BINS);
  const [counts, sums] = [new Int32Array(binCount), new Int32Array(binCount)];
  for (let at = channel; at < actual.pixels.length; at += 4) {
    if (mask?.[at >> 2]) continue;
    const bin = Math.floor(actual.pixels[at] / BIN_LEVELS);
    counts[bin]++;
    sums[bin] += actual.pixels[at];
    histograms[bin * DIFFERENCE_BINS + 255 + expected.pixels[at] - actual.pixels[at]]++;
  }
  return [...counts].flatMap((count, bin) => {
    const from = sums[bin] / count;
    const to =
      count && from + trimmedMean(histograms.subarray(bin * DIFFERENCE_BINS, (bin + 1) * DIFFERENCE_BINS), count) - 255;
    return to > UNCLIPPED_LEVELS[0] && to < UNCLIPPED_LEVELS[1] ? [{ from, to, weight: Math.sqrt(count) }] : [];
  });
}

function trimmedMean(histogram: Int32Array, count: number): number {
  const [start, end] = TRIMMED_QUANTILES.map((quantile) => quantile * count);
  let sum = 0;
  for (let value = 0, below = 0; below < end; below += histogram[value++])
    sum += value * Math.max(0, Math.min(end, below + histogram[value]) - Math.max(start, below));
  return sum / (end - start);
}

/** Least absolute deviations, by iteratively reweighted Gauss-Newton steps. */
function fitCurve(points: readonly CurvePoint[], form: readonly ToneParameter[]): Record<ToneParameter, number> {
  const values = { power: 1, gain: 1, offset: 0 };
  const row = new Float64Array(3);
  const [hasGamma, hasGain, hasOffset] = TONE_NAMES.map((name) => Number(form.includes(name)));
  for (let step = 0; step < MAX_STEPS; step++) {
    const equations = new LeastSquares(3);
    for (const { from, to, weight } of points) {
      const logarithm = Math.log(Math.max(from, 0.1) / 255);
      const curved = 255 * Math.exp(values.power * logarithm);
      const residual = to - values.gain * curved - values.offset;
      row[0] = hasGamma * values.gain * curved * logarithm;
      row[1] = hasGain * curved;
      row[2] = hasOffset;
      equations.add(row, residual, weight / Math.max(Math.abs(residual), MIN_RESIDUAL_LEVELS));
    }
    const [power, gain, offset] = equations.solve();
    values.power = Math.min(Math.max(values.power + power, values.power / 2), 2 * values.power);
    values.gain += gain;
    values.offset += offset;
    if (100 * Math.abs(power) + 255 * Math.abs(gain) + Math.abs(offset) < CONVERGED_LEVELS) break;
  }
  return {
    gamma: rounded('gamma', 1 / values.power),
    gain: rounded('gain', values.gain),
    offset: rounded('offset', values.offset),
  };
}
