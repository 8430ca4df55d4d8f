/** The day phase: roughly from a screenshot's colours before its camera is known, and then from the frame itself. */
import { sumOf } from '../core/collections.ts';
import { reportProgress } from '../core/progress.ts';
import { descend, errorDespiteTone, type PhaseError, proberOf } from '../explain/phase-fit.ts';
import { type Picture, wholeOf } from '../image/picture.ts';
import { resize } from '../image/resample.ts';
import type { CameraGuess, GuessDrawer } from './drawer.ts';
import { type MaskedPicture, scaledDown, sizeAtMost } from './target.ts';

/** The day is sampled at so many even steps, of which the best few are drawn again from the camera that is found. */
const PHASES = 24;
const PHASES_REDRAWN = 12;
const DESCENTS = 2;
const PRECISION_SECONDS = 2;
/** Frames are drawn at this size and compared in blocks, since their fine detail is not that of the screenshot. */
const THUMBNAIL_SIDE = 96;
const BLOCKS = 24;

/** Phases of the day, first those at which `view` has colours like the screenshot's. It need not show the same place. */
export async function likelyPhases(drawer: GuessDrawer, target: MaskedPicture, view: CameraGuess): Promise<number[]> {
  const daySeconds = drawer.mission.sky?.schedule.cycleSeconds ?? 0;
  if (daySeconds <= 0) return [0];
  const { picture, mask } = scaledDown(target, BLOCKS);
  const theirs = coloursOf(picture).filter((_, block) => !mask[block]);
  const ranked: { seconds: number; distance: number }[] = [];
  for (let done = 0; done < PHASES; done++) {
    await reportProgress({ done, total: PHASES, unit: 'hours' });
    const guess = { ...view, atmosphereSeconds: Math.round((done * daySeconds) / PHASES) };
    const ours = await drawer.shared(['palette', guess], async () =>
      coloursOf(inBlocks((await drawer.sketch(guess, { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE })).picture)),
    );
    // The chamfer distance: from each of the screenshot's colours to the nearest of ours.
    const distance = sumOf(theirs, ([red, green, blue]) =>
      ours.reduce(
        (least, own) => Math.min(least, Math.abs(own[0] - red) + Math.abs(own[1] - green) + Math.abs(own[2] - blue)),
        Infinity,
      ),
    );
    ranked.push({ seconds: guess.atmosphereSeconds, distance });
  }
  return ranked.sort((a, b) => a.distance - b.distance).map(({ seconds }) => seconds);
}

/** @param likely from `likelyPhases`. One alone is taken as it is. */
export async function withFittedPhase(
  drawer: GuessDrawer,
  target: MaskedPicture,
  guess: CameraGuess,
  likely: readonly number[],
): Promise<CameraGuess> {
  const daySeconds = drawer.mission.sky?.schedule.cycleSeconds ?? 0;
  if (likely.length === 1) return guess;
  const errorOf = blockErrorOf(drawer, target);
  const prober = proberOf(daySeconds, { errorAt: (atmosphereSeconds) => errorOf({ ...guess, atmosphereSeconds }) });
  const byError = (a: PhaseError, b: PhaseError): number => a.meanError - b.meanError;
  const starts = (await prober.probe(likely.slice(0, PHASES_REDRAWN))).sort(byError).slice(0, DESCENTS);
  const step = daySeconds / PHASES;
  const rough = (await descend(starts, step, step / 4, prober)).sort(byError);
  const [{ seconds }] = await descend(rough.slice(0, 1), step / 4, PRECISION_SECONDS, prober);
  return { ...guess, atmosphereSeconds: Math.round(seconds) };
}

/** How far a guess's colours are from the screenshot's, in levels. */
export function blockErrorOf(drawer: GuessDrawer, target: MaskedPicture): (guess: CameraGuess) => Promise<number> {
  const small = scaledDown(target, THUMBNAIL_SIDE);
  const [expected, { mask }] = [inBlocks(small.picture), scaledDown(small, BLOCKS)];
  return async (guess) => {
    // A briefing's scene clock is known, and what turns by itself tells its moments apart.
    const { picture } = await (guess.briefing
      ? drawer.draw(guess, small.picture)
      : drawer.sketch(guess, small.picture));
    return errorDespiteTone({ expected, actual: inBlocks(picture), mask });
  };
}

function inBlocks(picture: Picture): Picture {
  return resize(picture, wholeOf(picture), sizeAtMost(picture, BLOCKS));
}

function coloursOf({ width, height, pixels }: Picture): number[][] {
  return Array.from({ length: width * height }, (_, pixel) => [...pixels.subarray(4 * pixel, 4 * pixel + 3)]);
}
