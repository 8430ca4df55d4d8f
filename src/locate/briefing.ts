/** A mission's briefing as guesses, and the moment of it that a camera belongs to. */
import { largestBy, mostOf } from '../core/collections.ts';
import { vec3 } from '../core/math.ts';
import { descend, proberOf } from '../explain/phase-fit.ts';
import type { Camera } from '../game/camera/camera.ts';
import { gameViewOf } from '../game/camera/game-views.ts';
import { readBriefing } from '../game/mission/briefing.ts';
import type { Mission } from '../game/mission/mission.ts';
import type { Rules } from '../game/rules.ts';
import { type CameraGuess, type DrawnGuess, medianDepthOf } from './drawer.ts';

/** The path is sampled at steps of this length, or at this many where it is longer than any that ships. */
const STEP_MS = 20;
const MAX_STEPS = 20_000;
/** A camera that moves what it sees by less than this share of its depth stands still. */
const STILL = 1e-4;
/** While the camera stands still, the fade, the light and what moves tell the moment. So many are tried, and then finer. */
const STILL_TRIES = 9;
const STILL_PRECISION_SECONDS = 0.05;

export interface BriefingFlight {
  /** At short, even steps. */
  readonly moments: readonly CameraGuess[];
  readonly stepMs: number;
  at(ms: number): CameraGuess;
}

/** Undefined for a mission without one. */
export function briefingFlightOf(
  mission: Mission,
  rules: Rules,
  phase: number | undefined,
): BriefingFlight | undefined {
  if (!readBriefing(mission).briefing) return undefined;
  const view = gameViewOf(mission, { name: { kind: 'briefing' } }, rules);
  const durationMs = view.span?.durationMs ?? 0;
  const at = (anyMs: number): CameraGuess => {
    const ms = Math.round(Math.min(Math.max(anyMs, 0), durationMs));
    const atmosphereSeconds = phase ?? view.atmosphereSeconds + ms / 1000;
    return { camera: view.path(ms, []), briefing: view.briefing?.(ms), atmosphereSeconds };
  };
  const stepMs = Math.max(STEP_MS, durationMs / MAX_STEPS);
  return { at, stepMs, moments: Array.from({ length: durationMs / stepMs + 1 }, (_, step) => at(step * stepMs)) };
}

/** The moments whose camera is nearest to that of `drawn`: one, or several in their order where the camera stands still. */
export function momentsNear({ moments, stepMs, at }: BriefingFlight, drawn: DrawnGuess): CameraGuess[] {
  const found = drawn.guess.camera;
  const depth = medianDepthOf(drawn);
  const seen = [-0.4, 0.4].flatMap((side) =>
    [0.5, 2].map((far) => vec3.addScaled(found.eye, vec3.addScaled(found.forward, found.right, side), far * depth)),
  );
  const bearingsFrom = ({ eye, forward, right, up }: Camera): Camera['eye'][] =>
    seen.map((point) => vec3.normalize([forward, right, up].map((axis) => vec3.dot(vec3.subtract(point, eye), axis))));
  const wanted = bearingsFrom(found);
  const nearness = ({ camera }: CameraGuess): number =>
    -bearingsFrom(camera).reduce((sum, bearing, index) => sum + vec3.distance(bearing, wanted[index]), 0);
  const best = mostOf(moments, nearness);
  const alike = moments.filter((moment) => nearness(moment) >= best - STILL);
  if (alike.length > 1) {
    const count = Math.min(STILL_TRIES, alike.length);
    return Array.from({ length: count }, (_, index) => alike[Math.round((index * (alike.length - 1)) / (count - 1))]);
  }
  const middleMs = 1000 * (alike[0].briefing?.seconds ?? 0);
  const around = Array.from({ length: 2 * STEP_MS + 1 }, (_, index) => at(middleMs + (index / STEP_MS - 1) * stepMs));
  return [largestBy(around, nearness) as CameraGuess];
}

/** @param moments from `momentsNear` */
export async function bestMoment(
  flight: BriefingFlight,
  moments: readonly CameraGuess[],
  errorOf: (guess: CameraGuess) => Promise<number>,
): Promise<CameraGuess> {
  if (moments.length === 1) return moments[0];
  const times = moments.map(({ briefing }) => briefing?.seconds ?? 0);
  const [first, last] = [times[0], times[times.length - 1]];
  const prober = proberOf(last + 1, {
    errorAt: async (seconds) => (seconds < first || seconds > last ? Infinity : errorOf(flight.at(1000 * seconds))),
  });
  const [start] = (await prober.probe(times)).sort((a, b) => a.meanError - b.meanError);
  const [{ seconds }] = await descend([start], times[1] - first, STILL_PRECISION_SECONDS, prober);
  return flight.at(1000 * seconds);
}
