/**
 * Finds the camera that the target was seen through. With each pixel's depth, a small change of the camera moves it by a
 * known amount, so one alignment of the pictures gives all seven parameters. The frame is then drawn with them, and aligned
 * again, until nothing is left to move.
 */

import { vec3 } from '../core/math.ts';
import type { Camera } from '../game/camera/camera.ts';
import { type CameraCorrection, correctCamera, RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import { joinMasks } from '../image/mask.ts';
import { resample } from '../image/resample.ts';
import { bestStart } from './camera-starts.ts';
import { type Claim, directionsText } from './claims.ts';
import {
  type Alignment,
  align,
  canAlign,
  coarseShift,
  type DetailPyramid,
  DOWN,
  detailPyramidOf,
  type FlowField,
  projectFlow,
  RIGHT,
  sumOfFlows,
} from './fit/align.ts';
import { imageJacobian } from './fit/motion.ts';
import { toDecimals } from './fit/numbers.ts';
import { remainderOf } from './noise.ts';
import type { Trial } from './redraw.ts';
import {
  alignmentOf,
  changeOf,
  evaluate,
  type Hypothesis,
  hasCamera,
  inFrameCoordinates,
  isExplained,
  isSupported,
  type SearchContext,
} from './search.ts';

/** About this many points are aligned, in at most this many Gauss-Newton steps on each level. */
const POINTS = 4000;
const MAX_STEPS = 30;
/** The search ends after this many draws, or after the smaller number if none has been better yet. */
const MAX_DRAWS = 6;
const MAX_FRUITLESS_DRAWS = 2;
/** The camera is taken to be right if the first correction moves the picture by less than this. */
const MIN_FIRST_STEP_PIXELS = 0.09;
/** The search has converged when a later one moves it by less than this. */
const MIN_STEP_PIXELS = 0.005;
/** Rounding a parameter may move the picture by this much. */
const MAX_ROUNDING_PIXELS = 0.01;
/** Parameters are dropped for as long as the others reproduce the motion to within this. */
const ELIMINATION = {
  pixels: 0.04,
  /** A turn and a move can nearly cancel, so the first few draws drop parameters more readily. */
  earlyDraws: 3,
  earlyPixels: 0.12,
  /** A poor match is measured less precisely. */
  pixelsPerMismatch: 0.2,
};
/** Each parameter must lower the mismatch by this share. */
const PARAMETER_PENALTY = 0.05;
/** A camera is better only if it leaves less than this share of the first mismatch. */
const MAX_MISMATCH_RATIO = 0.85;
/** A shift of the picture is fitted beside the camera only if it leaves at most this share of the mismatch. */
const MAX_MISMATCH_RATIO_OF_SHIFT = 0.95;
/** A camera must remove this share of the error that a shift by half a pixel each way leaves. */
const MIN_GAIN_OVER_HALF_PIXEL = 0.3;
/** With a higher mismatch, the alignment has diverged. */
const MAX_MISMATCH = 0.45;

/** With less than this share of the picture aligned, other starts are tried. */
const SETTLED_SHARE = 0.75;
/** Of many far starts, some align a few cells by chance, but not this share. */
const MIN_SHARE_OF_A_LEAP = 0.5;
/** Turns right and up, in fields of view, at which a lost camera is looked for. The best few starts are followed. */
const WIDE_TURNS = [
  [0.22, 0],
  [-0.22, 0],
  [0.45, 0],
  [-0.45, 0],
  [0, 0.16],
  [0, -0.16],
];
const WIDE_STARTS_FOLLOWED = 3;
const DRAWS_AFTER_A_LEAP = 2;

/** Turn right, up and clockwise in degrees; move right, up and ahead; widen in degrees. */
type CameraParameters = readonly number[];
const NONE: CameraParameters = [0, 0, 0, 0, 0, 0, 0];

/** Starts where the camera stands and, if that leaves the pictures apart, from places and directions further off. */
export async function searchCamera(search: SearchContext, now: Hypothesis): Promise<Hypothesis> {
  const { fit } = now;
  // A turn can always mimic a shift by half a pixel each way, but another convention of pixel centres is likelier.
  const isHalfPixel = fit.adjustments.shift?.every((pixels) => Math.abs(pixels) === 0.5);
  if (!canAlign(fit.expected) || (isHalfPixel && (isExplained(now) || remainderOf(fit).noiseName))) return now;
  let best = await descend(search, now);
  if (isHalfPixel && !isSupported(now, best, MIN_GAIN_OVER_HALF_PIXEL)) return now;
  const startFrom = async (
    turn: CameraParameters,
  ): Promise<{ leap: CameraParameters; mismatch: number; inPlace: number }> => {
    const trial = await drawWith(search, now, composed(parametersOf(search, now), turn));
    const [from, to] = [trial.picture, resample(fit.expected, { flip: fit.adjustments.flip })].map(detailPyramidOf);
    const { amounts, ...start } = bestStart(from, to, motionsOf(trial).slice(0, -1), trial.inverseDepth());
    return { ...start, leap: composed(turn, [...amounts, 0]) };
  };
  const tryLeap = async (leap: CameraParameters): Promise<void> => {
    const next = await descend(search, now, leap);
    if (alignmentOf(next).share > Math.max(alignmentOf(best).share, MIN_SHARE_OF_A_LEAP)) best = next;
  };
  if (alignmentOf(best).share < SETTLED_SHARE) {
    const { leap, mismatch, inPlace } = await startFrom(NONE);
    if (mismatch < MAX_MISMATCH_RATIO * inPlace) await tryLeap(leap);
  }
  const isLost = (): boolean => !alignmentOf(best).linesUp || (best !== now && alignmentOf(best).share < SETTLED_SHARE);
  if (isLost()) {
    const degrees = now.trial.camera.fov / RADIANS_PER_DEGREE;
    const starts: Awaited<ReturnType<typeof startFrom>>[] = [];
    for (const [right, up] of WIDE_TURNS)
      starts.push(await startFrom([right * degrees, up * degrees, ...NONE.slice(2)]));
    for (const { leap } of starts.sort((a, b) => a.mismatch - b.mismatch).slice(0, WIDE_STARTS_FOLLOWED))
      if (isLost()) await tryLeap(leap);
  }
  return best;
}

/** The camera from which all objects seem to have moved by this much in the world, or `now` if there is none. */
export function cameraForMove(search: SearchContext, now: Hypothesis, by: readonly number[]): Promise<Hypothesis> {
  const { right, up, forward } = now.trial.camera;
  const move = [right, up, forward].map((axis) => -vec3.dot(axis, by));
  return descend(search, now, [0, 0, 0, ...move, 0]);
}

function parametersOf({ redraw }: SearchContext, { claims }: Hypothesis): CameraParameters {
  const { turnCamera = [0, 0, 0], moveCamera = [0, 0, 0], widenCamera = 0 } = { ...redraw.given, ...changeOf(claims) };
  return [...turnCamera, ...moveCamera, widenCamera];
}

function claimsWith(search: SearchContext, { claims }: Hypothesis, parameters: CameraParameters): Claim[] {
  return [...claims.filter(({ kind }) => kind !== 'camera'), cameraClaim(correctionOf(parameters, search))];
}

function drawWith(search: SearchContext, now: Hypothesis, parameters: CameraParameters): Promise<Trial> | Trial {
  const isSame = parametersOf(search, now).every((value, at) => Math.abs(value - parameters[at]) < 1e-6);
  return isSame ? now.trial : search.redraw.draw(changeOf(claimsWith(search, now, parameters)));
}

/** @param leap the first step, if that is not to come from the alignment */
async function descend(search: SearchContext, now: Hypothesis, leap?: CameraParameters): Promise<Hypothesis> {
  const { fit } = now;
  const { flip, shift: [right, down] = [0, 0] } = fit.adjustments;
  const { expected, mask } = inFrameCoordinates({ ...fit, adjustments: { flip } }, fit.mask);
  const to = detailPyramidOf(expected);
  let parameters = parametersOf(search, now);
  let { trial } = now;
  let reflectionMask = trial.clues?.reflections();
  let shift = [right, flip ? -down : down];
  let best: { parameters: CameraParameters; cost: number } | undefined;
  let first: number | undefined;

  for (let draws = 0; ; draws++) {
    const from = detailPyramidOf(resample(trial.picture, { blur: fit.adjustments.blur }));
    const motions = motionsOf(trial);
    const options = { mask: joinMasks(mask, reflectionMask), pointCount: POINTS, steps: MAX_STEPS };
    const { mismatch } = align(from, to, [RIGHT, DOWN], { ...options, start: shift, levels: 1, steps: 0 });
    first ??= mismatch;
    const cost = mismatch * (1 + PARAMETER_PENALTY * parameters.filter(Boolean).length);
    if (mismatch < MAX_MISMATCH_RATIO * first && cost < (best?.cost ?? Infinity)) best = { parameters, cost };
    const maxDraws = (best ? MAX_DRAWS : MAX_FRUITLESS_DRAWS) + (leap ? DRAWS_AFTER_A_LEAP : 0);
    if (draws === maxDraws || mismatch === 0 || !search.hasBudget()) break;
    if (leap && draws === 0) {
      [parameters, shift] = [composed(parameters, leap).map((value) => toDecimals(value, 2)), [0, 0]];
      trial = await drawWith(search, now, parameters);
      reflectionMask = trial.clues?.reflections();
      continue;
    }

    const step = stepOf(from, to, motions, draws === 0 ? coarseShift(from, to).shift : shift, options);
    const next = simplified(
      composed(parameters, step.amounts),
      motions,
      step.points,
      (draws < ELIMINATION.earlyDraws ? ELIMINATION.earlyPixels : ELIMINATION.pixels) +
        ELIMINATION.pixelsPerMismatch * step.mismatch,
    );
    const moves = next.map((value, at) => value - parameters[at]);
    const pixels = projectFlow(sumOfFlows(motions, moves), [], step.points).residual;
    const isFirstStep = draws === 0 && !hasCamera(now);
    const { fov } = trial.camera;
    const hasDiverged =
      step.mismatch > MAX_MISMATCH || Math.abs(moves[6]) * RADIANS_PER_DEGREE > Math.min(fov, Math.PI - fov) / 2;
    if (hasDiverged || !(pixels >= (isFirstStep ? MIN_FIRST_STEP_PIXELS : MIN_STEP_PIXELS))) break;
    [parameters, shift] = [next, step.shift];
    trial = await search.redraw.draw(changeOf(claimsWith(search, now, parameters)));
  }
  return best ? evaluate(search, claimsWith(search, now, best.parameters)) : now;
}

/** The change of the camera, and the whole pixels by which the picture is shifted besides. */
function stepOf(
  from: DetailPyramid,
  to: DetailPyramid,
  motions: readonly FlowField[],
  coarse: readonly number[],
  options: Omit<Parameters<typeof align>[3], 'start'>,
): Alignment & { shift: number[] } {
  const { width, height } = from[0];
  const turns = [0, 1].map((axis) => coarse[axis] / motions[axis](width / 2, height / 2)[axis]);
  const plain = align(from, to, motions, { ...options, start: [...turns, ...NONE.slice(2)] });
  const shifted = align(from, to, [...motions, RIGHT, DOWN], { ...options, start: [...plain.amounts, 0, 0] });
  const shift = shifted.amounts.slice(-2).map(Math.round);
  if (shifted.mismatch > MAX_MISMATCH_RATIO_OF_SHIFT * plain.mismatch || shift.every((pixels) => pixels === 0))
    return { ...plain, shift: [0, 0] };
  const rest = sumOfFlows(
    [...motions, RIGHT, DOWN],
    shifted.amounts.map((amount, at) => amount - (shift[at - NONE.length] ?? 0)),
  );
  return { ...shifted, amounts: projectFlow(rest, motions, shifted.points).amounts, shift };
}

function motionsOf({ picture, camera, inverseDepth }: Trial): FlowField[] {
  const near = inverseDepth();
  return imageJacobian(picture, camera.fov, RADIANS_PER_DEGREE, (pixel) => near[pixel]);
}

/** The one correction that does what `first` and then `second` do. */
function composed(first: CameraParameters, second: CameraParameters): CameraParameters {
  const plain: Camera = {
    eye: [0, 0, 0],
    right: [1, 0, 0],
    up: [0, 1, 0],
    forward: [0, 0, 1],
    near: 1,
    far: 2,
    fov: 1,
  };
  const { eye, forward, right, up } = [first, second].reduce(
    (camera, [yaw, pitch, roll, x, y, z]) =>
      correctCamera(camera, { turnCamera: [yaw, pitch, roll], moveCamera: [x, y, z] }),
    plain,
  );
  const turns = [
    Math.atan2(forward[0], forward[2]),
    Math.asin(forward[1] / vec3.length(forward)),
    Math.atan2(-right[1], up[1]),
  ];
  return [...turns.map((radians) => radians / RADIANS_PER_DEGREE), ...eye, first[6] + second[6]];
}

/** Backward elimination: sets to 0 each parameter that the others can stand in for, and rounds the rest as far as does not show. */
function simplified(
  parameters: CameraParameters,
  motions: readonly FlowField[],
  points: Alignment['points'],
  maxResidual: number,
): CameraParameters {
  const flow = sumOfFlows(motions, parameters);
  const projected = (kept: readonly number[]): { kept: readonly number[]; amounts: number[]; residual: number } => ({
    kept,
    ...projectFlow(
      flow,
      kept.map((at) => motions[at]),
      points,
    ),
  });
  let best = projected([...NONE.keys()]);
  while (best.kept.length > 0) {
    const [fewer] = best.kept
      .map((dropped) => projected(best.kept.filter((at) => at !== dropped)))
      .sort((a, b) => a.residual - b.residual);
    if (fewer.residual > maxResidual) break;
    best = fewer;
  }
  return NONE.map((_, at) => {
    const amount = best.amounts[best.kept.indexOf(at)] ?? 0;
    const pixelsPerUnit = projectFlow(motions[at], [], points).residual;
    const roundings = [1, 2, 3, 4].map((decimals) => toDecimals(amount, decimals));
    return (
      roundings.find((rounded) => Math.abs(rounded - amount) * pixelsPerUnit < MAX_ROUNDING_PIXELS) ?? roundings[3]
    );
  });
}

/** Leaves out what is 0, unless the case itself sets it. */
function correctionOf(
  [yaw, pitch, roll, x, y, z, widenCamera]: CameraParameters,
  { redraw: { given } }: SearchContext,
): CameraCorrection {
  return {
    ...((yaw || pitch || roll || given.turnCamera) && { turnCamera: [yaw, pitch, roll] }),
    ...((x || y || z || given.moveCamera) && { moveCamera: [x, y, z] }),
    ...((widenCamera || given.widenCamera) && { widenCamera }),
  };
}

function cameraClaim(change: CameraCorrection): Claim {
  const { turnCamera = [], moveCamera = [], widenCamera = 0 } = change;
  const parts = [
    ['was turned', directionsText(turnCamera, ['right', 'left', 'up', 'down', 'clockwise', 'anticlockwise'], '°')],
    [
      'stood',
      directionsText(moveCamera, ['to the right', 'to the left', 'higher', 'lower', 'ahead', 'behind'], ' units'),
    ],
    ['had a field of view', directionsText([widenCamera], ['wider', 'narrower'], '°')],
  ].flatMap(([verb, directions]) => (directions ? `${verb} ${directions}` : []));
  return {
    kind: 'camera',
    change,
    text: (picture) => `${picture}'s camera ${parts.join('; it ') || 'needs no correction'}`,
  };
}
