/** How two frames differ, for the frame page and the list. */
import { diffByName, type FrameDiff, type ListedDifference } from '../../comparison/draws.ts';
import { diffByGeometry, namedFrameOf } from '../../comparison/paired-draws.ts';
import { reasonText } from '../../comparison/reasons.ts';
import { countText } from '../../core/wording.ts';
import { textureLender } from '../../frame/diff/by-geometry/completion.ts';
import { pairFrames } from '../../frame/diff/by-geometry/pair-frames.ts';
import type { Frame } from '../../frame/frame.ts';
import { unnamedAmong } from '../../frame/recorded.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import type { FrameComparison } from '../../report/frame-page/data.ts';
import type { SourceFrame } from '../../source/source.ts';
import type { SelectedFrame } from './selection.ts';

interface TwoFrames {
  /** With the other's names on a recording or a draw list. Every draw keeps its number. */
  readonly frames: readonly Frame[];
  readonly comparison: FrameComparison;
}

export function compareFrames(a: SourceFrame, b: SourceFrame): TwoFrames {
  const unnamed = unnamedAmong([a, b]);
  if (unnamed === 1) {
    const pairing = pairFrames(a, b);
    const { length } = pairing.hud;
    const hud = length > 0 ? [`its HUD is ${countText(length, 'draw')}, which are not compared`] : [];
    const named = namedFrameOf(pairing);
    const draws = pairing.list ? named.draws.map(textureLender(a.frame, false)) : named.draws;
    return { frames: [a.frame, { ...named, draws }], comparison: listed(diffByGeometry(pairing), hud) };
  }
  if (unnamed === undefined)
    return { frames: [a.frame, b.frame], comparison: listed(diffByName(dumpOf(a, null), dumpOf(b, null))) };
  const { frames, comparison } = compareFrames(b, a);
  const differences = comparison.differences.map((each) => ({ ...each, draws: each.draws.toReversed() }));
  return {
    frames: frames.toReversed(),
    comparison: { ...comparison, differences, partners: comparison.partners.toReversed() },
  };
}

function listed({ summary, list }: FrameDiff, more: readonly string[] = []): FrameComparison {
  return { summary: [...summary.map(reasonText), ...more], ...list() };
}

/** Leaves out the differences of draws that were not chosen. The summary stays that of the whole frames. */
export function amongChosen(comparison: FrameComparison, selected: readonly SelectedFrame[]): FrameComparison {
  const chosen = selected.map((frame) => new Set(frame.chosen));
  const isKept = ({ draws }: ListedDifference): boolean =>
    draws.flat().length === 0 || draws.some((numbers, side) => numbers.some((draw) => chosen[side].has(draw)));
  return { ...comparison, differences: comparison.differences.filter(isKept) };
}
