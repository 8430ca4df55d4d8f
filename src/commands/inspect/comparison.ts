import { formatRecord } from '../../core/json.ts';
import { drawDifferences, drawMatches } from '../../frame/differences/draw-differences.ts';
import { dumpDifferences } from '../../frame/differences/dump-differences.ts';
import { sourceName } from '../../frame/dump.ts';
import type { Dump } from '../../frame/dump-schema.ts';
import type { FrameComparison, FrameDifference } from '../../report/frame-page/data.ts';
import type { InspectedFrame } from './selection.ts';

/** The summary is of the whole frames, and the differences are those of the chosen draws. */
export function compareFrames(a: InspectedFrame, b: InspectedFrame): FrameComparison {
  // As they would be written, since JSON has no -0.
  const [before, after] = [a, b].map(({ dump }): Dump => JSON.parse(formatRecord(dump)));
  const partners = [before, after].map(({ draws }) => draws.map(() => -1));
  for (const match of drawMatches(before, after)) {
    partners[0][match.before] = match.after;
    partners[1][match.after] = match.before;
  }
  const differences = drawDifferences(before, after).map(({ kind, index, draw, changes }): FrameDifference => {
    const partner = partners[1][index] >= 0 ? [partners[1][index]] : [];
    return {
      kind,
      name: sourceName(draw.source),
      draws: kind === 'removed' ? [[index], []] : [partner, [index]],
      changes: changes.map(({ text }) => text),
    };
  });
  const chosen = [a, b].map((frame) => new Set(frame.chosen));
  return {
    summary: dumpDifferences(before, after).summary,
    differences: differences.filter(({ draws }) => chosen.some((set, side) => draws[side].some((at) => set.has(at)))),
    partners,
  };
}
