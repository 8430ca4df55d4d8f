/**
 * The ground's detail repeats, so a view of little else fits nearly as well from a whole number of tiles away. A search may
 * meet only one such place, and would take it for the true one. It must therefore meet its neighbours.
 */
import { ascending } from '../../core/collections.ts';
import type { Ground } from '../../game/mission/terrain/ground.ts';
import { groundAt } from './panorama.ts';
import type { ModelGuess } from './scan.ts';
import type { VoxelMap } from './voxels.ts';

/** Twins lie up to so many tiles away along each axis. */
const TILES = 2;

/** The side of a tile in units: the median over the faces. NaN if the ground has no detail. */
export function tileSideOf({ faces }: Ground): number {
  const sides = faces.map(
    ({ corners: [a, b] }) =>
      Math.hypot(a.position[0] - b.position[0], a.position[1] - b.position[1]) /
      Math.hypot(a.uv[2] - b.uv[2], a.uv[3] - b.uv[3]),
  );
  const known = sides.filter(Number.isFinite).sort(ascending);
  return known[known.length >> 1] ?? Number.NaN;
}

/** The same camera over the tiles around, as high above the ground that it looks at, `depth` units ahead. */
export function twinsOf(map: VoxelMap, tileSide: number, guess: ModelGuess, depth: number): ModelGuess[] {
  const { eye, yaw, pitch } = guess;
  const [x, y] = [Math.cos(yaw), Math.sin(yaw)].map((along, axis) => eye[axis] + depth * Math.cos(pitch) * along);
  const steps = Array.from({ length: 2 * TILES + 1 }, (_, step) => (step - TILES) * tileSide);
  return steps.flatMap((east) =>
    steps.flatMap((north) => {
      const heights = [groundAt(map, x, y), groundAt(map, x + east, y + north)];
      const isTwin = (east || north) && Math.min(...heights) > map.origin[2] - 1;
      return isTwin ? { ...guess, eye: [eye[0] + east, eye[1] + north, eye[2] + heights[1] - heights[0]] } : [];
    }),
  );
}
