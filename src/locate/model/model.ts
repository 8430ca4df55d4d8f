/** What a mission's screenshots share: its voxels, and the light and colours of its day. */
import { type Camera, poseTowards } from '../../game/camera/camera.ts';
import type { Mission } from '../../game/mission/mission.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';
import { peaksAmong } from '../peaks.ts';
import type { MaskedPicture } from '../target.ts';
import { type Ambience, ambienceOf } from './ambience.ts';
import { sphereTargetOf } from './features.ts';
import { type ColorCounts, likelihoodsOf, paletteOf } from './palette.ts';
import { placesIn, wholeMapOf } from './places.ts';
import { refined } from './refine.ts';
import { SCAN_STEP } from './scan.ts';
import { tileSideOf } from './twins.ts';
import { type VoxelMap, voxelMapOf } from './voxels.ts';

const HOURS = 48;
/** Two hours look alike if their light and their sky differ by less than this share. */
const ALIKE_SHARE = 0.1;
/** An hour's colours are counted from so many places. */
const PALETTE_PLACES = 32;

export interface MapModel {
  readonly mission: Mission;
  readonly map: VoxelMap;
  /** Of the ground's detail. */
  readonly tileSide: number;
  /** At even steps through the day. */
  readonly hours: readonly Ambience[];
  readonly palettes: readonly ColorCounts[];
}

/** @param seconds the hour, if it is known */
export function mapModelOf(mission: Mission, sample: PendingSample, seconds?: number): MapModel {
  const map = voxelMapOf(mission, sample);
  const dayMs = seconds === undefined ? 1000 * (mission.sky?.schedule.cycleSeconds ?? 0) : 0;
  const hours = Array.from({ length: dayMs > 0 ? HOURS : 1 }, (_, hour) =>
    ambienceOf(mission, sample, seconds ?? Math.round((hour * dayMs) / HOURS) / 1000),
  );
  const { places } = placesIn(wholeMapOf(map, mission), 0, PALETTE_PLACES);
  return {
    mission,
    map,
    tileSide: tileSideOf(mission.terrain.ground),
    hours,
    palettes: hours.map((hour) => paletteOf(map, hour, places)),
  };
}

/** First those whose colours are like the screenshot's. One that looks like a likelier one would add little, and comes last. */
export function likelyHours({ hours, palettes }: MapModel, target: MaskedPicture, fov: number): Ambience[] {
  const likelihoods = likelihoodsOf(sphereTargetOf(target, fov, SCAN_STEP), palettes);
  const scored = hours.map((ambience, hour) => ({ ambience, score: likelihoods[hour] }));
  const unlike = peaksAmong(scored, HOURS, (a, b) => lookAlike(a.ambience, b.ambience));
  return [...new Set([...unlike, ...scored.sort((a, b) => b.score - a.score)])].map(({ ambience }) => ambience);
}

function lookAlike(one: Ambience, other: Ambience): boolean {
  return (['light', 'sky'] as const).every((table) => {
    const [a, b] = [one[table], other[table]];
    let [apart, level] = [0, 0];
    for (let at = 0; at < a.length; at++) {
      apart += Math.abs(a[at] - b[at]);
      level += a[at];
    }
    return apart <= ALIKE_SHARE * level;
  });
}

/** First those at which this camera sees what the screenshot shows. */
export function hoursFrom({ map, hours }: MapModel, target: MaskedPicture, { eye, forward, fov }: Camera): Ambience[] {
  const step = SCAN_STEP / 4;
  const seen = sphereTargetOf(target, fov, step);
  const pose = { ...poseTowards([0, 0, 0], forward), eye, roll: 0, lens: 0, score: 0 };
  const tried = hours.map((ambience) => refined(map, seen, { ...pose, ambience }, { step, slack: 1, casts: 1 }));
  return tried.sort((a, b) => b.score - a.score).map(({ ambience }) => ambience);
}
