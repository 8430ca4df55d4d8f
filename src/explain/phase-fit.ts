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

type PhaseProbe = (seconds: number) => Promise<PhaseError>;

/** Measures phases of one day, each at most once. */
interface Prober {
  readonly daySeconds: number;
  readonly probe: PhaseProbe;
  readonly tried: ReadonlyMap<number, PhaseError>;
}

/** The error that a phase is judged by. A gamma is not another hour, so a simple tone is taken out if that helps. */
export function errorDespiteTone(pair: PicturePair): number {
  const plain = meanErrorOf(pair);
  const actual = plain > 0 ? recolor(pair.actual, quickToneFit(pair), pair.expected) : pair.actual;
  return actual === pair.actual ? plain : Math.min(plain, TONE_PENALTY * meanErrorOf({ ...pair, actual }));
}

export function proberOf(daySeconds: number, errorAt: (seconds: number) => Promise<number>): Prober {
  const tried = new Map<number, PhaseError>();
  const probe: PhaseProbe = async (unwrapped) => {
    // Whole milliseconds, as the game's clock has, so that the printed phase draws the same frame again.
    const seconds = Math.round(1000 * mod(unwrapped, daySeconds)) / 1000;
    const result = tried.get(seconds) ?? { seconds, meanError: await errorAt(seconds) };
    tried.set(seconds, result);
    return result;
  };
  return { daySeconds, probe, tried };
}

/** The lowest few local minima of the day, lowest first. */
export async function sweepDay(
  { daySeconds, probe, tried }: Prober,
  { finerSteps, precisionSeconds }: { readonly finerSteps: number; readonly precisionSeconds: number },
): Promise<PhaseError[]> {
  const sweepStep = sweepStepOf(daySeconds);
  for (let index = 0; index < Math.round(daySeconds / sweepStep); index++) await probe(index * sweepStep);
  for (let sweep = 0; sweep < FINER_SWEEPS; sweep++) {
    for (const seconds of goodMidpoints([...tried.values()], daySeconds).slice(0, finerSteps)) await probe(seconds);
  }
  const minima: PhaseError[] = [];
  for (const minimum of localMinima([...tried.values()]).slice(0, MINIMA_SEARCHED)) {
    minima.push(await descend(minimum, sweepStep, precisionSeconds, probe));
  }
  return minima.sort(byError);
}

/**
 * The phase of a day of `daySeconds` with the least error. Takes 100 to 200 calls of `errorAt` for a day of 30 minutes.
 *
 * @param recorded the phase that the capture gives. It wins over any other that fits no better.
 */
export async function fitPhase(
  daySeconds: number,
  errorAt: (seconds: number) => Promise<number>,
  recorded: number | null = null,
  precisionSeconds: number = PRECISION_SECONDS,
): Promise<PhaseFit> {
  const prober = proberOf(daySeconds, errorAt);
  const { probe, tried } = prober;
  const known = recorded === null ? [] : [await probe(recorded)];
  const minima = await sweepDay(prober, { finerSteps: MAX_FINER_STEPS, precisionSeconds: PRECISION_SECONDS });
  const [rough] = [...known, ...minima].sort(byError);
  const best =
    precisionSeconds < PRECISION_SECONDS ? await descend(rough, PRECISION_SECONDS, precisionSeconds, probe) : rough;
  const sweepStep = sweepStepOf(daySeconds);

  const asGood = best.meanError + Math.max(NOISE_LEVELS, NOISE_SHARE * best.meanError);
  const withinSeconds = await plateauRadius(best, asGood, daySeconds / 2, probe);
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

/** Interval halving: each round keeps the best of the middle and its two sides. */
export async function descend(
  start: PhaseError,
  width: number,
  precision: number,
  probe: PhaseProbe,
): Promise<PhaseError> {
  let best = start;
  for (let step = width / 2; step > precision / 2 && best.meanError > 0; step /= 2) {
    [best] = [best, await probe(best.seconds - step), await probe(best.seconds + step)].sort(byError);
  }
  return best;
}

async function plateauRadius(best: PhaseError, asGood: number, furthest: number, probe: PhaseProbe): Promise<number> {
  for (let radius = 1; radius < furthest; radius *= 2) {
    const sides = [await probe(best.seconds - radius), await probe(best.seconds + radius)];
    if (sides.every(({ meanError }) => meanError > asGood)) return radius;
  }
  return furthest;
}
