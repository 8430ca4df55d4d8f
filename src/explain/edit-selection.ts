/** Which draws an edit holds for: the widest selection, unless the target speaks against a part of it. */

import { largestBy } from '../core/collections.ts';
import { type Edit, editText, selectedBy } from '../frame/edits.ts';
import { changedPixelsOf, MAX_LEFT_IF_CLEAN } from './changed-pixels.ts';
import { drawClaim, type EditClaim, isEdit } from './edit-claims.ts';
import { isAsProbed } from './edit-probes.ts';
import { claimsWith, NEARLY_AS_GOOD, type Round, type Tested, type Winner, withEdit } from './edit-trial.ts';
import { isStrayFilter } from './proof.ts';
import {
  effectsOf,
  type Group,
  isHalf,
  isWithin,
  ownersFor,
  placesOf,
  residualWithout,
  selectionsOf,
  shareWithin,
} from './residual.ts';
import {
  allBut,
  areAlike,
  changeOf,
  evaluate,
  gainOf,
  type Hypothesis,
  isBorneOut,
  isExplained,
  isSupported,
  prefetch,
  type SearchContext,
} from './search.ts';

/** With this share of the best gain, a selection is tested again once more is known. */
const CLOSE_CALL = 0.85;
/** A selection is wider than another if it has this share of that one's error. */
const MIN_CONTAINED_SHARE = 0.9;
/** With this share it may be the truer one, as one material of an object may. */
const MIN_CROSSING_SHARE = 0.4;

/**
 * The same change to the widest selection that does about as well, or to any wider one that does better. After it come
 * the selections that did nearly as well.
 */
export async function widened(round: Round, narrow: Winner): Promise<Tested[]> {
  const { edit, group, residual, probe } = narrow;
  const held = new Set(group.places);
  const changesMore = (other: Group): boolean =>
    other.places.some((place) => !held.has(place) && probe.bears(residual.frame.draws[place], other));
  const isPart = (other: Group): boolean => other.places.every((place) => held.has(place));
  const isClean = changedPixelsOf(round.now, narrow.next).leftShare <= MAX_LEFT_IF_CLEAN;
  const holdsMost = (other: Group): boolean => shareWithin(residual, group, other) >= MIN_CONTAINED_SHARE;
  const isWider = (other: Group, at: number): boolean =>
    at < residual.groups.indexOf(group) && (other.selector === 'all' || changesMore(other)) && holdsMost(other);
  // A probe cannot tell these apart where one draw hides or reflects another.
  const isSibling = (other: Group): boolean => {
    if (edit.selector !== 'all' && edit.selector !== 'pass')
      return (
        !isClean &&
        other.selector !== 'texture' &&
        shareWithin(residual, group, other) >= MIN_CROSSING_SHARE &&
        !isPart(other)
      );
    return other.selector === 'pass'
      ? holdsMost(other)
      : isHalf(other) && other.places.some((place) => held.has(place));
  };
  const groups = new Set([...residual.groups.filter(isWider), group, ...residual.groups.filter(isSibling)]);
  const editOf = ({ selector, name }: Group): Edit => ({ ...edit, selector, name });
  prefetch(
    round,
    [...groups].map((other) => claimsWith(round, editOf(other))),
  );
  const rivals: Tested[] = [];
  for (const other of groups) {
    const next = other === group ? narrow.next : await withEdit(round, editOf(other));
    if ((other === group || isBorneOut(round.now, next)) && !isStrayFilter(editOf(other), round.now, next))
      rivals.push({ edit: editOf(other), group: other, residual, next, gain: gainOf(round.now, next) });
  }
  const best = largestBy(rivals, ({ gain }) => gain);
  if (!best) return [];
  const holds = ({ gain, next }: Tested): boolean =>
    gain >= NEARLY_AS_GOOD * best.gain && areAlike(round.now, best.next, next);
  const chosen = rivals.find(holds) ?? best;
  const isClose = ({ gain }: Tested): boolean => gain !== chosen.gain && gain >= CLOSE_CALL * best.gain;
  return [chosen, ...rivals.filter(isClose)];
}

/** Another fault may have hidden the pixels that tell two selections apart, so all are chosen again after each edit. */
export async function reselected(
  search: SearchContext,
  start: Hypothesis,
  closeCalls: readonly Edit[],
): Promise<Hypothesis> {
  let now = start;
  for (const claim of start.claims.filter(isEdit)) {
    if (isExplained(now)) break;
    const at = now.claims.indexOf(claim);
    const simpler = await evaluate(search, allBut(now, claim));
    const close = closeCalls.filter(({ change, value }) => change === claim.edit.change && value === claim.edit.value);
    const parts = await betterParts(search, simpler, now, claim);
    const rivals = new Map([...close, ...parts].map((edit) => [editText(edit), edit]));
    rivals.delete(editText(claim.edit));
    for (const edit of rivals.values()) {
      const next = await evaluate(search, now.claims.with(at, drawClaim(edit)));
      if (isStrayFilter(edit, simpler, next)) continue;
      if (isSupported(now, next) || (gainOf(now, next) > 0 && !areAlike(simpler, now, next))) now = next;
    }
  }
  return now;
}

/** The parts of an edit's selection whose pixels gain more by it than all do, since the others lose. */
async function betterParts(
  search: SearchContext,
  simpler: Hypothesis,
  now: Hypothesis,
  { edit }: EditClaim,
): Promise<Edit[]> {
  const residual = await residualWithout(search, now, simpler);
  const { frame } = residual;
  const held = new Set(selectedBy(frame, edit));
  // A draw may come to cover other pixels. These two changes give the draws other indices, and cover none.
  const isSpread = edit.change !== 'omit' && edit.change !== 'order';
  const which = ownersFor(frame, [...held]);
  const after = isSpread && residual.sampleOwners((await search.redraw.attribute(changeOf(now.claims)))[which]);
  const owners = residual[which].map((owner, pixel) => (after && held.has(after[pixel]) ? after[pixel] : owner));
  const effectOn = effectsOf(residual, residual.sample(now.trial.picture), owners);
  const gains = frame.draws.map((_, place) => effectOn({ places: [place] }).gained);
  const parts = selectionsOf(frame, gains)
    .map((selection) => ({ ...selection, places: placesOf(frame, selection) }))
    .filter((part) => isWithin(frame, part.places, held))
    .filter((part) => isAsProbed(frame, part, edit))
    .map((part) => ({ ...part, ...effectOn(part) }));
  const whole = effectOn({ places: [...held] });
  return (['squaresGained', 'gained'] as const).flatMap((measure) => {
    const best = largestBy(parts, (part) => part[measure]);
    return best && best[measure] > whole[measure] ? { ...edit, selector: best.selector, name: best.name } : [];
  });
}
