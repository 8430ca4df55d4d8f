/**
 * Greedy forward selection of edits. Each round draws probes, tests what they suggest, and widens the best. Earlier
 * searches may have taken the same error for an hour, a rule or absent objects, so their claims are doubted first.
 */

import { largestBy } from '../core/collections.ts';
import { type ChangeName, type Edit, selectedBy } from '../frame/edits.ts';
import type { Frame } from '../frame/frame.ts';
import { isNumbered } from '../frame/object-names.ts';
import { changedPixelsOf } from './changed-pixels.ts';
import type { Claim } from './claims.ts';
import { drawClaim, type EditClaim, isEdit, isTint } from './edit-claims.ts';
import { isSettled, withoutDoubtful, withoutOutdone } from './edit-doubts.ts';
import { anyTexture, bestEdit, otherChange, type Probing, retextured } from './edit-round.ts';
import { reselected, widened } from './edit-selection.ts';
import { withGainsRefitted } from './edit-trial.ts';
import { toDecimals } from './fit/numbers.ts';
import { remainderOf } from './noise.ts';
import { absentClaim, asMoved } from './object-search.ts';
import { isTelling, withoutUnproven } from './proof.ts';
import { residualsOf, residualWithout } from './residual.ts';
import {
  alignmentOf,
  allBut,
  areAlike,
  errorOf,
  evaluate,
  gainOf,
  type Hypothesis,
  isExplained,
  isSupported,
  isToned,
  leavesOnlyNoise,
  type SearchContext,
  shareOf,
  unmasked,
} from './search.ts';

const MAX_EDITS = 5;
const MAX_POLISHING_STEPS = 6;
/** The search has a budget of its own, since the others may have spent theirs on what an edit explains. */
const MAX_PROBES = 320;
/**
 * A fault with such a `ChangedPixels`, or with most of the error, may have hidden another. So in the end the probes that
 * showed nothing are drawn again.
 */
const HIDING = { minShare: 0.2, minTimesElsewhere: 2 };
/** Edits that take the place of other claims must leave only noise, or remove this share of what those leave. */
const MIN_GAIN_TO_REPLACE = 0.2;

export async function searchEdits(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  if (await isSettled(search, start)) return start;
  const first = start.claims.some(isEdit) ? start : await withoutDoubtful(search, start);
  const grown = await withEdits(search, first);
  const now = grown === first ? start : await proven(search, start, grown);
  // An hour can stand in for a fault that darkens much of the picture, and the edits then only patch it.
  const phase = first.claims.find(({ kind }) => kind === 'phase');
  if (!phase || grown === first || first.claims.some(isEdit) || remainderOf(now.fit).noiseName) return now;
  const rival = await proven(search, start, await withEdits(search, await evaluate(search, allBut(first, phase))));
  return gainOf(now, rival) > 0 ? rival : now;
}

/** Adds one edit a round, for as long as one is borne out. */
async function withEdits(
  search: SearchContext,
  first: Hypothesis,
  failed: readonly ChangeName[] = [],
): Promise<Hypothesis> {
  let now = first;
  const probing: Probing = { left: MAX_PROBES, barren: new Set(), failed };
  const texturesTried = new Set<string>();
  const closeCalls: Edit[] = [];
  let mayHaveHidden = false;
  for (let count = 0; count < MAX_EDITS && errorOf(now) > 0; count++) {
    const round = { ...search, now, residuals: await residualsOf(search, now) };
    let best = await bestEdit(round, probing);
    if (!best && mayHaveHidden) {
      probing.barren.clear();
      mayHaveHidden = false;
      best = await bestEdit(round, probing);
    }
    best = (await anyTexture(round, best, texturesTried)) ?? best;
    const loose = best ? await widened(round, best) : [];
    const other = best && loose.length > 0 && (await otherChange(round, probing, { ...best, ...loose[0] }));
    const [chosen, ...others] = other ? await widened(round, other) : loose;
    if (!chosen || !isTelling(now, chosen.next)) break;
    const { next, gain } = chosen;
    probing.failed = [];
    const { share, timesElsewhere } = changedPixelsOf(now, next);
    if (share > HIDING.minShare || timesElsewhere > HIDING.minTimesElsewhere || gain > errorOf(next)) {
      mayHaveHidden = true;
      // These few cannot wait, or a gain of one material after another takes their place.
      for (const text of probing.barren) if (text.startsWith('all:')) probing.barren.delete(text);
    }
    now = isExplained(next) ? next : await withGainsPolished(search, await reselected(search, next, closeCalls));
    now = await withoutOutdone(search, now);
    closeCalls.push(...[chosen, ...others].map(({ edit }) => edit));
  }
  return now;
}

/** What is left of the edits once the doubted claims had another chance and all were put to the proof, or else `start`. */
async function proven(search: SearchContext, start: Hypothesis, grown: Hypothesis): Promise<Hypothesis> {
  let now = grown;
  for (const claim of start.claims.filter((each) => !now.claims.includes(each))) {
    const next = isExplained(now) ? now : await evaluate(search, [...now.claims, claim]);
    if (isSupported(now, next)) now = next;
  }
  // A claim that the edits make needless only stood in for a fault, even if they then fail their own proof.
  const needed = start.claims.filter((claim) => now.claims.includes(claim));
  const isOutdone = needed.length < start.claims.length && shareOf(start, now) >= MIN_GAIN_TO_REPLACE;
  const unproven = await refined(search, now);
  now = await withoutUnproven(search, unproven);
  // An edit that only resembles a fault has kept the search from it, so that goes on once, at first without such changes.
  const failed = unproven.claims.filter(isEdit).filter((claim) => !now.claims.includes(claim));
  if (failed.length > 0 && !remainderOf(now.fit).noiseName) {
    const regrown = await withEdits(
      search,
      now,
      failed.map(({ edit }) => edit.change),
    );
    if (regrown !== now) now = await withoutUnproven(search, await refined(search, regrown));
  }
  const gain = gainOf(unmasked(start), unmasked(now));
  const isSimpler = gain === 0 && now.claims.length < start.claims.length;
  const isBetter = now.claims.some(isEdit) && alignmentOf(now).linesUp && (gain > 0 || isSimpler);
  const replaced = start.claims.filter((claim) => !now.claims.includes(claim));
  const minGain = replaced.length > 0 && !leavesOnlyNoise(now) ? MIN_GAIN_TO_REPLACE : 0;
  if (!isBetter || shareOf(start, now) < minGain) return isOutdone ? evaluate(search, needed) : start;
  if (replaced.some(({ kind }) => kind === 'rule') && !isSupported(start, now)) return start;
  for (const claim of now.claims.filter(isEdit)) now = await asOmitted(search, now, claim);
  for (const rule of replaced.filter(({ kind }) => kind === 'rule')) now = await asRule(search, now, rule);
  const frame = await search.redraw.frame({});
  for (const claim of now.claims.filter(isEdit)) now = await withItsObject(search, now, claim, frame);
  return now;
}

/** Chooses the values again, now that all the edits are known. */
async function refined(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = await withoutOffsettingTone(
    search,
    await withGainsPolished(search, await withGainsRefitted(search, start)),
  );
  for (const claim of now.claims.filter(isEdit)) now = await asRetextured(search, now, claim);
  return now;
}

/** A gain of most of the picture that is a little too strong, and a tone that takes the excess back, fit like the true gain. */
async function withoutOffsettingTone(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  if (!isToned(start) || !start.claims.some((claim) => isEdit(claim) && claim.edit.change === 'gain')) return start;
  const { target } = search;
  const untoned = { ...search, target: { ...target, adjustments: { gain: 1, ...target.adjustments } } };
  const { claims } = await withGainsPolished(untoned, await evaluate(untoned, start.claims));
  const next = await evaluate(search, claims);
  return isToned(next) ? start : next;
}

/** While other faults hid its pattern, a texture may have passed for a gain or for another texture. */
async function asRetextured(search: SearchContext, start: Hypothesis, claim: EditClaim): Promise<Hypothesis> {
  const { change, selector } = claim.edit;
  const mayBeMistaken = change === 'gain' || (change === 'texture' && start.claims.at(-1) !== claim);
  if (!mayBeMistaken || !['material', 'texture'].includes(selector) || isExplained(start)) return start;
  const simpler = await evaluate(search, allBut(start, claim));
  const round = { ...search, now: simpler, residuals: [await residualWithout(search, start, simpler)] };
  const best = largestBy(await retextured(round, claim.edit), ({ gain }) => gain);
  return best && isSupported(start, best.next) ? best.next : start;
}

/** Several changes can make draws vanish, and it is likelier that they are missing. */
async function asOmitted(search: SearchContext, now: Hypothesis, claim: EditClaim): Promise<Hypothesis> {
  if (!['cull', 'texture', 'blend', 'flip'].includes(claim.edit.change)) return now;
  const omitted = drawClaim({ ...claim.edit, change: 'omit', value: '' });
  const next = await evaluate(search, now.claims.with(now.claims.indexOf(claim), omitted));
  return gainOf(unmasked(now), unmasked(next)) >= 0 ? next : now;
}

/** A rule was doubted, and an edit has taken its place that draws the same. Of the game, the rule is likelier. */
async function asRule(search: SearchContext, now: Hypothesis, rule: Claim): Promise<Hypothesis> {
  for (const claim of search.target.isOnTrial ? [] : now.claims.filter(isEdit)) {
    const simpler = await evaluate(search, allBut(now, claim));
    const next = await evaluate(search, [...simpler.claims, rule]);
    if (areAlike(simpler, now, next) && !isSupported(next, now)) return next;
  }
  return now;
}

/** A material or a texture that only one object has is better known by that object, which is absent if that does as well. */
async function withItsObject(
  search: SearchContext,
  now: Hypothesis,
  claim: EditClaim,
  frame: Frame,
): Promise<Hypothesis> {
  const [object, other] = new Set(selectedBy(frame, claim.edit).map((place) => frame.draws[place].label.object));
  if (!object || other || !isNumbered(object)) return now;
  const claimsWith = (own: Claim): Claim[] => now.claims.map((each) => (each === claim ? own : each));
  const handle = claim.edit.change === 'omit' && search.redraw.handleOf(object);
  const absent = handle && (await evaluate(search, claimsWith(absentClaim(object, handle))));
  if (absent && gainOf(now, absent) >= 0) return asMoved(search, absent, object);
  const { text } = drawClaim(claim.edit);
  const place = claim.edit.selector === 'object' ? '' : ` (on ${object} alone)`;
  return { ...now, claims: claimsWith({ ...claim, object, text: (picture) => text(picture) + place }) };
}

/**
 * The neighbouring hundredths are drawn. On dark pixels they change too few levels for the fit to see, and there the bias of
 * a video codec passes for several of them.
 */
async function withGainsPolished(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  for (const [at, claim] of start.claims.entries()) {
    if (!isEdit(claim) || claim.edit.change !== 'gain' || isTint(claim.edit)) continue;
    const first = now;
    for (const step of [0.01, -0.01]) {
      if (now !== first || errorOf(now) === 0) break;
      for (let count = 1; count <= MAX_POLISHING_STEPS; count++) {
        const value = String(toDecimals(Number(claim.edit.value) + count * step, 2));
        const next = await evaluate(search, now.claims.with(at, drawClaim({ ...claim.edit, value })));
        if (gainOf(unmasked(now), unmasked(next)) <= 0) break;
        now = next;
      }
    }
  }
  return now;
}
