/** Draws an edit on top of what is known, and fits its gain. */

import { type ChangeName, type DrawSelection, type Edit, selectedBy } from '../frame/edits.ts';
import type { Claim } from './claims.ts';
import { drawClaim, isEdit } from './edit-claims.ts';
import { fitGain } from './edit-gain.ts';
import type { EditProbe } from './edit-probes.ts';
import { type Group, isHalf, type Residual, residualWithout } from './residual.ts';
import { allBut, bareErrorOf, evaluate, gainOf, type Hypothesis, type SearchContext } from './search.ts';

/** What is simpler or wider holds if it gains this share of what the best does. */
export const NEARLY_AS_GOOD = 0.99;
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

export function groupOf({ groups }: Residual, { selector, name }: DrawSelection): Group | undefined {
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
export async function withEdit(round: Round, edit: Edit): Promise<Hypothesis> {
  const next = await evaluate(round, claimsWith(round, edit));
  const isRelit = changesRelitDraws(round, edit) && gainOf(round.now, next) !== 0;
  return isRelit ? withGainsRefitted(round, next, isHalf(edit) ? edit : undefined) : next;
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
 * A gain that was fitted before the later claims were known has absorbed some of their error.
 *
 * @param wider a selection for which it may then hold, where that error has let it fit only a few draws
 */
export async function withGainsRefitted(
  search: SearchContext,
  start: Hypothesis,
  wider?: DrawSelection,
): Promise<Hypothesis> {
  let now = start;
  for (const claim of start.claims.slice(0, -1).filter(isEdit)) {
    if (claim.edit.change !== 'gain' || !now.claims.includes(claim)) continue;
    const simpler = await evaluate(search, allBut(now, claim));
    const residual = await residualWithout(search, now, simpler);
    const round = { ...search, now: simpler, residuals: [residual] };
    const groups = [claim.edit, wider].flatMap((selection) => (selection && groupOf(residual, selection)) ?? []);
    for (const group of new Set(groups)) {
      const edit = { ...claim.edit, selector: group.selector, name: group.name };
      const { next } = await test(round, { edit, group, residual });
      if (bareErrorOf(next) < bareErrorOf(now)) now = next;
    }
  }
  return now;
}
