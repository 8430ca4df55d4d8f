import { sourceName } from '../../dump.ts';
import type { DumpDraw, FrameDump } from '../../dump-schema.ts';
import { drawChanges, Rank, type RankedChange, type StatedDraw } from './draw-changes.ts';
import { FOUNDATION_OWNER, findRenumbering, nameAfter, type Renumbering } from './renumbering.ts';
import { findReordering, type IndexPair, matchSequences, type SequenceDiff } from './sequence-diff.ts';

export interface DrawDifference {
  readonly kind: 'altered' | 'added' | 'removed' | 'reordered';
  /** In the actual dump; for a removed draw, in the expected one. */
  readonly index: number;
  readonly draw: DumpDraw;
  /** Of an altered draw: the expected one. */
  readonly was?: DumpDraw;
  /** Of a draw that was added or removed: so were all others of its object. */
  readonly isOfWholeObject?: boolean;
  /** At least one, the likeliest cause first. */
  readonly changes: readonly RankedChange[];
}

/** In drawing order. One inserted draw is one difference, however many it shifts. */
export function drawDifferences(
  expected: FrameDump,
  actual: FrameDump,
  renumbering: Renumbering = findRenumbering(expected, actual),
): DrawDifference[] {
  const [before, after] = [statedDraws(expected), statedDraws(actual)];
  const renamed = renamedDraws(expected, renumbering);
  const inPass = matchSequences(renamed.map(keyInPass), after.map(keyInPass));
  // A draw that went to another pass is one altered draw, not one removed and one added.
  const { removed, added, matches: acrossPasses } = matchLeftovers(inPass, renamed, after);
  const { swaps, moves } = findReordering(inPass.matches);
  const reordered = ({ after: index }: IndexPair, text: string): DrawDifference => ({
    kind: 'reordered',
    index,
    draw: after[index],
    changes: [{ rank: Rank.Order, text }],
  });
  const [oldObjects, newObjects] = [renamed, after].map((draws) => new Set(draws.map(({ source }) => source.object)));
  const present = (kind: 'added' | 'removed', index: number, draw: DumpDraw): DrawDifference => {
    const inPassText = `${kind} ${kind === 'added' ? 'to' : 'from'} pass ${draw.pass}`;
    const isOfWholeObject =
      kind === 'added' ? !oldObjects.has(draw.source.object) : !newObjects.has(renamed[index].source.object);
    return {
      kind,
      index,
      draw,
      isOfWholeObject,
      changes: [{ rank: Rank.Presence, text: isMirrored(draw) ? kind : inPassText }],
    };
  };
  const altered = ({ before: old, after: index }: IndexPair): DrawDifference => ({
    kind: 'altered',
    index,
    draw: after[index],
    was: before[old],
    changes: drawChanges(before[old], after[index]),
  });
  const differences = [
    ...removed.map((index) => present('removed', index, before[index])),
    ...added.map((index) => present('added', index, after[index])),
    ...swaps.map(([first, { after: index }]) => reordered(first, `swapped with ${drawName(index, after[index])}`)),
    ...moves.map((match) => reordered(match, `reordered, was draw ${match.before}`)),
    ...[...inPass.matches, ...acrossPasses].map(altered).filter(({ changes }) => changes.length > 0),
  ];
  return differences.sort((a, b) => a.index - b.index);
}

/** The draws of two dumps that do the same job, changed or not. */
export function drawMatches(expected: FrameDump, actual: FrameDump): IndexPair[] {
  const [before, after] = [renamedDraws(expected, findRenumbering(expected, actual)), actual.draws];
  const inPass = matchSequences(before.map(keyInPass), after.map(keyInPass));
  return [...inPass.matches, ...matchLeftovers(inPass, before, after).matches];
}

/** `draw 212, fir #7 crown (node 1) batch 2` */
export function drawName(index: number, draw: DumpDraw): string {
  return `draw ${index}, ${drawSubject(draw)}`;
}

export function drawSubject(draw: DumpDraw): string {
  return sourceName(draw.source) + (isMirrored(draw) ? ' in the reflection' : '');
}

/** The dump, and so the user, knows the offscreen target as the reflection. */
export function isMirrored({ target }: DumpDraw): boolean {
  return target === 'offscreen';
}

function renamedDraws({ draws }: FrameDump, renumbering: Renumbering): DumpDraw[] {
  const renamed = (name: string): string => nameAfter(renumbering, name);
  return draws.map(({ source, ...draw }) => ({
    ...draw,
    source: { ...source, object: renamed(source.object), part: source.part.replace(FOUNDATION_OWNER, renamed) },
  }));
}

function statedDraws({ draws, pipelines }: FrameDump): StatedDraw[] {
  const byKey = new Map(pipelines.map((pipeline) => [pipeline.key, pipeline]));
  return draws.map((draw) => ({ ...draw, pipeline: byKey.get(draw.pipelineKey) }));
}

function keyInPass({ target, pass, source }: DumpDraw): string {
  return JSON.stringify([target, pass, source.object, source.part]);
}

function matchLeftovers({ removed, added }: SequenceDiff, before: DumpDraw[], after: DumpDraw[]): SequenceDiff {
  const keyInTarget = (draw: DumpDraw): string => keyInPass({ ...draw, pass: '' });
  const leftovers = matchSequences(
    removed.map((index) => keyInTarget(before[index])),
    added.map((index) => keyInTarget(after[index])),
  );
  return {
    removed: leftovers.removed.map((at) => removed[at]),
    added: leftovers.added.map((at) => added[at]),
    matches: leftovers.matches.map((match) => ({ before: removed[match.before], after: added[match.after] })),
  };
}
