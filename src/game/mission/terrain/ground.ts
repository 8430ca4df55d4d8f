import type { Box } from '../../../core/geometry.ts';
import { clamp, pointAt, type Vec3 } from '../../../core/math.ts';
import { FaceFlag, type Land, type LandFace } from '../../formats/land.ts';
import { barycentric } from './plan-geometry.ts';

export interface GroundVertex {
  readonly position: Vec3;
  readonly normal: Vec3;
  /** Surface u, v, then detail u, v. */
  readonly uv: number[];
  readonly overlayAlpha: number;
}

export interface GroundFace extends Omit<LandFace, 'vertices'> {
  readonly corners: readonly GroundVertex[];
}

/** Detail UVs are 16 bits of 1/1024, so they wrap at 64, after 1,280 units. Many maps are wider. */
const DETAIL_UV_PERIOD = 64;

/** Returns the function that resolves a face of this land. Faces that share a vertex share its object. */
export function faceResolver({
  positions,
  normals,
  surfaceUvs,
  detailUvs,
  overlayAlphas,
}: Land): (face: LandFace) => GroundFace {
  const vertices = Array.from(
    overlayAlphas,
    (overlayAlpha, v): GroundVertex => ({
      position: pointAt(positions, v),
      normal: pointAt(normals, v),
      uv: [surfaceUvs[2 * v], surfaceUvs[2 * v + 1], detailUvs[2 * v], detailUvs[2 * v + 1]],
      overlayAlpha: clamp(overlayAlpha || 0, 0, 1),
    }),
  );
  return ({ flags, baseRow, overlayRow, vertices: indices }) => {
    const first = vertices[indices[0]];
    const corners = [first, unwrapDetail(vertices[indices[1]], first), unwrapDetail(vertices[indices[2]], first)];
    return { flags, baseRow, overlayRow, corners };
  };
}

function unwrapDetail(vertex: GroundVertex, first: GroundVertex): GroundVertex {
  const { uv } = vertex;
  const inU = periodsAcross(first.uv[2] - uv[2]);
  const inV = periodsAcross(first.uv[3] - uv[3]);
  if (inU === 0 && inV === 0) return vertex;
  return { ...vertex, uv: [uv[0], uv[1], uv[2] + DETAIL_UV_PERIOD * inU, uv[3] + DETAIL_UV_PERIOD * inV] };
}

function periodsAcross(gap: number): number {
  return Math.abs(gap) > DETAIL_UV_PERIOD / 2 ? Math.sign(gap) : 0;
}

export const isLiquid = ({ flags }: { flags: number }): boolean => (flags & FaceFlag.LiquidSurface) !== 0;
export const pointsOf = (face: GroundFace): Vec3[] => face.corners.map((corner) => corner.position);

const BINS_PER_SIDE = 32;

/** The finest level of the terrain, indexed for queries. */
export interface Ground {
  readonly faces: readonly GroundFace[];
  readonly box: Box;
  /** For each square of a grid over `box`, the faces that may touch it. */
  readonly bins: readonly (readonly number[])[];
}

export function indexGround(faces: readonly GroundFace[]): Ground {
  const box = boxAroundFaces(faces);
  const bins = Array.from({ length: BINS_PER_SIDE ** 2 }, (): number[] => []);
  for (let face = 0; face < faces.length; face++) {
    const { corners } = faces[face];
    const a = corners[0].position;
    const b = corners[1].position;
    const c = corners[2].position;
    const lastX = binOf(Math.max(a[0], b[0], c[0]), 0, box);
    const firstY = binOf(Math.min(a[1], b[1], c[1]), 1, box);
    const lastY = binOf(Math.max(a[1], b[1], c[1]), 1, box);
    for (let x = binOf(Math.min(a[0], b[0], c[0]), 0, box); x <= lastX; x++) {
      for (let y = firstY; y <= lastY; y++) bins[x * BINS_PER_SIDE + y].push(face);
    }
  }
  return { faces, box, bins };
}

/** With no faces, `min` is +∞ and `max` is −∞. */
export function boxAroundFaces(faces: readonly GroundFace[]): Box {
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (let face = 0; face < faces.length; face++) widen(box, faces[face]);
  return box;
}

function widen({ min, max }: { min: number[]; max: number[] }, { corners }: GroundFace): void {
  for (let axis = 0; axis < 3; axis++) {
    const a = corners[0].position[axis];
    const b = corners[1].position[axis];
    const c = corners[2].position[axis];
    min[axis] = Math.min(min[axis], a, b, c);
    max[axis] = Math.max(max[axis], a, b, c);
  }
}

function binOf(value: number, axis: number, { min, max }: Box): number {
  const share = (value - min[axis]) / (max[axis] - min[axis]) || 0;
  return clamp(Math.floor(share * BINS_PER_SIDE), 0, BINS_PER_SIDE - 1);
}

/** The faces that may lie over or under a box, in their own order. */
export function facesNear({ faces, box, bins }: Ground, { min, max }: Box): GroundFace[] {
  const listed: number[] = [];
  for (let x = binOf(min[0], 0, box); x <= binOf(max[0], 0, box); x++) {
    for (let y = binOf(min[1], 1, box); y <= binOf(max[1], 1, box); y++) {
      for (const face of bins[x * BINS_PER_SIDE + y]) listed.push(face);
    }
  }
  const sorted = new Uint32Array(listed).sort();
  const near: GroundFace[] = [];
  for (let i = 0; i < sorted.length; i++) if (i === 0 || sorted[i] !== sorted[i - 1]) near.push(faces[sorted[i]]);
  return near;
}

/** A point this far outside a face, in barycentric weight, still counts as on it. */
const EDGE_TOLERANCE = 1e-4;

type FaceTest = (face: GroundFace) => boolean;

/**
 * The faces over and under (x, y) with their heights there, lowest first. There are none off the map or in a building.
 */
export function facesAt(
  ground: Ground,
  x: number,
  y: number,
  counts: FaceTest = () => true,
): { face: GroundFace; height: number }[] {
  const point = [x, y, 0];
  return facesNear(ground, { min: point, max: point })
    .filter((face) => counts(face) && mayHold(face, 0, x) && mayHold(face, 1, y))
    .flatMap((face) => {
      const points = pointsOf(face);
      const weights = barycentric(points, point);
      if (!weights || Math.min(...weights) < -EDGE_TOLERANCE) return [];
      return [{ face, height: weights[0] * points[0][2] + weights[1] * points[1][2] + weights[2] * points[2][2] }];
    })
    .sort((a, b) => a.height - b.height);
}

/** A quick test along one axis, which passes all that the weights and their tolerance do. */
function mayHold({ corners }: GroundFace, axis: number, value: number): boolean {
  const low = Math.min(corners[0].position[axis], corners[1].position[axis], corners[2].position[axis]);
  const high = Math.max(corners[0].position[axis], corners[1].position[axis], corners[2].position[axis]);
  const margin = 4 * EDGE_TOLERANCE * (high - low);
  return value >= low - margin && value <= high + margin;
}

export function heightsAt(ground: Ground, x: number, y: number, counts?: FaceTest): number[] {
  return facesAt(ground, x, y, counts).map(({ height }) => height);
}
