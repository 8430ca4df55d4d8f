/** Draws a case under many day phases or rules, for `--fit-atmosphere` and `--try`. */
import { adjustedPair, pictureSidesOf } from '../../comparison/pair.ts';
import { buildTrial, type TrialRequest } from '../../comparison/trials.ts';
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { f32 } from '../../core/math.ts';
import { reportProgress } from '../../core/progress.ts';
import { joinChanges } from '../../explain/claims.ts';
import { errorDespiteTone, fitPhase, type PhaseError, type PhaseFit } from '../../explain/phase-fit.ts';
import type { FramePairing } from '../../frame/diff/by-geometry/pair-frames.ts';
import { type RuleName, ruleCombinations } from '../../game/rules.ts';
import { meanErrorOf, type PicturePair } from '../../image/metrics.ts';
import type { RuleTrial } from '../../report/results-schema.ts';
import type { Still } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import type { CaseJob } from '../batch/keep.ts';
import { type Lineup, sidesOf } from './lineup.ts';

/** About as many as a fit draws. Only the progress uses it. */
const PHASES_TRIED = 150;
/** That of the game's clock. Against a recording, even a sun that is slightly off is a draw difference. */
const CLOCK_STEP_SECONDS = 0.001;
/** Beside vertex colours, pixels only choose among the phases that light the scene alike. */
const PIXEL_WEIGHT = 0.25;

/**
 * The day phase, if the options ask for it. One that a suite gives is settled.
 *
 * @param colorErrorOf for a recording. Its vertex colours show the hour better than its pixels, in which another hour
 *   can make up for a real difference, such as fog that is off.
 */
export async function fitOf(
  { name, options }: CaseJob,
  lineup: Lineup,
  colorErrorOf?: FramePairing['colorErrorOf'],
): Promise<PhaseFit | undefined> {
  if (!options.fitAtmosphere || options.atmosphereSeconds !== undefined) return undefined;
  const { scene, trials } = lineup;
  const day = (await scene.open(options)).mission?.sky?.schedule.cycleSeconds ?? 0;
  if (day <= 0) throw new InputError(`${name}: the mission has no day schedule, so there is no phase to fit`);
  const meanErrors = new Map<number, number>();
  let done = 0;
  const requestAt = (atmosphereSeconds: number): TrialRequest => ({
    options: { ...options, atmosphereSeconds },
    detail: 'picture',
  });
  const errorAt = async (atmosphereSeconds: number): Promise<number> => {
    await reportProgress({ done: Math.min(++done, PHASES_TRIED), total: PHASES_TRIED });
    const request = requestAt(atmosphereSeconds);
    if (!colorErrorOf) return errorDespiteTone(await pairWith(lineup, request));
    const still = await buildTrial(scene, request.options);
    const pair = await pairWith(lineup, request, still);
    const meanError = remember(meanErrors, atmosphereSeconds, () => meanErrorOf(pair));
    return colorErrorOf(still.frame) + PIXEL_WEIGHT * f32(Math.log2(1 + meanError));
  };
  const recorded = colorErrorOf ? undefined : scene.capture?.clocks.atmosphereSeconds;
  const prefetch = (phases: readonly number[]): void => trials.prefetch(phases.map(requestAt));
  const fit = await fitPhase(day, { errorAt, prefetch }, recorded, colorErrorOf && CLOCK_STEP_SECONDS);
  const inLevels = ({ seconds, meanError }: PhaseError): PhaseError => ({
    seconds,
    meanError: meanErrors.get(seconds) ?? meanError,
  });
  return { ...fit, ...inLevels(fit), runnerUp: fit.runnerUp && inLevels(fit.runnerUp) };
}

/** Best first. */
export async function trialsOf(tried: readonly RuleName[], lineup: Lineup, options: CaseOptions): Promise<RuleTrial[]> {
  const combinations = ruleCombinations(tried);
  const requests = combinations.map(
    (rules): TrialRequest => ({ options: joinChanges(options, { rules }), detail: 'picture' }),
  );
  lineup.trials.prefetch(requests);
  const trials: RuleTrial[] = [];
  for (const [index, rules] of combinations.entries()) {
    await reportProgress({ done: trials.length, total: combinations.length });
    trials.push({ rules, meanError: meanErrorOf(await pairWith(lineup, requests[index])) });
  }
  return trials.sort((a, b) => a.meanError - b.meanError);
}

/** Our render against what it should look like. With a candidate and a screenshot, the adjustments are not meant for it. */
async function pairWith(lineup: Lineup, request: TrialRequest, built?: Still): Promise<PicturePair> {
  const { picture } = await lineup.trials.draw(request, built);
  const isBystander = lineup.reference && lineup.candidate;
  const sides = sidesOf(isBystander ? { ...lineup, candidate: undefined } : lineup, { origin: 'render', picture });
  return adjustedPair(pictureSidesOf(sides), isBystander ? {} : request.options);
}
