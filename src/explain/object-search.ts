/** Takes the objects whose pixels are most wrong, and tests for each whether it is absent or stands elsewhere. */

import { remember } from '../core/collections.ts';
import { vec3 } from '../core/math.ts';
import { adjustPicture } from '../image/adjust.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { cameraForMove } from './camera-search.ts';
import { changedPixelsOf } from './changed-pixels.ts';
import { type Claim, joinChanges } from './claims.ts';
import { MIN_SHARE_OF_A_ROOM } from './clues.ts';
import { without } from './fit/adjustments.ts';
import { differenceMap, noiseThreshold } from './fit/evidence.ts';
import { withNoise } from './fit/noise.ts';
import { toDecimals } from './fit/numbers.ts';
import { remainderOf } from './noise.ts';
import { findMoves, refineMove, type Translation } from './object-match.ts';
import {
  allBut,
  bareErrorOf,
  changeOf,
  errorOf,
  evaluate,
  gainOf,
  type Hypothesis,
  hasCamera,
  hasOverlay,
  inFrameCoordinates,
  isExplained,
  isSupported,
  leavesOnlyNoise,
  prefetch,
  type SearchContext,
  SUPPORT,
  shareOf,
  unmasked,
} from './search.ts';

/** The search ends after this many suspects, or after this many in a row have turned out to be in their places. */
const MAX_SUSPECTS = 12;
const MAX_FAILURES = 3;
/** An object is a suspect if at least this many of its pixels, and this share of them, stand out from the noise. */
const MIN_WRONG_PIXELS = 4;
const MIN_WRONG_SHARE = 0.15;
/** Caps the noise threshold: an object that fills the view makes most pixels wrong, and is no noise. */
const MAX_NOISE_LEVELS = 20;
/** A new place is drawn and refined at most this often. */
const MAX_REFINEMENTS = 3;
/** In the world. */
const MIN_MOVE_UNDER_NOISE = 0.4;
/** A new place must remove this share of the error that leaving the old one does. Far off, an object fits by chance. */
const MIN_GAIN_OF_A_PLACE = 0.15;
/** The shares of an overlay and of an object that they must have in common. */
const UNDER_OVERLAY = { ofOverlay: 0.15, ofObject: 0.7 };
/** Of the picture. See `lonelyMove`. */
const MIN_SHARE_IF_LARGE = 0.15;
/** Two moves are alike if they differ by this share of their length. */
const ALIKE_SHARE = 0.25;

export async function searchObjects(search: SearchContext, given: Hypothesis): Promise<Hypothesis> {
  const start = await withRoomMoved(search, given);
  let now = start;
  const tried = new Set(now.claims.map(({ object }) => object));
  const rankings = new WeakMap<Hypothesis, Promise<string[]>>();
  for (let count = 0, failures = 0; count < MAX_SUSPECTS && failures < MAX_FAILURES && search.hasBudget(); count++) {
    const ranking = await remember(rankings, now, () => suspectsOf(now));
    const suspects = ranking.filter((name) => !tried.has(name) && search.redraw.handleOf(name));
    const [object] = suspects;
    if (!object) break;
    const likely = suspects.slice(0, MAX_FAILURES - failures);
    prefetch(
      search,
      likely.map((name) => [...now.claims, absentClaim(name, search.redraw.handleOf(name) ?? '')]),
    );
    tried.add(object);
    const next = await testObject(search, now, object);
    failures = next === now ? failures + 1 : 0;
    const found = next.claims.filter((claim) => !start.claims.includes(claim));
    const by = next !== now && (sharedMove(found) ?? (found.length === 1 && lonelyMove(found[0], now, next)));
    now = next;
    const camera = by && (await cameraForMove(search, start, by));
    if (camera && camera !== start && gainOf(now, camera) > 0) return camera;
  }
  return now;
}

/** The last move, if another object has it too, as all have when it is the camera that stood elsewhere. */
function sharedMove(claims: readonly Claim[]): readonly number[] | undefined {
  const moves = claims.flatMap(({ change }) => change?.moveObjects ?? []).map(({ by }) => by);
  const isAlike = (a: readonly number[], b: readonly number[]): boolean =>
    Math.hypot(...a.map((value, axis) => value - b[axis])) <= ALIKE_SHARE * Math.hypot(...a);
  const last = claims.at(-1)?.change?.moveObjects?.[0].by;
  return last && moves.slice(0, -1).some((other) => isAlike(last, other)) ? last : undefined;
}

/**
 * A move that leaves much unexplained, or that of a large object which leaves anything. Where all else is far away, a camera
 * that has moved shows on one object first.
 */
function lonelyMove({ change }: Claim, before: Hypothesis, now: Hypothesis): readonly number[] | undefined {
  if (!change?.moveObjects || hasCamera(now)) return undefined;
  const { noiseName, noiseText } = remainderOf(now.fit);
  const isSettled = changedPixelsOf(before, now).share < MIN_SHARE_IF_LARGE ? noiseName : noiseText;
  return isSettled ? undefined : change.moveObjects[0].by;
}

/** A camera that leaves the rest of the scene out of place may only follow the building that fills the view. */
async function withRoomMoved(search: SearchContext, now: Hypothesis): Promise<Hypothesis> {
  const camera = now.claims.find(({ change }) => change?.moveCamera);
  if (!camera?.change?.moveCamera || isExplained(now) || leavesOnlyNoise(now)) return now;
  const { pixels, objects } = await now.trial.owners();
  const areas = new Int32Array(objects.length);
  for (const owner of pixels) areas[owner]++;
  const room = objects.find((_, at) => areas[at] > MIN_SHARE_OF_A_ROOM * pixels.length);
  if (!room || !search.redraw.handleOf(room) || now.claims.some(({ object }) => object === room)) return now;
  const still = await evaluate(search, allBut(now, camera));
  const { right, up, forward } = still.trial.camera;
  const { moveCamera } = camera.change;
  const by = [0, 1, 2].map((axis) => toDecimals(-vec3.dot([right[axis], up[axis], forward[axis]], moveCamera), 2));
  const moved = await testObject(search, still, room, by as Translation);
  return moved !== still && isSupported(unmasked(now), unmasked(moved)) ? moved : now;
}

/** The target in the frame's coordinates, and a function that gives a picture of ours the target's tone and blur. */
function framePairOf(
  { fit }: Hypothesis,
  mask: Hypothesis['fit']['mask'],
): ReturnType<typeof inFrameCoordinates> & { colored(picture: Picture): Picture } {
  const pair = inFrameCoordinates(fit, mask);
  const adjustments = without(fit.adjustments, 'flip', 'shift');
  return { ...pair, colored: (picture) => adjustPicture(picture, adjustments, pair.expected) };
}

/** Most suspect first. */
async function suspectsOf(now: Hypothesis): Promise<string[]> {
  const { colored, ...pair } = framePairOf(now, now.fit.mask);
  const [{ noise }, actual] = [now.fit, colored(now.trial.picture)];
  const differences = differenceMap({ ...pair, actual: noise ? withNoise(actual, noise) : actual });
  const threshold = Math.min(noiseThreshold(differences), MAX_NOISE_LEVELS);
  const { pixels, objects } = await now.trial.owners();
  const sums = objects.map((name) => ({ name, seen: 0, wrong: 0, error: 0 }));
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    if (pixels[pixel] < 0 || pair.mask?.[pixel]) continue;
    const sum = sums[pixels[pixel]];
    sum.seen++;
    if (differences[pixel] <= threshold) continue;
    sum.wrong++;
    sum.error += differences[pixel];
  }
  const weightOf = ({ seen, wrong, error }: (typeof sums)[number]): number => error * (wrong / seen) ** 2;
  return sums
    .filter(({ seen, wrong }) => wrong >= Math.max(MIN_WRONG_PIXELS, MIN_WRONG_SHARE * seen))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map(({ name }) => name)
    .concat(underOverlay(now, pixels).map((index) => objects[index]));
}

/** The objects that an overlay is about as large as, and covers. It may be the place that one of them has left. */
function underOverlay(now: Hypothesis, owners: Int32Array): number[] {
  if (!hasOverlay(now)) return [];
  const { fit } = now;
  const [all, bare] = [fit.mask, fit.bareMask].map((mask) => inFrameCoordinates(fit, mask).mask);
  const sums = new Map<number, { seen: number; covered: number }>();
  let painted = 0;
  for (let pixel = 0; pixel < owners.length; pixel++) {
    const sum = remember(sums, owners[pixel], () => ({ seen: 0, covered: 0 }));
    const isPainted = Number(all?.[pixel] === 1 && !bare?.[pixel]);
    sum.seen++;
    sum.covered += isPainted;
    painted += isPainted;
  }
  const isUnder = ({ seen, covered }: { seen: number; covered: number }): boolean =>
    covered > UNDER_OVERLAY.ofOverlay * painted && covered > UNDER_OVERLAY.ofObject * seen;
  return [...sums].flatMap(([index, sum]) => (index >= 0 && isUnder(sum) ? [index] : []));
}

/** What seems painted, beside an object that seems absent, may be that object. */
export async function asMoved(search: SearchContext, absent: Hypothesis, object: string): Promise<Hypothesis> {
  if (!hasOverlay(absent)) return absent;
  const simpler = await evaluate(
    search,
    absent.claims.filter((claim) => claim.kind !== 'object' || claim.object !== object),
  );
  const next = await testObject({ ...search, hasBudget: () => true }, simpler, object);
  return next === simpler ? absent : next;
}

/** @param guess where to look for it, in place of all over the picture */
async function testObject(
  search: SearchContext,
  now: Hypothesis,
  object: string,
  guess?: Translation,
): Promise<Hypothesis> {
  const handle = search.redraw.handleOf(object) ?? '';
  const absent = await evaluate(search, [...now.claims, absentClaim(object, handle)]);
  // In its new place the object may have been taken for an overlay.
  const { colored, ...pair } = framePairOf(now, now.fit.bareMask);
  const background = { ...pair, actual: colored(absent.trial.picture), inverseDepth: absent.trial.inverseDepth() };
  const movesFrom = async ({ trial, claims }: Hypothesis, soFar: Translation | undefined): Promise<Translation[]> => {
    const { pixels, objects } = await trial.owners();
    const index = objects.indexOf(object);
    const isOwn = (pixel: number): boolean => pixels[pixel] === index;
    // Foliage writes no depth, unless it is told to.
    const hasDepth = trial.inverseDepth().some((near, pixel) => isOwn(pixel) && near > background.inverseDepth[pixel]);
    const writing = joinChanges(changeOf(claims), { edits: [`object=${handle}:depth=write`] });
    const { inverseDepth } = hasDepth ? trial : await search.redraw.draw(writing);
    const view = { ...trial, inverseDepth, picture: colored(trial.picture), isOwn };
    return soFar ? refineMove(view, background, soFar) : findMoves(view, background);
  };
  const bare = (hypothesis: Hypothesis): Hypothesis => ({
    ...hypothesis,
    fit: { ...hypothesis.fit, mask: now.fit.bareMask },
  });

  let best: { next: Hypothesis; by?: Translation } = { next: absent };
  for (let round = 0; round <= MAX_REFINEMENTS && meanErrorOf(bare(best.next).fit) > 0; round++) {
    const last = best;
    const moves = guess && round === 0 ? [guess] : await movesFrom(best.by ? best.next : now, best.by);
    const claimsWith = (by: Translation): Claim[] => [...now.claims, movedClaim(object, handle, by)];
    prefetch(search, moves.map(claimsWith));
    for (const by of moves) {
      if (!search.hasBudget()) break;
      const next = await evaluate(search, claimsWith(by));
      // Most things move along the ground, so a place off it must do clearly better.
      const least = best.by?.[2] === 0 && by[2] !== 0 ? SUPPORT.share : 0;
      // Where something seems painted, even a first place that fits poorly is refined.
      const isStart = !best.by && hasOverlay(absent);
      if (isStart || shareOf(bare(best.next), bare(next)) > least) best = { next, by };
    }
    if (best === last) break;
  }
  // A place that still looks painted over, such as a dark panel of the HUD, is no evidence of the object.
  const next = gainOf(absent, best.next) > MIN_GAIN_OF_A_PLACE * Math.max(0, gainOf(now, absent)) ? best.next : absent;
  // Under noise, some slight move nearly always fits a little better.
  const isSlight = next.fit.noise && next !== absent && Math.hypot(...(best.by ?? [])) < MIN_MOVE_UNDER_NOISE;
  // An object that is moved into a panel breaks its outline, and that panel is then not found.
  const losesOverlay = 2 * (errorOf(next) - errorOf(now)) > bareErrorOf(now) - errorOf(now) && hasOverlay(now);
  return !isSlight && !losesOverlay && isSupported(now, next) ? next : now;
}

export function absentClaim(object: string, handle: string): Claim {
  const text = (picture: string): string => `${object} is absent from its place in ${picture}`;
  return { kind: 'object', object, change: { hideObjects: [handle] }, text };
}

function movedClaim(object: string, handle: string, by: Translation): Claim {
  const text = (picture: string): string => `${object} stands elsewhere in ${picture}, moved by (${by.join(', ')})`;
  return { kind: 'object', object, change: { moveObjects: [{ object: handle, by }] }, text };
}
