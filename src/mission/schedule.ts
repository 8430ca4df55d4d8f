import { SECONDS_PER_GAME_DAY, type Ske, type SkyKey } from '../formats/ske.ts';

export interface TimedKey extends SkyKey {
  /** Whole real seconds from the start of the cycle. */
  readonly time: number;
}

/** The days of `sky.ske` laid end to end. They repeat. */
export interface Schedule {
  readonly keys: readonly TimedKey[];
  readonly cycleSeconds: number;
  /** Where a mission begins. */
  readonly startSeconds: number;
}

export function scheduleOf({ tracks, start }: Ske): Schedule {
  const trackStarts = [0];
  for (const { realSeconds } of tracks) trackStarts.push(trackStarts[trackStarts.length - 1] + realSeconds);
  const timeOf = (track: number, clockSeconds: number): number =>
    trackStarts[track] + Math.floor((tracks[track].realSeconds * clockSeconds) / SECONDS_PER_GAME_DAY);
  return {
    keys: tracks.flatMap(({ keys }, track) => keys.map((key) => ({ ...key, time: timeOf(track, key.clockSeconds) }))),
    cycleSeconds: trackStarts[tracks.length],
    startSeconds: start.track < tracks.length ? timeOf(start.track, start.clockSeconds) : 0,
  };
}
