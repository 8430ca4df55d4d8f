/**
 * Greedy forward selection of edits. Each round draws probes, tests what they suggest, and widens the best. Earlier
 * searches may have taken the same error for an hour, a rule or absent objects, so their claims are doubted first.
 */

import { largestBy } from '../core/collections.ts';
import { type Edit, editText, selectedBy, texturesOf } from '../frame/edits.ts';
import type { Frame } from '../frame/frame.ts';
import { isNumbered } from '../frame/object-names.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import type { Claim } from './claims.ts';
import { type EditProbe, isBlended, mayHideInNoise, probesOf } from './edit-probes.ts';
import {
  allBut,
  bareErrorOf,
  changedPixelsOf,
  drawClaim,
  type EditClaim,
  errorOf,
  isEdit,
  isSettled,
  leavesOnlyNoise,
  MAX_LEFT_IF_CLEAN,
  MIN_PROMISED_SHARE,
  withoutDoubtful,
  withoutOutdone,
  withoutUnproven,
} from './edit-proof.ts';
import { fitGain, likelyTextures } from './edit-values.ts';
import { toDecimals } from './fit/numbers.ts';
import { absentClaim } from './object-search.ts';
import { effectsOf, type Group, type Residual, residualsOf, shareWithin, type TrialEffect } from './residual.ts';
import {
  alignmentOf,
  changeOf,
  evaluate,
  gainOf,
  type Hypothesis,
  isExplained,
  isSupported,
  prefetch,
  ROUNDING_LEVELS,
  type SearchContext,
} from './search.ts';

const MAX_EDITS = 5;
/** The search has a budget of its own, since the others may have spent theirs on what an edit explains. */
const MAX_PROBES = 240;
/** What a probe suggests is drawn if it gains this share of what it could, and promises this share of the best gain so far. */
const MIN_IMPROVEMENT_TO_TEST = 0.3;
const MIN_PROMISE = 0.8;
/** A wider selection holds if it gains this share of what the narrower one does. */
const NEARLY_AS_GOOD = 0.99;
/** A selection is wider than another if it has this share of that one's error. */
const MIN_CONTAINED_SHARE = 0.9;
/** A round ends early at an edit that is clean and removes the first share of all the error, or that removes the second. */
const CONCLUSIVE_SHARES = { ifClean: 0.2, otherwise: 0.75 };
/** A gain must leave as little as this instead, since its fitted numbers let it mimic much else, such as a plain texture. */
const MAX_LEFT_IF_CONCLUSIVE_GAIN = 0.02;
/** A fault with such a `ChangedPixels` may have hidden another, so in the end the probes that showed nothing are drawn again. */
const HIDING = { minShare: 0.2, minTimesElsewhere: 2 };
/** A gain is drawn if it promises to remove this share of the error on its pixels, much of which may be noise. */
const MIN_SHARE_OF_A_GAIN = 0.15;
/** Edits that take the place of other claims must leave only noise, or remove this share of what those leave. */
const MIN_GAIN_TO_REPLACE = 0.2;
/** So many textures are tried by their mean colour, and the larger number by `anyTexture`. */
const MAX_TEXTURES = { likely: 4, any: 40 };
const MAX_GAIN_REFINEMENTS = 3;

/** An edit that was drawn on top of the round's hypothesis. */
interface Tested {
  readonly edit: Edit;
  readonly group: Group;
  readonly residual: Residual;
  readonly next: Hypothesis;
  readonly gain: number;
}

/** An edit that a probe suggests, and the fall of the mean error that it predicts. */
type Suggestion = Omit<Tested, 'next'>;

interface Winner extends Tested {
  readonly probe: EditProbe;
}

interface Round extends SearchContext {
  readonly now: Hypothesis;
  readonly residuals: readonly Residual[];
}

export async function searchEdits(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  if (await isSettled(search, start)) return start;
  const first = start.claims.some(isEdit) ? start : await withoutDoubtful(search, start);
  let now = first;
  const probing = { left: MAX_PROBES, barren: new Set<string>() };
  const retextured = new Set<string>();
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
    if (!best) break;
    const { next } = await widened(round, best);
    const { share, timesElsewhere } = changedPixelsOf(now, next);
    mayHaveHidden ||= share > HIDING.minShare || timesElsewhere > HIDING.minTimesElsewhere;
    now = await withoutOutdone(search, next);
  }
  if (now === first) return start;
  for (const claim of start.claims.filter((each) => !now.claims.includes(each))) {
    const next = isExplained(now) ? now : await evaluate(search, [...now.claims, claim]);
    if (isSupported(now, next)) now = next;
  }
  now = await withoutUnproven(search, await withGainsPolished(search, await withGainsRefitted(search, now)));
  const isBetter = now.claims.some(isEdit) && alignmentOf(now).linesUp && bareErrorOf(now) < bareErrorOf(start);
  const replacesClaims = start.claims.some((claim) => !now.claims.includes(claim)) && !leavesOnlyNoise(now);
  if (!isBetter || gainOf(start, now) < (replacesClaims ? MIN_GAIN_TO_REPLACE * errorOf(start) : 0)) return start;
  const { frame } = await search.redraw.attribute({});
  for (const claim of now.claims.filter(isEdit)) now = await withItsObject(search, now, claim, frame);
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
  if (absent && gainOf(now, absent) >= 0) return absent;
  const { text } = drawClaim(claim.edit);
  const place = claim.edit.selector === 'object' ? '' : ` (on ${object} alone)`;
  return { ...now, claims: claimsWith({ ...claim, object, text: (picture) => text(picture) + place }) };
}

async function bestEdit(round: Round, probing: { left: number; barren: Set<string> }): Promise<Winner | undefined> {
  const { now, redraw, target } = round;
  // A patch that is no panel and no line of letters may be a wrong draw.
  const isFaint = leavesOnlyNoise(now) && now.fit.claims.every(({ overlay }) => overlay?.hasKnownShape ?? true);
  const probes = probesOf(round.residuals)
    .filter(({ edit }) => !isFaint || mayHideInNoise(edit, !now.fit.noise && !target.isOnTrial))
    .filter(({ edit }) => !probing.barren.has(editText(edit)))
    .slice(0, probing.left);
  const changes = probes.map(({ edit }) => changeOf([...now.claims, drawClaim(edit)]));
  const tried = new Set<string>();
  let best: Winner | undefined;
  for (const [at, probe] of probes.entries()) {
    redraw.prefetch('picture', changes.slice(at));
    probing.left--;
    const suggestions = await suggestionsOf(round, probe, await redraw.picture(changes[at]));
    if (suggestions.length === 0) probing.barren.add(editText(probe.edit));
    for (const suggestion of suggestions) {
      const text = editText(suggestion.edit);
      if (tried.has(text) || suggestion.gain < MIN_PROMISE * (best?.gain ?? 0)) continue;
      tried.add(text);
      const tested = await test(round, suggestion);
      if (tested.gain <= (best?.gain ?? 0) || !isSupported(now, tested.next)) continue;
      if (changedPixelsOf(now, tested.next).largest <= ROUNDING_LEVELS) continue;
      best = { ...tested, probe };
      if (isConclusive(now, best)) return best;
    }
  }
  return best;
}

function isConclusive(now: Hypothesis, { edit, next, gain }: Tested): boolean {
  // Without a depth test and without depth writes, much of a picture is the same, so both are always drawn.
  if (edit.change === 'depth') return false;
  const { leftShare } = changedPixelsOf(now, next);
  if (edit.change === 'gain') return leftShare <= MAX_LEFT_IF_CONCLUSIVE_GAIN;
  const { ifClean, otherwise } = CONCLUSIVE_SHARES;
  return gain >= (leftShare <= MAX_LEFT_IF_CLEAN ? ifClean : otherwise) * errorOf(now);
}

/** For each residual the part of the probe's selection that gains most by its change, and the textures that may fit. */
async function suggestionsOf(round: Round, probe: EditProbe, picture: Picture): Promise<Suggestion[]> {
  const { now, redraw, residuals } = round;
  if (Buffer.compare(picture.pixels, now.trial.picture.pixels) === 0) return [];
  const { edit } = probe;
  const spread = probe.spreads ? await redraw.attribute(changeOf([...now.claims, drawClaim(edit)])) : undefined;
  return residuals.flatMap((residual) => {
    const own = groupOf(residual, edit);
    if (!own) return [];
    const changed = residual.sample(picture);
    const best =
      edit.change === 'gain'
        ? bestGain(residual, changed, edit.value)
        : bestParts(
            residual,
            own,
            effectsOf(residual, changed, spread ? residual.sampleOwners(spread.owners) : residual.owners),
          );
    const textures =
      edit.change === 'texture' && hasOneTexture(residual, own)
        ? likelyTextures(residual, own, changed).slice(0, MAX_TEXTURES.likely)
        : [];
    const leads: Lead[] = [...best, ...textures.map((value) => ({ group: own, value, gained: own.error }))];
    return leads
      .map(({ group, value = edit.value, gained }) => ({
        edit: { ...edit, selector: group.selector, name: group.name, value },
        group,
        residual,
        gain: gained / residual.levels,
      }))
      .filter(({ gain }) => gain > MIN_PROMISED_SHARE * meanErrorOf(residual));
  });
}

/** A selection, the value if that was fitted, and the fall of the summed error that they promise. */
interface Lead {
  readonly group: Group;
  readonly value?: string;
  readonly gained: number;
}

/** The best by squares, in which other faults cancel, and by levels, which also show a faint harm to many pixels. */
function bestParts({ groups, frame }: Residual, whole: Group, effectOn: (group?: Group) => TrialEffect): Lead[] {
  const held = new Set(whole.places);
  const isHeld = (place: number): boolean => held.has(place) || frame.draws[place].target !== 'main';
  const parts = groups
    .filter((group) => group.pixels > 0 || group === whole)
    .filter(({ places }) => places.every(isHeld))
    .map((group) => ({ group, ...effectOn(group === whole ? undefined : group) }));
  const good = parts.filter(
    ({ squaresGained, squaresMoved }) => squaresGained > MIN_IMPROVEMENT_TO_TEST * squaresMoved,
  );
  return (['squaresGained', 'gained'] as const).flatMap((measure) => largestBy(good, (part) => part[measure]) ?? []);
}

function bestGain(residual: Residual, changed: Picture, drawn: string): Lead[] {
  const fits = residual.groups
    .filter(({ error }) => error > 0)
    .map((group) => ({ group, ...fitGain(residual, group, changed, drawn) }))
    .filter(({ gained, left }) => gained > MIN_SHARE_OF_A_GAIN * (gained + left));
  return fits.sort((a, b) => b.gained - a.gained).slice(0, 1);
}

function groupOf({ groups }: Residual, { selector, name }: Edit): Group | undefined {
  return groups.find((group) => group.selector === selector && group.name === name);
}

/** Many textures are hardly all replaced by one. */
function hasOneTexture({ frame }: Residual, { selector, places }: Group): boolean {
  return selector === 'texture' || new Set(places.map((place) => frame.draws[place].stages[0]?.texture)).size === 1;
}

/** The edit takes the place of earlier ones that make the same change to any of its draws, so their order never matters. */
function claimsWith({ now, residuals: [{ frame }] }: Round, edit: Edit): Claim[] {
  const places = new Set(selectedBy(frame, edit));
  const clashes = (claim: Claim): boolean =>
    isEdit(claim) &&
    claim.edit.change === edit.change &&
    edit.change !== 'omit' &&
    selectedBy(frame, claim.edit).some((place) => places.has(place));
  return [...now.claims.filter((claim) => !clashes(claim)), drawClaim(edit)];
}

/** Draws a suggestion, and refines a gain, which saturation and blending keep from being linear. */
async function test(round: Round, { edit: first, group, residual }: Omit<Suggestion, 'gain'>): Promise<Tested> {
  const draw = async (edit: Edit): Promise<Tested> => {
    const next = await evaluate(round, claimsWith(round, edit));
    return { edit, group, residual, next, gain: gainOf(round.now, next) };
  };
  let best = await draw(first);
  for (let count = 0; first.change === 'gain' && count < MAX_GAIN_REFINEMENTS; count++) {
    const { value } = fitGain(residual, group, residual.sample(best.next.trial.picture), best.edit.value);
    const refined = value === best.edit.value ? best : await draw({ ...first, value });
    if (bareErrorOf(refined.next) >= bareErrorOf(best.next)) break;
    best = refined;
  }
  return best;
}

/**
 * A mean colour says little of a sprite, whose alpha and place in an atlas count too. So where no edit puts its
 * pixels right and the first suspect is blended, each texture is drawn on it, once.
 */
async function anyTexture(round: Round, best: Winner | undefined, done: Set<string>): Promise<Winner | undefined> {
  const { now, redraw, residuals } = round;
  const isClean = best && changedPixelsOf(now, best.next).leftShare <= MAX_LEFT_IF_CLEAN;
  if (isClean || leavesOnlyNoise(best?.next ?? now)) return undefined;
  const residual = best?.residual ?? residuals[0];
  const probe = probesOf([residual]).find(({ edit }) => edit.change === 'texture');
  if (!probe || done.has(editText(probe.edit)) || !hasOneTexture(residual, probe.group)) return undefined;
  const { group } = probe;
  if (!group.places.every((place) => isBlended(residual.frame.draws[place]))) return undefined;
  done.add(editText(probe.edit));
  const edits = texturesOf(residual.frame)
    .slice(0, MAX_TEXTURES.any)
    .map(({ name }) => ({ ...probe.edit, value: name }));
  const changes = edits.map((edit) => changeOf(claimsWith(round, edit)));
  redraw.prefetch('picture', changes);
  const errors: number[] = [];
  for (const change of changes)
    errors.push(meanErrorOf({ ...residual, actual: residual.sample(await redraw.picture(change)) }));
  const tested = await test(round, { edit: edits[errors.indexOf(Math.min(...errors))], group, residual });
  return tested.gain > (best?.gain ?? 0) && isSupported(now, tested.next) ? { ...tested, probe } : undefined;
}

/** The same change to the widest selection that does about as well, or to any wider one that does better. */
async function widened(round: Round, narrow: Winner): Promise<Tested> {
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
    const next = await evaluate(round, claimsWith(round, each.edit));
    if (isSupported(round.now, next)) rivals.push({ ...each, next, gain: gainOf(round.now, next) });
  }
  const most = Math.max(narrow.gain, ...rivals.map(({ gain }) => gain));
  return rivals.find(({ gain }) => gain >= NEARLY_AS_GOOD * most) ?? narrow;
}

/** A gain that was fitted before the later claims were known has absorbed some of their error. */
async function withGainsRefitted(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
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
