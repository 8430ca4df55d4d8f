import { readInput } from '../../core/files.ts';
import { f32 } from '../../core/math.ts';
import { type Camera, cameraAt, poseTowards } from '../../game/camera/camera.ts';
import type { HudMaskName } from '../../game/hud.ts';
import type { Mission } from '../../game/mission/mission.ts';
import type { Rules } from '../../game/rules.ts';
import { RADIANS_PER_DEGREE } from '../../game/sample/corrections.ts';
import type { PendingSample } from '../../game/sample/sample-schema.ts';
import { decodePicture } from '../../image/decode.ts';
import { type Rect, sameSize } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { type Contender, type Contest, meritOf } from '../../locate/contest.ts';
import { GuessDrawer } from '../../locate/drawer.ts';
import {
  type LocateClues,
  locateCamera,
  POLISH_SIDE,
  type SearchName,
  type Sighting,
  type ViewKind,
} from '../../locate/locate.ts';
import { sizeAtMost } from '../../locate/target.ts';
import { openStill } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { proofSheet } from './proof-sheet.ts';
import { screensOf } from './screens.ts';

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
  /** It was read as a screen of 4:3 that is stretched to that width. */
  readonly isStretched: boolean;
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
  const screens = screensOf(path, screenshot, options);
  const { drawer, clues, warnings } = await openMission(options);
  const sightings = await locateCamera(drawer, screens, clues);
  const [sighting] = sightings.toSorted((a, b) => meritOf(b.contest) - meritOf(a.contest));
  const { rect, picture: screen } = sighting.screen;
  const { doubt } = sighting.contest;
  const drawn = await drawer[doubt ? 'sketch' : 'draw'](sighting.guess, sizeAtMost(screen, POLISH_SIDE));
  const contenders = sightings.flatMap(({ contest }) => [contest.winner, ...contest.rivals]);
  const finding: LocateFinding = {
    mission: drawer.mission.path,
    screen: rect,
    isStretched: screen.width !== rect[2],
    searched: [...new Set(sightings.map(({ search }) => search))],
    camera: doubt ? null : foundCamera(sighting),
    doubt,
    guesses: doubt ? bestOf(contenders) : [],
    warnings,
  };
  const sheet = encodePng(proofSheet(screen, drawn.picture, !doubt));
  if (doubt) return { finding, sheet };
  const capture = {
    ...drawer.captureOf(sighting.guess, screen, drawn.viewer),
    screenshot_fit: sameSize(screen, screenshot) ? 'crop' : rect,
    screenshot_hud: sighting.hud,
  };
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
