/**
 * Greedy forward selection of edits. Each round draws probes, tests what they suggest, and widens the best. Earlier
 * searches may have taken the same error for an hour, a rule or absent objects, so their claims are doubted first.
 */

import { type Edit, selectedBy } from '../frame/edits.ts';
import type { Frame } from '../frame/frame.ts';
import { isNumbered } from '../frame/object-names.ts';
import { WIDEST_PASS } from './causes.ts';
import type { Claim } from './claims.ts';
import {
  allBut,
  bareErrorOf,
  changedPixelsOf,
  drawClaim,
  type EditClaim,
  errorOf,
  isEdit,
  isSettled,
  isTelling,
  leavesOnlyNoise,
  withoutDoubtful,
  withoutOutdone,
  withoutUnproven,
} from './edit-proof.ts';
import { anyTexture, bestEdit, type Probing } from './edit-round.ts';
import { reselected, type Tested, widened, withGainsRefitted } from './edit-trial.ts';
import { toDecimals } from './fit/numbers.ts';
import { remainderOf } from './noise.ts';
import { absentClaim } from './object-search.ts';
import { residualsOf } from './residual.ts';
import {
  alignmentOf,
  evaluate,
  gainOf,
  type Hypothesis,
  isExplained,
  isSupported,
  type SearchContext,
  shareOf,
  unmasked,
} from './search.ts';

const MAX_EDITS = 5;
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
async function withEdits(search: SearchContext, first: Hypothesis): Promise<Hypothesis> {
  let now = first;
  const probing: Probing = { left: MAX_PROBES, barren: new Set() };
  const retextured = new Set<string>();
  const closeCalls: Edit[][] = [];
  let mayHaveHidden = false;
  for (let count = 0; count < MAX_EDITS && !isExplained(now); count++) {
    const round = { ...search, now, residuals: await residualsOf(search, now) };
    let best = await bestEdit(round, probing);
    if (!best && mayHaveHidden) {
      probing.barren.clear();
      mayHaveHidden = false;
      best = await bestEdit(round, probing);
    }
    best = (await anyTexture(round, best, retextured)) ?? best;
    const [chosen, ...others] = best ? await widened(round, best) : [];
    if (!chosen || !isTelling(now, chosen.next)) break;
    const { next, gain } = chosen;
    const { share, timesElsewhere } = changedPixelsOf(now, next);
    if (share > HIDING.minShare || timesElsewhere > HIDING.minTimesElsewhere || gain > errorOf(next)) {
      mayHaveHidden = true;
      // These few cannot wait, or a gain of one material after another takes their place.
      for (const text of probing.barren) if (text.startsWith('all:')) probing.barren.delete(text);
    }
    closeCalls.push([...[chosen, ...others].map(({ edit }) => edit), ...halvesOf(chosen)]);
    now = await withoutOutdone(search, isExplained(next) ? next : await reselected(search, next, closeCalls));
  }
  return now;
}

/** An edit of nearly everything may hold for only the ground or the models, which a probe of both does not always show. */
function halvesOf({ edit, residual }: Tested): Edit[] {
  if (edit.selector !== 'all' && !(edit.selector === 'pass' && edit.name === WIDEST_PASS)) return [];
  const halves = residual.groups.filter(({ selector, name }) => selector === 'models' || name === 'terrain');
  return halves.map(({ selector, name }) => ({ ...edit, selector, name }));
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
  now = await withoutUnproven(search, await withGainsPolished(search, await withGainsRefitted(search, now)));
  const isBetter = now.claims.some(isEdit) && alignmentOf(now).linesUp && gainOf(unmasked(start), unmasked(now)) > 0;
  const replaced = start.claims.filter((claim) => !now.claims.includes(claim));
  const minGain = replaced.length > 0 && !leavesOnlyNoise(now) ? MIN_GAIN_TO_REPLACE : 0;
  if (!isBetter || shareOf(start, now) < minGain) return isOutdone ? evaluate(search, needed) : start;
  if (replaced.some(({ kind }) => kind === 'rule') && !isSupported(start, now)) return start;
  for (const claim of now.claims.filter(isEdit)) now = await asOmitted(search, now, claim);
  const { frame } = await search.redraw.attribute({});
  for (const claim of now.claims.filter(isEdit)) now = await withItsObject(search, now, claim, frame);
  return now;
}

/** Several changes can make draws vanish, and it is likelier that they are missing. */
async function asOmitted(search: SearchContext, now: Hypothesis, claim: EditClaim): Promise<Hypothesis> {
  if (!['cull', 'texture', 'blend', 'flip'].includes(claim.edit.change)) return now;
  const omitted = drawClaim({ ...claim.edit, change: 'omit', value: '' });
  const next = await evaluate(search, now.claims.with(now.claims.indexOf(claim), omitted));
  return gainOf(unmasked(now), unmasked(next)) >= 0 ? next : now;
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
  if (absent && gainOf(now, absent) >= 0) return absent;
  const { text } = drawClaim(claim.edit);
  const place = claim.edit.selector === 'object' ? '' : ` (on ${object} alone)`;
  return { ...now, claims: claimsWith({ ...claim, object, text: (picture) => text(picture) + place }) };
}

/** On dark pixels the next hundredth changes too few levels for the fit to see, so it is drawn. */
async function withGainsPolished(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  for (const claim of start.claims.filter(isEdit)) {
    const gain = claim.edit.change === 'gain' ? Number(claim.edit.value) : Number.NaN;
    if (Number.isNaN(gain) || now.fit.noise || errorOf(now) === 0) continue;
    const others = allBut(now, claim);
    for (const step of [-0.01, 0.01]) {
      const value = String(toDecimals(gain + step, 2));
      const next = await evaluate(search, [...others, drawClaim({ ...claim.edit, value })]);
      if (bareErrorOf(next) < bareErrorOf(now)) now = next;
    }
  }
  return now;
}
