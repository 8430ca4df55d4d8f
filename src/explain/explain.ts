/** Two pictures, and perhaps a way to draw again, to claims that are measured one on top of the other. */
import { remember } from '../core/collections.ts';
import { type Adjustments, maskUncovered, recolor } from '../image/adjust.ts';
import { meanErrorOf } from '../image/evidence.ts';
import { joinMasks } from '../image/mask.ts';
import type { PicturePair } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { resample } from '../image/resample.ts';
import { searchCamera } from './camera-search.ts';
import type { Claim } from './claims.ts';
import { searchObjects } from './object-search.ts';
import { searchPhase } from './phase-search.ts';
import { fitPicture, type PictureFit, type Target } from './picture-fit.ts';
import type { Redraw } from './redraw.ts';
import { searchRules } from './rule-search.ts';
import { changeOf, type Hypothesis, isBorneOut, isSettled, type Search, suppose } from './search.ts';

/** In draws at full size, after which no search starts another. It keeps `--explain` within its cost. */
const MOST_WORK = 110;
const WORK_OF_A_SKETCH = 0.4;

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
}

/** What the two pictures alone can tell. `picture` is the one that is adjusted to match the target. */
export function explainPictures(target: Target, picture: Picture): Promise<Explanation> {
  return explanationOf(target, [], fitPicture(target, picture), async () => picture);
}

/** The same, and all that drawing again can tell. */
export async function explainScene(
  target: Target,
  redraw: Redraw,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<Explanation> {
  let work = 0;
  const counted =
    <Result>(draw: (change: Parameters<Redraw['draw']>[0]) => Result, cost: number): typeof draw =>
    (change) => {
      work += cost;
      onProgress(Math.min(Math.round(work), MOST_WORK), MOST_WORK);
      return draw(change);
    };
  const search: Search = {
    target,
    redraw: { ...redraw, draw: counted(redraw.draw, 1), sketch: counted(redraw.sketch, WORK_OF_A_SKETCH) },
    mayGoOn: () => work < MOST_WORK,
  };

  // Each search may have been misled by what a later one finds, so each but the dearest has a second turn.
  const searches = [searchCamera, searchPhase, searchObjects, searchRules, searchCamera, searchPhase, searchObjects];
  const lastSeen = new Map<unknown, Hypothesis>();
  let now = await suppose(search, []);
  for (const searchFrom of searches) {
    if (isSettled(now) || lastSeen.get(searchFrom) === now) continue;
    now = await searchFrom(search, now);
    lastSeen.set(searchFrom, now);
  }
  // What was found first may be needless now. Objects were each tested on their own pixels.
  for (const claim of now.claims.filter(({ kind }) => kind !== 'object')) {
    const simpler = await suppose(
      search,
      now.claims.filter((other) => other !== claim),
    );
    if (!isBorneOut(simpler, now)) now = simpler;
  }
  const pictureOf = async (claims: readonly Claim[]): Promise<Picture> => (await redraw.draw(changeOf(claims))).picture;
  return explanationOf(target, now.claims, fitPicture(target, now.drawn.picture), pictureOf);
}

/** Takes the claim that removes most, then the one that removes most of the rest, and so on. */
async function explanationOf(
  target: Target,
  sceneClaims: readonly Claim[],
  fit: PictureFit,
  pictureOf: (claims: readonly Claim[]) => Promise<Picture>,
): Promise<Explanation> {
  const { picture: expected } = target;
  const resampled = new WeakMap<Picture, Map<string, Picture>>();
  const apply = async (claims: readonly Claim[]): Promise<Omit<Step, 'claim'>> => {
    const source = await pictureOf(sceneClaims.filter((claim) => claims.includes(claim)));
    const adjustments: Adjustments = Object.assign({}, target.adjustments, ...claims.map((claim) => claim.adjustments));
    const { flip, shift, blur } = adjustments;
    const moved = (): Picture =>
      remember(
        remember(resampled, source, () => new Map()),
        String([flip, shift, blur]),
        () => resample(source, adjustments),
      );
    const isAll = claims.length === sceneClaims.length + fit.claims.length;
    const actual = isAll ? fit.actual : recolor(moved(), adjustments, expected);
    const overlay = claims.find((claim) => claim.overlay)?.overlay;
    const mask = isAll ? fit.mask : maskUncovered(joinMasks(target.mask, overlay?.mask), expected, adjustments);
    return { expected, actual, mask, source, adjustments, meanError: meanErrorOf({ expected, actual, mask }) };
  };

  const { meanError } = await apply([]);
  const steps: Step[] = [];
  for (let left = [...sceneClaims, ...fit.claims]; left.length > 0; ) {
    let best: Step | undefined;
    // Objects were found largest first, and hardly affect each other, so only the next one is drawn.
    const nextObject = left.find(({ kind }) => kind === 'object');
    for (const claim of left.filter((each) => each.kind !== 'object' || each === nextObject)) {
      const step = { claim, ...(await apply([...steps.map((each) => each.claim), claim])) };
      if (!best || step.meanError < best.meanError) best = step;
    }
    steps.push(best as Step);
    left = left.filter((claim) => claim !== best?.claim);
  }
  // What did not lower the error of the whole picture is no finding, however well it fitted the sample.
  const errorAfter = (count: number): number => steps[count - 1]?.meanError ?? meanError;
  while (steps.length > 0 && errorAfter(steps.length) >= errorAfter(steps.length - 1)) steps.pop();
  return { meanError, steps, isWarped: fit.isWarped };
}
