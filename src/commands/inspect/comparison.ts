/** How two frames differ, for the frame page and the list. */
import { remember } from '../../core/collections.ts';
import { formatRecord } from '../../core/json.ts';
import { countText } from '../../core/wording.ts';
import { pairFrames } from '../../frame/diff/by-geometry/pair-frames.ts';
import { drawMatches } from '../../frame/diff/by-name/draw-differences.ts';
import { type DescribedFrame, sourceName } from '../../frame/dump.ts';
import type { Draw, Frame } from '../../frame/frame.ts';
import { isRecorded } from '../../frame/recorded.ts';
import { dumpDifferences, rankedDifferences } from '../../game/dump/differences.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import type { Dump } from '../../game/dump/schema.ts';
import type { FrameComparison, FrameDifference } from '../../report/frame-page/data.ts';
import type { SelectedFrame } from './selection.ts';

interface Compared {
  /** The two, with the other's names on a recorded one. Every draw keeps its number. */
  readonly frames: readonly Frame[];
  readonly comparison: FrameComparison;
}

export function compareFrames(a: DescribedFrame, b: DescribedFrame): Compared {
  if (isRecorded(b)) return compareWithRecording(a, b);
  if (!isRecorded(a)) return { frames: [a.frame, b.frame], comparison: compareDumps(a, b) };
  const { frames, comparison } = compareWithRecording(b, a);
  const differences = comparison.differences.map((each) => ({ ...each, draws: each.draws.toReversed() }));
  return {
    frames: frames.toReversed(),
    comparison: { ...comparison, differences, partners: comparison.partners.toReversed() },
  };
}

/** Leaves out the differences of draws that were not chosen. The summary stays that of the whole frames. */
export function amongChosen(comparison: FrameComparison, selected: readonly SelectedFrame[]): FrameComparison {
  const chosen = selected.map((frame) => new Set(frame.chosen));
  const isKept = ({ draws }: FrameDifference): boolean =>
    draws.flat().length === 0 || draws.some((numbers, side) => numbers.some((draw) => chosen[side].has(draw)));
  return { ...comparison, differences: comparison.differences.filter(isKept) };
}

function compareDumps(a: DescribedFrame, b: DescribedFrame): FrameComparison {
  // As they would be written, since JSON has no -0.
  const [before, after] = [a, b].map((described): Dump => JSON.parse(formatRecord(dumpOf(described, null))));
  const partners = [before, after].map(({ draws }) => draws.map(() => -1));
  for (const match of drawMatches(before, after)) {
    partners[0][match.before] = match.after;
    partners[1][match.after] = match.before;
  }
  const differences = rankedDifferences(before, after).map(({ kind, index, draw, changes }): FrameDifference => {
    const partner = partners[1][index] >= 0 ? [partners[1][index]] : [];
    return {
      kind,
      name: sourceName(draw.source),
      draws: kind === 'removed' ? [[index], []] : [partner, [index]],
      changes: changes.map(({ text }) => text),
    };
  });
  return { summary: dumpDifferences(before, after).summary, differences, partners };
}

/** The pairing speaks of objects, so a difference concerns all the draws of its object. */
function compareWithRecording(ours: DescribedFrame, recorded: DescribedFrame): Compared {
  const { named, drawDifferences, hud, triangles } = pairFrames(ours, recorded);
  const pieces = piecesOf(recorded.frame.draws, named.frame.draws);
  const keyOf = ({ target, pass, label }: Draw, part: string): string =>
    JSON.stringify([target, pass, label.object, part]);
  const ourDraws = new Map(ours.frame.draws.map((draw, index) => [keyOf(draw, draw.label.part), index]));
  const partners = [ours, recorded].map(({ frame }) => frame.draws.map(() => -1));
  const drawsOfObjects = new Map<string | null, Set<number>[]>();
  const drawsOf = (object: string | null): Set<number>[] =>
    remember(drawsOfObjects, object, () => [new Set(), new Set()]);
  for (const [index, { label }] of ours.frame.draws.entries()) drawsOf(label.object)[0].add(index);
  for (const [index, { label }] of recorded.frame.draws.entries()) {
    for (const piece of pieces[index]) {
      drawsOf(piece.label.object)[1].add(index);
      // A piece is named by our part, and then by its own in brackets.
      const partner = ourDraws.get(keyOf(piece, piece.label.part.split(` (${label.part}`)[0]));
      if (partner !== undefined) [partners[0][partner], partners[1][index]] = [index, partner];
    }
  }
  const differences = drawDifferences.map(({ object, kind, text }) => ({
    kind,
    name: object ?? 'the frame',
    draws: drawsOf(object).map((numbers) => [...numbers]),
    changes: [text],
  }));
  const summary = [
    `${triangles.paired} of the recording's ${countText(triangles.theirs, 'triangle')} in view have a partner among our ${triangles.ours}`,
    ...(hud.length > 0 ? [`its HUD is ${countText(hud.length, 'draw')}, which are not compared`] : []),
  ];
  const draws = recorded.frame.draws.map((draw, index) => namedAs(draw, pieces[index]));
  return { frames: [ours.frame, { ...recorded.frame, draws }], comparison: { summary, differences, partners } };
}

/** For each draw, those into which the pairing has split it. */
function piecesOf(whole: readonly Draw[], split: readonly Draw[]): Draw[][] {
  let next = 0;
  return whole.map(({ indices }) => {
    const first = next;
    for (let left = indices.length; left > 0 || next === first; ) left -= split[next++].indices.length;
    return split.slice(first, next);
  });
}

function namedAs(draw: Draw, pieces: readonly Draw[]): Draw {
  const [first] = pieces;
  if (pieces.length === 1) return first;
  const others = new Set(pieces.map(({ label }) => label.object)).size - 1;
  const part = `and ${countText(others, 'more object')} (${draw.label.part})`;
  return {
    ...draw,
    pass: first.pass,
    stages: first.stages,
    label: { ...draw.label, object: first.label.object, part },
  };
}
