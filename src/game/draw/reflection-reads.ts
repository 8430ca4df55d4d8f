/**
 * The reflection covers all the water of the map, and the water in view reads about a tenth of it. This finds that part,
 * so that what falls elsewhere need be neither lit nor drawn. Every margin errs towards keeping a range.
 *
 * Dumps list the ranges that are kept, so a change to what is kept here fails stored goldens.
 */
import { remember } from '../../core/collections.ts';
import { type Box, boxAround, clipPolygon } from '../../core/geometry.ts';
import { clamp, type Mat4 } from '../../core/math.ts';
import type { Draw } from '../../frame/frame.ts';
import type { Rect, Size } from '../../image/picture.ts';
import type { ViewPoint } from './views.ts';
import { BUMP_SCALE } from './water.ts';
import type { WorldRange } from './world/world-range.ts';

/** Cells along a side of the reflection. At its usual size a cell is 8×8 texels. */
const CELLS = 128;
/** A bump map's bytes are read as byte/127, and go down to −128. */
const MAX_BUMP_OFFSET = (BUMP_SCALE * 128) / 127;
/** Linear filtering reaches 1.5 texels from where Direct3D samples a pixel. The rest is for rounding. */
const FILTER_TEXELS = 2;
/** Around the screen, for the half-pixel shift and for corners that snap inwards. */
const SCREEN_MARGIN_PIXELS = 1;

/** The least and greatest u and v. */
type UvBox = [left: number, top: number, right: number, bottom: number];

export interface ReadPart {
  /** The texels that are read lie within this. */
  readonly bounds: Rect;
  /** Whether a range can change none of them. */
  isUnread(range: WorldRange): boolean;
}

/** What the `water` draws read of the view `mirrored`. */
export function readPartOf(water: readonly Draw[], screen: Size, mirrored: ViewPoint): ReadPart {
  const side = mirrored.size.width;
  const margin = MAX_BUMP_OFFSET + FILTER_TEXELS / side;
  const marks = new Uint8Array(CELLS * CELLS);
  const all = emptyBox();
  for (const [left, top, right, bottom] of water.flatMap((draw) => uvBoxesInView(draw, screen))) {
    widen(all, left - margin, top - margin);
    widen(all, right + margin, bottom + margin);
    const [first, end] = [cellOf(left - margin), cellOf(right + margin) + 1];
    for (let row = cellOf(top - margin); row <= cellOf(bottom + margin); row++) {
      marks.fill(1, row * CELLS + first, row * CELLS + end);
    }
  }
  const countIn = summedAreas(marks);
  const { clipFromWorld, clipPlane } = mirrored.world;
  const lowest = -(clipPlane?.[3] ?? Infinity);
  const [left, top, right, bottom] = all.map((at) => clamp(Math.floor(at * side), 0, side - 1));
  return {
    bounds: left <= right ? [left, top, right + 1 - left, bottom + 1 - top] : [0, 0, 0, 0],
    isUnread(range) {
      const box = footprintOf(boxInWorld(range), lowest, clipFromWorld);
      return !box.some(Number.isNaN) && countIn(box) === 0;
    },
  };
}

/** The reflection is clamped, so what lies beyond its edge counts as on it. */
function cellOf(coordinate: number): number {
  return clamp(Math.floor(coordinate * CELLS), 0, CELLS - 1);
}

/** A summed-area table: gives a function that counts the marked cells under a box in four look-ups. */
function summedAreas(marks: Uint8Array): (box: UvBox) => number {
  const stride = CELLS + 1;
  const sums = new Int32Array(stride * stride);
  for (let row = 0; row < CELLS; row++) {
    for (let column = 0, inRow = 0; column < CELLS; column++) {
      inRow += marks[row * CELLS + column];
      sums[(row + 1) * stride + column + 1] = sums[row * stride + column + 1] + inRow;
    }
  }
  return (box) => {
    const [left, right] = [cellOf(box[0]), cellOf(box[2]) + 1];
    const [above, below] = [stride * cellOf(box[1]), stride * (cellOf(box[3]) + 1)];
    return sums[below + right] - sums[below + left] - sums[above + right] + sums[above + left];
  };
}

/** For each triangle of water, the reflection's coordinates on the part of it that lies on the screen. */
function uvBoxesInView({ positions, uvs, indices, view }: Draw, { width, height }: Size): UvBox[] {
  const m = view.clipFromWorld;
  const [reachX, reachY] = [width, height].map((side) => 1 + (2 * SCREEN_MARGIN_PIXELS) / side);
  // Water lies in world coordinates. A corner is its distances from the four sides of the view, then u and v.
  const corners = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
    const clipX = m[0] * x + m[4] * y + m[8] * z + m[12];
    const clipY = m[1] * x + m[5] * y + m[9] * z + m[13];
    const w = m[3] * x + m[7] * y + m[11] * z + m[15];
    const sides = [reachX * w + clipX, reachX * w - clipX, reachY * w + clipY, reachY * w - clipY];
    return [...sides, uvs[4 * vertex + 2], uvs[4 * vertex + 3]];
  });
  const boxes: UvBox[] = [];
  for (let first = 0; first < indices.length; first += 3) {
    let polygon: (readonly number[])[] = [0, 1, 2].map((corner) => corners[indices[first + corner]]);
    for (let side = 0; side < 4; side++) {
      if (polygon.some((corner) => corner[side] < 0)) polygon = clipPolygon(polygon, (corner) => corner[side]);
    }
    const box = emptyBox();
    for (const corner of polygon) widen(box, corner[4], corner[5]);
    if (polygon.length > 0) boxes.push(box);
  }
  return boxes;
}

function emptyBox(): UvBox {
  return [Infinity, Infinity, -Infinity, -Infinity];
}

function widen(box: UvBox, u: number, v: number): void {
  box[0] = Math.min(box[0], u);
  box[1] = Math.min(box[1], v);
  box[2] = Math.max(box[2], u);
  box[3] = Math.max(box[3], v);
}

const ownBoxes = new WeakMap<Float32Array, Box>();

/** Ground is flat and masts are thin, so a box bounds them far better than a range's sphere does. */
function boxInWorld({ surface: { positions }, world }: WorldRange): Box {
  const own = remember(ownBoxes, positions, () => boxAround(positions));
  const min = [world[12], world[13], world[14]];
  const max = [world[12], world[13], world[14]];
  for (let axis = 0; axis < 3; axis++) {
    for (let from = 0; from < 3; from++) {
      const factor = world[4 * from + axis];
      min[axis] += Math.min(factor * own.min[from], factor * own.max[from]);
      max[axis] += Math.max(factor * own.min[from], factor * own.max[from]);
    }
  }
  return { min, max };
}

/** Where the part of a box above the height `lowest` falls in the reflection. NaN if it reaches the mirrored eye. */
function footprintOf({ min, max }: Box, lowest: number, m: Mat4): UvBox {
  const box = emptyBox();
  for (let corner = 0; corner < 8; corner++) {
    const x = corner & 1 ? max[0] : min[0];
    const y = corner & 2 ? max[1] : min[1];
    const z = Math.max(corner & 4 ? max[2] : min[2], lowest);
    const w = m[3] * x + m[7] * y + m[11] * z + m[15];
    const scale = w > 0 ? 0.5 / w : Number.NaN;
    const u = 0.5 + scale * (m[0] * x + m[4] * y + m[8] * z + m[12]);
    const v = 0.5 - scale * (m[1] * x + m[5] * y + m[9] * z + m[13]);
    widen(box, u, v);
  }
  return box;
}
