/** Tries each other value of each rule, and takes the best for as long as one is borne out. */
import { adjustPicture } from '../image/adjust.ts';
import type { Picture } from '../image/picture.ts';
import { ruleClaim } from './claims.ts';
import { without } from './fit/adjustments.ts';
import { confirmation } from './fit/evidence.ts';
import { changeOf, gainOf, type Hypothesis, isBorneOut, isSettled, type Search, suppose } from './search.ts';

type Rules = Search['redraw']['otherRules'][number];

/** A value that is confirmed less than this, before the pictures are fitted again, is not worth fitting them. */
const WORTH_A_FIT = 0.1;
/** A fitted camera leaves the waves a little out of place, and coarser ones then seem to fit better. */
const FIRM_BESIDE_A_CAMERA = 0.75;

export async function searchRules(search: Search, start: Hypothesis): Promise<Hypothesis> {
  const hasCamera = start.claims.some(({ kind }) => kind === 'camera');
  let now = start;
  let untried = search.redraw.otherRules;
  while (!isSettled(now)) {
    const chosen = Object.keys(changeOf(now.claims).rules ?? {});
    const stillOpen: Rules[] = [];
    let best: { next: Hypothesis; gain: number; values: Rules[] } | undefined;
    // `build` only sets other rules, so it comes last, and loses to one of them that does as well alone.
    for (const rules of untried.toSorted((a, b) => Number('build' in a) - Number('build' in b))) {
      // However dear the other searches were, every value is tried once.
      if (chosen.some((name) => name in rules) || (now !== start && !search.mayGoOn())) continue;
      const claims = [...now.claims, ruleClaim(rules)];
      const { picture } = await search.redraw.draw(changeOf(claims));
      // A rule may show only once another has changed, as dither does at 16 bits.
      const shows = Buffer.compare(picture.pixels, now.drawn.picture.pixels) !== 0;
      if (shows && !isPromising(now, picture)) continue;
      stillOpen.push(rules);
      if (!shows) continue;
      if (best && Buffer.compare(picture.pixels, best.next.drawn.picture.pixels) === 0) {
        best.values.push(rules);
        continue;
      }
      const next = await suppose(search, claims);
      const gain = gainOf(now, next);
      const changesWaves = 'wave-size' in rules || 'build' in rules;
      if (hasCamera && changesWaves && confirmation(now.fit, next.fit.actual) < FIRM_BESIDE_A_CAMERA) continue;
      if (isBorneOut(now, next) && gain > (best?.gain ?? 0)) best = { next, gain, values: [rules] };
    }
    if (!best) break;
    const [rules, ...twins] = best.values;
    [now, untried] = [{ ...best.next, claims: [...now.claims, ruleClaim(rules, twins)] }, stillOpen];
  }
  return now;
}

/** The rule may be what was taken for a blur. */
function isPromising({ fit }: Hypothesis, picture: Picture): boolean {
  const guesses = [fit.adjustments, ...(fit.adjustments.blur ? [without(fit.adjustments, 'blur')] : [])];
  const pair = { ...fit, mask: fit.bareMask };
  return guesses.some((each) => confirmation(pair, adjustPicture(picture, each, fit.expected)) > WORTH_A_FIT);
}
