/** Looks for another hour: over the whole day in small sketches, and then near the best of them at full size. */
import { adjustPicture } from '../image/adjust.ts';
import type { Mask } from '../image/mask.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { type Grid, resample } from '../image/resample.ts';
import { joinChanges, phaseClaim, type SceneChange } from './claims.ts';
import { without } from './fit/adjustments.ts';
import { wrongParts } from './fit/evidence.ts';
import { numbersIn } from './fit/tone.ts';
import { descend, errorDespiteTone, type PhaseError, proberOf, sweepDay } from './phase-fit.ts';
import { fitPicture } from './picture-fit.ts';
import { changeOf, gainOf, type Hypothesis, inFramePlace, isBorneOut, type Search, suppose } from './search.ts';

/** Sketches are compared in so many blocks across, since their fine detail is not that of the frame. */
const BLOCKS_ACROSS = 32;
/** Another hour changes the colour of at least this share of the picture. */
const LEAST_WRONG_PARTS = 0.25;
/** Some hour nearly always fits a little better, whatever is wrong. */
const LEAST_GAIN = 0.1;
const LEAST_LEVELS = 0.02;
const FINER_STEPS = 6;
const SKETCH_PRECISION_SECONDS = 2;
const NEAR_SECONDS = 2;
const PRECISION_SECONDS = 0.1;

export async function searchPhase(search: Search, now: Hypothesis): Promise<Hypothesis> {
  const { redraw } = search;
  if (redraw.day.seconds <= 0) return now;
  const others = now.claims.filter(({ kind }) => kind !== 'phase');
  const at = (atmosphereSeconds: number): SceneChange => joinChanges(changeOf(others), { atmosphereSeconds });
  const { expected, mask } = inFramePlace(now.fit, now.fit.mask);
  const { blur } = now.fit.adjustments;
  const given = without(search.target.adjustments, 'flip', 'shift', 'blur', 'colourDepth');
  const swaps = given.swapRedBlue === undefined ? [false, true] : [given.swapRedBlue];
  const errorOf = (
    picture: Picture,
    swapRedBlue: boolean | undefined,
    pair: { expected: Picture; mask?: Mask },
  ): number => errorDespiteTone({ ...pair, actual: adjustPicture(picture, { ...given, swapRedBlue }, pair.expected) });

  const phase = changeOf(now.claims).atmosphereSeconds ?? redraw.day.phase;
  let { swapRedBlue } = now.fit.adjustments;
  let starts: number[] = [];
  // A tone of many numbers, or one that holds only in part, may be another hour's light.
  const firm = fitPicture(search.target, now.drawn);
  if (wrongParts(firm) >= LEAST_WRONG_PARTS || numbersIn(firm.adjustments) > Math.max(2, numbersIn(given))) {
    const blocks = { expected: inBlocks(expected), mask: mask && maskInBlocks(mask, expected) };
    const wantsSwap = new Map<number, boolean>();
    const sketched = proberOf(redraw.day.seconds, async (seconds) => {
      if (!search.mayGoOn()) return Infinity;
      const picture = inBlocks(await redraw.sketch(at(seconds)), blocks.expected.height);
      const errors = swaps.map((swap) => errorOf(picture, swap, blocks));
      wantsSwap.set(seconds, swaps[errors.indexOf(Math.min(...errors))]);
      return Math.min(...errors);
    });
    await sketched.probe(phase);
    const floors = await sweepDay(sketched, { finerSteps: FINER_STEPS, precisionSeconds: SKETCH_PRECISION_SECONDS });
    starts = floors.filter(({ meanError }) => meanError <= 1.3 * floors[0].meanError).map(({ seconds }) => seconds);
    swapRedBlue = wantsSwap.get(floors[0].seconds);
  }

  const { probe } = proberOf(redraw.day.seconds, async (seconds) => {
    if (!search.mayGoOn()) return Infinity;
    const { picture } = await redraw.draw(at(seconds));
    return errorOf(resample(picture, { blur }), swapRedBlue, { expected, mask });
  });
  const here = await probe(phase);
  const tried: PhaseError[] = [here];
  for (const seconds of [...starts, phase - NEAR_SECONDS / 2, phase + NEAR_SECONDS / 2])
    tried.push(await probe(seconds));
  let best = tried.reduce((least, each) => (each.meanError < least.meanError ? each : least));
  if (best === here && others.length === now.claims.length) return now;
  best = await descend(best, 2 * NEAR_SECONDS, PRECISION_SECONDS, probe);
  const rounded = await probe(Math.round(10 * best.seconds) / 10);
  const { seconds } = rounded.meanError <= 1.01 * best.meanError ? rounded : best;
  const next = await suppose(search, [...others, phaseClaim(seconds, redraw.day.phase)]);
  const isRefinement = others.length < now.claims.length && meanErrorOf(next.fit) < meanErrorOf(now.fit);
  return isRefinement || (isBorneOut(now, next, LEAST_GAIN) && gainOf(now, next) > LEAST_LEVELS) ? next : now;
}

function blockGrid({ width, height }: Picture, rowCount: number = Math.ceil((BLOCKS_ACROSS * height) / width)): Grid {
  const middles = (length: number, count: number): number[] =>
    Array.from({ length: count }, (_, at) => Math.floor(((at + 0.5) * length) / count));
  return { columns: middles(width, BLOCKS_ACROSS), rows: middles(height, rowCount) };
}

function inBlocks(picture: Picture, rowCount?: number): Picture {
  return resample(picture, { blur: `box:${Math.max(1, picture.width / BLOCKS_ACROSS)}` }, blockGrid(picture, rowCount));
}

/** A block is left out if any of it is. */
function maskInBlocks(mask: Mask, { width, height }: Picture): Mask {
  const pixels = new Uint8Array(Int32Array.from(mask, (value) => 255 * value).buffer);
  return Uint8Array.from(new Int32Array(inBlocks({ width, height, pixels }).pixels.buffer), (word) =>
    Number((word & 255) > 0),
  );
}
