/** From many places to a few cameras, by successive halving: each round looks closer at fewer candidates. */
import { largestBy, remember } from '../../core/collections.ts';
import { vec3 } from '../../core/math.ts';
import { reportProgress } from '../../core/progress.ts';
import { type Camera, cameraAt, poseTowards, USUAL_LENS } from '../../game/camera/camera.ts';
import type { Mission } from '../../game/mission/mission.ts';
import { correctCamera, RADIANS_PER_DEGREE } from '../../game/sample/corrections.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';
import { peaksAmong } from '../peaks.ts';
import type { MaskedPicture } from '../target.ts';
import { type Ambience, ambienceOf } from './ambience.ts';
import { type SphereTarget, sphereTargetOf } from './features.ts';
import { type ColorCounts, likelihoodsOf, paletteOf } from './palette.ts';
import { groundAt } from './panorama.ts';
import { EYE_HEIGHT, evenPoint, placeNear, placeOnMap } from './places.ts';
import { refined, viewsOf } from './refine.ts';
import { type ModelGuess, SCAN_STEP, scannerOf, type Template, templateOf } from './scan.ts';
import { type VoxelMap, voxelMapOf } from './voxels.ts';

const LEADS = 5;
const HOURS = 48;
const PALETTE_PLACES = 32;

export interface MapModel {
  readonly mission: Mission;
  readonly map: VoxelMap;
  /** At even steps through the day. */
  readonly hours: readonly Ambience[];
  readonly palettes: readonly ColorCounts[];
}

/** @param seconds the hour, if it is known */
export function mapModelOf(mission: Mission, sample: PendingSample, seconds?: number): MapModel {
  const map = voxelMapOf(mission, sample);
  const day = mission.sky?.schedule.cycleSeconds ?? 0;
  const all =
    seconds === undefined && day > 0
      ? Array.from({ length: HOURS }, (_, hour) => (hour * day) / HOURS)
      : [seconds ?? 0];
  const hours = all.map((each) => ambienceOf(mission, sample, Math.round(1000 * each) / 1000));
  const places = Array.from({ length: 3 * PALETTE_PLACES }, (_, index) => placeOnMap(map, mission, 3 * index));
  const some = places.filter((place) => place !== null).slice(0, PALETTE_PLACES);
  return { mission, map, hours, palettes: hours.map((hour) => paletteOf(map, hour, some)) };
}

/** A field of view, and the screenshot without the HUD that goes with it. */
export interface LensTarget {
  readonly fov: number;
  readonly target: MaskedPicture;
  /** On the whole map, it is tried only so far above the ground. */
  readonly leastHeight: number;
}

/** First those whose colours are like the screenshot's. */
export function likelyHours(
  { hours, palettes }: MapModel,
  { target, fov }: Omit<LensTarget, 'leastHeight'>,
): Ambience[] {
  const likelihoods = likelihoodsOf(sphereTargetOf(target, fov, SCAN_STEP), palettes);
  return [...hours.keys()].sort((a, b) => likelihoods[b] - likelihoods[a]).map((hour) => hours[hour]);
}

/** First those at which this camera sees what the screenshot shows. */
export function hoursFrom({ map, hours }: MapModel, target: MaskedPicture, { eye, forward, fov }: Camera): Ambience[] {
  const step = SCAN_STEP / 4;
  const seen = sphereTargetOf(target, fov, step);
  const pose = { ...poseTowards([0, 0, 0], forward), eye, roll: 0, lens: 0, score: 0 };
  const tried = hours.map((ambience) => refined(map, seen, { ...pose, ambience }, { step, slack: 1, casts: 1 }));
  return tried.sort((a, b) => b.score - a.score).map(({ ambience }) => ambience);
}

export function cameraOf({ eye, yaw, pitch, roll }: ModelGuess, fov: number): Camera {
  const level = cameraAt({ position: eye, yaw, pitch }, { ...USUAL_LENS, fov });
  return correctCamera(level, { turnCamera: [0, 0, roll / RADIANS_PER_DEGREE] });
}

export const ROUGH = { units: 30, radians: Math.PI / 4 };

const ROUNDS = [
  { keep: 800, zoom: 1, slack: 8, casts: 3, tries: 1, hours: 6 },
  { keep: 500, zoom: 2, slack: 6, casts: 4, tries: 1, hours: 0 },
  { keep: 120, zoom: 2, slack: 5, casts: 4, tries: 5, hours: 16 },
  { keep: 40, zoom: 4, slack: 2.5, casts: 5, tries: 3, hours: 0 },
  { keep: 10, zoom: 8, slack: 1, casts: 6, tries: 2, hours: 48 },
];

export async function* searchModel(
  model: MapModel,
  lenses: readonly LensTarget[],
  rough?: Pick<ModelGuess, 'eye' | 'yaw' | 'pitch'>,
  trace?: (name: string, candidates: readonly ModelGuess[]) => void,
): AsyncGenerator<ModelGuess[]> {
  const { mission, map } = model;
  const targets = new Map<number, SphereTarget[]>();
  const targetOf = (lens: number, zoom: number): SphereTarget =>
    remember(targets, zoom, () => lenses.map(({ target, fov }) => sphereTargetOf(target, fov, SCAN_STEP / zoom)))[lens];
  const likely = likelyHours(model, lenses[0]);

  const templatesOf = (lens: number, [from, to]: readonly number[]): Template[] =>
    Array.from({ length: (to - from) / SCAN_STEP + 1 }, (_, step) =>
      templateOf(targetOf(lens, 1), lens, from + step * SCAN_STEP),
    );
  const isWanted = (yaw: number): boolean => !rough || Math.cos(yaw - rough.yaw) > Math.cos(ROUGH.radians + SCAN_STEP);
  const bands = [
    { below: 2 * EYE_HEIGHT, pitches: [-0.5, 0.5] },
    { below: 25, pitches: [-0.85, 0.25] },
    { below: Infinity, pitches: [-1.3, 0.1] },
  ].map(({ below, pitches }) => {
    const range = rough
      ? [Math.max(-1.5, rough.pitch - ROUGH.radians), Math.min(1.2, rough.pitch + ROUGH.radians)]
      : pitches;
    const templates = lenses.flatMap(({ leastHeight }, lens) =>
      rough || leastHeight < below ? templatesOf(lens, range) : [],
    );
    return { below, scan: scannerOf(map, templates, isWanted) };
  });

  const { min, max } = mission.terrain.box;
  const area = (max[0] - min[0]) * (max[1] - min[1]);
  const perWave = rough ? 1200 : Math.ceil(Math.min(Math.max(area / 100, 3000), 20000));
  const waves = rough ? 2 : 3;
  let leads: ModelGuess[] = [];
  for (let wave = 0; wave < waves; wave++) {
    let candidates: ModelGuess[] = [];
    for (let index = wave * perWave; index < (wave + 1) * perWave; index++) {
      if (index % 200 === 0) await reportProgress({ done: index, total: waves * perWave, unit: 'places' });
      const eye = rough ? placeNear(map, rough.eye, ROUGH.units + 2, index) : placeOnMap(map, mission, index);
      if (!eye) continue;
      const height = eye[2] - groundAt(map, eye[0], eye[1]);
      const { scan } = bands.find(({ below }) => height < below) as (typeof bands)[number];
      const hour = likely[Math.floor(((index * 0.618034) % 1) ** 2 * Math.min(likely.length, 4 * (wave + 1)))];
      candidates.push(scan(eye, rough ? 4 : 7, hour)[0]);
    }
    trace?.('scan', candidates);
    for (const [number, round] of ROUNDS.entries()) {
      await reportProgress();
      const refinement = { ...round, step: SCAN_STEP / round.zoom };
      const peaks = distinct(
        candidates,
        Math.ceil(round.keep * (rough && number < 3 ? 0.4 : 1)),
        round.slack / 2,
        refinement.step,
      );
      const close = peaks.filter(({ score }) => score > peaks[0].score - 0.3);
      const kept = [...new Set([...close, ...distinct(candidates, LEADS, 15, 0.15)])];
      candidates = kept.map((start, rank) => {
        const zoom = Math.min(round.zoom, 2);
        const timed = likely
          .slice(0, round.hours)
          .map((ambience) =>
            refined(
              map,
              targetOf(start.lens, zoom),
              { ...start, ambience },
              { slack: round.slack, step: SCAN_STEP / zoom, casts: 1 },
            ),
          );
        const own = largestBy(timed, ({ score }) => score) ?? start;
        const target = targetOf(own.lens, round.zoom);
        const starts = [own, ...jittered(map, targetOf(own.lens, 1), own, round.tries - 1, 1.5 * round.slack, rank)];
        return largestBy(
          starts.map((each) => refined(map, target, each, refinement)),
          ({ score }) => score,
        ) as ModelGuess;
      });
      trace?.(`r${number}`, candidates);
    }
    leads = distinct([...leads, ...candidates], LEADS, 4, 0.06);
    yield leads;
  }
}

function distinct(candidates: readonly ModelGuess[], count: number, units: number, radians: number): ModelGuess[] {
  return peaksAmong(
    candidates,
    count,
    (a, b) =>
      Math.abs(a.eye[0] - b.eye[0]) < units &&
      a.lens === b.lens &&
      vec3.distance(a.eye, b.eye) < units &&
      Math.abs(a.pitch - b.pitch) < radians &&
      Math.cos(a.yaw - b.yaw) > Math.cos(radians),
  );
}

/** Other cameras within so many units, which keep the middle of the view in its place and about the same height. */
function jittered(
  map: VoxelMap,
  target: SphereTarget,
  own: ModelGuess,
  count: number,
  units: number,
  seed: number,
): ModelGuess[] {
  if (count === 0) return [];
  const [{ grid, features }] = viewsOf(map, target, own, { step: SCAN_STEP, slack: units });
  let [weights, nearness] = [1e-9, 0];
  for (let at = 0; at < 5 * grid.columns * grid.rows; at += 5) {
    const weight = features[at] ** 2 + features[at + 1] ** 2;
    weights += weight;
    nearness += weight * features[at + 4];
  }
  const depth = Math.max(2 * units, weights / (nearness || 1e-12));
  const { eye, yaw, pitch } = own;
  const seen = vec3.addScaled(
    eye,
    [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)],
    depth,
  );
  const isWalking = eye[2] - groundAt(map, eye[0], eye[1]) < 2 * EYE_HEIGHT;
  return Array.from({ length: count }, (_, index) => {
    const [x, y, z] = eye.map((middle, axis) => middle + units * (2 * evenPoint(seed * count + index + 1)[axis] - 1));
    const walking = groundAt(map, x, y) + EYE_HEIGHT;
    const moved = [x, y, isWalking && walking > map.origin[2] ? walking : Math.max(z, walking)];
    const [dx, dy, dz] = vec3.subtract(seen, moved);
    return { ...own, eye: moved, yaw: Math.atan2(dy, dx), pitch: Math.atan2(dz, Math.hypot(dx, dy)) };
  });
}
