/** Looks for another hour: over the whole day in thumbnails, and then near the best of them at full size. */

import { numberText } from '../core/wording.ts';
import { adjustPicture } from '../image/adjust.ts';
import { type Mask, maskedCount } from '../image/mask.ts';
import { meanErrorOf } from '../image/metrics.ts';
import type { Picture } from '../image/picture.ts';
import { type Grid, resample } from '../image/resample.ts';
import { type Claim, joinChanges, type SceneChange } from './claims.ts';
import { isEdit } from './edit-claims.ts';
import { without } from './fit/adjustments.ts';
import { wrongCellShare } from './fit/evidence.ts';
import { minBy } from './fit/numbers.ts';
import { parameterCount } from './fit/tone.ts';
import { remainderOf } from './noise.ts';
import { descend, errorDespiteTone, type PhaseObjective, type Prober, proberOf, sweepDay } from './phase-fit.ts';
import { fitPicture, type PictureFit } from './picture-fit.ts';
import type { RedrawMethod } from './redraw.ts';
import {
  changeOf,
  errorOf,
  evaluate,
  gainOf,
  type Hypothesis,
  inFrameCoordinates,
  isSupported,
  type SearchContext,
} from './search.ts';

/** Thumbnails are compared in this many blocks across, since their fine detail is not that of the frame. */
const BLOCKS_ACROSS = 32;
/** The whole day is swept only if this share of the cells has a wrong mean colour, as another hour gives them. */
const MIN_WRONG_CELLS = 0.1;
/** It is not swept if all is noise but for this share of the picture. */
const MAX_OUTLIER_SHARE = 0.1;
/** It is swept too if the tone has more parameters than this, since such a tone may be another hour's light. */
const MAX_TONE_PARAMETERS = 2;
/** A phase must remove this share of the error, and this many levels: some hour nearly always fits a little better. */
const MIN_GAIN = 0.1;
const MIN_LEVELS = 0.02;
/** For the sweep in thumbnails. */
const THUMBNAIL_SWEEP = { finerSteps: 6, precisionSeconds: 2 };
/** A local minimum of the sweep is drawn at full size if its error is within this factor of the lowest. */
const MAX_ERROR_RATIO = 1.3;
/** At full size, the descent goes from steps of the first length to the second. */
const NEAR_SECONDS = 2;
const PRECISION_SECONDS = 0.1;
/** The phase is rounded to a tenth of a second if that raises the error by no more than this factor. */
const MAX_ROUNDING_RATIO = 1.01;

export async function searchPhase(search: SearchContext, now: Hypothesis): Promise<Hypothesis> {
  const { redraw } = search;
  if (redraw.day.seconds <= 0) return now;
  const others = now.claims.filter(({ kind }) => kind !== 'phase');
  const at = (atmosphereSeconds: number): SceneChange => joinChanges(changeOf(others), { atmosphereSeconds });
  const { expected, mask } = inFrameCoordinates(now.fit, now.fit.mask);
  const { blur } = now.fit.adjustments;
  const given = without(search.target.adjustments, 'flip', 'shift', 'blur', 'colourDepth');
  const swaps = given.swapRedBlue === undefined ? [false, true] : [given.swapRedBlue];
  const errorOfPicture = (
    picture: Picture,
    swapRedBlue: boolean | undefined,
    pair: { expected: Picture; mask?: Mask },
  ): number => errorDespiteTone({ ...pair, actual: adjustPicture(picture, { ...given, swapRedBlue }, pair.expected) });

  const proberWith = (method: RedrawMethod, errorAt: PhaseObjective['errorAt']): Prober =>
    proberOf(redraw.day.seconds, {
      errorAt: async (seconds) => (search.hasBudget() ? errorAt(seconds) : Infinity),
      prefetch: (phases) => redraw.prefetch(method, phases.map(at)),
    });

  const phase = changeOf(now.claims).atmosphereSeconds ?? redraw.day.phase;
  let { swapRedBlue } = now.fit.adjustments;
  let starts: number[] = [];
  // `now.fit` is tentative, and may have taken another hour's light for a tone that holds only in part.
  const strict = fitPicture(search.target, now.trial);
  if (
    (wrongCellShare(strict) >= MIN_WRONG_CELLS && !isMostlyNoise(strict)) ||
    parameterCount(strict.adjustments) > Math.max(MAX_TONE_PARAMETERS, parameterCount(given))
  ) {
    const blocks = { expected: inBlocks(expected), mask: mask && maskInBlocks(mask, expected) };
    const wantsSwap = new Map<number, boolean>();
    const thumbnails = proberWith('thumbnail', async (seconds) => {
      const picture = inBlocks(await redraw.thumbnail(at(seconds)), blocks.expected.height);
      const errors = swaps.map((swap) => errorOfPicture(picture, swap, blocks));
      wantsSwap.set(seconds, swaps[errors.indexOf(Math.min(...errors))]);
      return Math.min(...errors);
    });
    await thumbnails.probe([phase]);
    const minima = await sweepDay(thumbnails, THUMBNAIL_SWEEP);
    starts = minima
      .filter(({ meanError }) => meanError <= MAX_ERROR_RATIO * minima[0].meanError)
      .map(({ seconds }) => seconds);
    swapRedBlue = wantsSwap.get(minima[0].seconds);
  }

  const prober = proberWith('picture', async (seconds) => {
    const picture = await redraw.picture(at(seconds));
    return errorOfPicture(resample(picture, { blur }), swapRedBlue, { expected, mask });
  });
  const tried = await prober.probe([phase, ...starts, phase - NEAR_SECONDS / 2, phase + NEAR_SECONDS / 2]);
  const start = minBy(tried, ({ meanError }) => meanError);
  if (start === tried[0] && others.length === now.claims.length) return now;
  const [best] = await descend([start], 2 * NEAR_SECONDS, PRECISION_SECONDS, prober);
  const [rounded] = await prober.probe([Math.round(10 * best.seconds) / 10]);
  const { seconds } = rounded.meanError <= MAX_ROUNDING_RATIO * best.meanError ? rounded : best;
  const next = await evaluate(search, [...others, phaseClaim(seconds, redraw.day.phase)]);
  const isRefinement = others.length < now.claims.length && meanErrorOf(next.fit) < meanErrorOf(now.fit);
  return isRefinement || (isSupported(now, next, MIN_GAIN) && gainOf(now, next) > MIN_LEVELS) ? next : now;
}

/**
 * A fault of many draws hides another hour, whose light then passes for a gain or a tone. Their fitted numbers mimic any
 * light, so they must beat the hour by as much as an hour must gain.
 */
export async function searchPhaseAfterEdits(search: SearchContext, now: Hypothesis): Promise<Hypothesis> {
  const others = now.claims.filter((claim) => !isEdit(claim) || claim.edit.change !== 'gain');
  const isRelit = others.length < now.claims.length || now.fit.claims.some(({ kind }) => kind === 'tone');
  if (!isRelit || !others.some(isEdit)) return now;
  const plain = await evaluate(search, others);
  const timed = await searchPhase(search, plain);
  return timed !== plain && gainOf(timed, now) <= MIN_GAIN * errorOf(timed) ? timed : now;
}

/** A codec alone moves the mean colour of most cells. */
function isMostlyNoise(fit: PictureFit): boolean {
  const { noiseName, outliers } = fit.noise ? remainderOf(fit) : {};
  return noiseName !== undefined && (!outliers || maskedCount(outliers) < MAX_OUTLIER_SHARE * outliers.length);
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

function phaseClaim(atmosphereSeconds: number, drawnAt: number): Claim {
  return {
    kind: 'phase',
    change: { atmosphereSeconds },
    text: (picture) => `${picture} shows the day phase ${atmosphereSeconds} s, not ${numberText(drawnAt)} s`,
  };
}
