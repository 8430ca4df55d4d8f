import type { Raster } from '../frame/frame.ts';
import type { LoadOptions } from '../game/mission/mission.ts';
import type { SampleOptions } from '../game/sample/sampler.ts';

export interface GameOptions {
  /** The game folder. Without it: `FPARKAN_ROOT`, then an install that holds the input or the working folder. */
  readonly root?: string;
  /** Draw in the built-in game. */
  readonly demo?: boolean;
}

/** Everything that decides a frame, apart from the camera. */
export interface SceneOptions extends GameOptions, LoadOptions, SampleOptions {
  /** A path, or a number from 1 in the list of missions. It beats the capture's. */
  readonly mission?: string;
  /** The scene clock of the last frame. Without it a still frame is taken once lamps, smoke and rain have settled. */
  readonly controlClockMs?: number;
}

export interface DrawOptions {
  /** `exact` by default. */
  readonly raster?: Raster;
  /** Part of an adapter's name. */
  readonly adapter?: string;
}

export const DEFAULT_RASTER: Raster = 'exact';
