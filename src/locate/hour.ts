/** The day phase: from frames that are drawn with the camera that was found. */
import { descend, errorDespiteTone, type PhaseError, proberOf } from '../explain/phase-fit.ts';
import { type Picture, wholeOf } from '../image/picture.ts';
import { resize } from '../image/resample.ts';
import type { CameraGuess, GuessDrawer } from './drawer.ts';
import { hoursFrom } from './model/model.ts';
import { type MaskedPicture, scaledDown, sizeAtMost } from './target.ts';

/** So many of the likeliest phases are drawn. */
const PHASES_REDRAWN = 8;
const DESCENTS = 2;
const PRECISION_SECONDS = 2;
/** Frames are drawn at this size and compared in blocks, since their fine detail is not that of the screenshot. */
const THUMBNAIL_SIDE = 96;
const BLOCKS = 24;

/** The model ranks the hours, and the best are drawn and improved. */
export async function withFittedPhase(
  drawer: GuessDrawer,
  target: MaskedPicture,
  guess: CameraGuess,
): Promise<CameraGuess> {
  const daySeconds = drawer.mission.sky?.schedule.cycleSeconds ?? 0;
  const likely = hoursFrom(await drawer.model(), target, guess.camera).map(({ seconds }) => seconds);
  if (likely.length === 1) return guess;
  const errorOf = blockErrorOf(drawer, target);
  const prober = proberOf(daySeconds, { errorAt: (atmosphereSeconds) => errorOf({ ...guess, atmosphereSeconds }) });
  const byError = (a: PhaseError, b: PhaseError): number => a.meanError - b.meanError;
  const starts = (await prober.probe(likely.slice(0, PHASES_REDRAWN))).sort(byError).slice(0, DESCENTS);
  const step = daySeconds / likely.length;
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
