import { clamp, cos, f32, lerp, mod, type Rgb, sin, type Vec3 } from '../../core/math.ts';
import type { Birth, Births } from '../camera/capture.ts';
import { KeyKind, type SkyColor, type SkyValues } from '../formats/ske.ts';
import type { Schedule, TimedKey } from '../mission/sky.ts';
import type { Atmosphere } from './sample-schema.ts';

/** The game's own π, 0x40490FD0. The true one moves the cloud fog by 0.02 units and the sun by 1e-6. */
export const GAME_PI = 3.141590118408203;

/** A main light longer than this makes it day: lamps go out, and the sun can glare. */
export const DAYLIGHT_STRENGTH = 1.1;

type BodyName = Atmosphere['bodies'][number]['name'];

/** In degrees. Read from the game. */
const ORBITS = { sun: { azimuth: 90, tilt: 30 }, moon: { azimuth: 0, tilt: 50 } } as const;

/** What a body covers in its life, in half turns from the horizon. */
const ARC = { start: -0.1, length: 1.2 };

/** `captured` replaces what the schedule says of sun and moon. */
export function sampleAtmosphere(schedule: Schedule, seconds: number, captured: Births | null): Atmosphere {
  const bodies = (['sun', 'moon'] as const).flatMap((name) => {
    const birth = captured ? captured[name] : scheduledBirth(schedule, seconds, name);
    return birth ? [{ name, travel: lightTravel(name, birth) }] : [];
  });
  return { values: valuesAt(schedule, seconds), bodies };
}

export function rgbOf(color: SkyColor): Rgb {
  return color.slice(0, 3).map((byte) => byte / 255);
}

/** Before glare. It can exceed 1. */
export function mainLightColor({ mainLight, mainLightGain }: SkyValues): Rgb {
  return rgbOf(mainLight).map((value) => value * mainLightGain);
}

export function mixColors(from: SkyColor, to: SkyColor, share: number): SkyColor {
  return from.map((byte, i) => Math.floor(lerp(byte, to[i], share) + 0.5));
}

export function valuesAt({ keys, cycleSeconds }: Schedule, seconds: number): SkyValues {
  const phase = mod(seconds, cycleSeconds);
  const last = keys.findLastIndex((key) => key.time <= phase);
  const before = keys.at(last) ?? keys[0];
  const nextTime = keys[(last + 1) % keys.length].time;
  const after = keys.findLast((key) => key.time === nextTime) ?? before;
  const start = before.time - (last < 0 ? cycleSeconds : 0);
  const end = after.time + (last === keys.length - 1 ? cycleSeconds : 0);
  return mixValues(before.values, after.values, (phase - start) / (end - start));
}

function mixValues(before: SkyValues, after: SkyValues, share: number): SkyValues {
  type Value = SkyValues[keyof SkyValues];
  const mix = (from: Value, to: Value): Value => {
    if (typeof from === 'number') return f32(lerp(from, to as number, share));
    if (typeof from[0] === 'number') return mixColors(from as SkyColor, to as SkyColor, share);
    return (from as SkyColor[]).map((color, i) => mixColors(color, (to as SkyColor[])[i], share));
  };
  const names = Object.keys(before) as (keyof SkyValues)[];
  return { ...before, ...Object.fromEntries(names.map((name) => [name, mix(before[name], after[name])])) };
}

/** The start key in force at `seconds`, looking back through the wrap; null when a stop came after it. */
function activeStart(
  { keys, cycleSeconds }: Schedule,
  seconds: number,
  isStart: (key: TimedKey) => boolean,
  isStop: (key: TimedKey) => boolean,
): TimedKey | null {
  const events = keys.filter((key) => isStart(key) || isStop(key));
  const latest = events.findLast((key) => key.time <= mod(seconds, cycleSeconds)) ?? events.at(-1);
  return latest && isStart(latest) ? latest : null;
}

/** The start key of each weather that is in force at `seconds`. */
export function weatherAt(schedule: Schedule, seconds: number): Record<'rain' | 'snow' | 'storm', TimedKey | null> {
  const between = (start: number, stop: number): TimedKey | null =>
    activeStart(
      schedule,
      seconds,
      ({ kind }) => kind === start,
      ({ kind }) => kind === stop,
    );
  return {
    rain: between(KeyKind.RainStarts, KeyKind.RainStops),
    snow: between(KeyKind.SnowStarts, KeyKind.SnowStops),
    storm: between(KeyKind.LightningStarts, KeyKind.LightningStops),
  };
}

function scheduledBirth(schedule: Schedule, seconds: number, name: BodyName): Birth | null {
  const isNamed = (key: TimedKey): boolean => (key.body === 'sun') === (name === 'sun');
  const isStop = (key: TimedKey): boolean => key.kind === KeyKind.BodySets && (key.body === '' || isNamed(key));
  const start = activeStart(schedule, seconds, (key) => key.kind === KeyKind.BodyRises && isNamed(key), isStop);
  if (!start) return null;
  const { keys, cycleSeconds } = schedule;
  const laterStop = keys.slice(keys.indexOf(start)).find(isStop);
  const stop = laterStop ?? keys.find(isStop);
  if (!stop) return null;
  const lifeSeconds = stop.time - start.time + (laterStop ? 0 : cycleSeconds);
  return lifeSeconds > 0 ? { ageMs: 1000 * mod(seconds - start.time, cycleSeconds), lifeMs: 1000 * lifeSeconds } : null;
}

/** The way a body's light goes. It starts and ends a little below the horizon, and shines from there too. */
export function lightTravel(name: BodyName, { ageMs, lifeMs }: Birth): Vec3 {
  const azimuth = (ORBITS[name].azimuth * GAME_PI) / 180;
  const tilt = (ORBITS[name].tilt * GAME_PI) / 180;
  const angle = (ARC.start + ARC.length * clamp(ageMs / lifeMs, 0, 1)) * GAME_PI;
  const [x, z] = [cos(angle), -sin(angle)];
  return [
    x * cos(azimuth) + z * sin(azimuth) * sin(tilt),
    x * sin(azimuth) - z * cos(azimuth) * sin(tilt),
    z * cos(tilt),
  ].map(f32);
}
