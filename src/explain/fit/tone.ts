import { type ByChannel, TONE_RANGES, type Tone } from '../../image/adjust.ts';
import type { PicturePair } from '../../image/metrics.ts';
import { LeastSquares } from './least-squares.ts';

export const TONE_NAMES = ['gamma', 'gain', 'offset'] as const;
type Name = (typeof TONE_NAMES)[number];

/** The finest decimal place that is fitted. A change of one there moves a level by about a tenth. */
const DECIMALS = { gamma: 3, gain: 3, offset: 1 };

const FORMS: readonly (readonly Name[])[] = [
  ['gamma'],
  ['gain'],
  ['offset'],
  ['gain', 'offset'],
  ['gamma', 'gain'],
  ['gamma', 'offset'],
  TONE_NAMES,
];
const BIN_LEVELS = 4;
const RISES = 511;
const STEPS = 8;
const SETTLED_LEVELS = 0.05;
/** Each further number of a tone must remove this share of what the best tone removes. */
const PRICE_OF_A_NUMBER = 0.025;

/** What the expected picture shows where the actual one has about this level. */
interface CurvePoint {
  readonly from: number;
  readonly to: number;
  readonly weight: number;
}

export function numbersIn(tone: Tone): number {
  return TONE_NAMES.flatMap((name) => tone[name] ?? []).length;
}

/** Tones of each form, with up to `mostNumbers` numbers, that take the actual picture to the expected one. */
export function toneCandidates(pair: PicturePair, mostNumbers: number = 9): Tone[] {
  const curves = [0, 1, 2].map((channel) => curveOf(pair, channel));
  const all = curves.flat();
  const weightOf = (points: CurvePoint[]): number => points.reduce((sum, { weight }) => sum + weight, 0);
  if (weightOf(all.filter(({ from, to }) => Math.abs(to - from) > 0.01)) <= 0.1 * weightOf(all)) return [];
  return FORMS.flatMap((form) => {
    const shared = fitCurve(all, form);
    const own = 3 * form.length <= mostNumbers ? curves.map((points) => fitCurve(points, form)) : [];
    const toneOf = (read: (name: Name) => unknown): Tone => Object.fromEntries(form.map((name) => [name, read(name)]));
    return [
      toneOf((name) => shared[name]),
      ...(own.length > 0 ? [toneOf((name) => own.map((each) => each[name]))] : []),
    ];
  });
}

/**
 * The candidate that fits best for its number of numbers, tuned, and with no more digits than matter.
 *
 * @param leastPrice the levels of error that each number must remove at the least
 */
export function chooseTone(candidates: readonly Tone[], errorOf: (tone: Tone) => number, leastPrice: number): Tone {
  if (candidates.length === 0) return {};
  const tried = [{}, ...candidates].map((tone) => ({ tone, error: errorOf(tone) }));
  const removed = tried[0].error - Math.min(...tried.map(({ error }) => error));
  const costOf = ({ tone, error }: (typeof tried)[number]): number =>
    error + Math.max(PRICE_OF_A_NUMBER * removed, leastPrice) * numbersIn(tone);
  // A simple tone that is a little off may lose to one with more numbers, and win once it is tuned.
  const [simple, any] = [tried.filter(({ tone }) => numbersIn(tone) <= 1), tried].map((some) =>
    some.reduce((best, each) => (costOf(each) < costOf(best) ? each : best)),
  );
  // The last digits of many numbers cost much to tune, and mean nothing while a large error is left.
  const tuned = [...new Set([simple, any])].map((each) =>
    numbersIn(each.tone) > 3 && each.error > 2 ? each : tune(each.tone, errorOf, removed),
  );
  return tuned.reduce((best, each) => (costOf(each) < costOf(best) ? each : best)).tone;
}

function tune(start: Tone, errorOf: (tone: Tone) => number, removed: number): { tone: Tone; error: number } {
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
        for (
          let steps = 0;
          steps < STEPS &&
          keepIfBetter(
            changed((value) => value + step),
            0,
          );
          steps++
        );
      }
      const allowance = 1e-9 + 0.002 * Math.min(removed, best.error);
      keepIfBetter(
        changed((value) => Number(value.toFixed(DECIMALS[name] - 1))),
        allowance,
      );
    }
  }
  return best;
}

function rounded(name: Name, value: number): number {
  const [least, most] = TONE_RANGES[name];
  return Number(Math.min(Math.max(value, least), most).toFixed(DECIMALS[name])) + 0;
}

/** Medians, which neither a HUD nor a stray object moves. A saturated level says nothing of the curve. */
function curveOf({ expected, actual, mask }: PicturePair, channel: number): CurvePoint[] {
  const binCount = 256 / BIN_LEVELS;
  // For each bin, how often the level rises by −255 to 255.
  const rises = new Int32Array(binCount * RISES);
  const [counts, sums] = [new Int32Array(binCount), new Int32Array(binCount)];
  for (let at = channel; at < actual.pixels.length; at += 4) {
    if (mask?.[at >> 2]) continue;
    const bin = Math.floor(actual.pixels[at] / BIN_LEVELS);
    counts[bin]++;
    sums[bin] += actual.pixels[at];
    rises[bin * RISES + 255 + expected.pixels[at] - actual.pixels[at]]++;
  }
  return [...counts].flatMap((count, bin) => {
    const from = sums[bin] / count;
    const to = count && from + middleOf(rises.subarray(bin * RISES, (bin + 1) * RISES), count) - 255;
    return to > 1 && to < 253 ? [{ from, to, weight: Math.sqrt(count) }] : [];
  });
}

/** The mean of the middle three tenths of a histogram: a median that has fractions. */
function middleOf(histogram: Int32Array, count: number): number {
  const [start, end] = [0.35 * count, 0.65 * count];
  let sum = 0;
  for (let value = 0, below = 0; below < end; below += histogram[value++])
    sum += value * Math.max(0, Math.min(end, below + histogram[value]) - Math.max(start, below));
  return sum / (end - start);
}

/** Gauss-Newton steps towards the least absolute error. */
function fitCurve(points: readonly CurvePoint[], form: readonly Name[]): Record<Name, number> {
  const values = { power: 1, gain: 1, offset: 0 };
  const row = new Float64Array(3);
  const [hasGamma, hasGain, hasOffset] = TONE_NAMES.map((name) => Number(form.includes(name)));
  for (let step = 0; step < STEPS; step++) {
    const equations = new LeastSquares(3);
    for (const { from, to, weight } of points) {
      const logarithm = Math.log(Math.max(from, 0.1) / 255);
      const bent = 255 * Math.exp(values.power * logarithm);
      const miss = to - values.gain * bent - values.offset;
      row[0] = hasGamma * values.gain * bent * logarithm;
      row[1] = hasGain * bent;
      row[2] = hasOffset;
      equations.add(row, miss, weight / Math.max(Math.abs(miss), 0.5));
    }
    const [power, gain, offset] = equations.solve();
    values.power = Math.min(Math.max(values.power + power, values.power / 2), 2 * values.power);
    values.gain += gain;
    values.offset += offset;
    if (100 * Math.abs(power) + 255 * Math.abs(gain) + Math.abs(offset) < SETTLED_LEVELS) break;
  }
  return {
    gamma: rounded('gamma', 1 / values.power),
    gain: rounded('gain', values.gain),
    offset: rounded('offset', values.offset),
  };
}
