/** Takes the objects whose pixels are most wrong, and tests for each whether it is absent or stands elsewhere. */
import { adjustPicture } from '../image/adjust.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { absentClaim, movedClaim } from './claims.ts';
import { without } from './fit/adjustments.ts';
import { differenceMap, noiseCeiling } from './fit/evidence.ts';
import { findMoves, type Move, refineMove } from './object-match.ts';
import { gainOf, type Hypothesis, inFramePlace, isBorneOut, type Search, suppose } from './search.ts';

const MOST_SUSPECTS = 12;
/** The search ends after so many suspects in a row have turned out to be in their places. */
const MOST_FAILURES = 3;
const LEAST_WRONG_PIXELS = 4;
const LEAST_WRONG_SHARE = 0.15;
const HIGHEST_NOISE = 20;
const REFINEMENTS = 3;

export async function searchObjects(search: Search, start: Hypothesis): Promise<Hypothesis> {
  let now = start;
  const tried = new Set(now.claims.map(({ object }) => object));
  for (let count = 0, failures = 0; count < MOST_SUSPECTS && failures < MOST_FAILURES && search.mayGoOn(); count++) {
    const object = (await suspectsOf(now)).find((name) => !tried.has(name) && search.redraw.handleOf(name));
    if (!object) break;
    tried.add(object);
    const next = await testObject(search, now, object);
    failures = next === now ? failures + 1 : 0;
    now = next;
  }
  return now;
}

/** The target, and a way to give a frame's picture its colours, without moving the frame. */
function framePairOf(
  { fit }: Hypothesis,
  mask: Hypothesis['fit']['mask'],
): ReturnType<typeof inFramePlace> & { colored(picture: Picture): Picture } {
  const pair = inFramePlace(fit, mask);
  const adjustments = without(fit.adjustments, 'flip', 'shift');
  return { ...pair, colored: (picture) => adjustPicture(picture, adjustments, pair.expected) };
}

/** Most suspect first. */
async function suspectsOf(now: Hypothesis): Promise<string[]> {
  const { colored, ...pair } = framePairOf(now, now.fit.mask);
  const differences = differenceMap({ ...pair, actual: colored(now.drawn.picture) });
  // An object that fills the view makes most pixels wrong, and is no noise.
  const ceiling = Math.min(noiseCeiling(differences), HIGHEST_NOISE);
  const { pixels, objects } = await now.drawn.owners();
  const sums = objects.map((name) => ({ name, seen: 0, wrong: 0, error: 0 }));
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    if (pixels[pixel] < 0 || pair.mask?.[pixel]) continue;
    const sum = sums[pixels[pixel]];
    sum.seen++;
    if (differences[pixel] <= ceiling) continue;
    sum.wrong++;
    sum.error += differences[pixel];
  }
  const weightOf = ({ seen, wrong, error }: (typeof sums)[number]): number => error * (wrong / seen) ** 2;
  return sums
    .filter(({ seen, wrong }) => wrong >= Math.max(LEAST_WRONG_PIXELS, LEAST_WRONG_SHARE * seen))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map(({ name }) => name);
}

async function testObject(search: Search, now: Hypothesis, object: string): Promise<Hypothesis> {
  const handle = search.redraw.handleOf(object) ?? '';
  const absent = await suppose(search, [...now.claims, absentClaim(object, handle)]);
  // In its new place the object may have been taken for an overlay.
  const { colored, ...pair } = framePairOf(now, now.fit.bareMask);
  const background = { ...pair, actual: colored(absent.drawn.picture), nearness: absent.drawn.nearness() };
  const movesFrom = async ({ drawn }: Hypothesis, soFar: Move | undefined): Promise<Move[]> => {
    const { pixels, objects } = await drawn.owners();
    const index = objects.indexOf(object);
    const shown = { ...drawn, picture: colored(drawn.picture), isOwn: (pixel: number) => pixels[pixel] === index };
    return soFar ? refineMove(shown, background, soFar) : findMoves(shown, background);
  };
  const bare = (hypothesis: Hypothesis): Hypothesis => ({
    ...hypothesis,
    fit: { ...hypothesis.fit, mask: now.fit.bareMask },
  });

  let best: { next: Hypothesis; by?: Move } = { next: absent };
  for (let round = 0; round <= REFINEMENTS && meanErrorOf(bare(best.next).fit) > 0; round++) {
    const last = best;
    for (const by of await movesFrom(best.by ? best.next : now, best.by)) {
      if (!search.mayGoOn()) break;
      const next = await suppose(search, [...now.claims, movedClaim(object, handle, by)]);
      if (gainOf(bare(best.next), bare(next)) > 0) best = { next, by };
    }
    if (best === last) break;
  }
  // A place that still looks painted over, such as a dark panel of the HUD, is no evidence of the object.
  const next = gainOf(absent, best.next) > 0 ? best.next : absent;
  return isBorneOut(now, next) ? next : now;
}
