/**
 * A keyframe is a small, wide picture with its depth. Warping it gives the view of any camera nearby in microseconds, where
 * drawing takes a tenth of a second, so thousands of cameras can be held to a screenshot.
 */
import { sumOf } from '../core/collections.ts';
import { vec3 } from '../core/math.ts';
import type { Camera } from '../game/camera/camera.ts';
import { lumaAt } from '../image/luma.ts';
import { type Picture, wholeOf } from '../image/picture.ts';
import { resize } from '../image/resample.ts';
import { type CameraGuess, type DrawnGuess, type GuessDrawer, medianDepthOf } from './drawer.ts';
import { inpainted, type MaskedPicture, scaledDown } from './target.ts';

const SIDE = 192;
/** Cells along the screenshot's longer side. A keyframe has a plane for each, whose pixels are about as large. */
const LEVELS = { coarse: { cells: 28, side: SIDE / 2 }, fine: { cells: 56, side: SIDE } };
/** Added before the logarithm, so that the noise of a dark picture does not become detail. */
const BLACK_LEVEL = 6;
/** A step of this much in the logarithm of brightness counts half as much as the hardest edge. */
const HALF_STEP = 0.04;
/** Steps downwards count less than steps across, since every level view has a horizon. */
const DOWNWARD_WEIGHT = 0.6;
/** Rounds of the fixed-point iteration that finds where a ray meets the keyframe's depth. */
const DEPTH_ROUNDS = 2;

type Fineness = keyof typeof LEVELS;

export interface Keyframe {
  readonly camera: Camera;
  readonly planes: Record<Fineness, Float32Array>;
  readonly inverseDepth: Float32Array;
  readonly medianDepth: number;
}

/** The correlation of the screenshot with what a camera would see of a keyframe, from −1 to 1. */
export type WarpScorer = (keyframe: Keyframe, camera: Camera) => number;

/** For a camera that does not depend on the screenshot, and so is drawn once for all of them. */
export function keyframeOf(drawer: GuessDrawer, guess: CameraGuess): Promise<Keyframe> {
  return drawer.shared(['keyframe', guess], () => drawKeyframe(drawer, guess));
}

async function drawKeyframe(drawer: GuessDrawer, guess: CameraGuess): Promise<Keyframe> {
  const drawn = await drawer.sketch(guess, { width: SIDE, height: SIDE });
  const picture = withPlainSky(drawn);
  const half = resize(picture, wholeOf(picture), { width: LEVELS.coarse.side, height: LEVELS.coarse.side });
  const planes = { coarse: logBrightnessOf(half), fine: logBrightnessOf(picture) };
  return { camera: guess.camera, planes, inverseDepth: drawn.inverseDepth, medianDepth: medianDepthOf(drawn) };
}

/** Clouds and stars are elsewhere in the screenshot, so each row of the sky takes its mean. */
function withPlainSky({ picture, inverseDepth }: DrawnGuess): Picture {
  const pixels = picture.pixels.slice();
  for (let row = 0; row < SIDE; row++) {
    const sky = Array.from({ length: SIDE }, (_, x) => row * SIDE + x).filter((pixel) => inverseDepth[pixel] === 0);
    const mean = sumOf(sky, (pixel) => lumaAt(pixels, 4 * pixel)) / sky.length;
    for (const pixel of sky) pixels.fill(Math.round(mean), 4 * pixel, 4 * pixel + 3);
  }
  return { ...picture, pixels };
}

/** Another hour's light multiplies a surface, which leaves the steps of the logarithm as they are. */
function logBrightnessOf({ width, height, pixels }: Picture): Float32Array {
  return new Float32Array(width * height).map((_, pixel) => Math.log(lumaAt(pixels, 4 * pixel) + BLACK_LEVEL));
}

const squashed = (step: number): number => step / (Math.abs(step) + HALF_STEP);

export function warpScorer(target: MaskedPicture, fineness: Fineness): WarpScorer {
  const { picture, mask } = scaledDown({ ...target, picture: inpainted(target) }, LEVELS[fineness].cells, 0.5);
  const { width, height } = picture;
  const theirs = logBrightnessOf(picture);
  const pairs = [...theirs.keys()]
    .flatMap((cell) => [
      ...(cell % width < width - 1 ? [{ cell, next: cell + 1, weight: 1 }] : []),
      ...(cell < width * (height - 1) ? [{ cell, next: cell + width, weight: DOWNWARD_WEIGHT }] : []),
    ])
    .filter(({ cell, next }) => !mask[cell] && !mask[next])
    .map((pair) => ({ ...pair, step: pair.weight * squashed(theirs[pair.next] - theirs[pair.cell]) }));
  const theirSquares = pairs.reduce((sum, { step }) => sum + step * step, 0);
  const [cells, nexts] = (['cell', 'next'] as const).map((name) => Int32Array.from(pairs, (pair) => pair[name]));
  const [weights, steps] = (['weight', 'step'] as const).map((name) => Float32Array.from(pairs, (pair) => pair[name]));
  const ours = new Float32Array(theirs.length);
  return (keyframe, camera) => {
    warp(keyframe, fineness, camera, { picture, mask }, ours);
    let products = 0;
    let ourSquares = 0;
    for (let pair = 0; pair < cells.length; pair++) {
      const own = weights[pair] * squashed(ours[nexts[pair]] - ours[cells[pair]]);
      if (Number.isNaN(own)) continue;
      products += own * steps[pair];
      ourSquares += own * own;
    }
    return products / (Math.sqrt(ourSquares * theirSquares) || 1);
  };
}

/** Backward warping. A cell that the keyframe does not show becomes NaN. */
function warp(keyframe: Keyframe, fineness: Fineness, camera: Camera, grid: MaskedPicture, cells: Float32Array): void {
  const { width, height } = grid.picture;
  const { side } = LEVELS[fineness];
  const { camera: own, inverseDepth } = keyframe;
  const plane = keyframe.planes[fineness];
  // In the keyframe's view, scaled so that its picture runs from −1/2 to 1/2, with y downwards.
  const zoom = 0.5 / Math.tan(own.fov / 2);
  const inView = (vector: ArrayLike<number>, length: number = 1): number[] =>
    [zoom, -zoom, 1].map((scale, axis) => length * scale * vec3.dot(vector, [own.right, own.up, own.forward][axis]));
  const pitch = (2 * Math.tan(camera.fov / 2)) / width;
  const [[rx, ry, rz], [dx, dy, dz]] = [inView(camera.right, pitch), inView(camera.up, -pitch)];
  const [[fx, fy, fz], [ex, ey, ez]] = [inView(camera.forward), inView(vec3.subtract(camera.eye, own.eye))];
  const rounds = ex || ey || ez ? DEPTH_ROUNDS : 0;
  const centre = side / 2 - (1 - side / SIDE) / 2;
  for (let cell = 0; cell < cells.length; cell++) {
    if (grid.mask[cell]) continue;
    const across = (cell % width) - width / 2;
    const down = ((cell / width) | 0) - height / 2;
    const rayX = fx + across * rx + down * dx;
    const rayY = fy + across * ry + down * dy;
    const rayZ = fz + across * rz + down * dz;
    let z = rayZ;
    let x = rayX / z;
    let y = rayY / z;
    for (let round = 0; round < rounds && z > 0 && Math.abs(x) < 0.5 && Math.abs(y) < 0.5; round++) {
      const seen = inverseDepth[(((y + 0.5) * SIDE) | 0) * SIDE + (((x + 0.5) * SIDE) | 0)];
      const nearness = (seen * rayZ) / (1 - seen * ez);
      z = rayZ + nearness * ez;
      x = (rayX + nearness * ex) / z;
      y = (rayY + nearness * ey) / z;
    }
    x = x * side + centre;
    y = y * side + centre;
    if (!(z > 0 && x >= 0 && y >= 0 && x < side - 1 && y < side - 1)) {
      cells[cell] = Number.NaN;
      continue;
    }
    const at = (y | 0) * side + (x | 0);
    const upper = plane[at] + (x - (x | 0)) * (plane[at + 1] - plane[at]);
    const lower = plane[at + side] + (x - (x | 0)) * (plane[at + side + 1] - plane[at + side]);
    cells[cell] = upper + (y - (y | 0)) * (lower - upper);
  }
}
