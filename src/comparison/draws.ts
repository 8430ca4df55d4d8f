/** How the draws of two frames differ, in one shape: by name where both have our names, and else by geometry. */

import { asWritten } from '../core/json.ts';
import type { ObjectDifference } from '../frame/diff/by-geometry/differences.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import { drawMatches } from '../frame/diff/by-name/draw-differences.ts';
import { sourceName } from '../frame/dump.ts';
import { dumpDifferences, rankedDifferences } from '../game/dump/differences.ts';
import type { Dump } from '../game/dump/schema.ts';
import type { Reason } from './reasons.ts';

/** Of the lines that a result keeps. */
const MAX_DIFFERENCES = 50;

/** The draws of both frames that one difference concerns. */
export interface ListedDifference {
  readonly kind: string;
  readonly name: string;
  /** Their numbers in each frame. */
  readonly draws: readonly (readonly number[])[];
  readonly changes: readonly string[];
}

export interface DrawListing {
  readonly differences: readonly ListedDifference[];
  /** For each frame and each of its draws, the draw of the other frame that does the same job, or -1. */
  readonly partners: readonly (readonly number[])[];
}

export interface FrameDiff {
  readonly by: 'name' | 'geometry';
  /** The root cause first. */
  readonly summary: readonly Reason[];
  /** In anything at all, even a counter. */
  readonly differs: boolean;
  /** In what the device is given, or in a sound. */
  readonly changesFrame: boolean;
  /** Shadows changed where the picture does not show them. */
  readonly hasUnseenShadows?: boolean;
  /** What a case's result keeps of it. */
  readonly kept: {
    readonly differences?: readonly string[];
    readonly drawDifferences?: readonly ObjectDifference[];
    readonly hud?: FramePairing['hud'];
  };
  /** Draw by draw. */
  list(): DrawListing;
}

export function diffByName(before: Dump, after: Dump): FrameDiff {
  // Two dumps that share their very list of draws can differ only in the rest.
  const partOf = (dump: Dump): Dump => (before.draws === after.draws ? { ...dump, draws: [] } : dump);
  const [expected, actual] = before === after ? [before, after] : [before, after].map(partOf).map(asWritten);
  const { summary, details, changesFrame, hasUnseenShadows } = dumpDifferences(expected, actual);
  const unlisted = details.length - MAX_DIFFERENCES;
  const differences = unlisted > 0 ? [...details.slice(0, MAX_DIFFERENCES), `… and ${unlisted} more`] : details;
  return {
    by: 'name',
    summary,
    differs: summary.length > 0,
    changesFrame,
    hasUnseenShadows,
    kept: differences.length > 0 ? { differences } : {},
    list: () => listByName(asWritten(before), asWritten(after)),
  };
}

function listByName(before: Dump, after: Dump): DrawListing {
  const partners = [before, after].map(({ draws }) => draws.map(() => -1));
  for (const match of drawMatches(before, after)) {
    partners[0][match.before] = match.after;
    partners[1][match.after] = match.before;
  }
  const differences = rankedDifferences(before, after).map(({ kind, index, draw, changes }): ListedDifference => {
    const partner = partners[1][index] >= 0 ? [partners[1][index]] : [];
    return {
      kind,
      name: sourceName(draw.source),
      draws: kind === 'removed' ? [[index], []] : [partner, [index]],
      changes: changes.map(({ text }) => text),
    };
  });
  return { differences, partners };
}
