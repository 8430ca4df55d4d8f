/**
 * Turns two pictures, and perhaps a way to draw again, into claims that are measured one on top of the other.
 *
 * The thresholds in this folder are empirical. They were tuned on made-up faults in the built-in game: seeds 13 and 21 of
 * `npm run bench:findings`, and seeds 1, 7, 8, 31, 40 to 42, 44, 50 to 53 and 60 to 62 of `npm run bench:foreign`. None was
 * tuned on a screenshot of the real game.
 */

import { once } from '../core/collections.ts';
import { type Adjustments, adjustPicture, maskUncovered, recolor } from '../image/adjust.ts';
import { joinMasks } from '../image/mask.ts';
import { meanErrorOf, type PicturePair } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { evenGrid, type Grid, maskAt, resample } from '../image/resample.ts';
import { isSofter, withAntialiasing } from './antialiasing.ts';
import type { Claim, SceneChange } from './claims.ts';
import { lineUpOf } from './fit/line-up.ts';
import { withNoise } from './fit/noise.ts';
import { FINDING_TRAITS } from './kinds.ts';
import { type Remainder, remainderOf } from './noise.ts';
import { searchObjects } from './object-search.ts';
import { searchPhaseAfterEdits } from './phase-search.ts';
import { type FitSource, type FitTarget, fitPicture, type PictureFit } from './picture-fit.ts';
import { isMimic, isTelling, leadOf, standsOut, underPaintOf } from './proof.ts';
import type { Redraw } from './redraw.ts';
import { evidentRules, searchRules } from './rule-search.ts';
import {
  alignmentOf,
  allBut,
  changeOf,
  evaluate,
  type Hypothesis,
  hasCamera,
  isExplained,
  prefetch,
  type SceneSearch,
  type SearchContext,
} from './search.ts';

/** The searches end after the work of this many draws at full size. A thumbnail counts as a part of one. */
const DRAW_BUDGET = 120;
const THUMBNAIL_COST = 0.4;
/** The hour and objects are searched once more after an edit was found, with so many draws. */
const DRAWS_AFTER_EDITS = { phase: 70, objects: 25 };
/** Of the cells, objects must align this share. With less, they may only stand in for a camera that was not found. */
const MIN_SHARE_BY_OBJECTS = 0.75;
/** About this many pixels decide which claim comes next. What it removes is measured on all. */
const RANKING_PIXELS = 20_000;
/** A last claim must remove this share of the error, or this many levels. Less is mostly the residual of an earlier fit. */
const MIN_LAST_SHARE = 0.005;
const MIN_LAST_LEVELS = 0.04;
/** Under noise and beside a fitted camera, an overlay must remove this share. */
const MIN_SHARE_BESIDE_A_CAMERA = 0.02;
/** An edit may instead remove this share of what it leaves, as a faint fault does where all else is right. */
const MIN_LAST_SHARE_OF_REST = 0.15;

/** The target is `expected`, and `actual` has this claim and all before it applied. */
export interface ExplanationStep extends PicturePair {
  readonly claim: Claim;
  readonly meanError: number;
  /** `actual` before `adjustments`. */
  readonly source: Picture;
  readonly adjustments: Adjustments;
}

export interface Explanation {
  /** Before any step. */
  readonly meanError: number;
  readonly steps: readonly ExplanationStep[];
  /** Of what is left after the last step. */
  readonly isWarped: boolean;
  /** Compression, scaling or antialiasing has left error that no claim can remove. */
  readonly isLossy: boolean;
  /** What that is, if it is noise. It is tested on request. */
  remainder(): Promise<Remainder>;
  /** The search reached its limit of draws. */
  readonly wasCutShort?: boolean;
  /** What is left looks like noise, yet this claim fits it better. It was not proven. */
  readonly lead?: Claim;
}

/** What the two pictures alone can tell. */
export function explainPictures(target: FitTarget, source: FitSource): Promise<Explanation> {
  const fit = fitPicture(target, source);
  // A codec can wipe out the few edges of a plain picture.
  const linesUp =
    lineUpOf({ ...fit, mask: fit.bareMask }).linesUp || (fit.claims.length === 0 && remainderOf(fit).noiseName);
  return explanationOf(target, [], linesUp ? fit : unaligned(target, source, fit), async () => source.picture);
}

/** The same, and all that drawing again can tell. */
export async function explainScene(
  target: FitTarget,
  redraw: Redraw,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<Explanation> {
  let work = 0;
  const drawnBefore = new Set<string>();
  const spend = (more: number): void => {
    work += more;
    onProgress(Math.min(Math.round(work), DRAW_BUDGET), DRAW_BUDGET);
  };
  const spendOnce = (change: SceneChange): SceneChange => {
    spend(drawnBefore.has(JSON.stringify(change)) ? 0 : 1);
    drawnBefore.add(JSON.stringify(change));
    return change;
  };
  const counting = (plain: Redraw): Redraw => ({
    ...plain,
    antialiased: (sampling) => counting(plain.antialiased(sampling)),
    draw: (change) => plain.draw(spendOnce(change)),
    picture: (change) => plain.picture(spendOnce(change)),
    thumbnail(change) {
      spend(THUMBNAIL_COST);
      return plain.thumbnail(change);
    },
  });
  let wasCutShort = false;
  const hasBudget = (): boolean => {
    wasCutShort ||= work >= DRAW_BUDGET;
    return work < DRAW_BUDGET;
  };
  let search: SearchContext = { target, redraw: counting(redraw), hasBudget, withheld: new Set() };

  const kinds = Object.values(FINDING_TRAITS);
  const ofScene = redraw.isStored ? [] : [...kinds, ...kinds.filter(({ runsTwice }) => runsTwice)];
  const lastSearches = kinds.flatMap((kind) => kind.lastSearch ?? []);
  const lastSeen = new Map<unknown, Hypothesis>();
  let now = await evaluate(search, redraw.isStored ? [] : await evidentRules(search));
  const run = async (searchFrom: SceneSearch, context: SearchContext = search): Promise<boolean> => {
    const before = now;
    // The last search may find a simpler cause for what is explained already.
    const isDone = !lastSearches.includes(searchFrom) && isExplained(now);
    if (lastSeen.get(searchFrom) === now || isDone) return false;
    const isLost = !alignmentOf(now).linesUp;
    if (isLost && !kinds.some(({ search, mayLineUp }) => mayLineUp && search === searchFrom)) return false;
    const next = await searchFrom(context, now);
    // Between pictures that lie apart, some claim always helps. Only one that brings them together counts.
    const isTogether = (): boolean =>
      hasCamera(next) ? alignmentOf(next).linesUp : alignmentOf(next).share >= MIN_SHARE_BY_OBJECTS;
    if (!isLost || isTogether()) now = next;
    lastSeen.set(searchFrom, now);
    return now !== before;
  };
  /** From here on, all is drawn with the antialiasing that fits best. Gives whether that is another than before. */
  const antialias = async (isLastChance: boolean): Promise<boolean> => {
    if (!(isLastChance || isSofter(now)) || lastSeen.get(withAntialiasing) === now) return false;
    const before = now;
    now = await withAntialiasing(search, now);
    search = { ...search, redraw: search.redraw.antialiased(now.trial.sampling) };
    lastSeen.set(withAntialiasing, now);
    return now !== before;
  };
  for (const searchFrom of ofScene.flatMap((kind) => kind.search ?? [])) {
    await antialias(false);
    await run(searchFrom);
  }
  // More samples read finer mip levels, so the antialiasing and the texture filter each mislead the search for the other.
  if ((await antialias(true)) && (await run(searchRules))) await antialias(true);
  const withBudget = (draws: number): SearchContext => {
    const limit = work + draws;
    return { ...search, hasBudget: () => work < limit };
  };
  for (const lastSearch of lastSearches) {
    if (!(await run(lastSearch))) continue;
    if (await antialias(true)) await run(lastSearch);
    if (redraw.isStored) continue;
    // A fault of many draws hides where an object has gone, and that object may have hidden a fainter fault.
    const isNoise = remainderOf(now.fit).noiseText !== undefined;
    if (!isNoise && (await run(searchObjects, withBudget(DRAWS_AFTER_EDITS.objects)))) await run(lastSearch);
    await run(searchPhaseAfterEdits, withBudget(DRAWS_AFTER_EDITS.phase));
  }
  // Backward elimination: a later claim may have made an earlier one needless. An object was tested on its own pixels, so
  // only a rule, which can hide objects too, can have done that to it.
  const hasRule = now.claims.some(({ kind }) => kind === 'rule');
  const final = { ...search, isFinal: true };
  now = await evaluate(final, now.claims);
  prefetch(
    search,
    now.claims.map((claim) => allBut(now, claim)),
  );
  for (const claim of now.claims) {
    const simpler = await evaluate(final, allBut(now, claim));
    const isNeedless = claim.kind !== 'object' || hasRule ? !isTelling(simpler, now) : !standsOut(simpler, now);
    const underPaint = underPaintOf(now, simpler);
    if (!underPaint && !isNeedless && !isMimic(claim, simpler, now)) continue;
    search.withheld.add(claim);
    now = underPaint ?? simpler;
  }
  // Each claim is drawn by itself when they are ranked.
  redraw.prefetch(
    'picture',
    now.claims.map((claim) => changeOf([claim])),
  );
  const pictureOf = (claims: readonly Claim[]): Promise<Picture> => redraw.picture(changeOf(claims));
  const { fit } = now;
  const explanation = await explanationOf(
    target,
    now.claims,
    alignmentOf(now).linesUp ? fit : unaligned(target, now.trial, fit),
    pictureOf,
  );
  return { ...explanation, wasCutShort, lead: await leadOf(final, now) };
}

/** Between pictures that lie apart, a blur or a mask always helps, and means nothing. */
function unaligned(target: FitTarget, { picture }: FitSource, fit: PictureFit): PictureFit {
  const claims = fit.claims.filter(({ kind }) => kind !== 'blur' && kind !== 'overlay');
  const adjustments = Object.assign({}, target.adjustments, ...claims.map((claim) => claim.adjustments));
  const actual = adjustPicture(picture, adjustments, target.picture);
  return { ...fit, claims, adjustments, actual, noisy: actual, noise: undefined, mask: fit.bareMask, isWarped: true };
}

/** Orders the claims greedily: the one that removes most, then the one that removes most of the rest, and so on. */
async function explanationOf(
  target: FitTarget,
  sceneClaims: readonly Claim[],
  fit: PictureFit,
  pictureOf: (claims: readonly Claim[]) => Promise<Picture>,
): Promise<Explanation> {
  const apply = async (claims: readonly Claim[], grid?: Grid): Promise<Omit<ExplanationStep, 'claim'>> => {
    const source = await pictureOf(sceneClaims.filter((claim) => claims.includes(claim)));
    const adjustments: Adjustments = Object.assign({}, target.adjustments, ...claims.map((claim) => claim.adjustments));
    const overlay = claims.find((claim) => claim.overlay)?.overlay;
    const whole = maskUncovered(joinMasks(target.mask, overlay?.mask), source, adjustments);
    const [expected, mask] = [resample(target.picture, {}, grid), whole && grid ? maskAt(whole, source, grid) : whole];
    const isFitted = !grid && !fit.noise?.sampling && claims.length === sceneClaims.length + fit.claims.length;
    const actual = isFitted ? fit.actual : recolor(resample(source, adjustments, grid), adjustments, expected);
    return { expected, actual, mask, source, adjustments, meanError: meanErrorOf({ expected, actual, mask }) };
  };
  const { width, height } = target.picture;
  // The step is odd, so that the grid samples every position of a dither matrix.
  const rankingGrid = evenGrid(target.picture, Math.floor(Math.sqrt((width * height) / RANKING_PIXELS)) | 1);

  const { meanError } = await apply([]);
  const steps: ExplanationStep[] = [];
  for (let left = [...sceneClaims, ...fit.claims]; left.length > 0; ) {
    const taken = steps.map(({ claim }) => claim);
    // Objects were found largest first, and hardly affect each other, so only the next one is drawn.
    const nextObject = left.find(({ kind }) => kind === 'object');
    const rivals = left.filter((each) => each.kind !== 'object' || each === nextObject);
    const errors: number[] = [];
    for (const rival of rivals)
      errors.push(rivals.length > 1 ? (await apply([...taken, rival], rankingGrid)).meanError : 0);
    const claim = rivals[errors.indexOf(Math.min(...errors))];
    steps.push({ claim, ...(await apply([...taken, claim])) });
    left = left.filter((each) => each !== claim);
  }
  const kept = stepsWorthKeeping(steps, meanError, fit.noise !== undefined);
  // A claim that is too slight to be told is part of what is left.
  const remainder = once(async () => {
    if (kept.length === steps.length || fit.noise?.sampling) return remainderOf(fit);
    const pair = kept.at(-1) ?? (await apply([]));
    return remainderOf({ ...fit, ...pair, noisy: fit.noise ? withNoise(pair.actual, fit.noise) : pair.actual });
  });
  return { meanError, steps: kept, isWarped: fit.isWarped, isLossy: fit.noise !== undefined, remainder };
}

/** Drops the last steps while they remove too little of `meanError`, the error before any. */
export function stepsWorthKeeping(
  steps: readonly ExplanationStep[],
  meanError: number,
  isNoisy: boolean,
): ExplanationStep[] {
  const isWorthKeeping = (step: ExplanationStep, at: number): boolean => {
    // Two false claims may only undo each other, so a step has to beat the best of all before it.
    const removed = Math.min(meanError, ...steps.slice(0, at).map((each) => each.meanError)) - step.meanError;
    // A cut to 16 bits leaves too few wrong pixels to tell.
    const isFaintEdit = step.claim.kind === 'draw' && !step.adjustments.colourDepth;
    if (isFaintEdit && removed > MIN_LAST_SHARE_OF_REST * step.meanError) return true;
    // Under noise, these have passed a finer test than the mean error is.
    if (isNoisy && step.claim.change) return true;
    // Under a fitted camera a lens flare or a near object lies a little off, and can look painted.
    const isFitted = steps.some(({ claim }) => claim.kind === 'camera');
    if (isNoisy && step.claim.overlay && isFitted) return removed > MIN_SHARE_BESIDE_A_CAMERA * meanError;
    if (isNoisy && step.claim.overlay?.hasKnownShape) return removed > 0;
    // The residual of any fit lies in patches, and a mask always removes some of it, so levels alone do not keep a mask.
    return removed > MIN_LAST_SHARE * meanError || (!step.claim.overlay && removed > MIN_LAST_LEVELS);
  };
  return steps.slice(0, steps.findLastIndex(isWorthKeeping) + 1);
}
