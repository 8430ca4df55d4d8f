import { type Box, boxAround } from '../../../core/geometry.ts';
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
    const corners = indices.map((index) => unwrapDetail(vertices[index], vertices[indices[0]]));
    return { flags, baseRow, overlayRow, corners };
  };
}

function unwrapDetail(vertex: GroundVertex, first: GroundVertex): GroundVertex {
  const turns = (i: number): number => {
    const gap = first.uv[i] - vertex.uv[i];
    return Math.abs(gap) > DETAIL_UV_PERIOD / 2 ? Math.sign(gap) : 0;
  };
  if (turns(2) === 0 && turns(3) === 0) return vertex;
  return { ...vertex, uv: vertex.uv.map((value, i) => (i < 2 ? value : value + DETAIL_UV_PERIOD * turns(i))) };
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
  const coordinates = new Float64Array(9 * faces.length);
  faces.forEach(({ corners }, face) => {
    for (let i = 0; i < 9; i++) coordinates[9 * face + i] = corners[Math.floor(i / 3)].position[i % 3];
  });
  const box = boxAround(coordinates);
  const bins = Array.from({ length: BINS_PER_SIDE ** 2 }, (): number[] => []);
  for (let face = 0; face < faces.length; face++) {
    forBinsUnder(boxAround(coordinates.subarray(9 * face, 9 * face + 9)), box, (bin) => bins[bin].push(face));
  }
  return { faces, box, bins };
}

function binOf(value: number, axis: number, { min, max }: Box): number {
  const share = (value - min[axis]) / (max[axis] - min[axis]) || 0;
  return clamp(Math.floor(share * BINS_PER_SIDE), 0, BINS_PER_SIDE - 1);
}

function forBinsUnder({ min, max }: Box, whole: Box, visit: (bin: number) => void): void {
  for (let x = binOf(min[0], 0, whole); x <= binOf(max[0], 0, whole); x++) {
    for (let y = binOf(min[1], 1, whole); y <= binOf(max[1], 1, whole); y++) visit(x * BINS_PER_SIDE + y);
  }
}

/** The faces that may lie over or under a box, in their own order. */
export function facesNear(ground: Ground, area: Box): GroundFace[] {
  const near = new Set<number>();
  forBinsUnder(area, ground.box, (bin) => {
    for (const face of ground.bins[bin]) near.add(face);
  });
  return Array.from(Uint32Array.from(near).sort(), (face) => ground.faces[face]);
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
    .filter(counts)
    .flatMap((face) => {
      const points = pointsOf(face);
      const weights = barycentric(points, point);
      if (!weights || Math.min(...weights) < -EDGE_TOLERANCE) return [];
      return [{ face, height: weights[0] * points[0][2] + weights[1] * points[1][2] + weights[2] * points[2][2] }];
    })
    .sort((a, b) => a.height - b.height);
}

export function heightsAt(ground: Ground, x: number, y: number, counts?: FaceTest): number[] {
  return facesAt(ground, x, y, counts).map(({ height }) => height);
}
