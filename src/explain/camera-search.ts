/**
 * Finds the camera that the target was seen through. With each pixel's depth, a small change of the camera moves it by a
 * known amount, so one alignment of the pictures gives all seven numbers. The frame is then drawn with them, and aligned
 * again, until nothing is left to move.
 */
import { vec3 } from '../core/math.ts';
import type { Camera } from '../game/camera/camera.ts';
import { type CameraCorrection, correctCamera, RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import { joinMasks } from '../image/mask.ts';
import { resample } from '../image/resample.ts';
import { cameraClaim } from './claims.ts';
import {
  type Alignment,
  align,
  canAlign,
  type Detail,
  DOWN,
  detailOf,
  flowOf,
  imitate,
  type Motion,
  RIGHT,
  roughShift,
} from './fit/align.ts';
import type { Drawn } from './redraw.ts';
import { changeOf, type Hypothesis, inFramePlace, type Search, suppose } from './search.ts';

const POINTS = 4000;
const STEPS = 30;
const MOST_DRAWS = 6;
/** In pixels. A step that moves the picture less is not taken. */
const LEAST_FIRST_STEP = 0.09;
const LEAST_STEP = 0.005;
/** In pixels. Rounding a number may move the picture so far, and leaving it out so far. */
const ROUNDING = 0.01;
const NEEDLESS = 0.04;
/** A turn and a move can nearly cancel, so the first draws make do with as few numbers as come near. */
const SPARING_DRAWS = 3;
const ROUGHLY_NEEDLESS = 0.12;
/** Each further number must lower the mismatch by this share. */
const PRICE_OF_A_NUMBER = 0.05;
/** The detail must match this much better than before. */
const MOST_MISMATCH_KEPT = 0.85;
const MOST_MISMATCH = 0.45;

/** Turn right, up and clockwise in degrees; move right, up and ahead; widen in degrees. */
type Numbers = readonly number[];
const NONE: Numbers = [0, 0, 0, 0, 0, 0, 0];

export async function searchCamera(search: Search, now: Hypothesis): Promise<Hypothesis> {
  const { fit } = now;
  // A turn can always imitate half a pixel, and is the less likely cause of just that much.
  if (!canAlign(fit.expected) || fit.adjustments.shift?.every((pixels) => Math.abs(pixels) === 0.5)) return now;
  const { flip, shift: [right, down] = [0, 0] } = fit.adjustments;
  const { expected, mask } = inFramePlace({ ...fit, adjustments: { flip } }, fit.mask);
  const to = detailOf(expected);
  const others = now.claims.filter(({ kind }) => kind !== 'camera');
  const {
    turnCamera = [0, 0, 0],
    moveCamera = [0, 0, 0],
    widenCamera = 0,
  } = { ...search.redraw.given, ...changeOf(now.claims) };
  let numbers: Numbers = [...turnCamera, ...moveCamera, widenCamera];
  let { drawn } = now;
  const mirrors = drawn.mirrors();
  let shift = [right, flip ? -down : down];
  let best: { numbers: Numbers; cost: number } | undefined;
  let first: number | undefined;

  for (let draws = 0; ; draws++) {
    const from = detailOf(resample(drawn.picture, { blur: fit.adjustments.blur }));
    const motions = motionsOf(drawn);
    const options = { mask: joinMasks(mask, mirrors), pointCount: POINTS, steps: STEPS };
    const { mismatch } = align(from, to, [RIGHT, DOWN], { ...options, start: shift, levels: 1, steps: 0 });
    first ??= mismatch;
    const cost = mismatch * (1 + PRICE_OF_A_NUMBER * numbers.filter(Boolean).length);
    if (mismatch < MOST_MISMATCH_KEPT * first && cost < (best?.cost ?? Infinity)) best = { numbers, cost };
    if (draws === (best ? MOST_DRAWS : 2) || mismatch === 0 || !search.mayGoOn()) break;

    const step = stepOf(from, to, motions, draws === 0 ? roughShift(from, to).shift : shift, options);
    const next = simplified(
      composed(numbers, step.amounts),
      motions,
      step.points,
      (draws < SPARING_DRAWS ? ROUGHLY_NEEDLESS : NEEDLESS) + 0.2 * step.mismatch,
    );
    const moves = next.map((value, at) => value - numbers[at]);
    const pixels = imitate(flowOf(motions, moves), [], step.points).miss;
    const isFirstStep = draws === 0 && others.length === now.claims.length;
    const { fov } = drawn.camera;
    const isAstray =
      step.mismatch > MOST_MISMATCH || Math.abs(moves[6]) * RADIANS_PER_DEGREE > Math.min(fov, Math.PI - fov) / 2;
    if (isAstray || !(pixels >= (isFirstStep ? LEAST_FIRST_STEP : LEAST_STEP))) break;
    [numbers, shift] = [next, step.shift];
    drawn = await search.redraw.draw(changeOf([...others, cameraClaim(correctionOf(numbers, search))]));
  }
  return best ? suppose(search, [...others, cameraClaim(correctionOf(best.numbers, search))]) : now;
}

/** The change of the camera, and the whole pixels by which the picture is shifted besides. */
function stepOf(
  from: Detail,
  to: Detail,
  motions: readonly Motion[],
  roughly: readonly number[],
  options: Omit<Parameters<typeof align>[3], 'start'>,
): Alignment & { shift: number[] } {
  const { width, height } = from[0];
  const turns = [0, 1].map((axis) => roughly[axis] / motions[axis](width / 2, height / 2)[axis]);
  const plain = align(from, to, motions, { ...options, start: [...turns, ...NONE.slice(2)] });
  const shifted = align(from, to, [...motions, RIGHT, DOWN], { ...options, start: [...plain.amounts, 0, 0] });
  const shift = shifted.amounts.slice(-2).map(Math.round);
  if (shifted.mismatch > 0.95 * plain.mismatch || shift.every((pixels) => pixels === 0))
    return { ...plain, shift: [0, 0] };
  const rest = flowOf(
    [...motions, RIGHT, DOWN],
    shifted.amounts.map((amount, at) => amount - (shift[at - NONE.length] ?? 0)),
  );
  return { ...shifted, amounts: imitate(rest, motions, shifted.points).amounts, shift };
}

/** What one unit of each number does to a pixel. */
function motionsOf({ picture: { width, height }, camera, nearness }: Drawn): Motion[] {
  const focal = width / 2 / Math.tan(camera.fov / 2);
  const near = nearness();
  const degree = RADIANS_PER_DEGREE;
  // x and y run right and down from the centre, in focal lengths.
  const motions: ((x: number, y: number, nearness: number) => [number, number])[] = [
    (x, y) => [-degree * (1 + x * x), -degree * x * y],
    (x, y) => [degree * x * y, degree * (1 + y * y)],
    (x, y) => [degree * y, -degree * x],
    (_x, _y, nearness) => [-nearness, 0],
    (_x, _y, nearness) => [0, nearness],
    (x, y, nearness) => [x * nearness, y * nearness],
    (x, y) => [(-degree * x) / Math.sin(camera.fov), (-degree * y) / Math.sin(camera.fov)],
  ];
  return motions.map((motion) => (x, y) => {
    const move = motion((x - width / 2) / focal, (y - height / 2) / focal, near[Math.floor(y) * width + Math.floor(x)]);
    return [focal * move[0], focal * move[1]];
  });
}

/** The one correction that does what `first` and then `second` do. */
function composed(first: Numbers, second: Numbers): Numbers {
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

/** Sets to 0 each number whose work the others can do, and rounds the rest as far as does not show. */
function simplified(
  numbers: Numbers,
  motions: readonly Motion[],
  points: Alignment['points'],
  mostMiss: number,
): Numbers {
  const flow = flowOf(motions, numbers);
  const imitated = (kept: readonly number[]): { kept: readonly number[]; amounts: number[]; miss: number } => ({
    kept,
    ...imitate(
      flow,
      kept.map((at) => motions[at]),
      points,
    ),
  });
  let best = imitated([...NONE.keys()]);
  while (best.kept.length > 0) {
    const [fewer] = best.kept
      .map((dropped) => imitated(best.kept.filter((at) => at !== dropped)))
      .sort((a, b) => a.miss - b.miss);
    if (fewer.miss > mostMiss) break;
    best = fewer;
  }
  return NONE.map((_, at) => {
    const amount = best.amounts[best.kept.indexOf(at)] ?? 0;
    const pixelsPerUnit = imitate(motions[at], [], points).miss;
    const roundings = [1, 2, 3, 4].map((decimals) => Number(amount.toFixed(decimals)) + 0);
    return roundings.find((rounded) => Math.abs(rounded - amount) * pixelsPerUnit < ROUNDING) ?? roundings[3];
  });
}

/** Leaves out what is 0, unless the case itself sets it. */
function correctionOf(
  [yaw, pitch, roll, x, y, z, widenCamera]: Numbers,
  { redraw: { given } }: Search,
): CameraCorrection {
  return {
    ...((yaw || pitch || roll || given.turnCamera) && { turnCamera: [yaw, pitch, roll] }),
    ...((x || y || z || given.moveCamera) && { moveCamera: [x, y, z] }),
    ...((widenCamera || given.widenCamera) && { widenCamera }),
  };
}
