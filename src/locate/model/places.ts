/** Where a camera may stand, as endless sequences that are evenly spread wherever they are cut off. */
import { lerp, type Vec3, vec3 } from '../../core/math.ts';
import type { Mission } from '../../game/mission/mission.ts';
import { groundAt } from './panorama.ts';
import type { VoxelMap } from './voxels.ts';

/** Of a walker's eye above the ground. Most places lie there, since a step changes most of what it sees. */
export const EYE_HEIGHT = 2;
/** The command view rises no higher. Read from the game. */
const CEILING = 236;
/** Places in the air thin out with the cube of their height plus this. */
const THINNING = 70;
/** Play goes on around objects. Further than this from all of them, only a share of the places is kept. */
const REMOTE = { units: 160, share: 1 / 3 };
/** So many points are tried for each place that is wanted, before a region is taken to have no more. */
const MAX_TRIES = 50;
/** The powers of the inverse of the root of x⁵ = x + 1. */
const STRIDES = [0.8566748839, 0.7338918566, 0.628706721, 0.5385972572];

export interface PlaceRegion {
  /** Of the rectangle that holds it, seen from above. */
  readonly area: number;
  /** For a point of `evenPoint`. Null if that lies outside. */
  placeAt(point: readonly number[], isWalking: boolean): Vec3 | null;
}

/** Roberts's low-discrepancy sequence, in the unit cube of four dimensions. */
export function evenPoint(index: number): number[] {
  return STRIDES.map((stride) => (0.5 + index * stride) % 1);
}

/**
 * The next `count` places from the point `first` on, the point after them, and how far apart those on the ground lie. There is
 * one in the air for every so many on the ground.
 */
export function placesIn(
  region: PlaceRegion,
  first: number,
  count: number,
  airEvery: number = 1,
): { places: Vec3[]; end: number; spacing: number } {
  const places: Vec3[] = [];
  let end = first;
  for (; places.length < count && end < first + MAX_TRIES * count; end++) {
    for (const isWalking of end % airEvery === 0 ? [true, false] : [true]) {
      const place = region.placeAt(evenPoint(end), isWalking);
      if (place) places.push(place);
    }
  }
  return { places, end, spacing: Math.sqrt(region.area / (end - first)) };
}

export function wholeMapOf(map: VoxelMap, { objects, terrain }: Mission): PlaceRegion {
  const { min, max } = terrain.box;
  return {
    area: (max[0] - min[0]) * (max[1] - min[1]),
    placeAt([across, along, up, lot], isWalking) {
      const [x, y] = [lerp(min[0], max[0], across), lerp(min[1], max[1], along)];
      const ground = groundAt(map, x, y);
      const isWanted =
        lot < REMOTE.share ||
        objects.some(({ placement }) => (placement[12] - x) ** 2 + (placement[13] - y) ** 2 < REMOTE.units ** 2);
      if (!isWanted || ground < min[2] - 1) return null;
      const share = isWalking ? 0 : up * (1 - (THINNING / (CEILING + THINNING)) ** 2);
      return [x, y, ground + EYE_HEIGHT + THINNING / Math.sqrt(1 - share) - THINNING];
    },
  };
}

export function ballAround(map: VoxelMap, centre: Vec3, radius: number): PlaceRegion {
  return {
    area: (2 * radius) ** 2,
    placeAt(point, isWalking) {
      const [x, y, z] = centre.map((middle, axis) => middle + radius * (2 * point[axis] - 1));
      const walking = groundAt(map, x, y) + EYE_HEIGHT;
      const place = [x, y, isWalking ? walking : z];
      return place[2] >= walking && vec3.distance(place, centre) <= radius ? place : null;
    },
  };
}
