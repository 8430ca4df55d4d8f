/** Minimises an error over the phases of the day: a grid search, and then a descent into its best local minima. */
import { clamp, mod } from '../core/math.ts';
import { numberText } from '../core/wording.ts';
import { recolor } from '../image/adjust.ts';
import { meanErrorOf, type PicturePair } from '../image/metrics.ts';
import { quickToneFit } from './fit/adjustments.ts';

/** The first sweep goes through the schedule in even steps of about this length. */
const SWEEP_SECONDS = 40;
const MIN_SWEEP_STEPS = 24;
const MAX_SWEEP_STEPS = 256;
/** A moving moon makes a minimum some 12 s wide in a night that all fits fairly well, so good stretches are swept finer. */
const FINER_SWEEPS = 2;
/** A stretch is good if its error is within this factor of the lowest. */
const GOOD_ERROR_RATIO = 1.5;
/** A finer sweep tries at most this many phases. */
const MAX_FINER_STEPS = 40;
/** The descent starts from this many local minima, and ends at this precision. */
const MINIMA_SEARCHED = 3;
const PRECISION_SECONDS = 0.25;
/** A fit is clear, and not broad, if phases this far away are clearly worse. */
const CLEAR_WITHIN_SECONDS = 4;
/** An error that needs a tone counts this many times, so that of two phases that fit alike the one without wins. */
const TONE_PENALTY = 1.25;

// A smaller rise of the error than either of these is within what rounding and a stray effect can do.
const NOISE_LEVELS = 0.02;
const NOISE_SHARE = 0.02;

export interface PhaseError {
  readonly seconds: number;
  readonly meanError: number;
}

export interface PhaseFit extends PhaseError {
  /** `broad`: a long stretch around it fits as well. `ambiguous`: so does another time of day. */
  readonly clarity: 'clear' | 'broad' | 'ambiguous';
  /** Phases this far away, on either side, fit clearly worse. */
  readonly withinSeconds: number;
  /** The best phase that was tried beyond that stretch. */
  readonly runnerUp: PhaseError | null;
}

/** What is minimised. */
export interface PhaseObjective {
  errorAt(seconds: number): Promise<number>;
  /** A hint of the phases that will probably be asked for next, in order. */
  prefetch?(phases: readonly number[]): void;
}

/** Measures phases of one day, each at most once. */
export interface Prober {
  readonly daySeconds: number;
  readonly tried: ReadonlyMap<number, PhaseError>;
  /** `speculative` are phases that may be wanted afterwards. They are only prefetched. */
  probe(phases: readonly number[], speculative?: readonly number[]): Promise<PhaseError[]>;
}

/** The error that a phase is judged by. A gamma is not another hour, so a simple tone is taken out if that helps. */
export function errorDespiteTone(pair: PicturePair): number {
  const plain = meanErrorOf(pair);
  const actual = plain > 0 ? recolor(pair.actual, quickToneFit(pair), pair.expected) : pair.actual;
  return actual === pair.actual ? plain : Math.min(plain, TONE_PENALTY * meanErrorOf({ ...pair, actual }));
}

export function proberOf(daySeconds: number, { errorAt, prefetch }: PhaseObjective): Prober {
  const tried = new Map<number, PhaseError>();
  // Whole milliseconds, as the game's clock has, so that the printed phase draws the same frame again.
  const wrapped = (seconds: number): number => Math.round(1000 * mod(seconds, daySeconds)) / 1000;
  const probe: Prober['probe'] = async (phases, speculative = []) => {
    prefetch?.([...phases, ...speculative].map(wrapped).filter((seconds) => !tried.has(seconds)));
    for (const seconds of phases.map(wrapped)) {
      if (!tried.has(seconds)) tried.set(seconds, { seconds, meanError: await errorAt(seconds) });
    }
    return phases.map((seconds) => tried.get(wrapped(seconds)) as PhaseError);
  };
  return { daySeconds, probe, tried };
}

/** The lowest few local minima of the day, lowest first. */
export async function sweepDay(
  prober: Prober,
  { finerSteps, precisionSeconds }: { readonly finerSteps: number; readonly precisionSeconds: number },
): Promise<PhaseError[]> {
  const { daySeconds, probe, tried } = prober;
  const sweepStep = sweepStepOf(daySeconds);
  await probe(Array.from({ length: Math.round(daySeconds / sweepStep) }, (_, index) => index * sweepStep));
  for (let sweep = 0; sweep < FINER_SWEEPS; sweep++) {
    await probe(goodMidpoints([...tried.values()], daySeconds).slice(0, finerSteps));
  }
  const starts = localMinima([...tried.values()]).slice(0, MINIMA_SEARCHED);
  return (await descend(starts, sweepStep, precisionSeconds, prober)).sort(byError);
}

/**
 * The phase of a day of `daySeconds` with the least error. Takes 100 to 200 calls of `errorAt` for a day of 30 minutes.
 *
 * @param recorded the phase that the capture gives. It wins over any other that fits no better.
 */
export async function fitPhase(
  daySeconds: number,
  objective: PhaseObjective,
  recorded: number | null = null,
  precisionSeconds: number = PRECISION_SECONDS,
): Promise<PhaseFit> {
  const prober = proberOf(daySeconds, objective);
  const { probe, tried } = prober;
  const known = await probe(recorded === null ? [] : [recorded]);
  const minima = await sweepDay(prober, { finerSteps: MAX_FINER_STEPS, precisionSeconds: PRECISION_SECONDS });
  const [rough] = [...known, ...minima].sort(byError);
  const [best] = await descend([rough], PRECISION_SECONDS, precisionSeconds, prober);
  const sweepStep = sweepStepOf(daySeconds);

  const asGood = best.meanError + Math.max(NOISE_LEVELS, NOISE_SHARE * best.meanError);
  const withinSeconds = await plateauRadius(best, asGood, prober);
  const isApart = ({ seconds }: PhaseError): boolean => {
    const distance = Math.abs(seconds - best.seconds);
    return Math.min(distance, daySeconds - distance) > Math.max(withinSeconds, sweepStep);
  };
  const runnerUp = [...tried.values()].filter(isApart).sort(byError).at(0) ?? null;
  const spread = withinSeconds <= CLEAR_WITHIN_SECONDS ? 'clear' : 'broad';
  return { ...best, clarity: runnerUp && runnerUp.meanError <= asGood ? 'ambiguous' : spread, withinSeconds, runnerUp };
}

export function fitText({ seconds, clarity, withinSeconds, runnerUp }: PhaseFit): string {
  const within = `${numberText(withinSeconds)} s`;
  const verdict = {
    clear: `a clear fit, within ${within}`,
    broad: `a broad fit: phases up to ${within} away may do as well`,
    ambiguous: `an ambiguous fit: ${runnerUp?.seconds} s does as well`,
  }[clarity];
  return `the day phase is ${seconds} s, ${verdict}`;
}

function sweepStepOf(daySeconds: number): number {
  return daySeconds / clamp(Math.round(daySeconds / SWEEP_SECONDS), MIN_SWEEP_STEPS, MAX_SWEEP_STEPS);
}

function byError(a: PhaseError, b: PhaseError): number {
  return a.meanError - b.meanError;
}

/** Each phase between its neighbours; the day is a circle. */
function withNeighbours(phases: readonly PhaseError[]): [PhaseError, PhaseError, PhaseError][] {
  const ring = phases.toSorted((a, b) => a.seconds - b.seconds);
  return ring.map((phase, at) => [ring[(at + ring.length - 1) % ring.length], phase, ring[(at + 1) % ring.length]]);
}

function goodMidpoints(phases: readonly PhaseError[], daySeconds: number): number[] {
  const gaps = withNeighbours(phases)
    .map(([, from, to]) => ({
      seconds: from.seconds + ((to.seconds - from.seconds + daySeconds) % daySeconds) / 2,
      meanError: Math.min(from.meanError, to.meanError),
    }))
    .sort(byError);
  const good = gaps.filter(({ meanError }) => meanError <= GOOD_ERROR_RATIO * gaps[0].meanError);
  return good.map(({ seconds }) => seconds);
}

/** Lowest first. */
function localMinima(phases: readonly PhaseError[]): PhaseError[] {
  return withNeighbours(phases)
    .filter(([before, phase, after]) => phase.meanError <= Math.min(before.meanError, after.meanError))
    .map(([, phase]) => phase)
    .sort(byError);
}

/**
 * Interval halving: each round keeps the best of the middle and its two sides. The descents from all `starts` go in step,
 * so that the phases of a round can be drawn at the same time.
 */
export async function descend(
  starts: readonly PhaseError[],
  width: number,
  precision: number,
  { probe }: Prober,
): Promise<PhaseError[]> {
  let bests = [...starts];
  for (let step = width / 2; step > precision / 2; step /= 2) {
    const open = bests.filter(({ meanError }) => meanError > 0);
    const around = (steps: readonly number[]): number[] =>
      open.flatMap(({ seconds }) => steps.map((count) => seconds + count * step));
    // Whichever of the three wins, the next round's sides are among these four.
    const sides = await probe(around([-1, 1]), step > precision ? around([-0.5, 0.5, -1.5, 1.5]) : []);
    bests = bests.map((best) => (open.includes(best) ? [best, ...sides.splice(0, 2)].sort(byError)[0] : best));
  }
  return bests;
}

/** The least power of two, in seconds, at which both sides of `best` are worse than `asGood`. */
async function plateauRadius(best: PhaseError, asGood: number, { daySeconds, probe }: Prober): Promise<number> {
  const sidesAt = (radius: number): number[] => [best.seconds - radius, best.seconds + radius];
  for (let radius = 1; radius < daySeconds / 2; radius *= 2) {
    const sides = await probe(sidesAt(radius), [2 * radius, 4 * radius].flatMap(sidesAt));
    if (sides.every(({ meanError }) => meanError > asGood)) return radius;
  }
  return daySeconds / 2;
}
