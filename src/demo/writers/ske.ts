import { ByteWriter } from './byte-writer.ts';

export const KeyKind = {
  BodyStart: 0,
  BodyStop: 1,
  RainStart: 3,
  RainStop: 4,
  SnowStart: 5,
  SnowStop: 6,
  Plain: 7,
  LightningStart: 8,
  LightningStop: 9,
} as const;

/** One colour all round, or those at the headings 0°, 90°, 180° and 270°. */
type Compass = number | readonly number[];

/** Colours are 0xAARRGGBB. */
export interface SkyLook {
  readonly horizon: Compass;
  readonly ring3: Compass;
  readonly ring2: Compass;
  readonly zenith: number;
  /** As shares of 700 units. */
  readonly fogStart: number;
  readonly fogEnd: number;
  readonly disc: number;
  readonly discSize: readonly [width: number, height: number];
  readonly clouds: number;
  readonly light: number;
  readonly lightGain: number;
  readonly counterLight: number;
  readonly lightingFloor: number;
  readonly weatherIntensity: number;
}

export interface SkyKeyInput extends Partial<SkyLook> {
  /** `HH:MM` on the game's clock. */
  readonly time: string;
  /** 3 by default. Version 2 has no references, and version 1 no lighting floor or counter-light either. */
  readonly version?: number;
  readonly kind?: number;
  /** `sun` or `moon`. */
  readonly body?: string;
  /** The rain's sound, or the lightning's effect. */
  readonly references?: readonly string[];
}

export interface TrackInput {
  /** The real length of this day, `HH:MM`. Default a quarter of an hour. */
  readonly length?: string;
  readonly keys: readonly SkyKeyInput[];
}

export interface ScheduleInput {
  readonly tracks: readonly TrackInput[];
  readonly startTrack?: number;
  readonly startTime?: string;
}

const PLAIN_DAY: SkyLook = {
  horizon: 0xffb0c8e0,
  ring3: 0xff80a8e0,
  ring2: 0xff6090d8,
  zenith: 0xff4070c8,
  fogStart: 0,
  fogEnd: 1,
  disc: 0xffffffff,
  discSize: [2.2, 2],
  clouds: 0xffffffff,
  light: 0xffffffff,
  lightGain: 1,
  counterLight: 0xff000000,
  lightingFloor: 0xff333333,
  weatherIntensity: 0,
};

export function writeSke({ tracks, startTrack = 0, startTime = '00:00' }: ScheduleInput): Uint8Array {
  const out = new ByteWriter().u32(-1, 5);
  out.list(tracks, ({ length = '00:15', keys }) => {
    out.u32(1, keys.length, ...date('23:59'), ...date(length));
    for (const key of keys) writeKey(out, key);
  });
  return out.u32(...date(startTime, startTrack), 0, 0).finish();
}

function writeKey(out: ByteWriter, key: SkyKeyInput): void {
  const look = { ...PLAIN_DAY, ...key };
  // The file keeps the compass colours in two different orders.
  const inOrder = (colours: Compass, order: readonly number[]): number[] =>
    order.map((heading) => (typeof colours === 'number' ? colours : colours[heading]));
  const { version = 3 } = key;
  out.u32(version, ...date(key.time), key.kind ?? KeyKind.Plain);
  out.u32(0, ...inOrder(look.horizon, [2, 0, 1, 3])).f32(look.fogStart, look.fogEnd);
  out.u32(...inOrder(look.ring3, [0, 2, 3, 1]), ...inOrder(look.ring2, [0, 2, 3, 1]), look.zenith, 0);
  out.u32(look.disc, look.clouds, look.light);
  if (version >= 2) out.u32(look.lightingFloor, look.counterLight);
  for (const text of [key.body ?? '', '', '', '', '', '']) out.text(text);
  out.f32(...look.discSize, look.lightGain, look.weatherIntensity);
  if (version >= 3) out.list(key.references ?? [], (name) => out.text(name));
}

function date(time: string, track: number = 0): number[] {
  const [hour, minute] = time.split(':').map(Number);
  return [track, 0, 0, hour, minute, 0, 0, 0];
}
