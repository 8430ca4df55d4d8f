import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { isPause, type Size } from '../../image/picture.ts';
import { type Camera, type CameraPose, cameraAt, type Lens } from '../camera/camera.ts';
import { type Capture, checkCapturedSize } from '../camera/capture.ts';
import { DEFAULT_FLIGHT_SIZE, type FlightInput, NO_INPUT, startPose, stepFlight } from '../camera/free-flight.ts';
import type { Mission } from '../mission/mission.ts';
import type { ObjectPose } from '../mission/pose.ts';
import { type Timeline, timelineOf } from './clocks.ts';
import { obstaclesOf } from './obstacles.ts';
import { posesAt } from './poses.ts';
import type { BriefingMoment, PendingSample } from './sample-schema.ts';
import { type SampleOptions, Sampler } from './sampler.ts';

/** The camera is the capture's, or else on `path`, or else steered by keys from `start`. */
export interface CameraSource {
  readonly capture: Capture | null;
  readonly size?: Size;
  /** By the time since the warm-up ended. */
  readonly path?: (ms: number, poses: readonly ObjectPose[]) => Camera;
  /** By the same time, for a camera that is a briefing's. */
  readonly briefing?: (ms: number) => BriefingMoment;
  readonly start?: CameraPose | null;
  /** Of a camera that is steered. */
  readonly lens?: Lens;
}

/**
 * The game's loop on a fixed clock. At most one sample is pending, and only `present` drops it, so any number of
 * retries, resizes and pauses in between changes nothing that follows.
 */
export class FrameLoop {
  readonly #mission: Mission;
  readonly #timeline: Timeline;
  readonly #options: SampleOptions;
  readonly #source: CameraSource;
  readonly #sampler: Sampler;
  #size: Size;
  #pose: CameraPose | null;
  #input: FlightInput = NO_INPUT;
  #pending: PendingSample | null = null;
  #frame = 0;
  #flownMs = 0;

  constructor(mission: Mission, source: CameraSource, timeline: Timeline, options: SampleOptions) {
    const { capture, size, start } = source;
    this.#mission = mission;
    this.#timeline = timeline;
    this.#options = options;
    this.#source = source;
    this.#size = capture?.viewport ?? DEFAULT_FLIGHT_SIZE;
    this.#pose = start ?? null;
    if (size) this.resize(size);
    this.#sampler = new Sampler(mission, options, { capture, warmUpMs: timeline.warmUpMs });
  }

  get size(): Size {
    return this.#size;
  }

  /** A size of 0 on either axis is a pause. */
  resize(size: Size): void {
    const { capture } = this.#source;
    if (capture && !isPause(size)) checkCapturedSize(capture.viewport, size);
    this.#size = size;
  }

  /** Waits for the next sample. Keys replace those held before; mouse counts add up. */
  steer({ keys, look }: FlightInput): void {
    this.#input = { keys, look: look.map((counts, axis) => counts + this.#input.look[axis]) };
  }

  /** Takes a sample unless one is pending. Null during a pause, and after the last frame. */
  pending(): PendingSample | null {
    const { frameTimesMs, warmUpMs } = this.#timeline;
    if (isPause(this.#size) || this.#frame >= frameTimesMs.length) return null;
    if (this.#pending) return this.#pending;
    const sceneMs = frameTimesMs[this.#frame];
    const poses = posesAt(this.#mission, sceneMs, this.#options);
    const coverage: Coverage = {};
    const { capture, path } = this.#source;
    const camera = capture?.camera ?? path?.(sceneMs - warmUpMs, poses) ?? this.#fly(sceneMs, poses, coverage);
    const briefing = capture?.briefing ?? this.#source.briefing?.(sceneMs - warmUpMs);
    this.#pending = this.#sampler.sample({ sceneMs, camera, size: this.#size, poses, briefing, coverage });
    return this.#pending;
  }

  /** Moves the camera and draws nothing, for a flight whose frames lie further apart than one step may be long. */
  flyUntil(sceneMs: number): void {
    this.#fly(sceneMs, posesAt(this.#mission, sceneMs, this.#options), {});
  }

  /** Call once the pending sample's frame is delivered. */
  present(): void {
    if (this.#pending) this.#frame++;
    this.#pending = null;
  }

  #fly(sceneMs: number, poses: readonly ObjectPose[], coverage: Coverage): Camera {
    const deltaSeconds = (sceneMs - this.#flownMs) / 1000;
    this.#flownMs = sceneMs;
    const obstacles = obstaclesOf(this.#mission, poses, coverage);
    this.#pose = stepFlight(this.#pose ?? startPose(obstacles), this.#input, deltaSeconds, obstacles);
    this.#input = { ...this.#input, look: NO_INPUT.look };
    return cameraAt(this.#pose, this.#source.lens);
  }
}

/** The one sample of a run that has a single frame. */
export function stillSample(
  mission: Mission,
  cameraSource: CameraSource,
  options: SampleOptions & { readonly controlClockMs?: number },
): PendingSample {
  const timeline = timelineOf({ controlClockMs: options.controlClockMs });
  const sample = new FrameLoop(mission, cameraSource, timeline, options).pending();
  if (!sample) throw new InputError('a still frame needs a size above 0');
  return sample;
}
