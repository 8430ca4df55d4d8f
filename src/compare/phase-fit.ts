import { numberText } from './wording.ts';

/** Even steps through the day, before the best of them are narrowed down. */
const SWEEP_STEPS = 48;
const VALLEYS_SEARCHED = 3;
const PRECISION_SECONDS = 0.25;
const CLEAR_WITHIN_SECONDS = 4;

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

type Probe = (seconds: number) => Promise<PhaseError>;

/** The phase of a day of `daySeconds` with the least error. Takes about 100 calls of `errorAt`. */
export async function fitPhase(daySeconds: number, errorAt: (seconds: number) => Promise<number>): Promise<PhaseFit> {
  const tried = new Map<number, PhaseError>();
  const probe: Probe = async (unwrapped) => {
    // Whole milliseconds, as the game's clock has, so that the printed phase draws the same frame again.
    const seconds = Math.round(1000 * ((unwrapped + daySeconds) % daySeconds)) / 1000;
    const result = tried.get(seconds) ?? { seconds, meanError: await errorAt(seconds) };
    tried.set(seconds, result);
    return result;
  };
  const step = daySeconds / SWEEP_STEPS;
  const sweep: PhaseError[] = [];
  for (let index = 0; index < SWEEP_STEPS; index++) sweep.push(await probe(index * step));
  const valleys = sweep.filter(({ meanError }, index) =>
    [index + 1, index + SWEEP_STEPS - 1].every((next) => meanError <= sweep[next % SWEEP_STEPS].meanError),
  );
  const floors: PhaseError[] = [];
  for (const valley of valleys.sort(byError).slice(0, VALLEYS_SEARCHED))
    floors.push(await descend(valley, step, probe));
  const [best] = floors.sort(byError);

  // Less than this is within what rounding and a stray effect can do.
  const asGood = best.meanError + Math.max(0.02, 0.02 * best.meanError);
  const withinSeconds = await reachOf(best, asGood, daySeconds / 2, probe);
  const isApart = ({ seconds }: PhaseError): boolean => {
    const distance = Math.abs(seconds - best.seconds);
    return Math.min(distance, daySeconds - distance) > Math.max(withinSeconds, step);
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
