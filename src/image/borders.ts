/** The straight lines at which a frame ends and a bar or a window's border begins. */
import { ascending, largestBy, mostOf } from '../core/collections.ts';
import { lumaAt } from './luma.ts';
import { type Picture, type Rect, wholeOf } from './picture.ts';

/** 0 for x, which upright lines divide, and 1 for y. It is also the index of that coordinate in a `Rect`. */
export type Axis = 0 | 1;

/** Points that are looked at along a line. */
const SAMPLES = 128;
/** A window on a desktop has to be told from a task bar and from other windows. The search grows with the fourth power of this. */
const MAX_LINES = 8;
/** The bevels of one border lie within this share of the frame's side of each other, or within `MIN_REACH` pixels. */
const REACH = 0.015;
const MIN_REACH = 8;
/** Differences up to this many levels are noise. */
const FLAT_LEVELS = 2;
/** A line steps along this share of its length. In a texture, about a fifth of the points pass for a step. */
const MIN_STEP_SHARE = 0.5;
/** Compression and scaling put echoes beside a line, which step by less than this share of it. */
const RINGING = 0.25;
/** Beside a bar or border, this share of the points is even along the line, also in a JPEG. */
const MIN_FLAT_SHARE = 0.6;

/** In brightness, since compression smears colour. Two pixels are each given across and along the lines of an axis. */
type Difference = (across: number, along: number, otherAcross: number, otherAlong: number) => number;

function differenceOn({ width, height, pixels }: Picture, axis: Axis): Difference {
  const [acrossBytes, alongBytes] = axis === 0 ? [4, 4 * width] : [4 * width, 4];
  const last = (axis === 0 ? width : height) - 1;
  return (across, along, otherAcross, otherAlong) => {
    const a = Math.min(Math.max(across, 0), last) * acrossBytes + along * alongBytes;
    const b = Math.min(Math.max(otherAcross, 0), last) * acrossBytes + otherAlong * alongBytes;
    return Math.abs(lumaAt(pixels, a) - lumaAt(pixels, b));
  };
}

/** Over points along a rectangle's side. Each has a next pixel within the side. */
function meanAlong(rect: Rect, axis: Axis, valueAt: (along: number) => number | boolean): number {
  const [start, length] = [rect[1 - axis], rect[3 - axis] - 1];
  let sum = 0;
  for (let sample = 0; sample < SAMPLES; sample++)
    sum += Number(valueAt(start + Math.floor(((sample + 0.5) * length) / SAMPLES)));
  return sum / SAMPLES;
}

/**
 * The step across a line at each point. It is 0 unless the outer side is even there, and the next step inwards is smaller.
 *
 * @param at the line lies between the pixels `at - 1` and `at`
 * @param inward the direction in which the frame would lie
 */
function sharpSteps(difference: Difference, at: number, inward: 1 | -1): (along: number) => number {
  const [outer, inner] = inward > 0 ? [at - 1, at] : [at, at - 1];
  return (along) => {
    const step = difference(outer, along, inner, along);
    const isSharp =
      step > FLAT_LEVELS &&
      step > difference(inner, along, inner + inward, along) &&
      step > 3 * difference(outer, along, outer, along + 1);
    return isSharp ? step : 0;
  };
}

const lengthOf = ({ width, height }: Picture, axis: Axis): number => (axis === 0 ? width : height);

const reachOf = (length: number): number => Math.min(Math.max(MIN_REACH, Math.round(REACH * length)), length >> 3);

/** The picture's own two edges and its strongest lines, one for each border, in ascending order. */
export function linesIn(picture: Picture, axis: Axis): number[] {
  const [difference, length] = [differenceOn(picture, axis), lengthOf(picture, axis)];
  const whole = wholeOf(picture);
  let left = Array.from({ length: length - 1 }, (_, index) => {
    const at = index + 1;
    const [rising, falling] = [sharpSteps(difference, at, 1), sharpSteps(difference, at, -1)];
    return { at, strength: meanAlong(whole, axis, (along) => Math.sqrt(Math.max(rising(along), falling(along)))) };
  });
  const lines = [0, length];
  for (let count = 0; count < MAX_LINES; count++) {
    const strongest = largestBy(left, ({ strength }) => strength);
    if (!strongest?.strength) break;
    lines.push(strongest.at);
    left = left.filter(({ at }) => Math.abs(at - strongest.at) > reachOf(length) / 2);
  }
  return lines.sort(ascending);
}

/** What lies near one side of a rectangle. */
export interface Border {
  /** The innermost first, since a border is made of several. The picture's own edge counts as one. */
  readonly lines: readonly number[];
  /** No line, and the scene goes on beyond it. A night sky beside a bar shows no line either, but the bar is even. */
  readonly isOpen: boolean;
}

/** Left, top, right and bottom. */
export function bordersOf(picture: Picture, rect: Rect): Border[] {
  return ([1, -1] as const).flatMap((inward) =>
    ([0, 1] as const).map((axis): Border => {
      const [difference, length] = [differenceOn(picture, axis), lengthOf(picture, axis)];
      const side = inward > 0 ? rect[axis] : rect[axis] + rect[axis + 2];
      const reach = reachOf(rect[axis + 2]);
      const places = Array.from({ length: 2 * reach + 1 }, (_, index) => side + inward * (reach - index));
      const stepAt = (at: number): number => meanAlong(rect, axis, (along) => difference(at - 1, along, at, along));
      const minStep = RINGING * mostOf(places, stepAt);
      const lines = places.filter((at) => {
        if (at <= 0 || at >= length) return at === (inward > 0 ? 0 : length);
        const steps = sharpSteps(difference, at, inward);
        return stepAt(at) >= minStep && meanAlong(rect, axis, (along) => steps(along) > 0) >= MIN_STEP_SHARE;
      });
      const beyond = side - inward * reach;
      const flat = meanAlong(rect, axis, (along) => difference(beyond, along, beyond, along + 1) <= FLAT_LEVELS);
      return { lines: lines.slice(0, MAX_LINES), isOpen: lines.length === 0 && flat < MIN_FLAT_SHARE };
    }),
  );
}
