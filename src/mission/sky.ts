import { raise } from '../core/coverage.ts';
import type { Reference } from '../formats/names.ts';
import { KeyKind, parseSke } from '../formats/ske.ts';
import { parseWear } from '../formats/wear.ts';
import { type EffectProgram, loadEffectProgram } from './effect-program.ts';
import type { GameReader } from './game-reader.ts';
import type { Material, MaterialCatalog } from './materials.ts';
import { type Schedule, scheduleOf } from './schedule.ts';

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

export function loadSky(missionFolder: string, reader: GameReader, catalog: MaterialCatalog): Sky | null {
  const ske = reader.file(`${missionFolder}/sky.ske`, parseSke);
  if (!ske) {
    raise(reader.coverage, 'sky_missing');
    return null;
  }
  const names = reader.file(`${missionFolder}/sky.wea`, parseWear)?.materials.slice(0, ROW_COUNT) ?? [];
  if (names.length < ROW_COUNT) reader.warn('sky_missing', `sky.wea has ${names.length} of its ${ROW_COUNT} rows`);

  const schedule = scheduleOf(ske);
  const lightning = new Map<string, EffectProgram>();
  for (const { kind, references } of schedule.keys) {
    const name = references.at(0);
    if (kind !== KeyKind.LightningStarts || name === undefined || lightning.has(name)) continue;
    const program = loadEffectProgram(splitReference(name, 'effects.rlb'), reader, catalog);
    if (program) lightning.set(name, program);
  }
  return { schedule, materials: names.map((name) => catalog.material(name)), lightning };
}
