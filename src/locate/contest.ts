/** Aligns the leads of a sweep with real frames, and decides whether the best of them clearly beats its rivals. */

import { vec3 } from '../core/math.ts';
import { reportProgress } from '../core/progress.ts';
import { correctCamera } from '../game/sample/corrections.ts';
import { type CameraGuess, type DrawnGuess, type GuessDrawer, medianDepthOf } from './drawer.ts';
import { type Agreement, type AlignmentScope, agreementOf, aligned, type DetailPair, detailPairOf } from './match.ts';
import { shifted } from './shift.ts';
import { degreesBetween } from './sweeps.ts';
import type { MaskedPicture, TargetByFov } from './target.ts';

/** Successive halving: the share of the leads that is aligned and drawn again in each round. */
const SURVIVORS = [1, 1, 0.4];
/** After those rounds, a winner below this score is given up, and a rival above this share of its score is a threat. */
const HOPELESS_SCORE = 0.05;
const THREAT_SHARE = 0.3;
const MAX_STEPS = 14;
/** An alignment that moves the picture by fewer pixels has converged. */
const CONVERGED_PIXELS = 0.05;
/** A step that raises the score by less has failed. */
const MIN_GAIN = 0.01;
/** The ways to align. Each gets stuck where another does not, so they are tried in turn. */
const TURNING: AlignmentScope = { levels: 3, onlyTurns: true };
const FAR_SCOPES: AlignmentScope[] = [
  { levels: 3 },
  { levels: 2, isShifted: true },
  { levels: 3, isFarFirst: true },
  { levels: 2, isFarFirst: true },
];
/** For a guess that is within a few pixels at every depth, as its weakest band shows. Coarse levels could only lead it away. */
const NEAR_SCOPES: AlignmentScope[] = [{ levels: 2 }];
export const NEAR_BAND = 0.45;
/** A rival stands further from the winner than one of these. A nearer camera is the winner, less well aligned. */
const APART = { units: 3, shareOfDepth: 0.05, degrees: 2 };
const MIN_RIVALS = 3;
/** Unrelated pictures stay below this score. */
export const NEAR_MISS = 0.1;

// The rule of acceptance. These were tuned on `bench/locate` with its seed 1, and `REPEATING` with its seed 3.
const MIN_SCORE = 0.3;
const MIN_WEAKEST_BAND = 0.18;
/** The winner's score and its weakest band are at least so many times any rival's. That band also beats the rival's score. */
const MIN_LEAD = { score: 1.5, weakestBand: 2 };
/** A rival with this score shows that the picture repeats. Its true place may be unseen, so the winner needs more. */
const REPEATING = { rivalScore: 0.15, minScore: 0.5 };

export interface Contender extends Agreement {
  readonly drawn: DrawnGuess;
  readonly target: MaskedPicture;
  readonly detail: DetailPair;
}

/** One lead, as it is aligned step by step. */
interface AlignmentRun {
  best: Contender;
  steps: number;
  /** How many of its scopes have failed to improve on `best`. */
  failures: number;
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
  return { drawn, target, detail, ...agreementOf(drawn, detail) };
}

/** Aligned and drawn once more. Undefined if that would change nothing. */
export async function realigned(
  drawer: GuessDrawer,
  own: Contender,
  scope: AlignmentScope,
): Promise<Contender | undefined> {
  const moved = scope.isShifted ? await contenderOf(drawer, own.target, shifted(own.drawn, own.detail)) : undefined;
  const { drawn, detail, target } = moved ?? own;
  const { guess, pixels } = aligned(drawn, detail, scope);
  const next = pixels < CONVERGED_PIXELS ? undefined : await contenderOf(drawer, target, guess);
  return moved && moved.score > (next?.score ?? -1) ? moved : next;
}

interface ContestTerms {
  /** The leads stand where they should, so they are only turned at first. */
  readonly isPlaceKnown?: boolean;
  /** Its cameras take part as they are. */
  readonly earlier?: Contest;
}

export async function contestOf(
  drawer: GuessDrawer,
  targetOf: TargetByFov,
  leads: readonly CameraGuess[],
  { isPlaceKnown, earlier }: ContestTerms = {},
): Promise<Contest> {
  const runs: AlignmentRun[] = [];
  for (const guess of leads) {
    const first = await contenderOf(drawer, targetOf(guess.camera.fov), guess);
    runs.push({ best: first, steps: 0, failures: 0 });
  }
  const byScore = (a: AlignmentRun, b: AlignmentRun): number => b.best.score - a.best.score;
  const advance = async (run: AlignmentRun): Promise<void> => {
    if (!isOpen(run)) return;
    const scope = isPlaceKnown && run.steps === 0 ? TURNING : scopesOf(run.best)[run.failures];
    const next = await realigned(drawer, run.best, scope);
    if (next && next.score > run.best.score + MIN_GAIN) run.failures = 0;
    else if (scope !== TURNING) run.failures++;
    if (next && next.score > run.best.score) run.best = next;
    run.steps++;
    runs.sort(byScore);
  };
  for (const [done, share] of SURVIVORS.entries()) {
    await reportProgress({ done, total: SURVIVORS.length, unit: 'rounds of alignment' });
    for (const run of runs.slice(0, Math.ceil(share * runs.length))) await advance(run);
  }
  for (const best of earlier ? [earlier.winner, ...earlier.rivals] : [])
    runs.push({ best, steps: MAX_STEPS, failures: 0 });
  runs.sort(byScore);
  // The winner goes on to the end, and so does any rival that comes near it: that either joins it or is a true rival.
  const isDue = (run: AlignmentRun): boolean => {
    const { best: winner } = runs[0];
    const isThreat = run.best.score > THREAT_SHARE * winner.score && isApart(run.best, winner);
    return isOpen(run) && winner.score >= HOPELESS_SCORE && (run === runs[0] || isThreat);
  };
  for (let run = runs.find(isDue); run; run = runs.find(isDue)) await advance(run);

  const [winner, ...others] = runs.map(({ best }) => best);
  const { guess } = winner.drawn;
  const reach = reachOf(winner);
  const rivals = others.filter((other) => isApart(other, winner));
  // Where the leads have all run together, cameras beside and above the winner stand in for rivals.
  const moves = [[2 * reach, 0, 0] as const, [-2 * reach, 0, 0] as const, [0, 2 * reach, 0] as const];
  for (const moveCamera of moves.slice(0, Math.max(0, MIN_RIVALS - rivals.length)))
    rivals.push(
      await contenderOf(drawer, winner.target, { ...guess, camera: correctCamera(guess.camera, { moveCamera }) }),
    );
  // Beside a near miss, far more cameras have been tried than around its rivals.
  const isFavoured = earlier !== undefined && earlier.winner.score >= NEAR_MISS && winner.score < REPEATING.minScore;
  const doubt = doubtOf(winner, rivals) ?? (isFavoured ? 'rivalled' : null);
  return { winner, rivals: rivals.sort((a, b) => b.score - a.score), doubt };
}

/** Of several contests, one that leaves no doubt is the best. */
export function meritOf({ doubt, winner }: Contest): number {
  return Number(doubt === null) + winner.score;
}

function scopesOf({ weakestBand }: Agreement): AlignmentScope[] {
  return weakestBand >= NEAR_BAND ? NEAR_SCOPES : FAR_SCOPES;
}

function isOpen({ best, steps, failures }: AlignmentRun): boolean {
  return steps < MAX_STEPS && failures < scopesOf(best).length;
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
  const isClose = (rival: Agreement): boolean =>
    score < MIN_LEAD.score * rival.score ||
    (rival.score >= REPEATING.rivalScore && score < REPEATING.minScore) ||
    weakestBand < Math.max(MIN_LEAD.weakestBand * rival.weakestBand, rival.score);
  return rivals.some(isClose) ? 'rivalled' : null;
}
