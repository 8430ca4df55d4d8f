import * as z from 'zod';
import { sumOf } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { decodeJson, validate } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { isPause, type Size } from '../../image/picture.ts';
import { FLIGHT_KEYS, type FlightInput, MOST_PITCH } from './free-flight.ts';
import { coordinate, VIEW_SCHEMAS } from './view-schemas.ts';

const HOUR_MS = 3_600_000;
const side = z.int().min(0).max(LIMITS.viewportSide);
const key = z.preprocess(
  (name) => FLIGHT_KEYS.find((known) => known.toLowerCase() === String(name).toLowerCase()) ?? name,
  z.enum(FLIGHT_KEYS),
);

const step = z.strictObject({
  durationMs: z.int().min(0).max(HOUR_MS),
  keys: z.array(key).nullish().describe('held for the whole step'),
  look: z.tuple([coordinate, coordinate]).nullish().describe('mouse counts, right and down, spread over the step'),
  size: z.tuple([side, side]).nullish().describe('the size from this step on; a 0 pauses'),
});

const waypoint = z
  .strictObject({
    durationMs: z.int().min(0).max(HOUR_MS).nullish().describe('the time to get here from the waypoint before'),
    lookAt: VIEW_SCHEMAS.lookAt.nullish().describe('an object, or x, y and z; by default the base'),
    orbit: VIEW_SCHEMAS.orbit.nullish().describe('degrees around it: 0 is south of it, and 90 east'),
    distance: VIEW_SCHEMAS.distance.nullish(),
    eye: VIEW_SCHEMAS.eye.nullish(),
  })
  .refine(
    ({ eye, orbit, distance }) => !eye || (orbit ?? distance ?? null) === null,
    'eye says where the camera stands, so it goes with neither orbit nor distance',
  );

export type Waypoint = z.infer<typeof waypoint>;

export const flightScriptSchema = z.strictObject({
  $schema: z.string().nullish(),
  start: z
    .strictObject({
      position: z.tuple([coordinate, coordinate, coordinate]),
      yaw: coordinate.describe('radians from +X towards +Y'),
      pitch: z.number().min(-MOST_PITCH).max(MOST_PITCH),
    })
    .nullish(),
  fps: z.number().min(10).max(240).nullish().describe('frames a second of scene time; 10 by default'),
  steps: z.array(step).max(LIMITS.frames).nullish().describe('a flight by keys and mouse'),
  waypoints: z.array(waypoint).min(1).max(LIMITS.waypoints).nullish().describe('a flight through views'),
});

export type FlightScript = z.infer<typeof flightScriptSchema>;

export function parseFlightScript(bytes: Uint8Array, fileName: string): FlightScript {
  const script = validate(flightScriptSchema, decodeJson(bytes, fileName), fileName);
  const { start, steps, waypoints } = script;
  if (!steps === !waypoints) throw new InputError(`${fileName}: expected either steps or waypoints`);
  if (start && waypoints)
    throw new InputError(`${fileName}: start goes with steps; this flight starts at its first waypoint`);
  for (const [index, { durationMs }] of waypoints?.entries() ?? []) {
    if (index > 0 === Boolean(durationMs)) continue;
    const complaint =
      index === 0 ? 'the flight starts here, so it takes no time' : 'expected the time to get here, above 0';
    throw new InputError(`${fileName}: waypoints.${index}.durationMs: ${complaint}`);
  }
  return script;
}

/** A step on the scene's time line, where a pause takes no time. */
export interface FlightLeg extends FlightInput {
  readonly startMs: number;
  readonly endMs: number;
  readonly size: Size;
}

export function legsOf({ steps }: FlightScript, initialSize: Size): FlightLeg[] {
  let size = initialSize;
  let endMs = 0;
  return (steps ?? []).map((step) => {
    if (step.size) size = { width: step.size[0], height: step.size[1] };
    const startMs = endMs;
    if (!isPause(size)) endMs += step.durationMs;
    return { startMs, endMs, size, keys: step.keys ?? [], look: step.look ?? [0, 0] };
  });
}

export function durationOf(script: FlightScript, initialSize: Size): number {
  const { waypoints } = script;
  return waypoints
    ? sumOf(waypoints, ({ durationMs }) => durationMs ?? 0)
    : (legsOf(script, initialSize).at(-1)?.endMs ?? 0);
}

/** What happened since the frame before. */
interface FlightCue {
  readonly input: FlightInput;
  /** Every size that the target went through, pauses included. The last is never a pause. */
  readonly sizes: readonly Size[];
}

/** One cue for each of the rising `timesMs`. Input made during a pause waits for the next frame. */
export function cuesAt(legs: readonly FlightLeg[], timesMs: readonly number[]): FlightCue[] {
  const played = legs.slice(0, legs.findLastIndex((leg) => !isPause(leg.size)) + 1);
  const endMs = played.at(-1)?.endMs ?? 0;
  if (legs.length > 0 && played.length === 0) return [];
  let next = 0;
  return timesMs.map((nowMs, frame) => {
    const beforeMs = timesMs[frame - 1] ?? 0;
    const look = [0, 0];
    const sizes: Size[] = [];
    let keys: FlightInput['keys'] = [];
    let longestMs = 0;
    // A leg that starts on a frame belongs to the next, unless the script begins or ends there.
    const hasBegun = ({ startMs }: FlightLeg): boolean => startMs < nowMs || startMs === 0 || nowMs >= endMs;
    for (; next < played.length && hasBegun(played[next]); next++) {
      const leg = played[next];
      const overlapMs = Math.min(nowMs, leg.endMs) - Math.max(beforeMs, leg.startMs);
      const share = leg.endMs === leg.startMs ? 1 : overlapMs / (leg.endMs - leg.startMs);
      for (const axis of [0, 1]) look[axis] += leg.look[axis] * share;
      if (overlapMs > longestMs) [keys, longestMs] = [leg.keys, overlapMs];
      sizes.push(leg.size);
      if (leg.endMs > nowMs) break;
    }
    return { input: { keys, look }, sizes };
  });
}
