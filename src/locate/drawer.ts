/** Draws a mission from the cameras that a search guesses. Each goes through a capture, as the one that is found will. */

import { drawTrial, type SceneBuffers } from '../comparison/trials.ts';
import { remember } from '../core/collections.ts';
import { reportProgress } from '../core/progress.ts';
import { inverseDepthOf } from '../explain/fit/motion.ts';
import type { Camera } from '../game/camera/camera.ts';
import { parseCapture } from '../game/camera/capture.ts';
import { captureFileOf, viewFields } from '../game/camera/capture-writer.ts';
import { ObjectKind } from '../game/formats/tma.ts';
import { heroesOf } from '../game/mission/hero.ts';
import type { Mission } from '../game/mission/mission.ts';
import type { BriefingMoment, PendingSample, Viewer } from '../game/sample/sample-schema.ts';
import type { Mask } from '../image/mask.ts';
import type { Picture, Size } from '../image/picture.ts';
import { openStill, sceneInput } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';
import { type MapModel, mapModelOf } from './model/model.ts';

/** What the screenshots of one mission share. Beside the one model, these are keyframes of a third of a megabyte. */
const MAX_SHARED = 600;

/** All that a capture says of a moment. */
export interface CameraGuess {
  readonly camera: Camera;
  readonly atmosphereSeconds: number;
  readonly briefing?: BriefingMoment;
  /** The hero is brought to the camera, and his cockpit is drawn. */
  readonly isInCockpit?: boolean;
}

export interface DrawnGuess {
  readonly guess: CameraGuess;
  readonly picture: Picture;
  /** For each pixel, 1 over its distance along the view. The sky has 0. */
  readonly inverseDepth: Float32Array;
  /** What mirrors or ripples, and so does not lie at its depth. */
  readonly water: Mask;
  readonly cockpit: Mask;
  readonly viewer?: Viewer | null;
}

const sharedByMission = new WeakMap<Mission['objects'], Map<string, unknown>>();

export class GuessDrawer {
  readonly mission: Mission;
  /** The hero's number among the objects, if the mission has one. */
  readonly hero: number | undefined;
  readonly #options: CaseOptions;

  /** @param options say which game, mission, save, rules and adapter */
  constructor(mission: Mission, options: CaseOptions) {
    this.mission = mission;
    this.hero = heroesOf(mission).at(0);
    this.#options = options;
  }

  /**
   * For a search. No effect has had time to run, which halves the cost. The hero is left out unless the camera is his
   * or a briefing's, since he may have walked anywhere.
   */
  sketch(guess: CameraGuess, size: Size): Promise<DrawnGuess> {
    const isHidden = this.hero !== undefined && !guess.briefing && !guess.isInCockpit;
    return this.#draw(guess, size, { controlClockMs: 0, hideObjects: isHidden ? [String(this.hero)] : undefined });
  }

  /** As `render` draws the capture. */
  draw(guess: CameraGuess, size: Size): Promise<DrawnGuess> {
    return this.#draw(guess, size, {});
  }

  captureOf({ camera, atmosphereSeconds, briefing }: CameraGuess, size: Size, viewer?: Viewer | null): object {
    // Only a briefing tells how far clouds and waves have moved. Elsewhere the capture must not claim it.
    const sceneMs = briefing ? Math.round(1000 * briefing.seconds) : undefined;
    return captureFileOf({
      camera,
      size,
      missionPath: this.mission.path,
      clocks: { atmosphereSeconds, skyMs: sceneMs, waterMs: sceneMs },
      view: { viewer: 'none', ...viewFields(viewer, briefing) },
    });
  }

  /** Units are left out, since they may have gone anywhere. A save says where they are, but the camera may be the hero's. */
  model(atmosphereSeconds?: number): Promise<MapModel> {
    return this.shared(['model', atmosphereSeconds], async () => {
      const { mission } = this;
      await reportProgress({ done: 0, total: 1, unit: 'models of the map' });
      const options = { ...this.#options, size: { width: 4, height: 3 }, controlClockMs: 0, topDown: true };
      const sample = (await openStill(undefined, options)).sample as PendingSample;
      const hiddenObjects = [...mission.objects.keys()].filter((index) =>
        mission.save ? index === this.hero : mission.objects[index].source.kind === ObjectKind.Unit,
      );
      return mapModelOf(mission, { ...sample, hiddenObjects }, atmosphereSeconds);
    });
  }

  /** Does work once for all the screenshots that this process is given. It must depend on the mission and `key` alone. */
  shared<Value>(key: unknown, compute: () => Value): Value {
    const kept = remember(sharedByMission, this.mission.objects, () => new Map());
    if (kept.size > MAX_SHARED) kept.clear();
    return remember(kept, JSON.stringify([this.#options, key]), compute) as Value;
  }

  async #draw(guess: CameraGuess, size: Size, own: CaseOptions): Promise<DrawnGuess> {
    const capture = parseCapture(Buffer.from(JSON.stringify(this.captureOf(guess, size))), 'a guessed camera');
    const options = { ...this.#options, ...own, cockpit: guess.isInCockpit ? 'hero' : undefined };
    const still = await (await sceneInput(undefined, capture)).still(options);
    const { picture, buffers } = await drawTrial(still, { options, detail: 'buffers' });
    const { depth, depthRange, owners, draws } = buffers as SceneBuffers;
    const inverseDepth = inverseDepthOf(depth, depthRange, guess.camera);
    const [water, cockpit] = [new Uint8Array(depth.length), new Uint8Array(depth.length)];
    for (let pixel = 0; pixel < depth.length; pixel++) {
      const owner = owners?.[pixel] ?? -1;
      if (owner < 0) continue;
      water[pixel] = Number(draws[owner].isReflective);
      cockpit[pixel] = Number(draws[owner].pass === 'cockpit');
    }
    return { guess, picture, inverseDepth, water, cockpit, viewer: still.sample?.viewer };
  }
}

/** The distance of the middle one of the pixels that are not sky. */
export function medianDepthOf({ inverseDepth, guess }: Pick<DrawnGuess, 'inverseDepth' | 'guess'>): number {
  const sorted = inverseDepth.filter((value, pixel) => value > 0 && pixel % 7 === 0).sort();
  return sorted.length > 0 ? 1 / sorted[sorted.length >> 1] : guess.camera.far;
}
