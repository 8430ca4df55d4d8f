/** Two pictures, and perhaps a way to draw again, to claims that are measured one on top of the other. */
import { type Adjustments, maskUncovered, recolor } from '../image/adjust.ts';
import { joinMasks } from '../image/mask.ts';
import { meanErrorOf, type PicturePair } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { evenGrid, type Grid, maskAt, resample } from '../image/resample.ts';
import { searchCamera } from './camera-search.ts';
import type { Claim } from './claims.ts';
import { searchObjects } from './object-search.ts';
import { searchPhase } from './phase-search.ts';
import { fitPicture, type Model, type PictureFit, type Target } from './picture-fit.ts';
import type { Redraw } from './redraw.ts';
import { searchRules } from './rule-search.ts';
import { changeOf, type Hypothesis, isBorneOut, isSettled, type Search, suppose } from './search.ts';

/** In draws at full size, after which a search ends. It keeps `--explain` within its cost. */
const MOST_WORK = 120;
const WORK_OF_A_SKETCH = 0.4;
/** About so many pixels decide which claim comes next. What it removes is measured on all. */
const PIXELS_TO_RANK_BY = 20_000;
/** A last claim must remove this share of the error, or so many levels. Less is mostly what an earlier fit left over. */
const LEAST_SHARE = 0.005;
const ENOUGH_LEVELS = 0.04;

/** The target is `expected`, and `actual` has this claim and all before it applied. */
export interface Step extends PicturePair {
  readonly claim: Claim;
  readonly meanError: number;
  /** `actual` before `adjustments`. */
  readonly source: Picture;
  readonly adjustments: Adjustments;
}

export interface Explanation {
  /** Before any step. */
  readonly meanError: number;
  readonly steps: readonly Step[];
  /** Of what is left after the last step. */
  readonly isWarped: boolean;
  /** The search ran out of draws. */
  readonly wasCutShort?: boolean;
}

/** What the two pictures alone can tell. */
export function explainPictures(target: Target, model: Model): Promise<Explanation> {
  return explanationOf(target, [], fitPicture(target, model), async () => model.picture);
}

/** The same, and all that drawing again can tell. */
export async function explainScene(
  target: Target,
  redraw: Redraw,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<Explanation> {
  let work = 0;
  const drawnBefore = new Set<string>();
  const spend = (more: number): void => {
    work += more;
    onProgress(Math.min(Math.round(work), MOST_WORK), MOST_WORK);
  };
  const counting: Redraw = {
    ...redraw,
    draw(change) {
      spend(drawnBefore.has(JSON.stringify(change)) ? 0 : 1);
      drawnBefore.add(JSON.stringify(change));
      return redraw.draw(change);
    },
    sketch(change) {
      spend(WORK_OF_A_SKETCH);
      return redraw.sketch(change);
    },
  };
  const search: Search = { target, redraw: counting, mayGoOn: () => work < MOST_WORK };

  // Each search may have been misled by what a later one finds, so each but the dearest has a second turn.
  const searches = [searchCamera, searchPhase, searchObjects, searchRules, searchCamera, searchPhase, searchObjects];
  const lastSeen = new Map<unknown, Hypothesis>();
  let now = await suppose(search, []);
  for (const searchFrom of searches) {
    if (isSettled(now) || lastSeen.get(searchFrom) === now) continue;
    now = await searchFrom(search, now);
    lastSeen.set(searchFrom, now);
  }
  // What was found first may be needless now. Objects were each tested on their own pixels, but a rule can hide them too.
  const hasRule = now.claims.some(({ kind }) => kind === 'rule');
  for (const claim of now.claims.filter(({ kind }) => kind !== 'object' || hasRule)) {
    const simpler = await suppose(
      search,
      now.claims.filter((other) => other !== claim),
    );
    if (!isBorneOut(simpler, now)) now = simpler;
  }
  const pictureOf = async (claims: readonly Claim[]): Promise<Picture> => (await redraw.draw(changeOf(claims))).picture;
  const explanation = await explanationOf(target, now.claims, fitPicture(target, now.drawn), pictureOf);
  return { ...explanation, wasCutShort: !search.mayGoOn() };
}

/** Takes the claim that removes most, then the one that removes most of the rest, and so on. */
async function explanationOf(
  target: Target,
  sceneClaims: readonly Claim[],
  fit: PictureFit,
  pictureOf: (claims: readonly Claim[]) => Promise<Picture>,
): Promise<Explanation> {
  const apply = async (claims: readonly Claim[], grid?: Grid): Promise<Omit<Step, 'claim'>> => {
    const source = await pictureOf(sceneClaims.filter((claim) => claims.includes(claim)));
    const adjustments: Adjustments = Object.assign({}, target.adjustments, ...claims.map((claim) => claim.adjustments));
    const overlay = claims.find((claim) => claim.overlay)?.overlay;
    const whole = maskUncovered(joinMasks(target.mask, overlay?.mask), source, adjustments);
    const [expected, mask] = [resample(target.picture, {}, grid), whole && grid ? maskAt(whole, source, grid) : whole];
    const isFitted = !grid && claims.length === sceneClaims.length + fit.claims.length;
    const actual = isFitted ? fit.actual : recolor(resample(source, adjustments, grid), adjustments, expected);
    return { expected, actual, mask, source, adjustments, meanError: meanErrorOf({ expected, actual, mask }) };
  };
  const { width, height } = target.picture;
  // An odd step meets every place of a dither's pattern.
  const someOfIt = evenGrid(target.picture, Math.floor(Math.sqrt((width * height) / PIXELS_TO_RANK_BY)) | 1);

  const { meanError } = await apply([]);
  const steps: Step[] = [];
  for (let left = [...sceneClaims, ...fit.claims]; left.length > 0; ) {
    const taken = steps.map(({ claim }) => claim);
    // Objects were found largest first, and hardly affect each other, so only the next one is drawn.
    const nextObject = left.find(({ kind }) => kind === 'object');
    const rivals = left.filter((each) => each.kind !== 'object' || each === nextObject);
    const errors: number[] = [];
    for (const rival of rivals)
      errors.push(rivals.length > 1 ? (await apply([...taken, rival], someOfIt)).meanError : 0);
    const claim = rivals[errors.indexOf(Math.min(...errors))];
    steps.push({ claim, ...(await apply([...taken, claim])) });
    left = left.filter((each) => each !== claim);
  }
  const isWorthKeeping = (step: Step, at: number): boolean => {
    const removed = (steps[at - 1]?.meanError ?? meanError) - step.meanError;
    // What is left of any fit lies in patches, and a mask always removes some of it.
    return removed > LEAST_SHARE * meanError || (!step.claim.overlay && removed > ENOUGH_LEVELS);
  };
  return { meanError, steps: steps.slice(0, steps.findLastIndex(isWorthKeeping) + 1), isWarped: fit.isWarped };
}
