/** A mission's ground as a height field and its objects as voxels, unlit, with mip levels. It serves every hour and camera. */
import { remember } from '../../core/collections.ts';
import { clamp, type Mat4, pointAt, transformPoint, type Vec3 } from '../../core/math.ts';
import { levelOf, type Texture } from '../../frame/texture.ts';
import { Blend } from '../../game/draw/pipelines.ts';
import { posedModelRanges } from '../../game/draw/world/models.ts';
import { selectedTerrainRanges } from '../../game/draw/world/terrain.ts';
import type { TextureLayer, WorldRange } from '../../game/draw/world/world-range.ts';
import type { Mission } from '../../game/mission/mission.ts';
import { isLiquid } from '../../game/mission/terrain/ground.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';

/** A cell is a unit wide, or wider on a map that would have more than this many along a side. */
const MAX_CELLS = 2048;
const LEVELS = 6;
/** A voxel's surfaces hide this share of their area, since some face away or lie behind others. */
const HIDING_SHARE = 0.6;
/** Normals are numbered on a square grid of this side, by the octahedral map. */
const NORMAL_SIDE = 64;
export const NORMAL_COUNT = NORMAL_SIDE ** 2;
/** In place of a normal: a surface that has its own light, and a liquid that mirrors. */
export const SELF_LIT = NORMAL_COUNT;
export const MIRRORING = NORMAL_COUNT + 1;
/** The height of a cell with no ground. */
export const NO_GROUND = -1e4;

/** Cells of the ground come first in its arrays, row by row, and then voxels, cell by cell and upwards. */
export interface VoxelLevel {
  readonly size: number;
  readonly columns: number;
  readonly rows: number;
  /** Of the ground, or of a voxel's floor. */
  readonly heights: Float32Array;
  /** Bytes of red, green, blue and opacity. */
  readonly colors: Int32Array;
  readonly normals: Uint16Array;
  /** For each cell, where its voxels start, which is where those of the cell before end. */
  readonly starts: Int32Array;
}

export interface VoxelMap {
  /** The corner of the first cell. */
  readonly origin: Vec3;
  /** Nothing reaches higher. */
  readonly top: number;
  /** Each has cells of twice the size of the one before. */
  readonly levels: readonly VoxelLevel[];
}

export function normalOfNumber(number: number): Vec3 {
  const [u, v] = [number % NORMAL_SIDE, Math.floor(number / NORMAL_SIDE)].map((at) => (2 * at + 1) / NORMAL_SIDE - 1);
  const z = 1 - Math.abs(u) - Math.abs(v);
  const normal = z >= 0 ? [u, v, z] : [Math.sign(u) * (1 - Math.abs(v)), Math.sign(v) * (1 - Math.abs(u)), z];
  return normal.map((value) => value / Math.hypot(...normal));
}

function numberOfNormal(x: number, y: number, z: number): number {
  const length = 1.0001 * (Math.abs(x) + Math.abs(y) + Math.abs(z)) || 1;
  const u = z >= 0 ? x / length : Math.sign(x) * (0.9999 - Math.abs(y) / length);
  const v = z >= 0 ? y / length : Math.sign(y) * (0.9999 - Math.abs(x) / length);
  return (((v + 1) * NORMAL_SIDE) >> 1) * NORMAL_SIDE + (((u + 1) * NORMAL_SIDE) >> 1);
}

/** What is known of a point of a surface after its red, green and blue. It is summed over a cell or a voxel. */
const Field = { Normal: 3, Height: 6, SelfLit: 7, Mirroring: 8, Area: 9, Count: 10 } as const;
const point = new Float32Array(Field.Count);

/** @param sample seen from above */
export function voxelMapOf(mission: Mission, sample: PendingSample): VoxelMap {
  const { min: origin, max } = mission.terrain.box;
  const size = Math.max(1, (max[0] - origin[0]) / MAX_CELLS, (max[1] - origin[1]) / MAX_CELLS);
  const [columns, rows] = [0, 1].map((axis) => Math.max(2, Math.ceil((max[axis] - origin[axis]) / size)));
  const finest = { size, columns, rows };
  // Through a narrow lens, all of the ground has its fine level.
  const finestSample = {
    ...sample,
    camera: { ...sample.camera, fov: 0.1 },
    rules: { ...sample.rules, 'model-lod': 'finest' },
  } as const;
  let ground = groundOf(
    selectedTerrainRanges(mission, finestSample, {}),
    origin,
    finest,
    sample.rules.water !== 'plain',
  );
  let voxels = voxelsOf(posedModelRanges(mission, finestSample, sample.size, {}), origin, finest);
  const levels = [levelWith(ground, voxels, origin)];
  while (levels.length < LEVELS) {
    [ground, voxels] = [halvedGround(ground), halvedVoxels(voxels, ground)];
    levels.push(levelWith(ground, voxels, origin));
  }
  return { origin, levels, top: levels[0].heights.reduce((top, height) => Math.max(top, height + size), origin[2]) };
}

type CellGrid = Pick<VoxelLevel, 'size' | 'columns' | 'rows'>;
type GroundLevel = Omit<VoxelLevel, 'starts'>;
/** Sums of `Field`s, by `FLOORS` times the cell plus the floor. */
type VoxelSums = Map<number, Float32Array>;
const FLOORS = 4096;

function emptyLevel(grid: CellGrid, count: number): GroundLevel {
  const heights = new Float32Array(count).fill(NO_GROUND);
  return { ...grid, heights, colors: new Int32Array(count), normals: new Uint16Array(count) };
}

function store({ heights, colors, normals }: GroundLevel, at: number, sums: Float32Array, opacity: number): void {
  const share = 1 / sums[Field.Area];
  heights[at] = share * sums[Field.Height];
  colors[at] = (share * sums[0]) | ((share * sums[1]) << 8) | ((share * sums[2]) << 16) | ((255 * opacity) << 24);
  if (share * sums[Field.Mirroring] > 0.5) normals[at] = MIRRORING;
  else if (share * sums[Field.SelfLit] > 0.5) normals[at] = SELF_LIT;
  else normals[at] = numberOfNormal(sums[Field.Normal], sums[Field.Normal + 1], sums[Field.Normal + 2]);
}

/** The highest face over the middle of each cell. */
function groundOf(ranges: readonly WorldRange[], origin: Vec3, grid: CellGrid, mirrors: boolean): GroundLevel {
  const { size, columns, rows } = grid;
  const ground = emptyLevel(grid, columns * rows);
  for (const range of ranges) {
    const isMirror = mirrors && isLiquid(range);
    for (const { corners, read } of trianglesOf(range, origin, size)) {
      const [[ax, ay], [bx, by], [cx, cy]] = corners;
      const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
      const [right, top] = [Math.min(Math.max(ax, bx, cx) + 0.1, columns), Math.min(Math.max(ay, by, cy) + 0.1, rows)];
      for (let y = Math.max(0, Math.floor(Math.min(ay, by, cy))) + 0.5; y < top; y++) {
        for (let x = Math.max(0, Math.floor(Math.min(ax, bx, cx))) + 0.5; x < right; x++) {
          const u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
          const v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
          if (!(u > -1e-4 && v > -1e-4 && u + v < 1.0001)) continue;
          read(u, v);
          point[Field.Area] = 1;
          point[Field.Mirroring] = Number(isMirror);
          if (isMirror) point.set(tintOf(range));
          const cell = (y | 0) * columns + (x | 0);
          if (point[Field.Height] > ground.heights[cell]) store(ground, cell, point, 1);
        }
      }
    }
  }
  return ground;
}

function voxelsOf(ranges: readonly WorldRange[], origin: Vec3, { size, columns, rows }: CellGrid): VoxelSums {
  const voxels: VoxelSums = new Map();
  for (const range of ranges.filter(({ material }) => material.category <= Blend.Alpha)) {
    for (const { corners, area, read } of trianglesOf(range, origin, size)) {
      const [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = corners;
      const span = Math.hypot(bx - ax, by - ay, bz - az) + Math.hypot(cx - ax, cy - ay, cz - az);
      const count = Math.min(Math.ceil(3 * area + span / 2), MAX_CELLS * 16);
      for (let index = 0; index < count; index++) {
        // A Fibonacci lattice, which covers a triangle evenly with any number of points.
        const out = Math.sqrt((index + 0.5) / count);
        const u = out * ((0.5 + index * 0.618034) % 1);
        const v = out - u;
        const x = Math.floor(ax + u * (bx - ax) + v * (cx - ax));
        const y = Math.floor(ay + u * (by - ay) + v * (cy - ay));
        const z = Math.floor(az + u * (bz - az) + v * (cz - az));
        if (!(x >= 0 && y >= 0 && z >= 0 && x < columns && y < rows && z < FLOORS)) continue;
        read(u, v);
        addTo(voxels, (y * columns + x) * FLOORS + z, point, (point[Field.Area] * area) / count, true);
      }
    }
  }
  return voxels;
}

function addTo(voxels: VoxelSums, key: number, values: Float32Array, weight: number, isPoint: boolean): void {
  if (!(weight > 0)) return;
  const sums = remember(voxels, key, () => new Float32Array(Field.Count));
  for (let field = 0; field < Field.Area; field++) sums[field] += weight * values[field];
  sums[Field.Area] += isPoint ? weight : weight * values[Field.Area];
}

interface SurfaceTriangle {
  /** In cells from the origin, as its area is. */
  readonly corners: readonly Vec3[];
  readonly area: number;
  /** Fills `point` from these weights of the second and third corner, with the opacity in place of the area. */
  read(u: number, v: number): void;
}

function* trianglesOf(range: WorldRange, origin: Vec3, size: number): Generator<SurfaceTriangle> {
  const { surface, world, overlay, material } = range;
  const turn: Mat4 = world.with(12, 0).with(13, 0).with(14, 0);
  const isSelfLit = range.combiner === 'lightmap' || material.ambient[0] + material.ambient[1] > 1;
  for (let first = 0; first < surface.indices.length; first += 3) {
    const vertices = [surface.indices[first], surface.indices[first + 1], surface.indices[first + 2]];
    const places = vertices.map((vertex) => transformPoint(world, pointAt(surface.positions, vertex)));
    const corners = places.map((place) => place.map((value, axis) => (value - origin[axis]) / size));
    const [na, nb, nc] = vertices.map((vertex) => transformPoint(turn, pointAt(surface.normals, vertex)));
    const area = areaOf(corners);
    if (!(area > 0)) continue;
    const base = layerReader(range, vertices, area);
    const over = overlay && layerReader(overlay, vertices, area);
    const [wa, wb, wc] = vertices.map((vertex) => overlay?.alphas[vertex] ?? 0);
    const read = (u: number, v: number): void => {
      const w = 1 - u - v;
      base(u, v);
      for (let axis = 0; axis < 3; axis++) {
        point[axis] = color[axis];
        point[Field.Normal + axis] = w * na[axis] + u * nb[axis] + v * nc[axis];
      }
      point[Field.Height] = w * places[0][2] + u * places[1][2] + v * places[2][2];
      point[Field.SelfLit] = Number(isSelfLit);
      point[Field.Mirroring] = 0;
      point[Field.Area] = material.category === Blend.Alpha ? (range.opacity * color[3]) / 255 : 1;
      const share = w * wa + u * wb + v * wc;
      if (!over || share <= 0) return;
      over(u, v);
      for (let channel = 0; channel < 3; channel++) point[channel] += share * (color[channel] - point[channel]);
    };
    yield { corners, area, read };
  }
}

function areaOf([a, b, c]: readonly Vec3[]): number {
  const [[ux, uy, uz], [vx, vy, vz]] = [b, c].map((corner) => [corner[0] - a[0], corner[1] - a[1], corner[2] - a[2]]);
  return Math.hypot(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx) / 2;
}

function tintOf({ material: { diffuse, ambient } }: Pick<TextureLayer, 'material'>): number[] {
  return diffuse.map((share, channel) => 255 * Math.min(1, share + ambient[channel]));
}

const color = new Float32Array(4);

/** The reader puts the product of the layer's textures into `color`. It reads the mip level whose texels are about a cell. */
function layerReader(
  { stages, uvs, combiner, material }: TextureLayer,
  vertices: readonly number[],
  area: number,
): (u: number, v: number) => void {
  const maps = stages.map((stage, set) => {
    const texture = stage.texture as Texture;
    const [a, b, c] = vertices.map((vertex) => [uvs[4 * vertex + 2 * set], uvs[4 * vertex + 2 * set + 1], 0]);
    const level = Math.round(Math.log2((areaOf([a, b, c]) * texture.width * texture.height) / area) / 2);
    return { a, b, c, ...levelOf(texture, clamp(level || 0, 0, texture.levelCount - 1)) };
  });
  const tint = tintOf({ material }).map((level) => (combiner === 'detail' ? 2 * level : level));
  return (u, v) => {
    for (let channel = 0; channel < 3; channel++) color[channel] = tint[channel];
    color[3] = 255;
    for (let set = 0; set < maps.length; set++) {
      const { a, b, c, width, height, pixels } = maps[set];
      const s = a[0] + u * (b[0] - a[0]) + v * (c[0] - a[0]);
      const t = a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]);
      const x = (s - Math.floor(s) + 1) * width - 0.5;
      const y = (t - Math.floor(t) + 1) * height - 0.5;
      const across = x - (x | 0);
      const down = y - (y | 0);
      const left = 4 * ((x | 0) % width);
      const right = left + 4 < 4 * width ? left + 4 : 0;
      const upper = 4 * width * ((y | 0) % height);
      const lower = upper + 4 * width < pixels.length ? upper + 4 * width : 0;
      for (let channel = 0; channel < (set === 0 ? 4 : 3); channel++) {
        const above = (1 - across) * pixels[upper + left + channel] + across * pixels[upper + right + channel];
        const below = (1 - across) * pixels[lower + left + channel] + across * pixels[lower + right + channel];
        color[channel] *= (above + down * (below - above)) * (1 / 255);
      }
    }
    for (let channel = 0; channel < 3; channel++) if (color[channel] > 255) color[channel] = 255;
  };
}

const NORMALS = /* @__PURE__ */ Float32Array.from(
  Array.from({ length: NORMAL_COUNT + 2 }, (_, number) =>
    number < NORMAL_COUNT ? normalOfNumber(number) : [0, 0, 1],
  ).flat(),
);

function halvedGround({ size, columns, rows, heights, colors, normals }: GroundLevel): GroundLevel {
  const grid = { size: 2 * size, columns: Math.ceil(columns / 2), rows: Math.ceil(rows / 2) };
  const half = emptyLevel(grid, grid.columns * grid.rows);
  for (let cell = 0; cell < half.heights.length; cell++) {
    for (let field = 0; field < Field.Count; field++) point[field] = 0;
    for (let corner = 0; corner < 4; corner++) {
      const x = 2 * (cell % grid.columns) + (corner & 1);
      const at = (2 * Math.floor(cell / grid.columns) + (corner >> 1)) * columns + x;
      if (x >= columns || at >= heights.length || heights[at] === NO_GROUND) continue;
      for (let axis = 0; axis < 3; axis++) {
        point[axis] += (colors[at] >> (8 * axis)) & 255;
        point[Field.Normal + axis] += NORMALS[3 * normals[at] + axis];
      }
      point[Field.Height] += heights[at];
      point[Field.SelfLit] += Number(normals[at] === SELF_LIT);
      point[Field.Mirroring] += Number(normals[at] === MIRRORING);
      point[Field.Area]++;
    }
    if (point[Field.Area] > 0) store(half, cell, point, 1);
  }
  return half;
}

/** @param grid that of `voxels` */
function halvedVoxels(voxels: VoxelSums, { columns }: CellGrid): VoxelSums {
  const half: VoxelSums = new Map();
  for (const [key, sums] of voxels) {
    const cell = Math.floor(key / FLOORS);
    const parent = (Math.floor(cell / columns) >> 1) * Math.ceil(columns / 2) + ((cell % columns) >> 1);
    addTo(half, parent * FLOORS + ((key % FLOORS) >> 1), sums, 1 / 4, false);
  }
  return half;
}

function levelWith(ground: GroundLevel, voxels: VoxelSums, origin: Vec3): VoxelLevel {
  const cells = ground.heights.length;
  const level = { ...emptyLevel(ground, cells + voxels.size), starts: new Int32Array(cells + 1) };
  for (const name of ['heights', 'colors', 'normals'] as const) level[name].set(ground[name]);
  let cell = 0;
  for (const [index, key] of Float64Array.from(voxels.keys()).sort().entries()) {
    const sums = voxels.get(key) as Float32Array;
    while (cell <= key / FLOORS) level.starts[cell++] = cells + index;
    store(level, cells + index, sums, Math.min(1, HIDING_SHARE * sums[Field.Area]));
    level.heights[cells + index] = origin[2] + (key % FLOORS) * ground.size;
  }
  level.starts.fill(cells + voxels.size, cell);
  return level;
}
