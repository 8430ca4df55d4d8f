/** What pairing the triangles of two frames says, in the shape that a difference of dumps has. */

import { remember } from '../core/collections.ts';
import { countText } from '../core/wording.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import type { Draw, Frame } from '../frame/frame.ts';
import type { DrawListing, FrameDiff } from './draws.ts';
import type { Reason } from './reasons.ts';

/** With fewer of either side's triangles paired than this, the list of differences says little. */
const MIN_PAIRED_SHARE = 0.5;

/** The first frame of its listing is ours. */
export function diffByGeometry(pairing: FramePairing): FrameDiff {
  const { drawDifferences, hud, ourHud, triangles, list } = pairing;
  const { ours, theirs, paired } = triangles;
  const figures = { differences: drawDifferences.length, paired, triangles: theirs };
  // A list whose world is astray may have nothing in view but its sky, which pairs.
  const isAstray = list && list.pairedShare < MIN_PAIRED_SHARE && paired < MIN_PAIRED_SHARE * ours;
  const isUnlike = paired < MIN_PAIRED_SHARE * Math.min(ours, theirs) || isAstray;
  const differs = drawDifferences.length > 0 || list?.mistake !== undefined;
  const doubt: Reason[] = isUnlike ? [{ code: list ? 'few-listed-paired' : 'few-paired' }] : [];
  const subject = drawDifferences.at(0)?.kind;
  return {
    by: 'geometry',
    summary: [
      { code: list ? 'list-pairing' : 'pairing', ...(subject && { subject }), figures },
      ...(list?.mistake ? [{ code: 'list-mistake', detail: list.mistake } as const] : doubt),
    ],
    differs,
    changesFrame: differs,
    kept: { drawDifferences, hud: [...ourHud.map((each) => ({ ...each, part: `${each.part} of A` })), ...hud] },
    list: () => listByGeometry(pairing),
  };
}

/** The recorded frame with our names. Every draw keeps its number. */
export function namedFrameOf(pairing: FramePairing): Frame {
  const [, recorded] = pairing.frames;
  const pieces = piecesOf(pairing);
  return { ...recorded, draws: recorded.draws.map((draw, index) => namedAs(draw, pieces[index])) };
}

/** The pairing speaks of objects, so a difference concerns all the draws of its object. */
function listByGeometry(pairing: FramePairing): DrawListing {
  const [ours, recorded] = pairing.frames;
  const pieces = piecesOf(pairing);
  const keyOf = ({ target, pass, label }: Draw, part: string): string =>
    JSON.stringify([target, pass, label.object, part]);
  const ourDraws = new Map(ours.draws.map((draw, index) => [keyOf(draw, draw.label.part), index]));
  const partners = pairing.frames.map(({ draws }) => draws.map(() => -1));
  const drawsOfObjects = new Map<string | null, Set<number>[]>();
  const drawsOf = (object: string | null): Set<number>[] =>
    remember(drawsOfObjects, object, () => [new Set(), new Set()]);
  for (const [index, { label }] of ours.draws.entries()) drawsOf(label.object)[0].add(index);
  for (const [index, { label }] of recorded.draws.entries()) {
    for (const piece of pieces[index]) {
      drawsOf(piece.label.object)[1].add(index);
      // A piece is named by our part, and then by its own in brackets.
      const partner = ourDraws.get(keyOf(piece, piece.label.part.split(` (${label.part}`)[0]));
      if (partner !== undefined) [partners[0][partner], partners[1][index]] = [index, partner];
    }
  }
  const differences = pairing.drawDifferences.map(({ object, kind, text }) => ({
    kind,
    name: object ?? 'the frame',
    draws: drawsOf(object).map((numbers) => [...numbers]),
    changes: [text],
  }));
  return { differences, partners };
}

/** For each recorded draw, those into which the pairing has split it. */
function piecesOf({ frames: [, whole], named }: FramePairing): Draw[][] {
  const split = named.frame.draws;
  let next = 0;
  return whole.draws.map(({ indices }) => {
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
