/** What only one of the two frames draws. */
import { remember, sumOf } from '../../../core/collections.ts';
import { countText, listText } from '../../../core/wording.ts';
import { type Rect, rectText } from '../../../image/picture.ts';
import { isInterfacePass } from '../../recorded.ts';
import { textureText } from './compare-draws.ts';
import type { DifferenceSink } from './differences.ts';
import type { PairedTarget } from './pair-target.ts';
import { Link, type TrianglePairs } from './pairs.ts';
import type { SourceDraw, Triangles } from './triangles.ts';

/** A draw of the recording's interface. We draw none, so it is no difference. */
export interface HudDraw {
  /** `hud` or `cockpit`. */
  readonly pass: string;
  /** As in the recording's dump, such as `call 3112`. */
  readonly part: string;
  /** The pixels around it. */
  readonly rect: Rect;
}

/** Of the triangles that are in view and face the camera. Pieces of one of ours count as one. */
export interface TriangleCounts {
  readonly ours: number;
  readonly theirs: number;
}

/** Programs disagree about slivers at the edge of the view or of a silhouette. Less than this, in all, is no finding. */
const MIN_PIXELS = 1;
/** A side of which less is found than this share of the other side was culled, but for slivers seen edge-on. */
const MAX_CULLED_SIDE_SHARE = 0.01;
/** In pixels. A corner that rounding puts this far past a whole coordinate still counts as on it. */
const BOUNDS_TOLERANCE = 1e-3;

class ObjectTally {
  ourCount = 0;
  isAnyFound = false;
  absent: number[] = [];
  readonly near: number[] = [];
  readonly repeats: number[] = [];
  readonly added: number[] = [];
  /** The pixels of two-sided triangles that were found: counter-clockwise, and clockwise. */
  readonly twoSidedAreas = [0, 0];
}

export function reportUnpaired(
  { pairs, moves, title }: PairedTarget,
  report: DifferenceSink,
): { hud: HudDraw[]; ourHud: HudDraw[]; counts: Map<string, TriangleCounts> } {
  const { ours, theirs } = pairs;
  const tallies = tallyOurs(pairs);
  const moved = new Set(moves.map(({ source }) => source.draw.label.object));
  const hud: HudDraw[] = [];
  const strangers = new Map<string, number[]>();
  for (const source of theirs.draws) {
    const { rest, objects } = tallyTheirs(pairs, source, tallies);
    const { pass, label } = source.draw;
    if (rest.length === 0) continue;
    if (isInterfacePass(pass)) {
      hud.push({ pass, part: label.part, rect: boundsOf(theirs, rest) });
      continue;
    }
    // What is left of a draw that is otherwise one object's belongs to that object.
    const [object] = objects.size === 1 ? objects : [];
    if (object !== undefined && moved.has(object)) continue;
    const list = object === undefined ? remember(strangers, kindText(source), () => []) : tallies.get(object)?.added;
    for (const their of rest) list?.push(their);
  }

  const counts = new Map<string, TriangleCounts>();
  for (const [object, tally] of tallies) {
    const { ourCount, absent, near, added, repeats } = tally;
    const theirCount = ourCount - absent.length + near.length + added.length;
    counts.set(object, { ours: ourCount, theirs: theirCount });
    const [lacks, adds] = [areaOf(ours, absent), areaOf(theirs, near) + areaOf(theirs, added)].map(
      (area) => area >= MIN_PIXELS,
    );
    if (near.length > 0 && (lacks || adds)) {
      const kind = theirCount < ourCount ? 'missing' : theirCount > ourCount ? 'extra' : 'placement';
      const hint = kind === 'placement' ? 'but in another shape' : 'as at another level of detail';
      report(
        {
          object,
          kind,
          text: `${title} draws ${countText(theirCount, 'triangle')} where we draw ${ourCount}, ${hint}`,
        },
        'shape',
      );
    } else {
      if (!tally.isAnyFound && near.length === 0 && absent.length > 0) {
        report({ object, kind: 'missing', text: `missing from ${title}` }, 'shape');
      } else if (lacks) {
        const parts = listText([...new Set(absent.map((our) => ours.sourceOf(our).draw.label.part))]);
        const text = `${absent.length} of its ${countText(ourCount, 'triangle')} in view are missing from ${title}: ${parts}`;
        report({ object, kind: 'missing', text }, 'shape');
      }
      if (adds) report({ object, kind: 'extra', text: `${title} adds ${whereText(theirs, added)}` }, 'shape');
    }
    if (areaOf(theirs, repeats) >= MIN_PIXELS) {
      report(
        { object, kind: 'extra', text: `${title} draws over it once more: ${whereText(theirs, repeats)}` },
        'repeat',
      );
    }
  }
  for (const [kind, triangles] of strangers) {
    if (areaOf(theirs, triangles) < MIN_PIXELS) continue;
    report({ object: null, kind: 'extra', text: `only ${title} draws ${whereText(theirs, triangles)}, ${kind}` }, kind);
  }
  return { hud, ourHud: ourHudOf(pairs), counts };
}

function ourHudOf({ ours, isFound }: TrianglePairs): HudDraw[] {
  return ours.draws.flatMap(({ draw: { pass, label }, firstTriangle, endTriangle }) => {
    if (!isInterfacePass(pass)) return [];
    const all = Array.from({ length: endTriangle - firstTriangle }, (_, at) => firstTriangle + at);
    const rest = all.filter((our) => ours.isDrawn(our) && !isFound[our]);
    return rest.length > 0 ? { pass, part: label.part, rect: boundsOf(ours, rest) } : [];
  });
}

function tallyOurs({ ours, isFound }: TrianglePairs): Map<string, ObjectTally> {
  const tallies = new Map<string, ObjectTally>();
  const sideOf = (our: number): number => Number(ours.facings[our] > 0);
  for (const { draw, firstTriangle, endTriangle } of ours.draws) {
    const tally = remember(tallies, draw.label.object, () => new ObjectTally());
    for (let our = firstTriangle; our < endTriangle; our++) {
      tally.isAnyFound ||= isFound[our] === 1;
      if (!ours.isDrawn(our) || (!isFound[our] && isInterfacePass(draw.pass))) continue;
      tally.ourCount++;
      if (!isFound[our]) tally.absent.push(our);
      else if (draw.pipeline.cull === 'none') tally.twoSidedAreas[sideOf(our)] += ours.areas[our];
    }
  }
  // A two-sided draw does not say which side is its back. If they draw one side only, they have culled the other.
  for (const tally of tallies.values()) {
    const { twoSidedAreas: areas, absent } = tally;
    const isCulled = (our: number): boolean =>
      ours.sourceOf(our).draw.pipeline.cull === 'none' &&
      areas[sideOf(our)] < MAX_CULLED_SIDE_SHARE * areas[1 - sideOf(our)];
    tally.absent = absent.filter((our) => !isCulled(our));
    tally.ourCount -= absent.length - tally.absent.length;
  }
  return tallies;
}

/** Gives the draw's triangles that have no partner, and the objects of those that have one. */
function tallyTheirs(
  { ours, theirs, links, partners }: TrianglePairs,
  { firstTriangle, endTriangle }: SourceDraw,
  tallies: ReadonlyMap<string, ObjectTally>,
): { rest: number[]; objects: Set<string> } {
  const rest: number[] = [];
  const objects = new Set<string>();
  for (let their = firstTriangle; their < endTriangle; their++) {
    if (links[their] === Link.None) {
      if (theirs.isDrawn(their)) rest.push(their);
      continue;
    }
    const { object } = ours.sourceOf(partners[their]).draw.label;
    objects.add(object);
    if (links[their] === Link.Near && theirs.isDrawn(their)) tallies.get(object)?.near.push(their);
    if (links[their] === Link.Repeat && theirs.isDrawn(their)) tallies.get(object)?.repeats.push(their);
  }
  return { rest, objects };
}

function areaOf({ areas }: Triangles, triangles: readonly number[]): number {
  return sumOf(triangles, (triangle) => areas[triangle]);
}

function kindText({ draw: { stages, pass } }: SourceDraw): string {
  return `in its ${pass} pass with ${stages.map(textureText).join(' and ') || 'no texture'}`;
}

/** `2 triangles within 10×10 at 4,5 (call 17)` */
function whereText(theirs: Triangles, triangles: readonly number[]): string {
  const parts = listText([...new Set(triangles.map((their) => theirs.sourceOf(their).draw.label.part))]);
  return `${countText(triangles.length, 'triangle')} within ${rectText(boundsOf(theirs, triangles))} (${parts})`;
}

/** Pixels are sampled at whole coordinates, and an edge holds those on its left or top. */
function boundsOf(all: Triangles, triangles: readonly number[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const triangle of triangles) {
    for (const point of all.outline(triangle)) {
      const [x, y] = [Math.ceil(point[0] - BOUNDS_TOLERANCE), Math.ceil(point[1] - BOUNDS_TOLERANCE)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
  }
  return [left + 0, top + 0, right - left, bottom - top];
}
