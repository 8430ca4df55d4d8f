/** A draw list as it would be drawn if it were like our frame in all that it leaves out. */
import { cross, pointAt, vec3 } from '../../../core/math.ts';
import type { DescribedFrame } from '../../dump.ts';
import type { Draw, Frame, Stage, Unstated } from '../../frame.ts';
import { MAX_CORNERS } from '../../triangle-subset.ts';
import { foldedNameOf, frameOmits, isPlaceholder, omits, STAGE_FIELDS } from '../../unstated.ts';
import { Link, ORDERS, type TrianglePairs } from './pairs.ts';
import { ATTRIBUTE_COUNT, type SourceDraw, type Triangles } from './triangles.ts';

/** Where each stream lies among a vertex's eight bytes. */
const COLOR_BYTES: readonly (readonly [Unstated, number[]])[] = [
  ['colors', [0, 1, 2, 3]],
  ['specularColors', [4, 5, 6]],
  ['fogFactors', [7]],
];

/** `pairs` are those of the main target. A triangle with no partner keeps its defaults. */
export function completedFrame(ours: Frame, list: DescribedFrame, pairs: TrianglePairs): Frame {
  const withTextures = textureLender(ours);
  const completed = list.frame.draws.map((draw) => [draw]);
  for (const source of pairs.theirs.draws.filter(({ draw }) => draw.unstated?.length)) {
    completed[source.index] = runsOf(pairs, source)
      .map((run) => completedDraw(pairs, source, run))
      .map(withTextures);
  }
  const { width, height } = list.frame;
  const { clearColor } = frameOmits(list, 'clearColor') ? ours : list.frame;
  if (!frameOmits(list, 'device')) return { ...list.frame, clearColor, draws: completed.flat() };
  const offscreen = ours.draws.filter(({ target }) => target === 'offscreen');
  return { ...ours, width, height, clearColor, draws: [...offscreen, ...completed.flat()] };
}

/** Gives a draw those textures of our frame that it names and no archive holds. */
export function textureLender(ours: Frame, hasOffscreen: boolean = true): (draw: Draw) => Draw {
  const textures = ours.draws.flatMap(({ stages }) => stages.map(({ texture }) => texture));
  const byName = new Map(
    textures.filter((each) => hasOffscreen || each !== 'offscreen').map((each) => [foldedNameOf(each), each]),
  );
  const resolve = (stage: Stage): Stage =>
    isPlaceholder(stage.texture)
      ? { ...stage, texture: byName.get(foldedNameOf(stage.texture)) ?? stage.texture }
      : stage;
  return (draw) => ({ ...draw, stages: draw.stages.map(resolve) });
}

/** Their triangles in order, cut wherever the partner's draw changes. */
function runsOf({ ours, theirs, links, partners }: TrianglePairs, source: SourceDraw): number[][] {
  const runs: number[][] = [];
  let lastDraw: number | undefined;
  for (let their = source.firstTriangle; their < source.endTriangle; their++) {
    const ourDraw = links[their] === Link.None ? -1 : ours.drawOf[partners[their]];
    if (ourDraw < 0 && !theirs.isDrawn(their)) continue;
    if (ourDraw !== lastDraw || 3 * runs[runs.length - 1].length === MAX_CORNERS) runs.push([]);
    runs[runs.length - 1].push(their);
    lastDraw = ourDraw;
  }
  return runs;
}

/** Each corner gets a vertex of its own, since two that they share may have different partners. */
function completedDraw(pairs: TrianglePairs, { draw, firstVertex }: SourceDraw, run: readonly number[]): Draw {
  const { ours, theirs, links, partners, orders } = pairs;
  const comparison = links[run[0]] === Link.None ? undefined : pairs.comparisonOf(partners[run[0]], run[0]);
  const bytes = COLOR_BYTES.flatMap(([field, places]) => (omits(draw, field) ? places : []));
  const coordinates = STAGE_FIELDS.flatMap(({ texture, uvs }, set) => {
    const ourSet = comparison?.ours.draw.stages[set]?.uvSet ?? set;
    return omits(draw, uvs) || omits(draw, texture)
      ? [0, 1].map((axis) => [2 * set + axis, 8 + 2 * ourSet + axis])
      : [];
  });
  const count = 3 * run.length;
  const [positions, uvs, colors] = [
    new Float32Array(3 * count),
    new Float32Array(4 * count),
    new Uint8Array(8 * count),
  ];
  const indices = Uint16Array.from({ length: count }, (_, at) => at);
  const values = new Float64Array(ATTRIBUTE_COUNT);
  for (const [at, their] of run.entries()) {
    const [link, our] = [links[their], partners[their]];
    for (let corner = 0; corner < 3; corner++) {
      const [from, to] = [theirs.corners[3 * their + corner] - firstVertex, 3 * at + corner];
      positions.set(draw.positions.subarray(3 * from, 3 * from + 3), 3 * to);
      uvs.set(draw.uvs.subarray(4 * from, 4 * from + 4), 4 * to);
      colors.set(draw.colors.subarray(8 * from, 8 * from + 8), 8 * to);
      if (link === Link.None) continue;
      if (link !== Link.Piece) ours.attributesAtCorner(our, ORDERS[orders[their]][corner], values);
      else ours.attributesAt(our, barycentricOf(ours, our, pointAt(theirs.places, firstVertex + from)), values);
      for (const i of bytes) colors[8 * to + i] = Math.min(Math.max(Math.round(values[i]), 0), 255);
      for (const [own, other] of coordinates) uvs[4 * to + own] = values[other] || 0;
    }
    // Our culling drops the same faces only if they are wound as ours are.
    const isReversed = link === Link.Moved ? orders[their] >= 3 : ours.facings[our] !== theirs.facings[their];
    if (omits(draw, 'cull') && link !== Link.None && link !== Link.Near && isReversed)
      indices.subarray(3 * at, 3 * at + 3).reverse();
  }
  const state = comparison?.theirs.draw ?? draw;
  // A picture file has no mip levels. If it shows our texture, it gets those of ours.
  const stages = state.stages.map((stage) => {
    const layer = comparison?.layers.find((each) => each.theirs.stage === stage);
    const isOurs = layer?.isSame && layer.match?.skippedLevels === 0 && layer.match.hasSameAlpha;
    return isOurs ? { ...stage, texture: layer.ours.stage.texture } : stage;
  });
  return { ...state, stages, positions, uvs, colors, indices };
}

/** The weight of each corner at a point in a triangle's plane, up to a common factor. */
function barycentricOf({ corners, places }: Triangles, triangle: number, point: number[]): number[] {
  const arms = [0, 1, 2].map((k) => pointAt(places, corners[3 * triangle + k]).map((value, i) => value - point[i]));
  const areas = arms.map((_, k) => cross(arms[(k + 1) % 3], arms[(k + 2) % 3]));
  const normal = [0, 1, 2].map((i) => areas[0][i] + areas[1][i] + areas[2][i]);
  return areas.map((area) => vec3.dot(area, normal));
}
