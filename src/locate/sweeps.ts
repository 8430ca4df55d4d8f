/** The game's own views, whose places are known: from keyframes to a few cameras that are worth drawing. */
import { largestBy } from '../core/collections.ts';
import { vec3 } from '../core/math.ts';
import { reportProgress } from '../core/progress.ts';
import { type Camera, cameraAt, poseTowards, USUAL_LENS } from '../game/camera/camera.ts';
import { RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import type { CameraGuess, GuessDrawer } from './drawer.ts';
import { type Keyframe, keyframeOf, type WarpScorer, warpScorer } from './keyframe.ts';
import { peaksAmong } from './peaks.ts';
import type { MaskedPicture } from './target.ts';

/** About 130°, which holds most of a view that is turned 45° from it. */
const WIDE_LENS = { ...USUAL_LENS, fov: 2.3 };
/** Directions are tried this many degrees apart, which is about a coarse cell. */
const AIM_STEP = 3;
/** The hero's keyframes, all round him, and the degrees that he can aim down and up. Above that is only sky. */
const HERO = { keyframes: 6, pitches: [-33, 48] };
/** A briefing gets a new keyframe when its camera has moved the picture by so many degrees, and a new try at the smaller. */
const BRIEFING = { keyframeDegrees: 14, tryDegrees: 0.6, fov: 1.7 };
/** So many of the best aims are improved by steps of at first so many radians, which are halved so often. */
const CLIMB = { aims: 60, turn: 0.025, halvings: 3, maxRounds: 24 };
/** Two leads whose pictures lie less than this many degrees apart would be aligned to the same camera. */
const SAME_LEAD_DEGREES = 4;

interface WarpLead {
  readonly guess: CameraGuess;
  readonly keyframe: Keyframe;
  readonly score: number;
}

export function degreesBetween(a: Camera, b: Camera): number {
  const chord = Math.max(vec3.distance(a.forward, b.forward), vec3.distance(a.right, b.right));
  return (2 * Math.asin(Math.min(1, chord / 2))) / RADIANS_PER_DEGREE;
}

/** About how far the picture moves from one camera to the other, for things at this depth. */
function motionDegrees(a: Camera, b: Camera, depth: number): number {
  return degreesBetween(a, b) + vec3.distance(a.eye, b.eye) / depth / RADIANS_PER_DEGREE;
}

/** Non-maximum suppression: the best first, and none that is near a better one. */
function peaksOf(leads: readonly WarpLead[], count: number): WarpLead[] {
  return peaksAmong(
    leads,
    count,
    (a, b) => motionDegrees(a.guess.camera, b.guess.camera, a.keyframe.medianDepth) < SAME_LEAD_DEGREES,
  );
}

/** @param moments the briefing at short, even steps */
export async function sweepBriefing(
  drawer: GuessDrawer,
  target: MaskedPicture,
  moments: readonly CameraGuess[],
  count: number,
): Promise<CameraGuess[]> {
  const scoreOf = warpScorer(target, 'fine');
  const leads: WarpLead[] = [];
  let keyframe: Keyframe | undefined;
  for (const [done, moment] of moments.entries()) {
    const { camera, briefing } = moment;
    // A fade hides nothing from a correlation, and would only darken the keyframe.
    const guess = { ...moment, briefing: briefing && { ...briefing, fade: 0 } };
    if (!keyframe || motionDegrees(keyframe.camera, camera, keyframe.medianDepth) > BRIEFING.keyframeDegrees) {
      await reportProgress({ done, total: moments.length, unit: 'moments of the briefing' });
      keyframe = await keyframeOf(drawer, { ...guess, camera: { ...camera, fov: BRIEFING.fov } });
    }
    const last = leads.at(-1)?.guess.camera;
    if (!last || motionDegrees(last, camera, keyframe.medianDepth) > BRIEFING.tryDegrees)
      leads.push({ guess, keyframe, score: scoreOf(keyframe, camera) });
  }
  return peaksOf(leads, count).map(({ guess }) => guess);
}

/** Every aim from the eye of `own`, whose own aim is always among the results. */
export async function sweepAim(
  drawer: GuessDrawer,
  target: MaskedPicture,
  own: CameraGuess,
  count: number,
): Promise<CameraGuess[]> {
  const [coarse, fine] = [warpScorer(target, 'coarse'), warpScorer(target, 'fine')];
  const { eye: position, fov } = own.camera;
  const sector = 360 / HERO.keyframes;
  const leads: WarpLead[] = [];
  for (let yaw = 0; yaw < 360; yaw += sector) {
    const camera = cameraAt({ position, yaw: yaw * RADIANS_PER_DEGREE, pitch: 0 }, WIDE_LENS);
    const keyframe = await keyframeOf(drawer, { ...own, camera });
    for (const aimed of aimsWithin([yaw - sector / 2, yaw + sector / 2], HERO.pitches, fov)) {
      const guess = { ...own, camera: { ...aimed, eye: camera.eye } };
      leads.push({ guess, keyframe, score: coarse(keyframe, guess.camera) });
    }
  }
  const climbed = peaksOf(leads, CLIMB.aims).map((lead) => climb(lead, fine));
  return [own, ...peaksOf(climbed, count).map(({ guess }) => guess)];
}

/** Cameras at the origin, from the first to the second of each pair of degrees. */
function aimsWithin(yaws: readonly number[], pitches: readonly number[], fov: number): Camera[] {
  const stepsOf = ([from, to]: readonly number[]): number[] =>
    Array.from({ length: (to - from) / AIM_STEP + 1 }, (_, step) => (from + step * AIM_STEP) * RADIANS_PER_DEGREE);
  return stepsOf(yaws).flatMap((yaw) =>
    stepsOf(pitches).map((pitch) => cameraAt({ position: [0, 0, 0], yaw, pitch }, { ...USUAL_LENS, fov })),
  );
}

/** Compass search over the aim. */
function climb(start: WarpLead, scoreOf: WarpScorer): WarpLead {
  const { keyframe } = start;
  const leadOf = (camera: Camera): WarpLead => ({
    keyframe,
    guess: { ...start.guess, camera },
    score: scoreOf(keyframe, camera),
  });
  let best = leadOf(start.guess.camera);
  for (let round = 0, halvings = 0; round < CLIMB.maxRounds && halvings < CLIMB.halvings; round++) {
    const { eye, forward, right, up, fov } = best.guess.camera;
    const tries = [CLIMB.turn, -CLIMB.turn].flatMap((turn) =>
      [right, up].map((axis) => {
        const pose = poseTowards([0, 0, 0], vec3.addScaled(forward, axis, turn / 2 ** halvings));
        return leadOf(cameraAt({ ...pose, position: eye }, { ...USUAL_LENS, fov }));
      }),
    );
    const next = largestBy(tries, ({ score }) => score) as WarpLead;
    if (next.score > best.score) best = next;
    else halvings++;
  }
  return best;
}
