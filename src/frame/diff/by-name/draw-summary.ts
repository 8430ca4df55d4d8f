/** The differences between two lists of draws, as lines of text. */

import { groupBy } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { Rank, type RankedChange } from './draw-changes.ts';
import { type DrawDifference, drawName, drawSubject, isMirrored } from './draw-differences.ts';

/** As many as a terminal's summary of one case has room for. */
const DRAW_LINES = 3;

/** One line of a summary, before it is put in words. */
export interface SummaryLine {
  readonly code: 'changed' | 'renumbered' | 'draw' | 'draws-follow' | 'other-draws';
  readonly subject?: string;
  readonly figures?: Readonly<Record<string, number>>;
  readonly detail: string;
}

/** A line for each draw with all its changes, the likeliest cause first. */
export function drawDetails(differences: readonly DrawDifference[]): string[] {
  return differences
    .toSorted(byLikelihood)
    .map(({ index, draw, changes }) => `${drawName(index, draw)}: ${changesText(changes)}`);
}

/** Draws that changed in the same way share a line. */
export function drawSummary(differences: readonly DrawDifference[]): SummaryLine[] {
  const all = [...groupBy(differences.toSorted(byLikelihood), groupKey).values()];
  // Beside a change that can be a cause, what only follows from one is just counted.
  const hasWholeObject = differences.some(({ isOfWholeObject }) => isOfWholeObject);
  const hasCause = differences.some(({ changes }) => changes[0].rank < Rank.Consequence);
  const isWorthALine = ([{ changes, isOfWholeObject }]: DrawDifference[]): boolean =>
    hasWholeObject
      ? isOfWholeObject || changes[0].rank < Rank.Presence
      : !hasCause || changes[0].rank !== Rank.Consequence;
  const shown = all.filter(isWorthALine).slice(0, DRAW_LINES);
  const rest = all.filter((group) => !shown.includes(group)).flat();
  const lines = shown.map(
    ([first, ...alike]): SummaryLine => ({
      code: 'draw',
      subject: drawSubject(first.draw),
      figures: { draw: first.index, more: alike.length },
      detail: changesText(leadingChanges(first)),
    }),
  );
  return rest.length > 0 ? [...lines, { code: 'other-draws', detail: tally(rest) }] : lines;
}

function groupKey(difference: DrawDifference): string {
  const { kind, draw, changes } = difference;
  if (kind === 'added' || kind === 'removed')
    return `${kind} ${changes[0].rank} ${difference.isOfWholeObject} ${draw.source.object}`;
  if (kind === 'reordered' || changes[0].rank === Rank.Derived) return kind;
  // The reflection has one pass, so there a new category shows in the state alone.
  return leadingChanges(difference)
    .flatMap(({ field, text }) => (field === 'pass' ? [] : [text]))
    .join();
}

function leadingChanges({ changes }: DrawDifference): RankedChange[] {
  return changes.filter(({ rank }) => rank === changes[0].rank);
}

function byLikelihood(a: DrawDifference, b: DrawDifference): number {
  return a.changes[0].rank - b.changes[0].rank || Number(isMirrored(a.draw)) - Number(isMirrored(b.draw));
}

function changesText(changes: readonly RankedChange[]): string {
  return changes.map(({ text }) => text).join(', ');
}

/** `412 draws altered, 1 draw added` */
export function tally(differences: readonly DrawDifference[]): string {
  return (['altered', 'added', 'removed', 'reordered'] as const)
    .map((kind) => ({ kind, count: differences.filter((difference) => difference.kind === kind).length }))
    .flatMap(({ kind, count }) => (count > 0 ? [`${countText(count, 'draw')} ${kind}`] : []))
    .join(', ');
}
