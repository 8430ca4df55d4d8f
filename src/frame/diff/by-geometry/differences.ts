/** What differs between paired triangles, in users' words. */
import { groupBy, remember } from '../../../core/collections.ts';
import { transformPoint, vec3 } from '../../../core/math.ts';
import { levelsText, numberText, percentText } from '../../../core/wording.ts';
import { sizeText } from '../../../image/picture.ts';
import type { CameraFacts, DescribedFrame } from '../../dump.ts';
import type { Draw, Frame } from '../../frame.ts';
import { frameOmits, isDrawList, titleOf } from '../../unstated.ts';
import { bothText, type DrawComparison, onOrOff } from './compare-draws.ts';
import { type DrawMove, isScaled, isTurned } from './moves.ts';
import type { PairedTarget } from './pair-target.ts';
import { Link, UV_FLIPS, UV_TOLERANCE, type VertexDifference } from './pairs.ts';
import { centerOf } from './pieces.ts';

export const DRAW_DIFFERENCE_KINDS = ['state', 'texture', 'placement', 'vertex-colour', 'missing', 'extra'] as const;

export interface ObjectDifference {
  /** As our dump's `source.object`. Null for the frame as a whole, and for what only their frame draws. */
  readonly object: string | null;
  readonly kind: (typeof DRAW_DIFFERENCE_KINDS)[number];
  /** It does not repeat the object's name. */
  readonly text: string;
}

/** Keeps the first text for each object, kind and cause. */
export type DifferenceSink = (difference: ObjectDifference, cause: string) => void;

/** Two programs that round alike can still be a level apart, and one more where they interpolate. */
const COLOR_TOLERANCE = { corners: 1, pixel: 2.5 } as const;
/** A triangle that is smaller than this may be paired with its neighbour, and shows nothing. */
const MIN_AREA = 0.01;
/** Colours are called darker or brighter when this share of their change goes one way. */
const MIN_ONE_WAY_SHARE = 0.9;
/** In pixels. A smaller shift of the whole picture is what snapping vertices to a sixteenth leaves. */
const MIN_SCREEN_SHIFT = 0.1;
/** A shorter move would be printed as zeros. */
const MIN_MOVE = 0.01;
/** In radians: about a tenth of a pixel on a screen of 1,280. A camera that differs by less is the same. */
const MIN_CAMERA_ANGLE = 1e-4;

type Measure = 'uv' | 'diffuse' | 'opacity' | 'specular' | 'fog';
const COLOR_MEASURES = ['diffuse', 'opacity', 'specular', 'fog'] as const;

/** Over the triangles of an object that differ in one measure. */
interface Spread {
  count: number;
  largest: number;
  ourSum: number;
  theirSum: number;
  differenceSum: number;
  /** As in `VertexDifference`. */
  flips: number;
}

interface ObjectSpreads {
  count: number;
  readonly spreads: Map<Measure, Spread>;
}

export function reportPairs({ pairs, title }: PairedTarget, report: DifferenceSink): void {
  const { ours, theirs, links, partners, orders } = pairs;
  const reported = new Set<DrawComparison>();
  const objects = new Map<string, ObjectSpreads>();
  for (let their = 0; their < theirs.count; their++) {
    const [link, our] = [links[their], partners[their]];
    if (link === Link.None || link === Link.Repeat) continue;
    const [isOursDrawn, isTheirsDrawn] = [ours.isDrawn(our), theirs.isDrawn(their)];
    if (!isTheirsDrawn && (!isOursDrawn || link === Link.Near)) continue;
    const comparison = pairs.comparisonOf(our, their);
    const [ourDraw, theirDraw] = [comparison.ours.draw, comparison.theirs.draw];
    const { object } = ourDraw.label;
    if (!reported.has(comparison))
      for (const { cause, ...rest } of comparison.causes) report({ object, ...rest }, cause);
    reported.add(comparison);
    if (link === Link.Near || Math.min(ours.areas[our], theirs.areas[their]) < MIN_AREA) continue;

    // A triangle that is seen from the side, or was moved, may face the other way on one side only.
    if (comparison.stated.cull && isOursDrawn !== isTheirsDrawn && link !== Link.Moved && ours.areas[our] >= 1) {
      const deed = isOursDrawn ? 'drops faces that we draw' : 'draws faces that we drop';
      report({ object, kind: 'state', text: `culling: ${title} ${deed}` }, 'culling');
    }
    const difference =
      link === Link.Piece
        ? pairs.differenceAtPixel(our, their, centerOf(theirs.outline(their)))
        : pairs.differenceAtCorners(our, their, orders[their]);
    const tolerance = link === Link.Piece ? COLOR_TOLERANCE.pixel : COLOR_TOLERANCE.corners;
    const ofObject = remember(objects, object, () => ({ count: 0, spreads: new Map() }));
    ofObject.count++;
    if (difference.uv > UV_TOLERANCE) widen(ofObject, 'uv', difference);
    for (const measure of COLOR_MEASURES) {
      if (difference[measure] <= tolerance) continue;
      const isSwitched =
        (measure === 'fog' || measure === 'specular') && ourDraw.pipeline[measure] !== theirDraw.pipeline[measure];
      if (!isSwitched) widen(ofObject, measure, difference);
      else report({ object, kind: 'state', text: switchText(title, measure, ourDraw, theirDraw) }, measure);
    }
    if (difference.isFogged && ourDraw.fogColor.some((byte, i) => Math.abs(byte - theirDraw.fogColor[i]) > 1)) {
      const [ourColor, theirColor] = [ourDraw, theirDraw].map(({ fogColor }) => `(${fogColor.join(', ')})`);
      report({ object, kind: 'state', text: bothText(title, 'fog colour', ourColor, theirColor) }, 'fog colour');
    }
  }
  for (const [object, { count, spreads }] of objects) {
    for (const [measure, spread] of spreads) {
      const share = spread.count < count ? `, on ${percentText(spread.count / count)} of its triangles` : '';
      const kind = measure === 'uv' ? 'texture' : 'vertex-colour';
      report({ object, kind, text: spreadText(title, measure, spread) + share }, measure);
    }
  }
}

function switchText(title: string, name: 'fog' | 'specular', ours: Draw, theirs: Draw): string {
  return bothText(
    title,
    name === 'fog' ? name : 'specular light',
    onOrOff(ours.pipeline[name]),
    onOrOff(theirs.pipeline[name]),
  );
}

function widen({ spreads }: ObjectSpreads, measure: Measure, difference: VertexDifference): void {
  const spread = remember(spreads, measure, () => ({
    count: 0,
    largest: 0,
    ourSum: 0,
    theirSum: 0,
    differenceSum: 0,
    flips: -1,
  }));
  spread.count++;
  spread.flips &= difference.flips;
  spread.largest = Math.max(spread.largest, difference[measure]);
  spread.ourSum += difference.ourSum;
  spread.theirSum += difference.theirSum;
  spread.differenceSum += difference.differenceSum;
}

function spreadText(
  title: string,
  measure: Measure,
  { largest, ourSum, theirSum, differenceSum, flips }: Spread,
): string {
  const flip = UV_FLIPS.find((_, bit) => flips & (1 << bit));
  if (measure === 'uv' && flip) return `texture coordinates are flipped in ${flip}`;
  if (measure === 'uv') return `texture coordinates differ by up to ${numberText(largest)}`;
  const amount = `by up to ${levelsText(largest)}`;
  if (measure === 'opacity') return `the vertices' opacity differs ${amount}`;
  if (measure === 'specular') return `the vertices' specular light differs ${amount}`;
  if (measure === 'fog') return `the vertices' share of fog differs ${amount}`;
  const change = theirSum - ourSum;
  if (ourSum === 0 || Math.abs(change) < MIN_ONE_WAY_SHARE * differenceSum) return `vertex colours differ ${amount}`;
  const way = change < 0 ? 'darker' : 'brighter';
  return `vertex colours are ${percentText(Math.abs(change) / ourSum)} ${way} in ${title}, ${amount}`;
}

export function reportMoves(
  { moves, pairs, isProjected, calibration, title }: PairedTarget,
  report: DifferenceSink,
): void {
  const { ours, links, partners } = pairs;
  const standing = new Set<string>();
  for (let their = 0; moves.length > 0 && their < links.length; their++) {
    if (links[their] === Link.Same) standing.add(ours.sourceOf(partners[their]).draw.label.object);
  }
  for (const [object, all] of groupBy(moves, ({ source }) => source.draw.label.object)) {
    const largest = all.reduce((most, move) => (move.distance > most.distance ? move : most));
    const others = all.length > 1 ? `, the farthest of ${all.length} parts that moved` : '';
    const part = standing.has(object) || others ? `${largest.source.draw.label.part} is ` : '';
    const unit = largest.source.isFlat ? 'pixel' : ours.worldFromScreen && 'unit';
    report({ object, kind: 'placement', text: `${part}${moveText(largest, unit)} in ${title}${others}` }, 'move');
  }
  const shift = [-calibration.shiftX, -calibration.shiftY];
  if (isProjected && Math.hypot(...shift) >= MIN_SCREEN_SHIFT) {
    const text = `${title}'s world lies ${vectorText(shift)} pixels from ours, as a whole`;
    report({ object: null, kind: 'placement', text }, 'shift');
  }
}

function vectorText(vector: readonly number[]): string {
  return `(${vector.map((value) => Number(value.toFixed(2)) + 0).join(', ')})`;
}

function degreesText(radians: number): string {
  return `${numberText((180 * radians) / Math.PI)}°`;
}

/** `unit` is null where neither frame has a world to measure in. */
function moveText(move: DrawMove, unit: string | null): string {
  const length = numberText(vec3.length(move.shift));
  const shift = vectorText(move.source.isFlat ? move.shift.slice(0, 2) : move.shift);
  const moved = unit ? `moved ${length} ${unit}${length === '1' ? '' : 's'}, by ${shift},` : 'moved';
  const changes = [
    ...(isTurned(move) ? [`turned by ${degreesText(move.angle)}`] : []),
    ...(isScaled(move) ? [`scaled by ${Number(move.scale.toFixed(3))}`] : []),
  ];
  // What turns or grows about its own origin has not moved, though its centre has.
  const origin = move.source.draw.world.slice(12, 15);
  const isInPlace =
    Math.min(vec3.length(move.shift), vec3.distance(transformPoint(move.matrix, origin), origin)) < MIN_MOVE;
  return [...(changes.length > 0 && isInPlace ? [] : [moved]), ...changes].join(' and ');
}

/** What belongs to no object. */
export function reportFrames(ours: DescribedFrame, theirs: DescribedFrame, report: DifferenceSink): void {
  const title = titleOf(isDrawList(theirs));
  const note = (what: string, textOf: (frame: Frame) => string | undefined): void => {
    const [ourValue, theirValue] = [textOf(ours.frame), textOf(theirs.frame)];
    if (!ourValue || !theirValue || ourValue === theirValue) return;
    report({ object: null, kind: 'state', text: bothText(title, what, ourValue, theirValue) }, what);
  };
  note("the frame's size", sizeText);
  if (!frameOmits(ours, 'device') && !frameOmits(theirs, 'device')) {
    note("the frame's colours", ({ colorFormat }) => colorFormat);
    note('depth', ({ depthBits }) => (depthBits === 16 ? '16 bits' : '24 bits or more'));
    note('the offscreen target', ({ offscreen }) => (offscreen ? sizeText(offscreen) : 'none'));
    note("the offscreen target's colours", ({ offscreen }) => offscreen?.colorFormat);
  }
  const changes = ours.facts.camera && theirs.facts.camera ? cameraChanges(ours.facts.camera, theirs.facts.camera) : [];
  if (changes.length > 0) {
    report({ object: null, kind: 'placement', text: `${title}'s camera ${changes.join(' and ')}` }, 'camera');
  }
}

function cameraChanges(ours: CameraFacts, theirs: CameraFacts): string[] {
  const shift = vec3.subtract(theirs.eye, ours.eye);
  const angle = Math.max(vec3.angle(ours.forward, theirs.forward), vec3.angle(ours.up, theirs.up));
  return [
    ...(vec3.length(shift) > MIN_MOVE ? [`stands ${vectorText([...shift])} from ours`] : []),
    ...(angle > MIN_CAMERA_ANGLE ? [`is turned by ${degreesText(angle)}`] : []),
    ...(Math.abs(ours.fov - theirs.fov) > MIN_CAMERA_ANGLE
      ? [`sees ${degreesText(theirs.fov)}, not ${degreesText(ours.fov)}`]
      : []),
  ];
}
