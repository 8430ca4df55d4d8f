/** Aligns a candidate with the screenshot by Gauss-Newton steps on ray-cast views, in all six degrees of freedom. */
import { clamp } from '../../core/math.ts';
import { LeastSquares } from '../../explain/fit/least-squares.ts';
import { Feature, featuresOf, gridOf, type SphereTarget, warpTarget } from './features.ts';
import { Cell, castPanorama, groundAt } from './panorama.ts';
import { fadeNear, likenessOf, type ModelGuess, type SphereView, weightAt } from './scan.ts';
import type { VoxelMap } from './voxels.ts';

/** An eye stands at least so far above the ground. */
const CLEARANCE = 1;
/** An alignment ends when so many steps have raised the score by less than this. */
const MAX_FAILURES = 2;
const MIN_GAIN = 0.003;
/** The model's features are only partly the screenshot's, which makes a plain step too short. */
const OVERSHOOT = 1.5;
const PRIOR_WEIGHT = 0.1;
/** In radians. */
const USUAL_ROLL = 0.01;

export interface Refinement {
  /** The side of a cell, in radians. */
  readonly step: number;
  /** How many units the eye may be off. */
  readonly slack: number;
  readonly casts: number;
}

const [ours, theirs] = [0, 1].map(() => ({ cells: new Float32Array(0), features: new Float32Array(0) }));

/** The model and the screenshot from a candidate's camera. They hold until the next call. */
export function viewsOf(
  map: VoxelMap,
  target: SphereTarget,
  candidate: ModelGuess,
  { step, slack }: Omit<Refinement, 'casts'>,
): SphereView[] {
  const grid = gridOf(target, candidate.pitch, step);
  const count = grid.columns * grid.rows;
  const views = [ours, theirs].map((kept) => {
    if (kept.cells.length < Cell.Size * count)
      Object.assign(kept, {
        cells: new Float32Array(Cell.Size * count),
        features: new Float32Array(Feature.Size * count),
      });
    return { grid, cells: kept.cells, features: kept.features };
  });
  castPanorama(map, candidate.ambience, candidate.eye, candidate.yaw, grid, views[0].cells);
  warpTarget(target, candidate.pitch, candidate.roll, grid, views[1].cells);
  for (const [index, { cells, features }] of views.entries()) featuresOf(grid, cells, index === 1, features);
  fadeNear(views[0], slack);
  return views;
}

export function refined(map: VoxelMap, target: SphereTarget, start: ModelGuess, refinement: Refinement): ModelGuess {
  let best = { ...start, score: -Infinity };
  let next = start;
  for (let cast = 1, failures = 0; ; cast++) {
    const [model, shot] = viewsOf(map, target, next, refinement);
    const score = likenessOf(model, shot, 0);
    if (score < best.score + MIN_GAIN) failures++;
    if (score > best.score) best = { ...next, score };
    if (cast === refinement.casts || failures === MAX_FAILURES) return best;
    const [yaw, pitch, roll, ahead, left, up] = stepOf(model, shot, next, refinement.slack).map(
      (amount) => amount * OVERSHOOT,
    );
    const [cos, sin] = [Math.cos(next.yaw), Math.sin(next.yaw)];
    const [x, y] = [next.eye[0] + ahead * cos - left * sin, next.eye[1] + ahead * sin + left * cos];
    const eye = [x, y, Math.max(next.eye[2] + up, groundAt(map, x, y) + CLEARANCE)];
    next = { ...next, eye, yaw: next.yaw + yaw, pitch: clamp(next.pitch + pitch, -1.55, 1.55), roll: next.roll + roll };
  }
}

const row6 = new Float64Array(6);

/** Radians of yaw, pitch and roll, and units ahead, to the left and up. Ahead is level. */
function stepOf(
  { grid, features: own }: SphereView,
  { features: seen }: SphereView,
  { pitch, roll }: ModelGuess,
  slack: number,
): number[] {
  const { step, columns, rows, firstColumn, firstRow } = grid;
  const equations = new LeastSquares(6);
  const next = Feature.Size * rows;
  const [cosPitch, sinPitch] = [Math.cos(pitch), Math.sin(pitch)];
  const equation = row6;
  for (let column = 1; column < columns - 2; column++) {
    const cos = Math.cos((firstColumn + column + 1) * step);
    const sin = Math.sin((firstColumn + column + 1) * step);
    for (let row = 1, at = column * next + Feature.Size; row < rows - 2; row++, at += Feature.Size) {
      const nearness = own[at + Feature.Nearness];
      if (nearness === 0 || seen[at + Feature.Nearness] === 0) continue;
      const weight = weightAt(nearness, slack, step);
      // The structure tensor of the features, and their pull.
      let xx = 1e-4;
      let xy = 0;
      let yy = 1e-4;
      let pullX = 0;
      let pullY = 0;
      for (let k = at; k < at + Feature.Count; k++) {
        const x = (own[k + next] - own[k - next]) / 2;
        const y = (own[k + Feature.Size] - own[k - Feature.Size]) / 2;
        const residual = weight * seen[k] - own[k];
        xx += x * x;
        xy += x * y;
        yy += y * y;
        pullX += x * residual;
        pullY += y * residual;
      }
      if (xx + yy < 0.01) continue;
      // How far, in cells, each motion moves the model under the screenshot.
      const latitude = (firstRow + row + 1) * step;
      const stretch = 1 + (latitude * latitude) / 4;
      const level = (2 - stretch) / stretch;
      const rise = latitude / stretch;
      const slope = rise / level;
      // Cholesky's factors turn the tensor into two equations.
      const a = Math.sqrt(xx);
      const b = xy / a;
      const c = Math.sqrt(yy - b * b);
      for (let half = 0; half < 2; half++) {
        const x = half ? 0 : a / step;
        const y = ((half ? c : b) * stretch) / step;
        equation[0] = x;
        equation[1] = x * slope * sin + y * cos;
        equation[2] = x * (sinPitch - cosPitch * slope * cos) + y * cosPitch * sin;
        equation[3] = -nearness * ((x * sin) / level + y * rise * cos);
        equation[4] = nearness * ((x * cos) / level - y * rise * sin);
        equation[5] = nearness * y * level;
        equations.add(equation, half ? (pullY - (b * pullX) / a) / c : pullX / a);
      }
    }
  }
  // Priors: a step is about a cell or the slack, and few cameras roll.
  const reaches = [2 * step, 2 * step, USUAL_ROLL, slack, slack, slack];
  for (const [index, reach] of reaches.entries()) {
    equation.fill(0)[index] = 1;
    equations.add(equation, index === 2 ? -roll / OVERSHOOT : 0, PRIOR_WEIGHT / (reach * reach));
  }
  return equations.solve();
}
