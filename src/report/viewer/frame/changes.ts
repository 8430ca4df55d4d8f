/** The differences of two frames, by cause. */
import type { ListedDifference } from '../../../comparison/draws.ts';
import { groupBy, remember } from '../../../core/collections.ts';
import { listText } from '../../../core/wording.ts';
import type { FrameComparison } from '../../frame-page/data.ts';
import type { LoadedFrame } from './loaded-frame.ts';

export async function changesOf(comparison: FrameComparison, frames: readonly LoadedFrame[]) {
  // For each frame, by the number of a draw.
  const byDraw = frames.map(() => new Map<number, ListedDifference[]>());
  for (const difference of comparison.differences) {
    for (const [side, draws] of difference.draws.entries())
      for (const draw of draws) remember(byDraw[side], draw, () => []).push(difference);
  }
  const textsOf = (group: readonly ListedDifference[]): string[] => [
    ...new Set(group.flatMap(({ changes }) => changes)),
  ];
  const objectOf = ({ name, draws }: ListedDifference): string => {
    const objects = frames.flatMap(({ data }, side) => data.dump.draws[draws[side][0]]?.source.object ?? []);
    // A recorded draw that holds several objects is named by the first.
    return objects.includes(name) ? name : (objects[0] ?? name);
  };
  // Frames that both have our names differ draw by draw, and others object by object.
  const ofObjects = groupBy(comparison.differences, (each) =>
    each.name === objectOf(each) ? each : `${each.kind} ${objectOf(each)}`,
  );
  // One rule can alter every object alike, but what is added or removed has a cause of its own.
  const alike = groupBy(ofObjects.values(), (group) =>
    group[0].draws.every(({ length }) => length > 0) ? `${group[0].kind} ${textsOf(group)}` : group,
  );
  const owned = await errorsOwned(frames);
  // Each has the draws that show it, those whose pixels differ most first.
  const causes = [...alike.values()].map((groups): ListedDifference => {
    const group = groups.flat();
    const draws = frames.map((frame, side) => {
      const all = [...new Set(group.flatMap((each) => each.draws[side]))].filter((draw) => frame.nodes.find(draw));
      const showing = all.filter((draw) => owned[side][draw] > 0).sort((a, b) => owned[side][b] - owned[side][a]);
      const writing = all.filter((draw) => frame.targetOf(draw) === 'main' && frame.data.written[draw] > 0);
      return [showing, writing].find(({ length }) => length > 0) ?? all;
    });
    return { kind: group[0].kind, name: listText([...new Set(group.map(objectOf))]), draws, changes: textsOf(group) };
  });
  return { ...comparison, byDraw, causes };
}

/** For each frame and each of its draws, the sum of the differences on the pixels that it owns at the end. */
async function errorsOwned(frames: readonly LoadedFrame[]): Promise<Float64Array[]> {
  const playbacks = await Promise.all(frames.map((frame) => frame.playback('main')));
  const [a, b] = playbacks.map((playback) => playback.picture('color').pixels);
  return playbacks.map((playback) => {
    const errors = new Float64Array(playback.drawCount);
    for (let at = 0; at < a.length && a.length === b.length; at++)
      if (a[at] !== b[at]) errors[playback.ownerAfter(errors.length - 1, at >> 2)] += Math.abs(a[at] - b[at]);
    return errors;
  });
}
