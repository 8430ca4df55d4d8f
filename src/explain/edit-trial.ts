/** Draws an edit on top of what is known, fits its gain, and finds the selection that it holds for. */
import { type ChangeName, type Edit, selectedBy } from '../frame/edits.ts';
import type { Claim } from './claims.ts';
import type { EditProbe } from './edit-probes.ts';
import { allBut, bareErrorOf, drawClaim, type EditClaim, isEdit } from './edit-proof.ts';
import { fitGain } from './edit-values.ts';
import { type Group, type Residual, residualsOf, shareWithin } from './residual.ts';
import { evaluate, gainOf, type Hypothesis, isBorneOut, isSupported, prefetch, type SearchContext } from './search.ts';

/** A wider selection holds if it gains this share of what the narrower one does. */
const NEARLY_AS_GOOD = 0.99;
/** With this share of the best gain, a selection is tested again once more is known. */
const CLOSE_CALL = 0.85;
/** A selection is wider than another if it has this share of that one's error. */
const MIN_CONTAINED_SHARE = 0.9;
const LIKE_A_GAIN: readonly ChangeName[] = ['fog', 'specular', 'second-stage'];
const MAX_GAIN_REFINEMENTS = 3;
/** A gain is refined only if its first value removes this share of what the best edit so far does. */
const MIN_GAIN_TO_REFINE = 0.5;

export interface Round extends SearchContext {
  readonly now: Hypothesis;
  readonly residuals: readonly Residual[];
}

/** An edit that was drawn on top of the round's hypothesis. */
export interface Tested {
  readonly edit: Edit;
  readonly group: Group;
  readonly residual: Residual;
  readonly next: Hypothesis;
  readonly gain: number;
}

/** An edit that a probe suggests, and the fall of the mean error that it predicts. */
export type Suggestion = Omit<Tested, 'next'>;

export interface Winner extends Tested {
  readonly probe: EditProbe;
}

export function groupOf({ groups }: Residual, { selector, name }: Edit): Group | undefined {
  return groups.find((group) => group.selector === selector && group.name === name);
}

/** The edit takes the place of earlier ones that make the same change to any of its draws, so their order never matters. */
export function claimsWith({ now, residuals: [{ frame }] }: Round, edit: Edit): Claim[] {
  const places = new Set(selectedBy(frame, edit));
  const clashes = (claim: Claim): boolean =>
    isEdit(claim) &&
    claim.edit.change === edit.change &&
    edit.change !== 'omit' &&
    selectedBy(frame, claim.edit).some((place) => places.has(place));
  return [...now.claims.filter((claim) => !clashes(claim)), drawClaim(edit)];
}

/** A gain absorbs whatever else makes its draws brighter or darker all over, so beside such an edit it is fitted again. */
async function withEdit(round: Round, edit: Edit): Promise<Hypothesis> {
  const next = await evaluate(round, claimsWith(round, edit));
  return changesRelitDraws(round, edit) ? withGainsRefitted(round, next) : next;
}

export function changesRelitDraws({ now, residuals: [{ frame }] }: Round, edit: Edit): boolean {
  if (!LIKE_A_GAIN.includes(edit.change)) return false;
  const gains = now.claims.filter(isEdit).filter((claim) => claim.edit.change === 'gain');
  const relit = new Set(gains.flatMap((claim) => selectedBy(frame, claim.edit)));
  return selectedBy(frame, edit).some((place) => relit.has(place));
}

/** Draws a suggestion, and refines a gain, which saturation and blending keep from being linear. */
export async function test(
  round: Round,
  { edit: first, group, residual }: Omit<Suggestion, 'gain'>,
  toBeat: number = -Infinity,
): Promise<Tested> {
  const draw = async (edit: Edit): Promise<Tested> => {
    const next = await withEdit(round, edit);
    return { edit, group, residual, next, gain: gainOf(round.now, next) };
  };
  let best = await draw(first);
  if (first.change !== 'gain' || best.gain < MIN_GAIN_TO_REFINE * toBeat) return best;
  for (let count = 0; count < MAX_GAIN_REFINEMENTS; count++) {
    const { value } = fitGain(residual, group, residual.sample(best.next.trial.picture), best.edit.value);
    const refined = value === best.edit.value ? best : await draw({ ...first, value });
    if (bareErrorOf(refined.next) >= bareErrorOf(best.next)) break;
    best = refined;
  }
  // A channel that is saturated tells nothing of its gain, and so seems to have a lower one.
  const channels = best.edit.value.split(',').map(Number);
  if (channels.length < 3 || Math.max(...channels) <= 1) return best;
  const grey = await draw({ ...first, value: String(Math.max(...channels)) });
  return grey.gain >= NEARLY_AS_GOOD * best.gain ? grey : best;
}

/**
 * The same change to the widest selection that does about as well, or to any wider one that does better. After it come
 * the selections that did nearly as well.
 */
export async function widened(round: Round, narrow: Winner): Promise<Tested[]> {
  const { edit, group, residual, probe } = narrow;
  const held = new Set(group.places);
  const changesMore = (other: Group): boolean =>
    other.places.some((place) => !held.has(place) && probe.bears(residual.frame.draws[place], other));
  const wider = residual.groups
    .slice(0, residual.groups.indexOf(group))
    .filter((other) => other.selector === 'all' || changesMore(other))
    .filter((other) => shareWithin(residual, group, other) >= MIN_CONTAINED_SHARE)
    .map((other) => ({ edit: { ...edit, selector: other.selector, name: other.name }, group: other, residual }));
  prefetch(
    round,
    wider.map((each) => claimsWith(round, each.edit)),
  );
  const rivals: Tested[] = [];
  for (const each of wider) {
    const next = await withEdit(round, each.edit);
    if (isBorneOut(round.now, next)) rivals.push({ ...each, next, gain: gainOf(round.now, next) });
  }
  const most = Math.max(narrow.gain, ...rivals.map(({ gain }) => gain));
  const chosen = rivals.find(({ gain }) => gain >= NEARLY_AS_GOOD * most) ?? narrow;
  const isClose = ({ gain }: Tested): boolean => gain !== chosen.gain && gain >= CLOSE_CALL * most;
  return [chosen, ...[...rivals, narrow].filter(isClose)];
}

/** Another fault may have hidden the pixels that tell two selections apart, so close calls are made again after each edit. */
export async function reselected(
  search: SearchContext,
  start: Hypothesis,
  closeCalls: readonly Edit[][],
): Promise<Hypothesis> {
  let now = start;
  for (const edits of closeCalls) {
    for (const edit of edits) {
      const own = now.claims.find((claim) => isEdit(claim) && edits.includes(claim.edit));
      if (!own || (own as EditClaim).edit === edit) continue;
      const next = await evaluate(search, now.claims.with(now.claims.indexOf(own), drawClaim(edit)));
      if (isSupported(now, next)) now = next;
    }
  }
  return now;
}

/** A gain that was fitted before the later claims were known has absorbed some of their error. */
export async function withGainsRefitted(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  for (const claim of start.claims.slice(0, -1).filter(isEdit)) {
    const { edit } = claim;
    if (edit.change !== 'gain') continue;
    const simpler = await evaluate(search, allBut(now, claim));
    const round = { ...search, now: simpler, residuals: await residualsOf(search, simpler) };
    for (const residual of round.residuals) {
      const group = groupOf(residual, edit);
      const next = group && (await test(round, { edit, group, residual })).next;
      if (next && bareErrorOf(next) < bareErrorOf(now)) now = next;
    }
  }
  return now;
}
