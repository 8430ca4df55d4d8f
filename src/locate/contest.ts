/** Aligns the leads of a sweep with real frames, and decides whether the best of them clearly beats its rivals. */
import { mostOf } from '../core/collections.ts';
import { vec3 } from '../core/math.ts';
import { reportProgress } from '../core/progress.ts';
import { correctCamera } from '../game/sample/corrections.ts';
import { type CameraGuess, type DrawnGuess, type GuessDrawer, medianDepthOf } from './drawer.ts';
import { type Agreement, type AlignmentScope, agreementOf, aligned, type DetailPair, detailPairOf } from './match.ts';
import { degreesBetween } from './sweeps.ts';
import type { MaskedPicture } from './target.ts';

/** Successive halving: the share of the leads that is aligned and drawn again in each round. */
const SURVIVORS = [1, 0.5, 0.25];
/** After those rounds, a winner below this score is given up, and a rival above this share of its score is a threat. */
const HOPELESS_SCORE = 0.1;
const THREAT_SHARE = 0.3;
const MAX_STEPS = 8;
/** An alignment that moves the picture by fewer pixels has converged. */
const CONVERGED_PIXELS = 0.05;
/** From this score on, a guess is within a few pixels, and the coarse levels could only lead it away. */
const NEAR_SCORE = 0.3;
const LEVELS = { near: 2, far: 3 };
/** A rival stands further from the winner than one of these. A nearer camera is the winner, less well aligned. */
const APART = { units: 3, shareOfDepth: 0.05, degrees: 2 };
const MIN_RIVALS = 3;

// The rule of acceptance. These were tuned on `bench/locate` with its seed 1.
const MIN_SCORE = 0.3;
const MIN_WEAKEST_BAND = 0.18;
/** The winner's score is at least so many times that of its best rival, and its weakest band is not below that rival's score. */
const MIN_LEAD = 2;

export interface Contender extends Agreement {
  readonly drawn: DrawnGuess;
  readonly detail: DetailPair;
}

/** One lead, as it is aligned step by step. */
interface AlignmentRun {
  best: Contender;
  /** Undefined once it has converged, or has had its steps. */
  next: Contender | undefined;
  steps: number;
}

export interface Contest {
  readonly winner: Contender;
  /** The best first. */
  readonly rivals: readonly Contender[];
  /** Why the winner is not accepted. Null if it is. */
  readonly doubt: 'weak' | 'partial' | 'rivalled' | null;
}

export async function contenderOf(drawer: GuessDrawer, target: MaskedPicture, guess: CameraGuess): Promise<Contender> {
  const drawn = await drawer.sketch(guess, target.picture);
  const detail = detailPairOf(drawn, target);
  return { drawn, detail, ...agreementOf(drawn, detail) };
}

/** Aligned and drawn once more. Undefined if that would change nothing. */
export async function realigned(
  drawer: GuessDrawer,
  target: MaskedPicture,
  { drawn, detail }: Contender,
  scope: AlignmentScope,
): Promise<Contender | undefined> {
  const { guess, pixels } = aligned(drawn, detail, scope);
  return pixels < CONVERGED_PIXELS ? undefined : contenderOf(drawer, target, guess);
}

/** @param isPlaceKnown the leads stand where they should, so they are only turned at first */
export async function contestOf(
  drawer: GuessDrawer,
  target: MaskedPicture,
  leads: readonly CameraGuess[],
  isPlaceKnown: boolean,
): Promise<Contest> {
  const runs: AlignmentRun[] = [];
  for (const guess of leads) {
    const first = await contenderOf(drawer, target, guess);
    runs.push({ best: first, next: first, steps: 0 });
  }
  const advance = async (run: AlignmentRun): Promise<void> => {
    if (!run.next) return;
    const onlyTurns = isPlaceKnown && run.steps === 0;
    const levels = run.next.score >= NEAR_SCORE ? LEVELS.near : LEVELS.far;
    run.next = (await realigned(drawer, target, run.next, { levels, onlyTurns })) ?? (onlyTurns ? run.next : undefined);
    if (run.next && run.next.score > run.best.score) run.best = run.next;
    if (++run.steps === MAX_STEPS) run.next = undefined;
    runs.sort((a, b) => b.best.score - a.best.score);
  };
  for (const [done, share] of SURVIVORS.entries()) {
    await reportProgress({ done, total: SURVIVORS.length, unit: 'rounds of alignment' });
    for (const run of runs.slice(0, Math.ceil(share * runs.length))) await advance(run);
  }
  // The winner goes on to the end, and so does any rival that comes near it: that either joins it or is a true rival.
  const isOpen = (run: AlignmentRun): boolean => {
    const { best: winner } = runs[0];
    const isThreat = run.best.score > THREAT_SHARE * winner.score && isApart(run.best, winner);
    return run.next !== undefined && winner.score >= HOPELESS_SCORE && (run === runs[0] || isThreat);
  };
  for (let run = runs.find(isOpen); run; run = runs.find(isOpen)) await advance(run);

  const [winner, ...others] = runs.map(({ best }) => best);
  const { guess } = winner.drawn;
  const reach = reachOf(winner);
  const rivals = others.filter((other) => isApart(other, winner));
  // Where the leads have all run together, cameras beside and above the winner stand in for rivals.
  const moves = [[2 * reach, 0, 0] as const, [-2 * reach, 0, 0] as const, [0, 2 * reach, 0] as const];
  for (const moveCamera of moves.slice(0, Math.max(0, MIN_RIVALS - rivals.length)))
    rivals.push(await contenderOf(drawer, target, { ...guess, camera: correctCamera(guess.camera, { moveCamera }) }));
  return { winner, rivals: rivals.sort((a, b) => b.score - a.score), doubt: doubtOf(winner, rivals) };
}

function reachOf({ drawn }: Contender): number {
  return Math.max(APART.units, APART.shareOfDepth * medianDepthOf(drawn));
}

function isApart(other: Contender, winner: Contender): boolean {
  const [a, b] = [other, winner].map(({ drawn }) => drawn.guess.camera);
  return vec3.distance(a.eye, b.eye) > reachOf(winner) || degreesBetween(a, b) > APART.degrees;
}

export function doubtOf({ score, weakestBand }: Agreement, rivals: readonly Agreement[]): Contest['doubt'] {
  if (score < MIN_SCORE) return 'weak';
  if (weakestBand < MIN_WEAKEST_BAND) return 'partial';
  const rival = mostOf(rivals, (each) => each.score);
  return score < MIN_LEAD * rival || weakestBand < rival ? 'rivalled' : null;
}
