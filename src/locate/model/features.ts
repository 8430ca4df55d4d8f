/** Brings the screenshot onto the panoramas' grid, and both to features that the hour changes little. */
import { clamp } from '../../core/math.ts';
import type { MaskedPicture } from '../target.ts';
import { latitudeOf } from './ambience.ts';
import { Cell, type SphereGrid } from './panorama.ts';

/** Added to every level, so that the noise of a dark picture does not become detail. */
export const BLACK_LEVEL = 6;
/** Gradients are squashed towards a length of 1. These steps, in relative brightness and in hue, reach 0.7 of it. */
const SOFT_STEP = { brightness: 0.08, hue: 0.015 };
const HUE_WEIGHT = 0.8;
/** Steps upwards count less than steps across, since every level view has a horizon. */
const UPWARD_WEIGHT = 0.6;

/**
 * At each corner of four cells: the gradients of brightness and of hue, leftwards and upwards, and the cells' greatest
 * nearness. For the screenshot, that is 1 if all four are seen, and else 0.
 */
export const Feature = { Count: 4, Nearness: 4, Size: 5 } as const;

/** The screenshot with pixels about as large as a grid's cells. Each has the numbers of a `Cell`, weighted by the last. */
export interface SphereTarget {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  /** In pixels. */
  readonly focal: number;
  readonly centre: readonly number[];
}

export function sphereTargetOf({ picture, mask }: MaskedPicture, fov: number, step: number): SphereTarget {
  const ownFocal = picture.width / 2 / Math.tan(fov / 2);
  // Two to a cell. Each pixel is shared among the four around it.
  const scale = Math.min(1, 2 / (ownFocal * step));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(scale * side) + 1);
  const values = new Float32Array(Cell.Size * width * height);
  for (let pixel = 0; pixel < mask.length; pixel++) {
    if (mask[pixel]) continue;
    const x = (pixel % picture.width) * scale;
    const y = Math.floor(pixel / picture.width) * scale;
    for (let corner = 0; corner < 4; corner++) {
      const column = (x | 0) + (corner & 1);
      const row = (y | 0) + (corner >> 1);
      const at = Cell.Size * (row * width + column);
      const weight = scale * scale * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      for (let channel = 0; channel < 3; channel++)
        values[at + channel] += weight * picture.pixels[4 * pixel + channel];
      values[at + 3] += weight;
    }
  }
  const centre = [picture.width, picture.height].map((side) => (scale * side) / 2);
  return { width, height, values, focal: scale * ownFocal, centre };
}

/** The directions that a camera sees, about its own yaw. */
export function gridOf({ width, height, focal }: SphereTarget, pitch: number, step: number): SphereGrid {
  const [side, above] = [width / 2 / focal, height / 2 / focal];
  const edges = [-above, above].map((y) => [
    Math.sin(pitch) + y * Math.cos(pitch),
    Math.cos(pitch) - y * Math.sin(pitch),
  ]);
  const latitudes = edges.flatMap(([rise, ahead]) =>
    [0, side].map((x) => latitudeOf(rise, Math.hypot(x, Math.max(0, ahead)))),
  );
  const half = Math.ceil(Math.atan2(side, Math.max(0, Math.min(edges[0][1], edges[1][1]))) / step);
  const inRows = latitudes.map((latitude) => clamp(latitude, -MAX_LATITUDE, MAX_LATITUDE) / step);
  const firstRow = Math.floor(Math.min(...inRows));
  const rows = Math.ceil(Math.max(...inRows)) - firstRow;
  return { step, firstColumn: -half, columns: 2 * half, firstRow, rows };
}

/** About 80°. Nearer to a pole, the columns crowd. */
const MAX_LATITUDE = 1.7;
/** A cell counts if this much of it is seen. */
const MIN_SEEN = 0.4;

/** Fills `cells` with the screenshot, as a camera with this pitch and roll would have taken it towards column 0. */
export function warpTarget(
  { width, height, values, focal, centre: [centreX, centreY] }: SphereTarget,
  pitch: number,
  roll: number,
  { step, firstColumn, firstRow, columns, rows }: SphereGrid,
  cells: Float32Array,
): void {
  const [cosPitch, sinPitch, cosRoll, sinRoll] = [Math.cos(pitch), Math.sin(pitch), Math.cos(roll), Math.sin(roll)];
  for (let column = 0, out = 0; column < columns; column++) {
    const cosYaw = Math.cos((firstColumn + column + 0.5) * step);
    const sinYaw = Math.sin((firstColumn + column + 0.5) * step);
    for (let row = 0; row < rows; row++, out += Cell.Size) {
      const rise = (firstRow + row + 0.5) * step;
      const level = 1 - (rise * rise) / 4;
      const zoom = focal / (level * cosYaw * cosPitch + rise * sinPitch);
      const left = level * sinYaw;
      const up = rise * cosPitch - level * cosYaw * sinPitch;
      const x = centreX - zoom * (left * cosRoll + up * sinRoll);
      const y = centreY - zoom * (up * cosRoll - left * sinRoll);
      cells[out + 3] = 0;
      if (!(zoom > 0 && x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) continue;
      const at = Cell.Size * ((y | 0) * width + (x | 0));
      const below = at + Cell.Size * width;
      const across = x - (x | 0);
      const down = y - (y | 0);
      const d = across * down;
      const b = across - d;
      const c = down - d;
      const a = 1 - across - c;
      const seen = a * values[at + 3] + b * values[at + 7] + c * values[below + 3] + d * values[below + 7];
      if (seen < MIN_SEEN) continue;
      const share = 1 / seen;
      for (let k = 0; k < 3; k++)
        cells[out + k] =
          share * (a * values[at + k] + b * values[at + 4 + k] + c * values[below + k] + d * values[below + 4 + k]);
      cells[out + 3] = 1;
    }
  }
}

/** The corner above and left of each cell gets that cell's place. The last row and column have no features. */
export function featuresOf(
  { columns, rows }: SphereGrid,
  cells: Float32Array,
  isTarget: boolean,
  features: Float32Array,
): void {
  const [softLevel, softHue] = [SOFT_STEP.brightness / 2, (2 * SOFT_STEP.hue) ** 2];
  const next = Cell.Size * rows;
  features.fill(0, 0, Feature.Size * columns * rows);
  for (let column = 0; column < columns - 1; column++) {
    let at = column * next;
    // Sums and differences of the two cells of a row.
    let lumaSum = 0;
    let lumaStep = 0;
    let hueSum = 0;
    let hueStep = 0;
    let nearness = 0;
    for (let row = 0; row < rows; row++, at += Cell.Size) {
      const own = cells[at] + 2 * cells[at + 1] + cells[at + 2] + 4 * BLACK_LEVEL;
      const other = cells[at + next] + 2 * cells[at + next + 1] + cells[at + next + 2] + 4 * BLACK_LEVEL;
      const ownHue = (cells[at + 1] - cells[at + 2]) / own;
      const otherHue = (cells[at + next + 1] - cells[at + next + 2]) / other;
      const near = isTarget ? cells[at + 3] * cells[at + next + 3] : Math.max(cells[at + 3], cells[at + next + 3]);
      const both = isTarget ? near * nearness : Math.max(near, nearness);
      if (row > 0 && both > 0) {
        const out = Feature.Size * (column * rows + row - 1);
        const left = other - own + lumaStep;
        const up = other + own - lumaSum;
        const level = softLevel * (other + own + lumaSum);
        const squash = 1 / Math.sqrt(left * left + up * up + level * level);
        const hueLeft = otherHue - ownHue + hueStep;
        const hueUp = otherHue + ownHue - hueSum;
        const hueSquash = HUE_WEIGHT / Math.sqrt(hueLeft * hueLeft + hueUp * hueUp + softHue);
        features[out] = left * squash;
        features[out + 1] = UPWARD_WEIGHT * up * squash;
        features[out + 2] = hueLeft * hueSquash;
        features[out + 3] = UPWARD_WEIGHT * hueUp * hueSquash;
        features[out + 4] = both;
      }
      lumaSum = other + own;
      lumaStep = other - own;
      hueSum = otherHue + ownHue;
      hueStep = otherHue - ownHue;
      nearness = near;
    }
  }
}
