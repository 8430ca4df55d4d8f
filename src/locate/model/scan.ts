/** Holds the screenshot to a whole panorama: every heading at once, by Fourier correlation, for each of some pitches. */
import { largestBy } from '../../core/collections.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Ambience } from './ambience.ts';
import { BLACK_LEVEL, Feature, featuresOf, gridOf, type SphereTarget, warpTarget } from './features.ts';
import { Cell, castPanorama, type SphereGrid } from './panorama.ts';
import type { VoxelMap } from './voxels.ts';

const COLUMNS = 64;
/** About 5.6°. */
export const SCAN_STEP = (2 * Math.PI) / COLUMNS;
/** Finer detail than this many waves round the horizon does not survive the step to the next place. */
const WAVES = 24;
/** The four features of a row are two complex signals. Of each, the waves from −`WAVES` on are kept. */
const ROW_SPECTRUM = 2 * 2 * 2 * WAVES;
/** So many of a panorama's best headings and pitches get the whole score. */
const RESCORED = 3;

/** Colours that differ by this share of their sum count as half unlike, and wholly unlike ones lower a score by the weight. */
const COLOR = { softDistance: 0.25, weight: 0.6 };

/** A camera in the search. */
export interface ModelGuess {
  readonly eye: Vec3;
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
  readonly lens: number;
  readonly ambience: Ambience;
  readonly score: number;
}

export interface SphereView {
  readonly grid: SphereGrid;
  readonly cells: Float32Array;
  readonly features: Float32Array;
}

function emptyView(grid: SphereGrid): SphereView {
  const count = grid.columns * grid.rows;
  return { grid, cells: new Float32Array(Cell.Size * count), features: new Float32Array(Feature.Size * count) };
}

/** The screenshot as it would lie on the sphere at one pitch. */
export interface Template extends SphereView {
  readonly pitch: number;
  readonly lens: number;
  readonly spectra: Float64Array;
  readonly norm: number;
}

export function templateOf(target: SphereTarget, lens: number, pitch: number): Template {
  const view = emptyView(gridOf(target, pitch, SCAN_STEP));
  warpTarget(target, pitch, 0, view.grid, view.cells);
  featuresOf(view.grid, view.cells, true, view.features);
  const spectra = new Float64Array(ROW_SPECTRUM * view.grid.rows);
  const energies = new Float64Array(view.grid.rows);
  transformRows(view, spectra, energies);
  return { ...view, pitch, lens, spectra, norm: Math.sqrt(energies.reduce((sum, each) => sum + each, 0)) };
}

/** What is so near that an eye `slack` units off would see it in another cell counts less. */
export function weightAt(nearness: number, slack: number, step: number): number {
  const parallax = (slack * nearness) / (2 * step);
  return 1 / Math.sqrt(1 + parallax * parallax);
}

export function fadeNear({ grid, features }: SphereView, slack: number): void {
  for (let at = 0; at < Feature.Size * grid.columns * grid.rows; at += Feature.Size) {
    const weight = weightAt(features[at + Feature.Nearness], slack, grid.step);
    for (let feature = 0; feature < Feature.Count; feature++) features[at + feature] *= weight;
  }
}

/** The correlation of the features, less a share of the colours' distance. `theirs` lies `turn` columns further on. */
export function likenessOf(ours: SphereView, theirs: SphereView, turn: number): number {
  const { columns, rows, firstRow } = theirs.grid;
  const wrap = ours.grid === theirs.grid ? columns : COLUMNS;
  const { cells, features } = ours;
  const { cells: theirCells, features: theirFeatures } = theirs;
  let both = 0;
  let ourSquares = 0;
  let theirSquares = 0;
  let distance = 0;
  let count = 0;
  for (let column = 0; column < columns; column++) {
    const start = ((column + turn) % wrap) * ours.grid.rows + firstRow - ours.grid.firstRow;
    for (let row = 0; row < rows; row++) {
      const their = column * rows + row;
      if (theirCells[Cell.Size * their + 3] === 0) continue;
      let apart = 0;
      let level = 6 * BLACK_LEVEL;
      for (let channel = 0; channel < 3; channel++) {
        const a = cells[Cell.Size * (start + row) + channel];
        const b = theirCells[Cell.Size * their + channel];
        apart += Math.abs(a - b);
        level += a + b;
      }
      distance += apart / (apart + COLOR.softDistance * level);
      count++;
      if (theirFeatures[Feature.Size * their + Feature.Nearness] === 0) continue;
      for (let feature = 0; feature < Feature.Count; feature++) {
        const a = features[Feature.Size * (start + row) + feature];
        const b = theirFeatures[Feature.Size * their + feature];
        both += a * b;
        ourSquares += a * a;
        theirSquares += b * b;
      }
    }
  }
  return both / (Math.sqrt(ourSquares * theirSquares) || 1) - (COLOR.weight * distance) / (count || 1);
}

/** The best aim from a place. */
export type Scanner = (eye: Vec3, slack: number, ambience: Ambience) => ModelGuess;

export function scannerOf(map: VoxelMap, templates: readonly Template[], isWanted: (yaw: number) => boolean): Scanner {
  const firstRow = Math.min(...templates.map(({ grid }) => grid.firstRow));
  const rows = Math.max(...templates.map(({ grid }) => grid.firstRow + grid.rows)) - firstRow;
  const view = emptyView({ step: SCAN_STEP, firstColumn: 0, firstRow, columns: COLUMNS + 1, rows });
  const spectra = new Float64Array(ROW_SPECTRUM * rows);
  const energies = new Float64Array(rows);
  const product = new Float64Array(ROW_SPECTRUM / 2);
  const signal = new Float64Array(2 * COLUMNS);
  const yawOf = ({ grid }: Template, turn: number): number => (turn - grid.firstColumn) * SCAN_STEP;
  const wanted = templates.map((each) =>
    Uint8Array.from({ length: COLUMNS }, (_, turn) => Number(isWanted(yawOf(each, turn)))),
  );
  return (eye, slack, ambience) => {
    castPanorama(map, ambience, eye, 0, view.grid, view.cells);
    featuresOf(view.grid, view.cells, false, view.features);
    fadeNear(view, slack);
    transformRows(view, spectra, energies);
    const peaks = templates.map((template, index) => {
      const offset = template.grid.firstRow - firstRow;
      let energy = 1;
      product.fill(0);
      for (let row = 0; row < template.grid.rows - 1; row++) {
        energy += energies[row + offset];
        if (energies[row + offset] > 0) addProduct(product, spectra, row + offset, template.spectra, row);
      }
      // The inverse transform is the forward one, read backwards.
      signal.fill(0);
      for (let wave = 0; wave < 2 * WAVES; wave++) {
        const at = 2 * REVERSED[(WAVES - wave + COLUMNS) % COLUMNS];
        signal[at] = product[2 * wave];
        signal[at + 1] = product[2 * wave + 1];
      }
      fourier(signal);
      let turn = wanted[index].indexOf(1);
      for (let at = turn; at < COLUMNS; at++) if (wanted[index][at] && signal[2 * at] > signal[2 * turn]) turn = at;
      return { template, turn, score: signal[2 * turn] / (Math.sqrt(energy) * template.norm || 1) };
    });
    const rescored = peaks
      .sort((a, b) => b.score - a.score)
      .slice(0, RESCORED)
      .map(({ template, turn }) => {
        const { pitch, lens } = template;
        return {
          eye,
          yaw: yawOf(template, turn),
          pitch,
          roll: 0,
          lens,
          ambience,
          score: likenessOf(view, template, turn),
        };
      });
    return largestBy(rescored, ({ score }) => score) as ModelGuess;
  };
}

/** Ours times the conjugate of theirs, summed over both signals. */
function addProduct(
  sums: Float64Array,
  ours: Float64Array,
  ourRow: number,
  theirs: Float64Array,
  theirRow: number,
): void {
  for (
    let out = 0, a = ROW_SPECTRUM * ourRow, b = ROW_SPECTRUM * theirRow;
    out < sums.length;
    out += 2, a += 4, b += 4
  ) {
    sums[out] +=
      ours[a] * theirs[b] + ours[a + 1] * theirs[b + 1] + ours[a + 2] * theirs[b + 2] + ours[a + 3] * theirs[b + 3];
    sums[out + 1] +=
      ours[a + 1] * theirs[b] - ours[a] * theirs[b + 1] + ours[a + 3] * theirs[b + 2] - ours[a + 2] * theirs[b + 3];
  }
}

const rowSignal = new Float64Array(2 * COLUMNS);

function transformRows({ grid, features }: SphereView, spectra: Float64Array, energies: Float64Array): void {
  const signal = rowSignal;
  for (let row = 0; row < grid.rows; row++) {
    energies[row] = 0;
    for (let pair = 0; pair < Feature.Count; pair += 2) {
      let energy = 0;
      signal.fill(0);
      for (let column = 0; column < grid.columns - 1; column++) {
        const at = Feature.Size * (column * grid.rows + row) + pair;
        signal[2 * REVERSED[column]] = features[at];
        signal[2 * REVERSED[column] + 1] = features[at + 1];
        energy += features[at] * features[at] + features[at + 1] * features[at + 1];
      }
      energies[row] += energy;
      if (energy > 0) fourier(signal);
      for (let wave = 0, out = ROW_SPECTRUM * row + pair; wave < 2 * WAVES; wave++, out += 4) {
        const at = 2 * ((wave - WAVES + COLUMNS) % COLUMNS);
        spectra[out] = signal[at];
        spectra[out + 1] = signal[at + 1];
      }
    }
  }
}

const REVERSED = Uint8Array.from({ length: COLUMNS }, (_, index) =>
  Number.parseInt([...(COLUMNS + index).toString(2).slice(1)].reverse().join(''), 2),
);
const TWIDDLES = Float64Array.from({ length: COLUMNS }, (_, at) =>
  (at % 2 ? Math.sin : Math.cos)(-(at >> 1) * SCAN_STEP),
);

/** The radix-2 fast Fourier transform, in place, of complex numbers whose order is bit-reversed. */
function fourier(signal: Float64Array): void {
  const twiddles = TWIDDLES;
  for (let half = 2; half < 2 * COLUMNS; half *= 2) {
    for (let offset = 0; offset < half; offset += 2) {
      const re = twiddles[(offset * COLUMNS) / half];
      const im = twiddles[(offset * COLUMNS) / half + 1];
      for (let a = offset, b = offset + half; a < 2 * COLUMNS; a += 2 * half, b += 2 * half) {
        const x = signal[b] * re - signal[b + 1] * im;
        const y = signal[b] * im + signal[b + 1] * re;
        signal[b] = signal[a] - x;
        signal[b + 1] = signal[a + 1] - y;
        signal[a] += x;
        signal[a + 1] += y;
      }
    }
  }
}
