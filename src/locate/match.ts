/** Holds a drawn guess to the screenshot: how well their detail agrees, and the camera that would agree better. */

import { largestBy, mostOf, remember, sumOf } from '../core/collections.ts';
import { clamp } from '../core/math.ts';
import {
  type Alignment,
  align,
  type DetailPyramid,
  detailPyramidOf,
  type FlowField,
  projectFlow,
  sumOfFlows,
} from '../explain/fit/align.ts';
import { imageJacobian } from '../explain/fit/motion.ts';
import { HUD_MASKS, type HudMaskName } from '../game/hud.ts';
import { correctCamera, RADIANS_PER_DEGREE } from '../game/sample/corrections.ts';
import type { Mask } from '../image/mask.ts';
import type { CameraGuess, DrawnGuess } from './drawer.ts';
import { inpainted, type MaskedPicture, withHud } from './target.ts';

/** About this many points are aligned, in at most this many steps on each level. */
const POINTS = 1500;
const MAX_STEPS = 25;
/** The shares of the picture, from the furthest, that are aligned in turn. */
const FAR_SHARES = [0.35, 0.65, 1];
/** Clouds and stars move, so the sky is left out, but for this many pixels above the skyline. */
const SKYLINE_PIXELS = 2;
/** The picture is cut by depth into so many bands with equal amounts of detail. */
const DEPTH_BANDS = 3;
const DEPTH_SLICES = { count: 128, perOctave: 12 };
/** With less detail than this, as a mean square over the whole picture, too little is left to look at. Usual is 0.1. */
const MIN_DETAIL = 0.008;
/** A mask is grown by so many pixels, which is the reach of the filter that gives the detail. */
const MASK_MARGIN = 3;
/** A part of the screen is under the HUD if it agrees by less than this share of what the best part does. */
const HUD_AGREEMENT = 0.4;
/** That best part has at least this share of the detail. */
const MIN_PART_SHARE = 0.05;

export interface Agreement {
  /** The normalised correlation of the detail: 1 for equal pictures, and near 0 for unrelated ones. */
  readonly score: number;
  /** The same in the worst band of depth. A camera that is a tile of ground off fits only near, and one a few steps off only far. */
  readonly weakestBand: number;
}

export interface DetailPair {
  readonly ours: DetailPyramid;
  readonly theirs: DetailPyramid;
  /** What says nothing of where the camera stands. */
  readonly mask: Mask;
}

const targetDetails = new WeakMap<MaskedPicture, Omit<DetailPair, 'ours'>>();

/** Both pictures lose the same parts, so that what is left of them is alike. */
export function detailPairOf(drawn: DrawnGuess, target: MaskedPicture): DetailPair {
  const { picture, inverseDepth, water } = drawn;
  const { theirs, mask } = remember(targetDetails, target, () => ({
    theirs: detailPyramidOf(inpainted(target)),
    mask: grown(target),
  }));
  const below = SKYLINE_PIXELS * picture.width;
  return {
    ours: detailPyramidOf(inpainted({ picture, mask: target.mask })),
    theirs,
    mask: mask.map(
      (isMasked, pixel) => isMasked | water[pixel] | Number(!inverseDepth[pixel] && !inverseDepth[pixel + below]),
    ),
  };
}

/** The edge of a filled part is the same in both pictures, wherever the camera stands, and must not count. */
function grown({ picture: { width }, mask }: MaskedPicture): Mask {
  const steps = [1, -1, width, -width].map((step) => step * MASK_MARGIN);
  return mask.map((isMasked, pixel) => isMasked || Number(steps.some((step) => mask[pixel + step])));
}

interface Sums {
  both: number;
  ours: number;
  theirs: number;
}

/** The sums of products of the detail, for each of so many parts of the picture. */
function sumsBy(pair: DetailPair, count: number, partOf: (pixel: number) => number): Sums[] {
  const [ours, theirs] = [pair.ours[0].values, pair.theirs[0].values];
  const parts = Array.from({ length: count }, () => ({ both: 0, ours: 0, theirs: 0 }));
  for (let pixel = 0; pixel < ours.length; pixel++) {
    if (pair.mask[pixel]) continue;
    const part = parts[partOf(pixel)];
    part.both += ours[pixel] * theirs[pixel];
    part.ours += ours[pixel] * ours[pixel];
    part.theirs += theirs[pixel] * theirs[pixel];
  }
  return parts;
}

function correlationOf(parts: readonly Sums[]): number {
  const [both, ours, theirs] = (['both', 'ours', 'theirs'] as const).map((name) => sumOf(parts, (part) => part[name]));
  return both / (Math.sqrt(ours * theirs) || 1);
}

export function agreementOf({ inverseDepth, picture }: DrawnGuess, pair: DetailPair): Agreement {
  // Narrow slices of depth, nearest first, save sorting the pixels. The skyline fits from many places, and is in no band.
  const above = (SKYLINE_PIXELS + 1) * picture.width;
  const [skyline, ...slices] = sumsBy(pair, DEPTH_SLICES.count, (pixel) =>
    inverseDepth[pixel] === 0 || inverseDepth[pixel - above] === 0
      ? 0
      : clamp(Math.floor(-DEPTH_SLICES.perOctave * Math.log2(inverseDepth[pixel])), 1, DEPTH_SLICES.count - 1),
  );
  const total = sumOf(slices, ({ ours }) => ours);
  if (total < MIN_DETAIL * inverseDepth.length) return { score: 0, weakestBand: 0 };
  const bands = Array.from({ length: DEPTH_BANDS }, (): Sums[] => []);
  let before = 0;
  for (const slice of slices.filter(({ ours }) => ours > 0)) {
    bands[Math.floor((DEPTH_BANDS * (before + slice.ours / 2)) / total)]?.push(slice);
    before += slice.ours;
  }
  const filled = bands.filter(({ length }) => length > 0);
  return { score: correlationOf([skyline, ...slices]), weakestBand: Math.min(...filled.map(correlationOf)) };
}

/** How an alignment may change the camera. `levels` of the pyramid count from the finest, and more reach further. */
export interface AlignmentScope {
  readonly levels: number;
  readonly onlyTurns?: boolean;
  /** It starts from the best of many small moves. */
  readonly isShifted?: boolean;
  /** From a few steps off, near ground lies too far from its place to be aligned, and would only hold the camera back. */
  readonly isFarFirst?: boolean;
}

/** One direct alignment, and how many pixels it moves the picture by. */
export function aligned(
  drawn: DrawnGuess,
  { ours, theirs, mask }: DetailPair,
  { levels, onlyTurns, isFarFirst }: AlignmentScope,
): { guess: CameraGuess; pixels: number } {
  const { guess } = drawn;
  const motions = motionsOf(drawn).slice(0, onlyTurns ? 3 : 6);
  let amounts: readonly number[] = motions.map(() => 0);
  let points: Alignment['points'] = [];
  for (const limit of isFarFirst ? nearnessLimits(drawn, mask) : [Infinity]) {
    const tooNear = mask.map((isMasked, pixel) => isMasked | Number(drawn.inverseDepth[pixel] > limit));
    const options = { start: amounts, mask: tooNear, pointCount: POINTS, steps: MAX_STEPS, levels };
    ({ amounts, points } = align(ours, theirs, motions, options));
  }
  const { residual: pixels } = projectFlow(sumOfFlows(motions, amounts), [], points);
  if (!(pixels < drawn.picture.width / 2 && Math.hypot(...amounts) < guess.camera.far)) return { guess, pixels: 0 };
  const [yaw, pitch, roll] = amounts.map((radians) => radians / RADIANS_PER_DEGREE);
  const [right = 0, up = 0, ahead = 0] = amounts.slice(3);
  const camera = correctCamera(guess.camera, { turnCamera: [yaw, pitch, roll], moveCamera: [right, up, ahead] });
  return { guess: { ...guess, camera }, pixels };
}

function nearnessLimits({ inverseDepth }: DrawnGuess, mask: Mask): number[] {
  const sorted = inverseDepth.filter((_, pixel) => pixel % 7 === 0 && !mask[pixel]).sort();
  return FAR_SHARES.map((share) => sorted[Math.floor(share * sorted.length)] ?? Infinity);
}

/** For a radian of each turn and a unit of each move. The field of view is known. */
export function motionsOf({ picture, guess, inverseDepth }: DrawnGuess): FlowField[] {
  // An outline moves with what is in front, and so does the detail that it causes on either side.
  const nearnessAt = (pixel: number): number =>
    Math.max(
      inverseDepth[pixel],
      inverseDepth[pixel - 2],
      inverseDepth[pixel + 2],
      inverseDepth[pixel + 2 * picture.width],
    );
  return imageJacobian(picture, guess.camera.fov, 1, nearnessAt).slice(0, -1);
}

/** The layout of the HUD that covers most of what disagrees, and least of what agrees. Of equals, the plainest. */
export function hudOf(drawn: DrawnGuess, target: MaskedPicture): HudMaskName | null {
  const names = [null, ...HUD_MASKS.names.filter((name) => name !== 'briefing')];
  const masks = names.map((name) => withHud(target, name).mask);
  // Each part of the screen is numbered by the layouts that cover it, one bit for each.
  const parts = sumsBy(detailPairOf(drawn, target), 2 ** names.length, (pixel) =>
    masks.reduce((bits, mask, index) => bits | (mask[pixel] << index), 0),
  );
  const total = sumOf(parts, ({ ours }) => ours);
  const usual = mostOf(
    parts.filter(({ ours }) => ours >= MIN_PART_SHARE * total),
    (part) => correlationOf([part]),
  );
  const disagreementUnder = (index: number): number =>
    sumOf(parts, (part, bits) => ((bits >> index) & 1) * part.ours * (HUD_AGREEMENT * usual - correlationOf([part])));
  return names[largestBy([...names.keys()], disagreementUnder) ?? 0];
}
