import * as z from 'zod';
import { byte, real } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { ByteReader } from './byte-reader.ts';

export const SECONDS_PER_GAME_DAY = 86_400;

export const KeyKind = {
  BodyRises: 0,
  BodySets: 1,
  RainStarts: 3,
  RainStops: 4,
  SnowStarts: 5,
  SnowStops: 6,
  LightningStarts: 8,
  LightningStops: 9,
} as const;

/** Bytes R, G, B, A. */
export type SkyColor = number[];

const color = z.array(byte).length(4);
/** Towards +Y, +X, −Y and −X. */
const ring = z.array(color).length(4);

/** What a key sets. */
export const skyValuesSchema = z.object({
  horizon: ring,
  ring3: ring,
  ring2: ring,
  zenith: color,
  /** Shares of 700 units. */
  fogStart: real,
  fogEnd: real,
  disc: color,
  cloud: color,
  mainLight: color,
  lightingFloor: color,
  counterLight: color,
  discWidth: real,
  discHeight: real,
  mainLightGain: real,
  weatherIntensity: real,
});

export type SkyValues = Readonly<z.infer<typeof skyValuesSchema>>;

export interface SkyKey {
  /** On the 24-hour game clock. */
  readonly clockSeconds: number;
  readonly kind: number;
  readonly body: string;
  /** Sound or effect names. */
  readonly references: readonly string[];
  readonly values: SkyValues;
}

/** One game day, which lasts `realSeconds`. */
interface SkyTrack {
  readonly realSeconds: number;
  readonly keys: readonly SkyKey[];
}

export interface Ske {
  readonly tracks: readonly SkyTrack[];
  readonly start: { readonly track: number; readonly clockSeconds: number };
}

const LEAST_KEY_BYTES = 160;
const LATEST_KEY_VERSION = 3;

export function parseSke(bytes: Uint8Array, where: string): Ske {
  const reader = new ByteReader(bytes, where);
  reader.expectU32(0xffffffff, 'the marker');
  reader.expectU32(5, 'the file version');
  const tracks = reader.repeat(reader.count(72, 'tracks', LIMITS.skyTracks), () => readTrack(reader));
  if (tracks.length === 0) throw reader.error('the schedule has no track', 8);
  const start = readDate(reader);
  reader.skip(8);
  reader.expectEnd();
  return { tracks, start };
}

function readDate(reader: ByteReader): Ske['start'] {
  const [track, , , hour, minute] = reader.repeat(8, () => reader.u32());
  const clockSeconds = hour * 3600 + minute * 60;
  if (minute > 59 || clockSeconds > SECONDS_PER_GAME_DAY) {
    throw reader.error(`${hour} h ${minute} min is not a time of day`, reader.offset - 20);
  }
  return { track, clockSeconds };
}

function readTrack(reader: ByteReader): SkyTrack {
  reader.expectU32(1, 'the track version');
  const keyCount = reader.count(LEAST_KEY_BYTES, 'keys', LIMITS.skyKeysPerTrack);
  if (keyCount === 0) throw reader.error('the track has no key', reader.offset - 4);
  reader.skip(32);
  const realSeconds = readDate(reader).clockSeconds;
  if (realSeconds === 0) throw reader.error('the day is 0 seconds long', reader.offset - 20);
  const keys = reader.repeat(keyCount, () => readKey(reader));
  return { realSeconds, keys: keys.sort((a, b) => a.clockSeconds - b.clockSeconds) };
}

function readKey(reader: ByteReader): SkyKey {
  const finite = (): number => {
    const value = reader.f32();
    if (!Number.isFinite(value)) throw reader.error('a value is not finite', reader.offset - 4);
    return value;
  };
  const colors = (count: number): SkyColor[] =>
    reader.repeat(count, () => {
      const [b, g, r, a] = reader.bytes(4);
      return [r, g, b, a];
    });

  const version = reader.version('key', LATEST_KEY_VERSION);
  const { clockSeconds } = readDate(reader);
  const kind = reader.u32();
  const [, south, north, east, west] = colors(5);
  const [fogStart, fogEnd] = reader.repeat(2, finite);
  const [ring3, ring2] = reader.repeat(2, () => {
    const [ringNorth, ringSouth, ringWest, ringEast] = colors(4);
    return [ringNorth, ringEast, ringSouth, ringWest];
  });
  const [zenith, , disc, cloud, mainLight] = colors(5);
  const [lightingFloor, counterLight] = version >= 2 ? colors(2) : [dimmed(mainLight), dimmed(mainLight)];
  const [body] = reader.repeat(6, () => reader.string());
  const [discWidth, discHeight, mainLightGain, weatherIntensity] = reader.repeat(4, finite);
  const referenceCount = version >= 3 ? reader.count(4, 'references', LIMITS.skyReferences) : 0;
  const references = reader.repeat(referenceCount, () => reader.string());

  const dome = { horizon: [north, east, south, west], ring3, ring2, zenith, fogStart, fogEnd };
  const light = { disc, cloud, mainLight, lightingFloor, counterLight };
  const values = { ...dome, ...light, discWidth, discHeight, mainLightGain, weatherIntensity };
  return { clockSeconds, kind, body, references: references.filter((name) => name !== ''), values };
}

/** A key of version 1 stores no lighting floor and no counter-light. The game takes 30% of the main light for both. */
function dimmed([red, green, blue]: SkyColor): SkyColor {
  return [...[red, green, blue].map((byte) => Math.round((3 * byte) / 10)), 0];
}
