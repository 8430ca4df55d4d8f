import { remember } from '../../../core/collections.ts';
import type { DescribedFrame } from '../../dump.ts';
import type { Draw } from '../../frame.ts';
import type { Texture } from '../../texture.ts';
import { withTriangles } from '../../triangle-subset.ts';
import type { PairedTarget } from './pair-target.ts';
import { Link, type TrianglePairs } from './pairs.ts';
import type { SourceDraw } from './triangles.ts';

/** Their frame under our names. It draws the same picture: a draw that holds several objects is only split. */
export function withOurNames({ frame, facts }: DescribedFrame, targets: readonly PairedTarget[]): DescribedFrame {
  const pieces = frame.draws.map((draw) => [draw]);
  const textureNames = new Map<Texture, string>();
  const visible = new Set<string>();
  for (const { pairs, target } of targets) {
    for (const source of pairs.theirs.draws) {
      const runs = runsOf(pairs, source);
      pieces[source.index] = runs.map(({ start, end, their }) => {
        const draw = runs.length === 1 ? source.draw : partOf(source.draw, start, end);
        if (their === null) return draw;
        const { ours, layers } = pairs.comparisonOf(pairs.partners[their], their);
        const isRepeat = pairs.links[their] === Link.Repeat;
        for (const { ours, theirs, isSame } of layers) {
          const [named, unnamed] = [ours.stage.texture, theirs.stage.texture];
          if (isSame && named !== 'offscreen' && unnamed !== 'offscreen')
            remember(textureNames, unnamed, () => named.name);
        }
        if (target === 'main') visible.add(ours.draw.label.object);
        const { object, part, material } = ours.draw.label;
        const label = {
          ...draw.label,
          object,
          part: `${part} (${draw.label.part})`,
          material: isRepeat ? null : material,
        };
        return { ...draw, pass: ours.draw.pass, label };
      });
    }
  }
  const renamed = new Map([...textureNames].map(([texture, name]) => [texture, { ...texture, name }]));
  const draws = pieces.flat().map((draw) => ({
    ...draw,
    stages: draw.stages.map((stage) => ({ ...stage, texture: renamed.get(stage.texture as Texture) ?? stage.texture })),
  }));
  return { frame: { ...frame, draws }, facts: { ...facts, visibleObjects: [...visible] } };
}

/** Triangles of one draw, counted within it, that belong to one object. */
interface TriangleRun {
  readonly start: number;
  end: number;
  /** The first of them that has a partner. */
  readonly their: number | null;
  readonly object: string | null;
}

/** A triangle that has no partner and is not drawn goes with its neighbours. */
function runsOf(
  { ours, theirs, links, partners }: TrianglePairs,
  { firstTriangle, endTriangle }: SourceDraw,
): TriangleRun[] {
  const runs: TriangleRun[] = [];
  for (let their = firstTriangle; their < endTriangle; their++) {
    const isLinked = links[their] !== Link.None;
    if (!isLinked && !theirs.isDrawn(their)) continue;
    const object = isLinked ? ours.sourceOf(partners[their]).draw.label.object : null;
    const last = runs.at(-1);
    if (last?.object === object) continue;
    if (last) last.end = their - firstTriangle;
    runs.push({ start: last?.end ?? 0, end: endTriangle - firstTriangle, their: isLinked ? their : null, object });
  }
  return runs.length > 0 ? runs : [{ start: 0, end: endTriangle - firstTriangle, their: null, object: null }];
}

function partOf(draw: Draw, start: number, end: number): Draw {
  const label = { ...draw.label, part: `${draw.label.part}, from triangle ${start}`, firstIndex: 3 * start };
  return withTriangles({ ...draw, label }, draw.indices.subarray(3 * start, 3 * end));
}
