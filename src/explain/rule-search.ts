/** Greedy forward selection of rules: tries each other value of each, and takes the best for as long as one is supported. */

import { largestBy } from '../core/collections.ts';
import { listText } from '../core/wording.ts';
import { type Edit, parseEdit } from '../frame/edits.ts';
import { adjustPicture, recolor } from '../image/adjust.ts';
import type { Mask } from '../image/mask.ts';
import { type Picture, wordsOf } from '../image/picture.ts';
import { changedPixelsOf } from './changed-pixels.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { drawClaim } from './edit-claims.ts';
import { without } from './fit/adjustments.ts';
import { improvementRatio } from './fit/evidence.ts';
import { TONE_NAMES } from './fit/tone.ts';
import {
  areAlike,
  changeOf,
  evaluate,
  gainOf,
  type Hypothesis,
  hasCamera,
  improvementOf,
  isExplained,
  isSupported,
  leavesOnlyNoise,
  type SearchContext,
} from './search.ts';

/** One rule and a value of it. */
type RuleSetting = NonNullable<SceneChange['rules']>;

/** A value with a lower `improvementRatio` under the present adjustments is not worth fitting the pictures again. */
const MIN_IMPROVEMENT_TO_FIT = 0.1;
/**
 * A fitted camera leaves the waves a little out of place, and coarser ones then seem to fit. A true size leaves less of their
 * error, which only a lossless picture shows.
 */
const MAX_LEFT_OF_WAVES = 0.5;

/** As a share of green. It leaves room for a HUD. */
const MAX_RED_AND_BLUE_AT_NIGHT = 0.25;

/** That first test reads at most this many of the pixels that the value changes. */
const MAX_SCREENED_PIXELS = 60_000;

/** Values of rules, and the edits that do the same to some or all of the picture. */
const EDITS_LIKE_RULES: Readonly<Record<string, string>> = {
  'water=plain': 'pass=reflection:omit',
  'water-shadows=reflection': 'pass=shadow:omit',
  'water-shadows=none': 'pass=shadow:omit',
  'light-discs=off': 'pass=light-disc:omit',
  'texture-filter=bilinear': 'all:filter=bilinear',
  'texture-filter=no-mip': 'all:filter=no-mip',
  'texture-filter=point': 'all:filter=point',
};

/** A picture that is all green is night vision. Every other search would take that for a tone, so it is claimed first. */
export async function evidentRules({ target, redraw }: SearchContext): Promise<Claim[]> {
  const isGreen = ({ pixels }: Picture): boolean => {
    const sums = [0, 0, 0, 0];
    for (let at = 0; at < pixels.length; at++) sums[at & 3] += pixels[at];
    return sums[0] + sums[2] < MAX_RED_AND_BLUE_AT_NIGHT * sums[1];
  };
  const rules = redraw.otherRules.find((each) => each['night-vision'] === 'on');
  return rules && isGreen(target.picture) && !isGreen(await redraw.picture({})) ? [ruleClaim(rules)] : [];
}

export async function searchRules(search: SearchContext, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  let untried = search.redraw.otherRules;
  while (!isExplained(now)) {
    const chosen = Object.keys(changeOf(now.claims).rules ?? {});
    const stillOpen: RuleSetting[] = [];
    const supported: { next: Hypothesis; gain: number; rules: RuleSetting }[] = [];
    // `build` only sets other rules, so it comes last, and loses to one of them that does as well alone.
    const candidates = untried
      .filter((rules) => !chosen.some((name) => name in rules))
      // Compression wipes out the steps of 16-bit colour, which would then only stand for a darker picture.
      .filter((rules) => !('bit-depth' in rules && now.fit.noise?.hasHalvedChroma))
      .sort((a, b) => Number('build' in a) - Number('build' in b));
    const changeWith = (rules: RuleSetting): SceneChange => joinChanges(changeOf(now.claims), { rules });
    search.redraw.prefetch('picture', candidates.map(changeWith));
    for (const rules of candidates) {
      // The first round ignores the budget, so that every value is tried once.
      if (now !== start && !search.hasBudget()) break;
      const picture = await search.redraw.picture(changeWith(rules));
      // A rule may show only once another has changed, as dither does at 16 bits.
      const shows = Buffer.compare(picture.pixels, now.trial.picture.pixels) !== 0;
      if (shows && !isPromising(now, picture)) continue;
      stillOpen.push(rules);
      if (!shows) continue;
      const twin = supported.find(({ next }) => Buffer.compare(picture.pixels, next.trial.picture.pixels) === 0);
      if (twin) {
        supported.push({ ...twin, rules });
        continue;
      }
      const next = await evaluate(search, [...now.claims, ruleClaim(rules)]);
      const gain = gainOf(now, next);
      const changesWaves = 'wave-size' in rules || 'build' in rules;
      const isClear = (): boolean =>
        !next.fit.noise && changedPixelsOf(now, next).leftShare <= MAX_LEFT_OF_WAVES && leavesOnlyNoise(next);
      if (hasCamera(start) && changesWaves && !isClear()) continue;
      if (isSupported(now, next) && gain > 0) supported.push({ next, gain, rules });
    }
    const best = largestBy(supported, ({ gain }) => gain);
    if (!best) break;
    const equivalents = supported
      .filter((each) => each !== best && areAlike(now, best.next, each.next) && !isSupported(each.next, best.next))
      .map(({ rules }) => rules);
    const withRule = { ...best.next, claims: [...now.claims, ruleClaim(best.rules, equivalents)] };
    [now, untried] = [await likelierOf(search, now, withRule, [best.rules, ...equivalents]), stillOpen];
  }
  return now;
}

/** Where both fit alike, the game has followed the rule, and an engine in the making has the fault. */
async function likelierOf(
  search: SearchContext,
  now: Hypothesis,
  withRule: Hypothesis,
  values: readonly RuleSetting[],
): Promise<Hypothesis> {
  const text = values.map((setting) => EDITS_LIKE_RULES[settingText(setting)]).find(Boolean);
  const { isOnTrial } = search.target;
  if (!text || (!isOnTrial && isExplained(withRule))) return withRule;
  const withEdit = await evaluate(search, [...now.claims, drawClaim(parseEdit(text) as Edit)]);
  const isLikelier = isOnTrial ? !isSupported(withEdit, withRule) : isSupported(withRule, withEdit);
  return isLikelier && isSupported(now, withEdit) ? withEdit : withRule;
}

function isPromising({ fit, trial }: Hypothesis, picture: Picture): boolean {
  const { flip, shift, blur } = fit.adjustments;
  // The rule's effect may be what was taken for a tone, as that of night vision is.
  if (TONE_NAMES.some((name) => name in fit.adjustments)) {
    const untoned = adjustPicture(picture, { flip, shift }, fit.expected);
    if (improvementOf(fit, untoned) > MIN_IMPROVEMENT_TO_FIT) return true;
  }
  if (!flip && !shift && !blur && !fit.noise) {
    // Each pixel is adjusted by itself, so only those that the value changes need to be looked at.
    const pixels = changedPixels(trial.picture, picture, fit.bareMask);
    const [expected, actual, changed] = [fit.expected, fit.actual, picture].map((each) => gather(each, pixels));
    return improvementRatio({ expected, actual }, recolor(changed, fit.adjustments, expected)) > MIN_IMPROVEMENT_TO_FIT;
  }
  // The rule's effect may be what was taken for a blur.
  const guesses = [fit.adjustments, ...(blur ? [without(fit.adjustments, 'blur')] : [])];
  return guesses.some(
    (each) => improvementOf(fit, adjustPicture(picture, each, fit.expected)) > MIN_IMPROVEMENT_TO_FIT,
  );
}

/** An even sample of the pixels that differ and that the mask leaves. */
function changedPixels(before: Picture, after: Picture, mask: Mask | undefined): Int32Array {
  const [old, now] = [before, after].map(wordsOf);
  const pixels = new Int32Array(old.length);
  let count = 0;
  for (let pixel = 0; pixel < old.length; pixel++)
    if (old[pixel] !== now[pixel] && !mask?.[pixel]) pixels[count++] = pixel;
  // The step is odd, so that it samples every position of a dither matrix.
  const step = Math.ceil(count / MAX_SCREENED_PIXELS) | 1;
  return pixels.subarray(0, Math.ceil(count / step)).map((_, at) => pixels[at * step]);
}

/** Those pixels of a picture, as a picture of one row. */
function gather(picture: Picture, pixels: Int32Array): Picture {
  const words = wordsOf(picture);
  return { width: pixels.length, height: 1, pixels: new Uint8Array(pixels.map((pixel) => words[pixel]).buffer) };
}

function settingText(setting: RuleSetting): string {
  return Object.entries(setting)[0].join('=');
}

/** @param equivalents other values that the target cannot tell from it */
function ruleClaim(rules: RuleSetting, equivalents: readonly RuleSetting[] = []): Claim {
  const change = { rules };
  if (rules['bit-depth'] === '16')
    return { kind: 'colour-depth', change, text: (picture) => `${picture} was drawn in 16 bits` };
  const [own, ...others] = [rules, ...equivalents].map(settingText);
  const doubt = others.length > 0 ? ` (or ${listText(others)}, which fits as well here)` : '';
  return {
    kind: 'rule',
    change,
    ...(others.length > 0 && { equivalentRules: others }),
    text: (picture) => `${picture} fits the rule ${own} better${doubt}`,
  };
}
