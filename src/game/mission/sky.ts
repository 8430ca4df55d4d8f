import type { Reference } from '../formats/names.ts';
import { KeyKind, SECONDS_PER_GAME_DAY, type Ske, type SkyKey } from '../formats/ske.ts';
import { type EffectProgram, loadEffectProgram } from './effect-program.ts';
import { placeOfFile } from './game-reader.ts';
import type { Loader, Material } from './materials.ts';
import { Files } from './resources.ts';

/** In `sky.wea` a row's position gives its role. */
export const SkyRow = {
  Nebula: 0,
  Stars: 1,
  Clouds: 2,
  Sun: 3,
  Moon: 4,
  SoftFlare: 5,
  BrightFlare: 6,
  Snow: 7,
  Rain: 8,
} as const;
const ROW_COUNT = Object.keys(SkyRow).length;

export interface Sky {
  readonly schedule: Schedule;
  /** By `SkyRow`. A short table leaves its last roles undrawn. */
  readonly materials: readonly Material[];
  /** By the reference that a key names. */
  readonly lightning: ReadonlyMap<string, EffectProgram>;
}

/** A key names a resource as `archive/name`, or by its name alone. */
export function splitReference(reference: string, usualArchive: string): Reference {
  const slash = reference.indexOf('/');
  return slash < 0
    ? { archive: usualArchive, entry: reference }
    : { archive: reference.slice(0, slash), entry: reference.slice(slash + 1) };
}

export function loadSky(missionFolder: string, loader: Loader): Sky | null {
  const { reader, catalog } = loader;
  const ske = reader.file(Files.skySchedule, `${missionFolder}/sky.ske`);
  if (!ske) return null;
  const tablePath = `${missionFolder}/sky.wea`;
  const table = reader.file(Files.skyMaterials, tablePath);
  const names = table?.materials.slice(0, ROW_COUNT) ?? [];
  if (table && names.length < ROW_COUNT) {
    reader.warn('sky_missing', placeOfFile(tablePath), `${tablePath} has ${names.length} of its ${ROW_COUNT} rows`);
  }

  const schedule = scheduleOf(ske);
  const lightning = new Map<string, EffectProgram>();
  for (const { kind, references } of schedule.keys) {
    const name = references.at(0);
    if (kind !== KeyKind.LightningStarts || name === undefined || lightning.has(name)) continue;
    const program = loadEffectProgram(splitReference(name, 'effects.rlb'), loader);
    if (program) lightning.set(name, program);
  }
  return { schedule, materials: names.map((name) => catalog.material(name)), lightning };
}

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
