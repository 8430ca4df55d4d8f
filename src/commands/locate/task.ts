import { largestBy } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { checkLimit } from '../../core/limits.ts';
import { f32 } from '../../core/math.ts';
import { type Camera, cameraAt, poseTowards } from '../../game/camera/camera.ts';
import type { HudMaskName } from '../../game/hud.ts';
import type { Mission } from '../../game/mission/mission.ts';
import type { Rules } from '../../game/rules.ts';
import { RADIANS_PER_DEGREE } from '../../game/sample/corrections.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';
import { decodePicture, readPicture } from '../../image/decode.ts';
import { onlyColorOf } from '../../image/metrics.ts';
import { crop, fits, type Picture, type Rect, rectText, sameSize, sizeText, wholeOf } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import type { Contender, Contest } from '../../locate/contest.ts';
import { GuessDrawer } from '../../locate/drawer.ts';
import {
  type LocateClues,
  locateCamera,
  POLISH_SIDE,
  type SearchName,
  type Sighting,
  type ViewKind,
} from '../../locate/locate.ts';
import { screensIn } from '../../locate/screen.ts';
import { type MaskedPicture, sizeAtMost } from '../../locate/target.ts';
import { openStill } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { readAreas } from '../../source/screenshot.ts';
import { proofSheet } from './proof-sheet.ts';

/** A smaller screen has too little detail to tell one camera from another. */
const MIN_SIDE = 90;
/** The longer side is at most so many times the shorter, as on three monitors side by side. */
const MAX_ASPECT = 6;
const GUESSES_SHOWN = 3;

export interface LocateJob {
  readonly path: string;
  readonly options: CaseOptions;
}

export interface ScoredCamera {
  readonly eye: readonly number[];
  /** A point 100 units ahead. With `eye` it is what `--eye` and `--look-at` take. */
  readonly lookAt: readonly number[];
  /** From +X towards +Y. */
  readonly yawDegrees: number;
  readonly pitchDegrees: number;
  readonly fovDegrees: number;
  /** The correlation of its detail with the screenshot's, from −1 to 1. */
  readonly score: number;
}

export interface FoundCamera extends ScoredCamera {
  readonly view: ViewKind;
  readonly atmosphereSeconds: number;
  readonly briefingSeconds?: number;
  /** The first and last second, where the briefing's camera stands still. */
  readonly stillSeconds?: readonly number[];
  readonly isInCockpit: boolean;
  readonly hud: HudMaskName | null;
  /** That of the best camera elsewhere. */
  readonly rivalScore: number;
}

export interface LocateFinding {
  readonly mission: string;
  /** Where the game's screen lies in the screenshot. */
  readonly screen: Rect;
  readonly searched: readonly SearchName[];
  /** Null if none is found. */
  readonly camera: FoundCamera | null;
  /** Why the first of `guesses` is not accepted. */
  readonly doubt: Contest['doubt'];
  /** The best first. Empty if the camera is found. */
  readonly guesses: readonly ScoredCamera[];
  readonly warnings: readonly string[];
}

interface LocateProduct {
  readonly finding: LocateFinding;
  readonly sheet: Uint8Array;
  /** If the camera is found: its capture, and the bytes of the screenshot's file. */
  readonly found?: { readonly capture: object; readonly screenshot: Uint8Array };
}

let idle: Promise<unknown> = Promise.resolve();

/** Searches one screenshot, and writes nothing. A worker is given two at once, which would only double its memory. */
export function locateTask(job: LocateJob): Promise<LocateProduct> {
  const product = idle.then(() => searchScreenshot(job));
  idle = Promise.allSettled([product]).then(() => {});
  return product;
}

async function searchScreenshot({ path, options }: LocateJob): Promise<LocateProduct> {
  const bytes = readInput(path, 'pngBytes');
  const screenshot = decodePicture(bytes, path);
  const { screenshotFit } = options;
  const rects = screenshotFit
    ? [typeof screenshotFit === 'string' ? wholeOf(screenshot) : screenshotFit]
    : screensIn(screenshot);
  const { drawer, clues, warnings } = await openMission(options);
  const tries: { rect: Rect; screen: Picture; sighting: Sighting }[] = [];
  for (const rect of rects) {
    const screen = screenAt(path, screenshot, rect, options);
    for (const sighting of await locateCamera(drawer, screen, clues))
      tries.push({ rect, screen: screen.picture, sighting });
    if (tries.at(-1)?.sighting.contest.doubt === null) break;
  }
  const { rect, screen, sighting } = largestBy(tries, ({ sighting: { contest } }) =>
    contest.doubt ? contest.winner.score : Infinity,
  ) as (typeof tries)[number];
  const { doubt } = sighting.contest;
  const drawn = await drawer[doubt ? 'sketch' : 'draw'](sighting.guess, sizeAtMost(screen, POLISH_SIDE));
  const contenders = tries.flatMap(({ sighting: { contest } }) => [contest.winner, ...contest.rivals]);
  const finding: LocateFinding = {
    mission: drawer.mission.path,
    screen: rect,
    searched: [...new Set(tries.map((each) => each.sighting.search))],
    camera: doubt ? null : foundCamera(sighting),
    doubt,
    guesses: doubt ? bestOf(contenders) : [],
    warnings,
  };
  const sheet = encodePng(proofSheet(screen, drawn.picture, !doubt));
  if (doubt) return { finding, sheet };
  const capture = drawer.captureOf(sighting.guess, screen, drawn.viewer);
  return { finding, sheet, found: { capture, screenshot: bytes } };
}

async function openMission(
  options: CaseOptions,
): Promise<{ drawer: GuessDrawer; clues: LocateClues; warnings: readonly string[] }> {
  const { root, demo, mission, save, rules, adapter, eye, lookAt, fov, atmosphereSeconds } = options;
  const scene = { root, demo, mission, save, rules, adapter };
  const size = { width: 4, height: 3 };
  const cameraOf = async (view: CaseOptions): Promise<Camera> =>
    ((await openStill(undefined, { ...scene, ...view, size })).sample as PendingSample).camera;
  const still = await openStill(undefined, { ...scene, size, controlClockMs: 0, topDown: true });
  const drawer = new GuessDrawer(still.mission as Mission, scene);
  const rough = eye && (await cameraOf({ eye, lookAt }));
  const clues = {
    rules: still.facts.rules as Rules,
    hero: drawer.hero === undefined ? undefined : await cameraOf({ view: 'start' }),
    // A view that looks far is given a lens that the game never has.
    rough: rough && cameraAt({ ...poseTowards([0, 0, 0], rough.forward), position: rough.eye }),
    fov: fov && f32(fov * RADIANS_PER_DEGREE),
    atmosphereSeconds,
  };
  return { drawer, clues, warnings: still.warnings };
}

function screenAt(path: string, screenshot: Picture, rect: Rect, { masks }: CaseOptions): MaskedPicture {
  if (!fits(rect, screenshot))
    throw new InputError(`${path} is ${sizeText(screenshot)}, which does not hold --screenshot-fit ${rectText(rect)}`);
  const picture = crop(screenshot, rect);
  const [shorter, longer] = [Math.min(rect[2], rect[3]), Math.max(rect[2], rect[3])];
  if (shorter < Math.max(MIN_SIDE, longer / MAX_ASPECT))
    throw new InputError(
      `${path}: the game's screen is ${sizeText(picture)}. To find a camera, its shorter side needs at least ${MIN_SIDE} pixels, and 1/${MAX_ASPECT} of the longer one`,
    );
  checkLimit('viewportSide', longer, `${path}: the longer side`);
  const color = onlyColorOf(screenshot, undefined);
  if (color) throw new InputError(`${path} is blank: every pixel is ${color}`);
  const { mask } = readAreas({ masks }, picture, wholeOf(picture), (maskPath) => {
    const painted = readPicture(maskPath);
    return sameSize(painted, screenshot) ? crop(painted, rect) : painted;
  });
  return { picture, mask: mask ?? new Uint8Array(picture.width * picture.height) };
}

function foundCamera({ guess, contest, kind, hud, stillSeconds }: Sighting): FoundCamera {
  return {
    view: kind,
    ...scoredCamera(guess.camera, contest.winner.score),
    rivalScore: rounded(contest.rivals[0].score),
    atmosphereSeconds: Number(guess.atmosphereSeconds.toFixed(3)),
    ...(guess.briefing && { briefingSeconds: guess.briefing.seconds }),
    ...(stillSeconds && { stillSeconds }),
    isInCockpit: guess.isInCockpit ?? false,
    hud,
  };
}

function bestOf(contenders: readonly Contender[]): ScoredCamera[] {
  const best = contenders.toSorted((a, b) => b.score - a.score).slice(0, GUESSES_SHOWN);
  return best.map(({ drawn, score }) => scoredCamera(drawn.guess.camera, score));
}

const rounded = (value: number): number => Number(value.toFixed(2)) + 0;

function scoredCamera({ eye, forward, fov }: Camera, score: number): ScoredCamera {
  const { yaw, pitch } = poseTowards([0, 0, 0], forward);
  const [yawDegrees, pitchDegrees, fovDegrees] = [yaw, pitch, fov].map((radians) =>
    rounded(radians / RADIANS_PER_DEGREE),
  );
  const lookAt = eye.map((value, axis) => rounded(value + 100 * forward[axis]));
  return { eye: eye.map(rounded), lookAt, yawDegrees, pitchDegrees, fovDegrees, score: rounded(score) };
}
