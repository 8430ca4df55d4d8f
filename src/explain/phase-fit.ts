import { clamp } from '../core/math.ts';
import { numberText } from '../core/wording.ts';

/** The first sweep goes through the schedule in even steps of about this length. */
const SWEEP_SECONDS = 40;
const FEWEST_STEPS = 24;
const MOST_STEPS = 256;
/** A moving moon makes a valley some 12 s wide in a night that all fits fairly well, so good stretches are swept finer. */
const FINER_SWEEPS = 2;
const GOOD_STRETCH = 1.5;
const MOST_FINER_STEPS = 40;
const VALLEYS_SEARCHED = 3;
const PRECISION_SECONDS = 0.25;
const CLEAR_WITHIN_SECONDS = 4;

// A smaller rise of the error than either of these is within what rounding and a stray effect can do.
const NOISE_LEVELS = 0.02;
const NOISE_SHARE = 0.02;

interface PhaseError {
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

type Probe = (seconds: number) => Promise<PhaseError>;

/** The phase of a day of `daySeconds` with the least error. Takes 100 to 200 calls of `errorAt` for a day of 30 minutes. */
export async function fitPhase(daySeconds: number, errorAt: (seconds: number) => Promise<number>): Promise<PhaseFit> {
  const tried = new Map<number, PhaseError>();
  const probe: Probe = async (unwrapped) => {
    // Whole milliseconds, as the game's clock has, so that the printed phase draws the same frame again.
    const seconds = Math.round(1000 * ((unwrapped + daySeconds) % daySeconds)) / 1000;
    const result = tried.get(seconds) ?? { seconds, meanError: await errorAt(seconds) };
    tried.set(seconds, result);
    return result;
  };
  const steps = clamp(Math.round(daySeconds / SWEEP_SECONDS), FEWEST_STEPS, MOST_STEPS);
  const sweepStep = daySeconds / steps;
  for (let index = 0; index < steps; index++) await probe(index * sweepStep);
  for (let sweep = 0; sweep < FINER_SWEEPS; sweep++) {
    for (const seconds of goodMidpoints([...tried.values()], daySeconds)) await probe(seconds);
  }
  const floors: PhaseError[] = [];
  for (const valley of valleysOf([...tried.values()]).slice(0, VALLEYS_SEARCHED)) {
    floors.push(await descend(valley, sweepStep, probe));
  }
  const [best] = floors.sort(byError);

  const asGood = best.meanError + Math.max(NOISE_LEVELS, NOISE_SHARE * best.meanError);
  const withinSeconds = await reachOf(best, asGood, daySeconds / 2, probe);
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
  const good = gaps.filter(({ meanError }) => meanError <= GOOD_STRETCH * gaps[0].meanError);
  return good.slice(0, MOST_FINER_STEPS).map(({ seconds }) => seconds);
}

/** Deepest first. */
function valleysOf(phases: readonly PhaseError[]): PhaseError[] {
  return withNeighbours(phases)
    .filter(([before, phase, after]) => phase.meanError <= Math.min(before.meanError, after.meanError))
    .map(([, phase]) => phase)
    .sort(byError);
}

/** Halves the step each time, and keeps the best of the middle and its two sides. */
async function descend(start: PhaseError, sweepStep: number, probe: Probe): Promise<PhaseError> {
  let best = start;
  for (let step = sweepStep / 2; step > PRECISION_SECONDS / 2; step /= 2) {
    [best] = [best, await probe(best.seconds - step), await probe(best.seconds + step)].sort(byError);
  }
  return best;
}

async function reachOf(best: PhaseError, asGood: number, furthest: number, probe: Probe): Promise<number> {
  for (let reach = 1; reach < furthest; reach *= 2) {
    const sides = [await probe(best.seconds - reach), await probe(best.seconds + reach)];
    if (sides.every(({ meanError }) => meanError > asGood)) return reach;
  }
  return furthest;
}
