import { InputError, messageOf } from '../../../core/errors.ts';
import { f32, mat4 } from '../../../core/math.ts';
import { raise } from '../../counters.ts';
import type { GroundPlan } from '../../formats/bas.ts';
import type { LandGrid } from '../../formats/land.ts';
import type { GameReader } from '../game-reader.ts';
import type { WorldObject } from '../objects.ts';
import { type Foundation, planFoundation } from './foundation.ts';
import { boxAroundFaces, facesNear, type GroundFace, indexGround, pointsOf } from './ground.ts';
import { boxesMeet, touchesUnitSquare } from './plan-geometry.ts';
import { overlapArea } from './polygons.ts';
import { remnantsOf } from './remnants.ts';

/** Rings that only abut, such as those of two bridge halves, overlap by a rounding error. */
const TOLERATED_OVERLAP_AREA = 1;

/** In cells. The search is widened by this, to find the cells that a face touches only on an edge. */
const TOUCH_MARGIN = 0.01;

export interface CutFoundation extends Foundation {
  readonly building: string;
  readonly cutFaceCount: number;
}

/** The files hold uncut ground. This is what is left once the game has cut it away under each building. */
interface CutGround {
  /** With the buildings set down on the ground. */
  readonly objects: readonly WorldObject[];
  /** The fine faces of each cell. */
  readonly fine: readonly (readonly GroundFace[])[];
  readonly foundations: readonly CutFoundation[];
  /** The cells that stay at the fine level at any distance, since their coarse level has no holes. */
  readonly pinned: ReadonlySet<number>;
}

export function cutFoundations(
  land: { readonly grid: LandGrid; readonly cells: CutGround['fine'] },
  placed: readonly WorldObject[],
  reader: GameReader,
): CutGround {
  // Outlines never overlap, so each can take its heights from the uncut ground.
  const ground = indexGround(land.cells.flat());
  const foundations: CutFoundation[] = [];
  const remnants = new Map<GroundFace, readonly GroundFace[]>();

  const cutUnder = ({ name, placement, source: { keepsHeight } }: WorldObject, plan: GroundPlan): number => {
    const foundation = planFoundation({ plan, placement, keepsHeight }, ground);
    const neighbour = foundations.find(
      ({ box, outline }) =>
        boxesMeet(box, foundation.box) && overlapArea(outline, foundation.outline) > TOLERATED_OVERLAP_AREA,
    );
    if (neighbour) throw new InputError(`its outer ring overlaps that of ${neighbour.building}`);
    const cuts = facesNear(ground, foundation.box).flatMap((face) => {
      const pieces = remnants.get(face) ?? [face];
      const isNear = (piece: GroundFace): boolean => boxesMeet(boxAroundFaces([piece]), foundation.box);
      const left = pieces.map((piece) => (isNear(piece) ? remnantsOf(piece, foundation.outline) : null));
      return left.some(Boolean) ? [{ face, pieces: left.flatMap((rest, i) => rest ?? [pieces[i]]) }] : [];
    });
    for (const { face, pieces } of cuts) remnants.set(face, pieces);
    foundations.push({ ...foundation, building: name, cutFaceCount: cuts.length });
    return foundation.lift;
  };

  const objects = placed.map((object) => {
    if (!object.groundPlan) return object;
    try {
      const lift = cutUnder(object, object.groundPlan);
      return { ...object, placement: [...mat4.multiply(mat4.translation([0, 0, lift]), object.placement)] };
    } catch (error) {
      // The polygon libraries also throw, on rings that cross themselves or each other.
      reader.warn(
        'foundation_cut_skipped',
        object.groundPlan.place,
        `${object.name}: the ground is left uncut: ${messageOf(error)}`,
      );
      return object;
    }
  });
  raise(reader.coverage, 'foundation_cut_approx', foundations.length);

  const pinned = new Set(land.cells.flatMap((faces, cell) => (faces.some((face) => remnants.has(face)) ? [cell] : [])));
  for (const face of [...remnants.values(), ...foundations.map(({ band }) => band)].flat())
    pinTouchedCells(face, land.grid, pinned);
  return {
    objects,
    fine: land.cells.map((faces) => faces.flatMap((face) => remnants.get(face) ?? [face])),
    foundations,
    pinned,
  };
}

/**
 * In single precision and relative to each cell, as in the game: on a shared edge, world coordinates would pick other
 * cells.
 */
function pinTouchedCells(face: GroundFace, { columns, rows, origin, cellSize }: LandGrid, pinned: Set<number>): void {
  const points = pointsOf(face);
  const { min, max } = boxAroundFaces([face]);
  const cellsAlong = (axis: number, count: number): { first: number; last: number } => ({
    first: Math.max(0, Math.floor((min[axis] - origin[axis]) / cellSize[axis] - TOUCH_MARGIN)),
    last: Math.min(count - 1, Math.floor((max[axis] - origin[axis]) / cellSize[axis] + TOUCH_MARGIN)),
  });
  const relativeTo = (cell: readonly number[]): number[][] => {
    const center = [0, 1].map((axis) => f32(origin[axis] + (cell[axis] + 0.5) * cellSize[axis]));
    return points.map((point) =>
      center.map((middle, axis) => f32(f32(point[axis] - middle) * f32(1 / cellSize[axis]))),
    );
  };
  const alongX = cellsAlong(0, columns);
  const alongY = cellsAlong(1, rows);
  for (let x = alongX.first; x <= alongX.last; x++) {
    for (let y = alongY.first; y <= alongY.last; y++) {
      if (!pinned.has(x * rows + y) && touchesUnitSquare(relativeTo([x, y]))) pinned.add(x * rows + y);
    }
  }
}
