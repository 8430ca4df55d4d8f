/** The wide, cheap part of the search: from keyframes to a few cameras that are worth drawing. */
import { largestBy, mostOf } from '../core/collections.ts';
import { clamp, type Vec3, vec3 } from '../core/math.ts';
import { reportProgress } from '../core/progress.ts';
import { type Camera, cameraAt, poseTowards, USUAL_LENS } from '../game/camera/camera.ts';
import { heightsAt } from '../game/mission/terrain/ground.ts';
import { RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import type { CameraGuess, GuessDrawer } from './drawer.ts';
import { drawKeyframe, type Keyframe, keyframeOf, type WarpScorer, warpScorer } from './keyframe.ts';
import type { MaskedPicture, TargetByFov } from './target.ts';

/** About 130°, which holds most of a view that is turned 45° from it. */
const WIDE_LENS = { ...USUAL_LENS, fov: 2.3 };
/** Directions are tried this many degrees apart, which is about a coarse cell. */
const AIM_STEP = 3;
/** The hero's keyframes, all round him, and the degrees that he can aim down and up. Above that is only sky. */
const HERO = { keyframes: 6, pitches: [-33, 48] };
/** A rough camera may be this far off. Keyframes are drawn so many units apart, and `clearance` above ground at least. */
export const ROUGH = { units: 30, degrees: 45, spacing: 17, groundSpacing: 9.5, clearance: 2 };
/** A briefing gets a new keyframe when its camera has moved the picture by so many degrees, and a new try at the smaller. */
const BRIEFING = { keyframeDegrees: 14, tryDegrees: 0.6, fov: 1.7 };
/** The best of a sweep are improved by warping, and the best of those go on. */
const CLIMBED = { aims: 60, places: 24 };
/** The first steps of that climb, in radians and as a share of the depth, and how often they are halved. */
const CLIMB = { turn: 0.025, move: 0.08, halvings: 3, maxRounds: 24 };
/** Each round takes a closer look at so many of the best leads, within so many units of each. */
const RESAMPLING = [
  { leadCount: 8, units: 12 },
  { leadCount: 5, units: 8 },
  { leadCount: 3, units: 4 },
];
const RESAMPLING_STEPS = 2.5;
const RESAMPLED_CLIMBS = 2;
/** As multiples of the median depth. */
const PIVOT_DEPTHS = [1, 3];
/** In radians, by which the keyframe of a closer look is wider than its lead. */
const SPARE_FOV = 0.45;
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

/**
 * Non-maximum suppression: the best first, and none that is near a better one. The best of each field of view stays as well,
 * since flat ground looks alike through both, and the wrong one must then meet its rival.
 */
function peaksOf(leads: readonly WarpLead[], count: number): WarpLead[] {
  const peaks: WarpLead[] = [];
  for (const lead of leads.toSorted((a, b) => b.score - a.score)) {
    const { camera } = lead.guess;
    const isSame = ({ guess, keyframe }: WarpLead): boolean =>
      guess.camera.fov === camera.fov && motionDegrees(guess.camera, camera, keyframe.medianDepth) < SAME_LEAD_DEGREES;
    const isNewLens = peaks.every(({ guess }) => guess.camera.fov !== camera.fov);
    if (isNewLens || (peaks.length < count && !peaks.some(isSame))) peaks.push(lead);
  }
  return peaks;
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
  const climbed = peaksOf(leads, CLIMBED.aims).map((lead) => climb(lead, fine, 0));
  return [own, ...peaksOf(climbed, count).map(({ guess }) => guess)];
}

/** Every place and aim within `ROUGH` of a camera, with each of these fields of view. */
export async function sweepNear(
  drawer: GuessDrawer,
  targetOf: TargetByFov,
  rough: CameraGuess,
  fovs: readonly number[],
  count: number,
): Promise<CameraGuess[]> {
  const [coarse, fine] = (['coarse', 'fine'] as const).map((fineness): WarpScorer => {
    const scorers = fovs.map((fov) => warpScorer(targetOf(fov), fineness));
    return (keyframe, camera) => scorers[fovs.indexOf(camera.fov)](keyframe, camera);
  });
  const { eye, forward } = rough.camera;
  const { yaw, pitch } = poseTowards([0, 0, 0], forward);
  const around = (radians: number): number[] =>
    [-1, 1].map((side) => radians / RADIANS_PER_DEGREE + side * ROUGH.degrees);
  const pitches = around(pitch).map((degrees) => clamp(degrees, -89, 89));
  const aims = fovs.flatMap((fov) => aimsWithin(around(yaw), pitches, fov));
  const places = placesAround(drawer, eye);
  const leads: WarpLead[] = [];
  for (const [done, position] of places.entries()) {
    await reportProgress({ done, total: places.length, unit: 'places' });
    const keyframe = await keyframeOf(drawer, { ...rough, camera: cameraAt({ position, yaw, pitch }, WIDE_LENS) });
    const here = aims.map((aimed) => {
      const camera = { ...aimed, eye: keyframe.camera.eye };
      return { guess: { ...rough, camera }, keyframe, score: coarse(keyframe, camera) };
    });
    leads.push(...peaksOf(here, count));
  }
  let best = peaksOf(leads, CLIMBED.places).map((lead) => climb(climb(lead, coarse, CLIMB.move), fine, CLIMB.move / 2));
  for (const [done, { leadCount, units }] of RESAMPLING.entries()) {
    await reportProgress({ done, total: RESAMPLING.length, unit: 'rounds of closer looks' });
    const closer = peaksOf(best, leadCount);
    best = peaksOf(best, count).filter((lead) => !closer.includes(lead));
    for (const lead of closer) best.push(...(await resampled(drawer, lead, units, fine)));
  }
  return peaksOf(best, count).map(({ guess }) => guess);
}

/** Draws a keyframe at a lead itself, and looks for better places within so many units of it. */
async function resampled(
  drawer: GuessDrawer,
  { guess }: WarpLead,
  units: number,
  scoreOf: WarpScorer,
): Promise<WarpLead[]> {
  const { eye, forward, fov } = guess.camera;
  const keyframe = await drawKeyframe(drawer, { ...guess, camera: { ...guess.camera, fov: fov + SPARE_FOV } });
  const leads = latticeOf(RESAMPLING_STEPS).flatMap((step) => {
    const position = aboveGround(drawer, vec3.addScaled(eye, step, units));
    // Whether the lead fitted what is near or what is far is not known, so each is kept in its place in turn.
    return PIVOT_DEPTHS.map((share) => {
      const seen = vec3.addScaled(eye, forward, share * keyframe.medianDepth);
      const camera = cameraAt(poseTowards(position, seen), { ...USUAL_LENS, fov });
      return { guess: { ...guess, camera }, keyframe, score: scoreOf(keyframe, camera) };
    });
  });
  const starts = [{ guess, keyframe, score: 0 }, ...peaksOf(leads, RESAMPLED_CLIMBS)];
  return peaksOf(
    starts.map((lead) => climb(lead, scoreOf, CLIMB.move / 2)),
    2,
  );
}

/** Cameras at the origin, from the first to the second of each pair of degrees. */
function aimsWithin(yaws: readonly number[], pitches: readonly number[], fov: number): Camera[] {
  const stepsOf = ([from, to]: readonly number[]): number[] =>
    Array.from({ length: (to - from) / AIM_STEP + 1 }, (_, step) => (from + step * AIM_STEP) * RADIANS_PER_DEGREE);
  return stepsOf(yaws).flatMap((yaw) =>
    stepsOf(pitches).map((pitch) => cameraAt({ position: [0, 0, 0], yaw, pitch }, { ...USUAL_LENS, fov })),
  );
}

/** The points of a cubic lattice within the unit ball, with so many steps to its radius. */
function latticeOf(steps: number): number[][] {
  const whole = Math.floor(steps);
  const along = Array.from({ length: 2 * whole + 1 }, (_, step) => (step - whole) / steps);
  const points = along.flatMap((x) => along.flatMap((y) => along.map((z) => [x, y, z])));
  return points.filter((point) => vec3.length(point) <= 1);
}

/** A place under the ground is lifted to where a walker's eye would be. */
function aboveGround({ mission }: GuessDrawer, [x, y, z]: Vec3): number[] {
  const ground = mostOf(heightsAt(mission.terrain.ground, x, y), (height) => height);
  return [x, y, Math.max(z, ground + ROUGH.clearance)];
}

/** The eye itself, which may be indoors; a lattice around it; and a closer one on the ground, where a step changes most. */
function placesAround(drawer: GuessDrawer, eye: Vec3): Vec3[] {
  const within = (spacing: number): Vec3[] =>
    latticeOf(ROUGH.units / spacing).map((step) => vec3.addScaled(eye, step, ROUGH.units));
  const onGround = within(ROUGH.groundSpacing)
    .map(([x, y]) => aboveGround(drawer, [x, y, -Infinity]))
    .filter((place) => vec3.distance(place, eye) <= ROUGH.units + ROUGH.groundSpacing / 2);
  const inAir = within(ROUGH.spacing).filter((place) => aboveGround(drawer, place)[2] === place[2]);
  return [...new Map([eye, ...inAir, ...onGround].map((place) => [String(place), place])).values()];
}

/** Compass search. A move keeps looking at the same point, since a move and a turn would otherwise have to be found together. */
function climb(start: WarpLead, scoreOf: WarpScorer, moveShare: number): WarpLead {
  const { keyframe } = start;
  const depth = keyframe.medianDepth;
  const leadOf = (camera: Camera): WarpLead => ({
    keyframe,
    guess: { ...start.guess, camera },
    score: scoreOf(keyframe, camera),
  });
  let best = leadOf(start.guess.camera);
  for (let round = 0, halvings = 0; round < CLIMB.maxRounds && halvings < CLIMB.halvings; round++) {
    const { eye, forward, right, up, fov } = best.guess.camera;
    const seen = vec3.addScaled(eye, forward, depth);
    const towards = (from: Camera['eye'], to: Camera['eye']): WarpLead =>
      leadOf(cameraAt(poseTowards(from, to), { ...USUAL_LENS, fov }));
    const tries = [depth, -depth].flatMap((length) => {
      const [turn, move] = [CLIMB.turn, moveShare].map((share) => (share * length) / 2 ** halvings);
      return [
        ...[right, up].map((axis) => towards(eye, vec3.addScaled(seen, axis, turn))),
        ...(move ? [right, up, forward] : []).map((axis) => towards(vec3.addScaled(eye, axis, move), seen)),
      ];
    });
    const next = largestBy(tries, ({ score }) => score) as WarpLead;
    if (next.score > best.score) best = next;
    else halvings++;
  }
  return best;
}
