/** Where a camera may stand, as endless sequences that are evenly spread wherever they are cut off. */
import { type Vec3, vec3 } from '../../core/math.ts';
import type { Mission } from '../../game/mission/mission.ts';
import { groundAt } from './panorama.ts';
import type { VoxelMap } from './voxels.ts';

/** Of a walker's eye above the ground. Half of all places lie there, since a step changes most of what it sees. */
export const EYE_HEIGHT = 2;
/** The command view rises no higher. Read from the game. */
const CEILING = 236;
/** Places in the air thin out with the cube of their height plus this. */
const THINNING = 70;
/** Play goes on around objects. Further than this from all of them, only one place in so many is kept. */
const REMOTE = { units: 160, oneIn: 3 };

/** Roberts's additive recurrence: a point of the unit cube, or of as many dimensions as there are `STRIDES`. */
const STRIDES = [0.8566748839, 0.7338918566, 0.628706721, 0.5385972572];
export function evenPoint(index: number): number[] {
  return STRIDES.map((stride) => (0.5 + index * stride) % 1);
}

export function placeOnMap(map: VoxelMap, { objects, terrain: { box } }: Mission, index: number): Vec3 | null {
  const [across, along, up, lot] = evenPoint(index >> 1);
  const [x, y] = [across, along].map((share, axis) => box.min[axis] + share * (box.max[axis] - box.min[axis]));
  const ground = groundAt(map, x, y);
  const isNear = ({ placement }: Mission['objects'][number]): boolean =>
    (placement[12] - x) ** 2 + (placement[13] - y) ** 2 < REMOTE.units ** 2;
  if (ground < box.min[2] - 1 || (lot * REMOTE.oneIn > 1 && objects.length > 0 && !objects.some(isNear))) return null;
  const share = up * (1 - (THINNING / (CEILING + THINNING)) ** 2);
  return [x, y, ground + EYE_HEIGHT + (index % 2 ? THINNING / Math.sqrt(1 - share) - THINNING : 0)];
}

export function placeNear(map: VoxelMap, centre: Vec3, radius: number, index: number): Vec3 | null {
  const [x, y, z] = centre.map((middle, axis) => middle + radius * (2 * evenPoint(index >> 1)[axis] - 1));
  const walking = groundAt(map, x, y) + EYE_HEIGHT;
  const place = [x, y, index % 2 ? z : walking];
  return place[2] >= walking && vec3.distance(place, centre) <= radius ? place : null;
}
