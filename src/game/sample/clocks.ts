import type { Coverage } from '../../core/coverage.ts';
import { f32 } from '../../core/math.ts';
import type { Births, Capture } from '../camera/capture.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';

/**
 * The scene clock of a still frame. Lamps take 1 s to light and plumes 2.4 s to rise, so it is later than both. It is
 * no round number, so that a looping effect is not caught just as it starts over.
 */
export const STILL_CLOCK_MS = 3350;
const FRAME_MS = 1000 / 60;
/** The game updates an effect about every 100 ms. A prime keeps the steps from falling on a loop's start each time. */
const SETTLING_STEP_MS = 97;
/** Effects and weather are run for at most this long before a frame; no particle lives longer. */
const LONGEST_SETTLING_MS = 10_000;

/** The scene clock of each frame of a run. */
export interface Timeline {
  readonly frameTimesMs: readonly number[];
  /** How much of the scene clock is only warm-up, which the user did not ask for and the day does not count. */
  readonly warmUpMs: number;
}

export interface TimelineRequest {
  readonly frames?: number;
  /** The scene clock of the last frame. */
  readonly controlClockMs?: number;
  /** The length of a flight, and how many frames a second it wants. */
  readonly flight?: { readonly durationMs: number; readonly fps: number };
  /** The scene clock of the first frame, for a moment that has one of its own. */
  readonly startMs?: number;
}

export function frameCountOf({ frames, controlClockMs, flight }: TimelineRequest): number {
  return frames ?? (flight ? Math.ceil(((controlClockMs ?? flight.durationMs) * flight.fps) / 1000) + 1 : 1);
}

export function timelineOf(request: TimelineRequest): Timeline {
  const { controlClockMs, flight, startMs } = request;
  const count = frameCountOf(request);
  // Such a moment stays what it is, whatever scene clock it is drawn at.
  if (count === 1 && startMs !== undefined) {
    return { frameTimesMs: [controlClockMs ?? startMs], warmUpMs: controlClockMs ?? startMs };
  }
  // Naming the default clock gives the default frame, warm-up and all.
  if (count === 1 && !flight && controlClockMs === STILL_CLOCK_MS) return timelineOf({});
  const spanMs = controlClockMs ?? flight?.durationMs ?? (count - 1) * FRAME_MS;
  const warmUpMs = controlClockMs === undefined ? (startMs ?? STILL_CLOCK_MS) : 0;
  const timeOf = (frame: number): number => warmUpMs + Math.floor(count > 1 ? (spanMs * frame) / (count - 1) : spanMs);
  return { frameTimesMs: Array.from({ length: count }, (_, frame) => timeOf(frame)), warmUpMs };
}

/**
 * The steps that lead up to a first frame. The last is one frame long, because a rain streak is the last step's fall.
 */
export function settlingTimesMs(firstFrameMs: number): number[] {
  const lastMs = firstFrameMs - Math.round(FRAME_MS);
  if (lastMs <= 0) return [];
  const times = [0];
  for (let ms = Math.max(SETTLING_STEP_MS, lastMs - LONGEST_SETTLING_MS); ms < lastMs; ms += SETTLING_STEP_MS)
    times.push(ms);
  return [...times, lastMs];
}

export interface ClockSources {
  readonly capture: Capture | null;
  /** Beats the capture's phase. Without a capture it is the phase at which the run starts. */
  readonly atmosphereSeconds?: number;
  readonly warmUpMs: number;
}

export interface EnvironmentClocks {
  readonly atmosphereSeconds: number;
  readonly skyMs: number;
  readonly waterMs: number;
  readonly births: Births | null;
}

/** What was captured or given stays frozen. The rest follows the scene clock. */
export function environmentClocks(
  sources: ClockSources,
  scheduleStartSeconds: number,
  sceneMs: number,
): EnvironmentClocks {
  const { capture, atmosphereSeconds: given, warmUpMs } = sources;
  const frozen = capture ? (given ?? capture.clocks.atmosphereSeconds) : null;
  const running =
    given === undefined ? scheduleStartSeconds + sceneMs / 1000 : given + Math.max(0, sceneMs - warmUpMs) / 1000;
  return {
    atmosphereSeconds: f32(frozen ?? running),
    skyMs: capture?.clocks.skyMs ?? sceneMs,
    waterMs: capture?.clocks.waterMs ?? sceneMs,
    births: given === undefined ? (capture?.clocks.births ?? null) : null,
  };
}

/** What a capture does not know. */
export function captureCoverage(
  { projectionVerified, clocks }: Capture,
  { terrain }: Pick<Mission, 'terrain'>,
): Coverage {
  const coverage: Coverage = {};
  if (!projectionVerified) raise(coverage, 'captured_projection_unverified');
  if (clocks.skyMs === null) raise(coverage, 'captured_sky_phase_unverified');
  if (clocks.births === null) raise(coverage, 'captured_celestial_clock_unverified');
  if (clocks.waterMs === null && terrain.waterBox) raise(coverage, 'captured_water_phase_unverified');
  return coverage;
}
