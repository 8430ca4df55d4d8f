/** One round of the search for edits: draws the probes, and tests what they suggest. */

import { largestBy, once } from '../core/collections.ts';
import { type ChangeName, type DrawSelection, type Edit, editText } from '../frame/edits.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { changedPixelsOf, MAX_LEFT_IF_CLEAN } from './changed-pixels.ts';
import { MIN_SHARE_OF_A_ROOM } from './clues.ts';
import { drawClaim, isTint } from './edit-claims.ts';
import { MIN_PROMISED_SHARE } from './edit-doubts.ts';
import { fitGain } from './edit-gain.ts';
import { type EditProbe, isAsProbed, isBlended, mayHideInNoise, probesOf, probesOn } from './edit-probes.ts';
import { hasOneTexture, likelyTextures, texturingOf } from './edit-textures.ts';
import {
  changesRelitDraws,
  claimsWith,
  groupOf,
  type Round,
  type Suggestion,
  type Tested,
  test,
  type Winner,
} from './edit-trial.ts';
import { isRepeated } from './fit/noise.ts';
import { remainderOf } from './noise.ts';
import {
  effectsOf,
  type Group,
  isHalf,
  isWide,
  isWithin,
  ownersFor,
  type Residual,
  type TrialEffect,
} from './residual.ts';
import {
  bareErrorOf,
  changeOf,
  type Hypothesis,
  isBorneOut,
  isExplained,
  isSupported,
  isUnderVideo,
  leavesOnlyNoise,
  ROUNDING_LEVELS,
  ratioOf,
  shareOf,
  unmasked,
} from './search.ts';

/** What a probe suggests is drawn if it gains this share of what it could, and promises this share of the best gain so far. */
const MIN_IMPROVEMENT_TO_TEST = { usual: 0.3, underNoise: 0.1 };
const MIN_PROMISE = 0.8;
/** A round ends early at an edit that is clean and removes the first share of all the error, or that removes the second. */
const CONCLUSIVE_SHARES = { ifClean: 0.2, otherwise: 0.75 };
/** A gain must leave as little as this instead, since its fitted numbers let it mimic much else, such as a plain texture. */
const MAX_LEFT_IF_CONCLUSIVE_GAIN = 0.02;
/** A gain must leave less than this share of the error on its pixels, and one so near to 1 must be clean. */
const IDLE_GAIN = { maxLeft: 0.9, slight: 0.035 };
/** The fit tells poorly between a material and an object that share most of their pixels. */
const GAINS_SUGGESTED = 2;
/** See `beats`. */
const FIXED_OVER_TINT = 0.9;
/** See `isRounding`. */
const BEYOND_ROUNDING = { usual: { ratio: 0.6, share: 0.15 }, ofVideo: { ratio: 0.25, share: 0.0025 } };
/** A gain is drawn if it promises to remove this share of the error on its pixels, much of which may be noise. */
const MIN_SHARE_OF_A_GAIN = 0.15;
/** So many of the likely textures are drawn, and the larger number by `anyTexture`. */
const MAX_TEXTURES = { likely: 3, any: 40 };
/** Of the pixels of draws that are not blended. */
const MIN_WRONG_FOR_ANY_TEXTURE = 0.3;
/** Where most of the error is noise, a change is drawn if it promises this share of what one must otherwise. */
const PROMISE_UNDER_NOISE = 0.1;
/** See `otherChange`. */
const MIN_RATIO_IF_TIGHT = 0.85;

/** What the rounds of one search share. */
export interface Probing {
  left: number;
  /** The probes that suggested nothing. */
  readonly barren: Set<string>;
  /** The changes that are not tried until another is found, since they have failed their proof. */
  failed: readonly ChangeName[];
}

export async function bestEdit(round: Round, probing: Probing): Promise<Winner | undefined> {
  const { now, target } = round;
  // A patch that is no panel and no line of letters may be a wrong draw.
  const isFaint = leavesOnlyNoise(now) && now.fit.claims.every(({ overlay }) => overlay?.hasKnownShape ?? true);
  const probes = probesOf(round.residuals)
    .filter((probe) => !isFaint || mayHideInNoise(probe, !now.fit.noise && !target.isOnTrial))
    .filter(({ edit }) => !probing.barren.has(editText(edit)));
  return bestOf(round, probing, probes);
}

/**
 * An edit that fits only loosely has often found the right draws and the wrong change. In a probe of more draws, the others
 * may have covered them, so here every change is drawn on them alone.
 */
export async function otherChange(round: Round, probing: Probing, loose: Winner): Promise<Winner | undefined> {
  const { now } = round;
  const { group, residual, next } = loose;
  const isTight = next.fit.noise
    ? ratioOf(now, next) >= MIN_RATIO_IF_TIGHT && leavesOnlyNoise(next)
    : changedPixelsOf(now, next).leftShare <= MAX_LEFT_IF_CLEAN;
  if (isTight || isWide(group)) return undefined;
  const best = await bestOf(round, probing, probesOn(residual, group), loose);
  return best === loose ? undefined : best;
}

async function bestOf(
  round: Round,
  probing: Probing,
  given: readonly EditProbe[],
  toBeat?: Winner,
): Promise<Winner | undefined> {
  const { now, redraw } = round;
  const probes = given.filter(({ edit }) => !probing.failed.includes(edit.change)).slice(0, probing.left);
  const changes = probes.map(({ edit }) => changeOf([...now.claims, drawClaim(edit)]));
  const tried = new Set<string>();
  let best = toBeat;
  for (const [at, probe] of probes.entries()) {
    redraw.prefetch('picture', changes.slice(at));
    probing.left--;
    const suggestions = await suggestionsOf(round, probe, await redraw.picture(changes[at]));
    if (suggestions.length === 0) probing.barren.add(editText(probe.edit));
    for (const suggestion of suggestions) {
      const text = editText(suggestion.edit);
      if (tried.has(text) || suggestion.gain < MIN_PROMISE * (best?.gain ?? 0)) continue;
      tried.add(text);
      const tested = await test(round, suggestion, best?.gain ?? 0);
      if (!beats(tested, best) || !isBorneOut(now, tested.next) || isIdleGain(now, tested)) continue;
      if (isRounding(now, tested)) continue;
      best = { ...tested, probe };
      if (isConclusive(now, best)) return best;
    }
  }
  return best;
}

/**
 * Three fitted numbers mimic much, so a gain for each channel must do clearly better than any other change. Among many
 * textures one is always a little darker, so where noise hides its pattern the step from one gain to it must be borne out.
 */
function beats({ edit, gain, next }: Tested, best: Tested | undefined): boolean {
  if (best && best.edit.change !== 'gain' && isTint(edit)) return FIXED_OVER_TINT * gain > best.gain;
  if (best?.edit.change !== 'gain' || edit.change === 'gain') return gain > (best?.gain ?? 0);
  if (isTint(best.edit)) return gain > FIXED_OVER_TINT * best.gain;
  const isRetextured = next.fit.noise && !isRepeated(next.fit.noise) && edit.change === 'texture';
  return gain > best.gain && (!isRetextured || isSupported(best.next, next));
}

/** Some gain always helps a little, and one near 1 fits how another rasteriser rounds. */
function isIdleGain(now: Hypothesis, { edit, next }: Tested): boolean {
  if (edit.change !== 'gain') return false;
  const isSlight = edit.value.split(',').every((gain) => Math.abs(Number(gain) - 1) < IDLE_GAIN.slight);
  return changedPixelsOf(now, next).leftShare > (isSlight ? MAX_LEFT_IF_CLEAN : IDLE_GAIN.maxLeft);
}

/** A change of a level or two may only fit how another program rounds, unless it is that very pattern all over. */
function isRounding(now: Hypothesis, { group, residual, next }: Tested): boolean {
  if (changedPixelsOf(now, next).largest > ROUNDING_LEVELS) return false;
  const { ratio, share } = BEYOND_ROUNDING[isUnderVideo(next) ? 'ofVideo' : 'usual'];
  const isAllOver = isWide(group) || group.pixels > MIN_SHARE_OF_A_ROOM * residual.owners.length;
  return !(isAllOver && ratioOf(now, next) >= ratio && shareOf(now, next) >= share);
}

function isConclusive(now: Hypothesis, { edit, next, gain }: Tested): boolean {
  // Without a depth test and without depth writes, much of a picture is the same, so both are always drawn.
  if (edit.change === 'depth') return false;
  // Plain white is much like any pale texture.
  if (edit.change === 'texture')
    return isExplained(unmasked(next)) || (edit.value !== 'none' && leavesOnlyNoise(unmasked(next)));
  const { leftShare } = changedPixelsOf(now, next);
  if (edit.change === 'gain') return leftShare <= MAX_LEFT_IF_CONCLUSIVE_GAIN;
  const { ifClean, otherwise } = CONCLUSIVE_SHARES;
  return gain >= (leftShare <= MAX_LEFT_IF_CLEAN ? ifClean : otherwise) * bareErrorOf(now);
}

/** For each residual the part of the probe's selection that gains most by its change, and the textures that may fit. */
async function suggestionsOf(round: Round, probe: EditProbe, picture: Picture): Promise<Suggestion[]> {
  const { now, redraw, residuals } = round;
  if (Buffer.compare(picture.pixels, now.trial.picture.pixels) === 0) return [];
  const { edit } = probe;
  const isNoisy = now.fit.noise && remainderOf(now.fit).noiseName;
  const spread = probe.spreads ? await redraw.attribute(changeOf([...now.claims, drawClaim(edit)])) : undefined;
  const texturing = once(() => texturingOf(round, probe));
  const suggestions: Suggestion[] = [];
  for (const residual of residuals) {
    const own = groupOf(residual, edit);
    if (!own) continue;
    const changed = residual.sample(picture);
    const owners = ownersFor(residual.frame, own.places);
    const best =
      edit.change === 'gain'
        ? bestGain(residual, changed, edit.value)
        : bestParts(
            residual,
            own,
            edit,
            effectsOf(residual, changed, spread ? residual.sampleOwners(spread[owners]) : residual[owners]),
            MIN_IMPROVEMENT_TO_TEST[isNoisy ? 'underNoise' : 'usual'],
          );
    // The probe seems to overshoot where a gain stands in for it.
    const relit = [own, ...residual.groups.filter(isHalf)].filter((group) =>
      changesRelitDraws(round, { ...edit, ...group }),
    );
    const leads: Lead[] = [...relit.map((group) => ({ group, gained: group.error })), ...best];
    if (edit.change === 'texture' && hasOneTexture(residual, own)) {
      const { unlit, places } = await texturing();
      const names = likelyTextures(residual, own, [residual.sample(unlit), changed], residual.sampleOwners(places));
      leads.push(...names.slice(0, MAX_TEXTURES.likely).map((value) => ({ group: own, value, gained: own.error })));
    }
    const least = (isNoisy ? PROMISE_UNDER_NOISE : 1) * MIN_PROMISED_SHARE * meanErrorOf(residual);
    for (const { group, value = edit.value, gained } of leads) {
      const [{ selector, name }, gain] = [group, gained / residual.levels];
      if (gain > least) suggestions.push({ edit: { ...edit, selector, name, value }, group, residual, gain });
    }
  }
  return suggestions;
}

/** A selection, the value if that was fitted, and the fall of the summed error that they promise. */
interface Lead {
  readonly group: Group;
  readonly value?: string;
  readonly gained: number;
}

/** The best by squares, in which other faults cancel, and by levels, which also show a faint harm to many pixels. */
function bestParts(
  { groups, frame }: Residual,
  whole: Group,
  edit: Edit,
  effectOn: (group?: Group) => TrialEffect,
  minImprovement: number,
): Lead[] {
  const held = new Set(whole.places);
  const parts = groups
    .filter((group) => group.pixels > 0 || group === whole)
    .filter(({ places }) => isWithin(frame, places, held))
    .filter((group) => group === whole || isAsProbed(frame, group, edit))
    .map((group) => ({ group, ...effectOn(group === whole ? undefined : group) }));
  const good = parts.filter(({ squaresGained, squaresMoved }) => squaresGained > minImprovement * squaresMoved);
  const best = (['squaresGained', 'gained'] as const).flatMap(
    (measure) => largestBy(good, (part) => part[measure]) ?? [],
  );
  // The water and its reflection have the same pixels, and only a draw of each tells them apart.
  return [...best, ...good.filter(({ group, gained }) => group === whole && gained === best.at(-1)?.gained)];
}

function bestGain(residual: Residual, changed: Picture, drawn: string): Lead[] {
  const fits = residual.groups
    .filter(({ error }) => error > 0)
    .map((group) => ({ group, ...fitGain(residual, group, changed, drawn) }))
    .filter(({ gained, left }) => gained > MIN_SHARE_OF_A_GAIN * (gained + left));
  return fits.sort((a, b) => b.gained - a.gained).slice(0, GAINS_SUGGESTED);
}

/** The textures that may fit a selection's draws, each drawn on it. */
export async function retextured(round: Round, selection: DrawSelection): Promise<Tested[]> {
  const [residual] = round.residuals;
  const group = groupOf(residual, selection);
  if (!group || !hasOneTexture(residual, group)) return [];
  const edit: Edit = { selector: group.selector, name: group.name, change: 'texture', value: 'none' };
  const white = await round.redraw.picture(changeOf(claimsWith(round, edit)));
  const tested: Tested[] = [];
  for (const suggestion of await suggestionsOf(round, { edit, group, bears: () => true }, white))
    tested.push(await test(round, suggestion));
  return tested;
}

/**
 * The ranking of textures knows nothing of their alpha, nor of what shows only in the water. So where no edit puts its
 * pixels right and the first suspect is blended or largely wrong, each texture is drawn on it, once.
 */
export async function anyTexture(
  round: Round,
  best: Winner | undefined,
  done: Set<string>,
): Promise<Winner | undefined> {
  const { now, redraw, residuals } = round;
  const isWhite = best?.edit.change === 'texture' && best.edit.value === 'none';
  const isClean = best && !isWhite && changedPixelsOf(now, best.next).leftShare <= MAX_LEFT_IF_CLEAN;
  if (isClean || leavesOnlyNoise(unmasked(best?.next ?? now))) return undefined;
  const residual = best?.residual ?? residuals[0];
  const probe = probesOf([residual]).find(
    ({ edit, group }) => edit.change === 'texture' && hasOneTexture(residual, group),
  );
  if (!probe || done.has(editText(probe.edit))) return undefined;
  const { group } = probe;
  const isSprite = group.places.every((place) => isBlended(residual.frame.draws[place]));
  if (!isSprite && group.wrong < MIN_WRONG_FOR_ANY_TEXTURE * group.pixels) return undefined;
  done.add(editText(probe.edit));
  const edits = residual.textures.slice(0, MAX_TEXTURES.any).map(({ name }) => ({ ...probe.edit, value: name }));
  const changes = edits.map((edit) => changeOf(claimsWith(round, edit)));
  redraw.prefetch('picture', changes);
  const errors: number[] = [];
  for (const change of changes)
    errors.push(meanErrorOf({ ...residual, actual: residual.sample(await redraw.picture(change)) }));
  const tested = await test(round, { edit: edits[errors.indexOf(Math.min(...errors))], group, residual });
  return beats(tested, best) && isSupported(now, tested.next) ? { ...tested, probe } : undefined;
}
