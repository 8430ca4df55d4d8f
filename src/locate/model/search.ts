/** From many places to a few cameras, by successive halving: each round looks closer at fewer guesses. */
import { largestBy, remember } from '../../core/collections.ts';
import { clamp, vec3 } from '../../core/math.ts';
import { reportProgress } from '../../core/progress.ts';
import { type Camera, type CameraPose, cameraAt, poseTowards, USUAL_LENS } from '../../game/camera/camera.ts';
import { correctCamera, RADIANS_PER_DEGREE } from '../../game/sample/corrections.ts';
import { peaksAmong } from '../peaks.ts';
import type { MaskedPicture } from '../target.ts';
import type { Ambience } from './ambience.ts';
import { Feature, type SphereTarget, sphereTargetOf } from './features.ts';
import { likelyHours, type MapModel } from './model.ts';
import { groundAt } from './panorama.ts';
import { ballAround, EYE_HEIGHT, evenPoint, placesIn, wholeMapOf } from './places.ts';
import { refined, viewsOf } from './refine.ts';
import { type ModelGuess, SCAN_STEP, type Scanner, scannerOf, templateOf } from './scan.ts';
import { twinsOf } from './twins.ts';
import type { VoxelMap } from './voxels.ts';

/** How wide a search is. */
export interface SearchReach {
  /** How far the true camera may lie from the given one. */
  readonly units: number;
  readonly radians: number;
  /** The places of each wave. Most screenshots need only the first. Later ones are mostly for walkers who face a near slope. */
  readonly waves: readonly number[];
  /** So many cameras come of it, which lie so many units or radians apart. */
  readonly apart: { readonly count: number; readonly units: number; readonly radians: number };
}

const RIVALS = { count: 4, units: 8, radians: 0.1 };
export const REACHES = {
  map: { units: Infinity, radians: Math.PI, waves: [3000, 7000, 13000, 20000], apart: RIVALS },
  rough: { units: 30, radians: Math.PI / 4, waves: [500, 1500, 4000], apart: RIVALS },
  /** Around a saved hero, who may have turned and taken a few steps since. */
  saved: { units: 4, radians: Math.PI, waves: [400], apart: RIVALS },
  /** Around a camera that sees the right hills. The model is too coarse to tell which of many places has the right ground. */
  beside: { units: 10, radians: 0.05, waves: [600], apart: { count: 10, units: 2, radians: 0.1 } },
} satisfies Record<string, SearchReach>;
/** Each wave scans at so many more of the likely hours. */
const HOURS_PER_WAVE = 3;
/** On the whole map, the pitches in radians that are scanned below each height. */
const BANDS = [
  { below: 2 * EYE_HEIGHT, pitches: [-0.5, 0.5] },
  { below: 25, pitches: [-0.85, 0.25] },
  { below: Infinity, pitches: [-1.3, 0.1] },
];
/** How far a scanned place may lie from the true one: as a share of their spacing, and at least and at most in units. */
const SLACK = { share: 0.55, min: 1, max: 9 };
/**
 * Each round keeps so many guesses of a wave of `KEPT_OF` places. It tries each at so many of the likely hours, and aligns it
 * from so many starts, with cells so many times smaller than a scan's, and with this share of the scan's slack.
 */
const ROUNDS = [
  { keep: 800, hours: 6, starts: 1, zoom: 1, slack: 1, casts: 3 },
  { keep: 500, hours: 0, starts: 1, zoom: 2, slack: 0.85, casts: 4 },
  { keep: 120, hours: 12, starts: 5, zoom: 2, slack: 0.7, casts: 4 },
  { keep: 40, hours: 0, starts: 3, zoom: 4, slack: 0.35, casts: 5 },
  { keep: 10, hours: Infinity, starts: 2, zoom: 8, slack: 0, casts: 6 },
];
const KEPT_OF = 14000;
/** A guess that scores this much less than the best is dropped, unless it is needed as a rival. */
const MAX_BEHIND = 0.25;

/** A field of view, and the screenshot without the HUD that goes with it. */
export interface LensTarget {
  readonly fov: number;
  readonly target: MaskedPicture;
  /** It is tried only so far above the ground. */
  readonly leastHeight: number;
}

type TargetByZoom = (lens: number, zoom: number) => SphereTarget;

/** Searches around `rough`, or else the whole map. After each wave it gives the best cameras so far, the best first. */
export async function* searchModel(
  model: MapModel,
  lenses: readonly LensTarget[],
  reach: SearchReach,
  rough?: CameraPose,
): AsyncGenerator<ModelGuess[]> {
  const { waves, apart } = reach;
  const { mission, map } = model;
  const targets = new Map<number, SphereTarget[]>();
  const targetOf: TargetByZoom = (lens, zoom) =>
    remember(targets, zoom, () => lenses.map(({ target, fov }) => sphereTargetOf(target, fov, SCAN_STEP / zoom)))[lens];
  const likely = likelyHours(model, lenses[0].target, lenses[0].fov);
  const scan = scannerByHeight(map, lenses, targetOf, reach.radians + SCAN_STEP / 2, rough);
  const region = rough ? ballAround(map, rough.position, reach.units + EYE_HEIGHT) : wholeMapOf(map, mission);
  const progress = { done: 0, total: waves.reduce((sum, count) => sum + count), unit: 'places' };
  // There is a lead even where no place is, as under the ground.
  const { position, ...aim } = rough ?? { position: map.origin, yaw: 0, pitch: 0 };
  let leads: ModelGuess[] = [{ ...aim, eye: position, roll: 0, lens: 0, ambience: likely[0], score: -1 }];
  let first = 0;
  for (const [wave, count] of waves.entries()) {
    const { places, end, spacing } = placesIn(region, first, count, rough ? 1 : Math.max(1, wave));
    first = end;
    const slack = clamp(SLACK.share * spacing, SLACK.min, SLACK.max);
    const hourCount = Math.min(likely.length, HOURS_PER_WAVE * (wave + 1));
    let guesses: ModelGuess[] = [];
    for (const [index, eye] of places.entries()) {
      if (progress.done++ % 250 === 0) await reportProgress({ ...progress });
      guesses.push(scan(eye, slack, likely[Math.floor(evenPoint(index)[2] ** 2 * hourCount)]));
    }
    for (const round of ROUNDS) {
      await reportProgress();
      const own = { ...round, slack: Math.max(SLACK.min, round.slack * slack) };
      const peaks = distinct(guesses, round.keep * Math.sqrt(count / KEPT_OF), own.slack / 2, SCAN_STEP / round.zoom);
      const close = peaks.filter(({ score }) => score > peaks[0].score - MAX_BEHIND);
      const kept = new Set([...close, ...distinct(guesses, apart.count, 2 * apart.units, 2 * apart.radians)]);
      guesses = [...kept].map((guess, rank) => improved(map, targetOf, likely, guess, own, rank));
    }
    const best = largestBy(guesses, ({ score }) => score);
    if (best) guesses.push(...bestTwins(model, targetOf, best));
    leads = distinct([...leads, ...guesses], apart.count, apart.units, apart.radians);
    yield leads;
  }
}

export function cameraOf({ eye, yaw, pitch, roll }: ModelGuess, fov: number): Camera {
  const level = cameraAt({ position: eye, yaw, pitch }, { ...USUAL_LENS, fov });
  return correctCamera(level, { turnCamera: [0, 0, roll / RADIANS_PER_DEGREE] });
}

function scannerByHeight(
  map: VoxelMap,
  lenses: readonly LensTarget[],
  targetOf: TargetByZoom,
  reach: number,
  rough?: CameraPose,
): Scanner {
  const aimed = rough && [-reach, reach].map((turn) => clamp(rough.pitch + turn, -1.5, 1.2));
  const scanners = BANDS.map(({ below, pitches: usual }) => {
    const [from, to] = aimed ?? usual;
    const pitches = Array.from({ length: (to - from) / SCAN_STEP + 1 }, (_, step) => from + step * SCAN_STEP);
    const templates = lenses.flatMap(({ leastHeight }, lens) =>
      leastHeight < below ? pitches.map((pitch) => templateOf(targetOf(lens, 1), lens, pitch)) : [],
    );
    return scannerOf(map, templates, (yaw) => !rough || Math.cos(yaw - rough.yaw) > Math.cos(reach));
  });
  return (eye, slack, ambience) => {
    const height = eye[2] - groundAt(map, eye[0], eye[1]);
    return scanners[BANDS.findIndex(({ below }) => height < below)](eye, slack, ambience);
  };
}

function improved(
  map: VoxelMap,
  targetOf: TargetByZoom,
  likely: readonly Ambience[],
  guess: ModelGuess,
  { hours, starts, zoom, slack, casts }: (typeof ROUNDS)[number],
  seed: number,
): ModelGuess {
  const bestOf = (guesses: readonly ModelGuess[], zoom: number, casts: number): ModelGuess | undefined => {
    const refinement = { step: SCAN_STEP / zoom, slack, casts };
    const aligned = guesses.map((each) => refined(map, targetOf(guess.lens, zoom), each, refinement));
    return largestBy(aligned, ({ score }) => score);
  };
  const ambiences = hours > 0 && likely.length > 1 ? [...new Set([guess.ambience, ...likely.slice(0, hours)])] : [];
  const timed =
    bestOf(
      ambiences.map((ambience) => ({ ...guess, ambience })),
      Math.min(zoom, 2),
      1,
    ) ?? guess;
  const others = starts > 1 ? jittered(map, targetOf(guess.lens, 1), timed, starts - 1, 1.5 * slack, seed) : [];
  return bestOf([timed, ...others], zoom, casts) as ModelGuess;
}

function distinct(guesses: readonly ModelGuess[], count: number, units: number, radians: number): ModelGuess[] {
  return peaksAmong(
    guesses,
    count,
    (a, b) =>
      Math.abs(a.eye[0] - b.eye[0]) < units &&
      a.lens === b.lens &&
      vec3.distance(a.eye, b.eye) < units &&
      Math.abs(a.pitch - b.pitch) < radians &&
      Math.cos(a.yaw - b.yaw) > Math.cos(radians),
  );
}

/** Other cameras within so many units, which look at the same point. A walker stays on the ground. */
function jittered(
  map: VoxelMap,
  target: SphereTarget,
  own: ModelGuess,
  count: number,
  units: number,
  seed: number,
): ModelGuess[] {
  const { eye } = own;
  const seen = vec3.addScaled(eye, cameraOf(own, 1).forward, Math.max(2 * units, depthOf(map, target, own, units)));
  const isWalking = eye[2] - groundAt(map, eye[0], eye[1]) < 2 * EYE_HEIGHT;
  return Array.from({ length: count }, (_, index) => {
    const [x, y, z] = eye.map((middle, axis) => middle + units * (2 * evenPoint(seed * count + index + 1)[axis] - 1));
    const walking = groundAt(map, x, y) + EYE_HEIGHT;
    const { position, yaw, pitch } = poseTowards(
      [x, y, isWalking && walking > map.origin[2] ? walking : Math.max(z, walking)],
      seen,
    );
    return { ...own, eye: position, yaw, pitch };
  });
}

/** How far off most of the detail lies. */
function depthOf(map: VoxelMap, target: SphereTarget, guess: ModelGuess, slack: number): number {
  const [{ grid, features }] = viewsOf(map, target, guess, { step: SCAN_STEP, slack });
  let [detail, nearness] = [0, 0];
  for (let at = 0; at < Feature.Size * grid.columns * grid.rows; at += Feature.Size) {
    const squared = features[at] ** 2 + features[at + 1] ** 2;
    detail += squared;
    nearness += squared * features[at + Feature.Nearness];
  }
  return detail / nearness || 0;
}

/** The best few of a guess's twins, aligned as it was. */
function bestTwins({ map, tileSide }: MapModel, targetOf: TargetByZoom, guess: ModelGuess): ModelGuess[] {
  let twins = twinsOf(map, tileSide, guess, depthOf(map, targetOf(guess.lens, 1), guess, SLACK.min));
  for (const { zoom, casts } of ROUNDS.slice(-2)) {
    const refinement = { step: SCAN_STEP / zoom, slack: SLACK.min, casts };
    const aligned = twins.map((twin) => refined(map, targetOf(guess.lens, zoom), twin, refinement));
    twins = aligned.sort((a, b) => b.score - a.score).slice(0, RIVALS.count);
  }
  return twins;
}
