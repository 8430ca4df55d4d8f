/** Ray-casts a voxel map column by column, as flight simulators did. A coarse panorama takes a quarter of a millisecond. */
import { lerp, type Vec3 } from '../../core/math.ts';
import { USUAL_LENS } from '../../game/camera/camera.ts';
import { TINT_OPACITY } from '../../game/draw/water.ts';
import { type Ambience, latitudeOf, SKY } from './ambience.ts';
import { MIRRORING, NO_GROUND, type VoxelMap } from './voxels.ts';

/** A window of directions in square cells. Columns run towards greater yaw, which is leftwards, and rows upwards. */
export interface SphereGrid {
  /** A cell's side, in radians of yaw and in stereographic latitude. */
  readonly step: number;
  /** Of the first cell's corner, in cells. */
  readonly firstColumn: number;
  readonly firstRow: number;
  readonly columns: number;
  readonly rows: number;
}

/** Cells lie column by column. Each is red, green, blue and nearness, which is 1 over the distance and 0 in the sky. */
export const Cell = { Nearness: 3, Size: 4 } as const;

/** Nothing nearer is looked at, since one voxel would fill the view. */
const NEAREST = 1.5;
/** Along the view, the far plane is this much nearer than at the usual angle from it. */
const REACH = 1.08 * USUAL_LENS.far;
const MAX_STEPS = 4096;
const MAX_ROWS = 2048;

const scratch = {
  distances: new Float64Array(MAX_STEPS),
  levelEnds: new Int32Array(16),
  // For each row of the column in hand: the share that nothing has covered yet, that is fog, and that is water.
  open: new Float64Array(MAX_ROWS),
  fogged: new Float64Array(MAX_ROWS),
  wet: new Float64Array(MAX_ROWS),
};

/** The ground's height, between the middles of the finest cells. */
export function groundAt({ origin, levels: [level] }: VoxelMap, x: number, y: number): number {
  const [u, v] = [(x - origin[0]) / level.size - 0.5, (y - origin[1]) / level.size - 0.5];
  return u >= 0 && v >= 0 && u < level.columns - 1 && v < level.rows - 1
    ? heightBetween(level.heights, level.columns, u, v)
    : NO_GROUND;
}

function heightBetween(heights: Float32Array, columns: number, u: number, v: number): number {
  const at = (v | 0) * columns + (u | 0);
  const across = u - (u | 0);
  const lower = heights[at] + across * (heights[at + 1] - heights[at]);
  const upper = heights[at + columns] + across * (heights[at + columns + 1] - heights[at + columns]);
  return lower + (v - (v | 0)) * (upper - lower);
}

/** Fills `cells` with what an eye sees. `yaw` is that of the grid's column 0. */
export function castPanorama(
  map: VoxelMap,
  { light, fog, sky }: Ambience,
  eye: Vec3,
  yaw: number,
  { step, firstColumn, firstRow, columns, rows }: SphereGrid,
  cells: Float32Array,
): void {
  const { origin, levels } = map;
  const { distances, levelEnds, open, fogged, wet } = scratch;
  const eyeZ = eye[2];
  const altitude = Math.max(0, eyeZ - Math.max(groundAt(map, eye[0], eye[1]), origin[2]));
  // A step is as long as a cell is wide there, and reads the level whose voxels are about that size.
  let count = 0;
  for (let level = 0, distance = NEAREST; level < levels.length; levelEnds[level++] = count) {
    const { size } = levels[level];
    for (; distance < REACH && count < MAX_STEPS; count++) {
      const length = step * Math.sqrt(distance * distance + altitude * altitude);
      if (length > 1.4 * size && level < levels.length - 1) break;
      distances[count] = distance;
      distance += Math.max(length, Math.min(0.25 * distance, 0.7 * size));
    }
  }
  const fogStart = fog.start * fog.start;
  const fogRate = fog.end > fog.start ? 1 / (fog.end * fog.end - fogStart) : 0;
  const perStep = 1 / step;
  const headroom = map.top - eyeZ;
  cells.fill(0, 0, Cell.Size * columns * rows);

  for (let column = 0; column < columns; column++) {
    const heading = yaw + (firstColumn + column + 0.5) * step;
    const [alongX, alongY] = [Math.cos(heading), Math.sin(heading)];
    const base = Cell.Size * column * rows;
    for (let row = 0; row < rows; row++) {
      open[row] = 1;
      fogged[row] = 0;
      wet[row] = 0;
    }
    // The skyline of the ground so far, in rows and as a slope, and the row of the last water's far shore.
    let skyline = 0;
    const lowest = Math.max(firstRow * step, -1.99);
    let slope = lowest / (1 - (lowest * lowest) / 4);
    let shore = 0;
    let tint = 0;
    let depth = 0;
    let crest = REACH;
    march: for (let level = 0, at = 0; level < levels.length; level++) {
      const { size, columns: width, rows: length, heights, colors, normals, starts } = levels[level];
      const startU = (eye[0] - origin[0]) / size - 0.5;
      const startV = (eye[1] - origin[1]) / size - 0.5;
      const stepU = alongX / size;
      const stepV = alongY / size;
      for (const end = levelEnds[level]; at < end; at++) {
        const distance = distances[at];
        const hidden = slope * distance;
        if ((hidden > headroom && slope > 0) || skyline >= rows) break march;
        const u = startU + distance * stepU;
        const v = startV + distance * stepV;
        if (u < 0 || v < 0 || u >= width - 1 || v >= length - 1) continue;
        const groundRise = heightBetween(heights, width, u, v) - eyeZ;
        const cell = ((v + 0.5) | 0) * width + ((u + 0.5) | 0);
        // The cell's ground comes first, and then its voxels.
        const last = starts[cell + 1];
        for (let item = cell, next = starts[cell]; item < last; item = next++) {
          const isGround = item === cell;
          const rise = isGround ? groundRise : heights[item] + size - eyeZ;
          if (rise <= hidden) continue;
          const squared = distance * distance + rise * rise;
          const range = Math.sqrt(squared);
          const scale = (2 * perStep) / (distance + range);
          const top = Math.min(rise * scale - firstRow, rows);
          let bottom = skyline;
          if (isGround) {
            skyline = top;
            slope = rise / distance;
            crest = distance;
          } else bottom = Math.max(bottom, latitudeOf(rise - size, distance) * perStep - firstRow);
          const color = colors[item];
          const normal = normals[item];
          const haze = Math.min(1, Math.max(0, (squared - fogStart) * fogRate));
          const water = normal === MIRRORING ? 1 - haze : 0;
          const keep = 1 - haze - water;
          const red = keep * light[3 * normal] * (color & 255);
          const green = keep * light[3 * normal + 1] * ((color >> 8) & 255);
          const blue = keep * light[3 * normal + 2] * ((color >> 16) & 255);
          const opacity = (color >>> 24) / 255;
          const nearness = 1 / range;
          if (water > 0) {
            shore = top;
            depth = -rise;
            tint = color;
          }
          for (let row = bottom | 0; row < top; row++) {
            const share = Math.min(open[row], opacity * (Math.min(top, row + 1) - Math.max(bottom, row)));
            const out = base + Cell.Size * row;
            open[row] -= share;
            fogged[row] += share * haze;
            wet[row] += share * water;
            cells[out] += share * red;
            cells[out + 1] += share * green;
            cells[out + 2] += share * blue;
            cells[out + 3] += share * nearness;
          }
        }
      }
    }

    const turns = (heading / (2 * Math.PI) + 64) * SKY.headings;
    const turn = turns - Math.floor(turns);
    const before = 3 * (SKY.steps + 1) * (Math.floor(turns) % SKY.headings);
    const after = 3 * (SKY.steps + 1) * ((Math.floor(turns) + 1) % SKY.headings);
    const fogRed = lerp(sky[before], sky[after], turn);
    const fogGreen = lerp(sky[before + 1], sky[after + 1], turn);
    const fogBlue = lerp(sky[before + 2], sky[after + 2], turn);
    const mirroredCrest = -latitudeOf(slope * crest + 2 * depth, crest) * perStep - firstRow;
    for (let row = rows - 1; row >= 0; row--) {
      const out = base + Cell.Size * row;
      const latitude = (firstRow + row + 0.5) * step;
      const haze = fogged[row] + (latitude > 0 ? 0 : open[row]);
      cells[out] += haze * fogRed;
      cells[out + 1] += haze * fogGreen;
      cells[out + 2] += haze * fogBlue;
      const clear = latitude > 0 ? open[row] : 0;
      if (clear + wet[row] < 0.001) continue;
      // Water shows what lies between its shore and the skyline, and below that the sky.
      const along = (shore - row - 0.5) / (shore - mirroredCrest);
      const image = along > 0 && along < 1 ? (shore + along * (skyline - shore)) | 0 : 0;
      const height = 3 * Math.min((Math.abs(latitude) * (SKY.steps / 2) + 0.5) | 0, SKY.steps);
      for (let channel = 0; channel < 3; channel++) {
        const own = lerp(sky[before + height + channel], sky[after + height + channel], turn);
        const mirrored = image > row && image < rows ? cells[base + Cell.Size * image + channel] : own;
        cells[out + channel] +=
          clear * own + (wet[row] * lerp(mirrored, 128, TINT_OPACITY) * ((tint >> (8 * channel)) & 255)) / 255;
      }
    }
  }
}
