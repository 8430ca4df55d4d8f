import { sumOf } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { clamp, type Vec3 } from '../../core/math.ts';
import { type OnOddity, refuseOddity } from './byte-reader.ts';
import { type ConfigBlock, type ConfigLine, lineError, lineOf, parseConfig, quoted } from './config.ts';
import { foldCase } from './names.ts';

/** Far beyond any map, and far within single precision. */
const LARGEST_NUMBER = 1e6;
const WAITS = { continuous: 'continuous', stay: 'stay', flyaround: 'flyaround', flyby: 'flyaround' } as const;
const EDGES = { linear: 'linear', spline: 'spline', jump: 'jump' } as const;
const SWITCHES = { true: true, false: false };
/** Every shipped file has these values, and what the game does with others is unknown. */
const UNSTUDIED_KEYS = { LoopIndex: '-1', ZoomOn: 'false', NightVisionOn: 'false' };

export interface BriefingWaypoint {
  readonly eye: Vec3;
  readonly target: Vec3;
  readonly wait: (typeof WAITS)[keyof typeof WAITS];
  readonly dwellSeconds: number;
  /** Of a `flyaround`, in radians a second and counter-clockwise. Otherwise 0. */
  readonly angularSpeed: number;
  /** The way out of this waypoint. */
  readonly edge: keyof typeof EDGES;
  readonly edgeSeconds: number;
  /** From 0 to 1, which is black. */
  readonly fade: number;
  readonly fadeSeconds: number;
}

export interface Briefing {
  /** At least one. */
  readonly waypoints: readonly BriefingWaypoint[];
  readonly seconds: number;
}

/** From `mission.cfg`: the briefing's file in the mission's folder, or null where there is no briefing. */
export function parseBriefingName(bytes: Uint8Array, where: string): string | null {
  const { blocks, strays } = parseConfig(bytes, where);
  const named = blocks.filter(({ name }) => foldCase(name) === 'briefing');
  const line = lineOf(named, 'filename', where);
  // Without this, a slip of the pen would read as a mission that has no briefing.
  if (!line) refuseLostKey(strays, /^filename\b/i, where);
  return line?.text || null;
}

function refuseLostKey(strays: readonly ConfigLine[], pattern: RegExp, where: string): void {
  const lost = strays.find(({ text }) => pattern.test(text));
  if (lost) throw lineError(where, lost.number, `${quoted(lost.text)} is no "key = value" between "object" and "end"`);
}

export function parseBriefing(bytes: Uint8Array, where: string, onOddity: OnOddity = refuseOddity): Briefing {
  const { blocks, strays } = parseConfig(bytes, where);
  checkLimit('briefingWaypoints', blocks.length, `${where}: the number of waypoints`);
  if (blocks.length === 0) throw new InputError(`${where} has no waypoint`);
  // A misspelt header would drop its waypoint, and a key without its = would take the default.
  refuseLostKey(strays, /^\w+\s*=|^(Camera|Target|Wait|Waypoint|Rotate|Edge|Fade)[a-z]+\s/i, where);
  if (strays.length > 0) {
    const others = strays.length > 1 ? ` (nor are ${strays.length - 1} more lines)` : '';
    onOddity(lineError(where, strays[0].number, `${quoted(strays[0].text)} is not understood${others}`));
  }
  const unended = blocks.find(({ hasEnd }) => !hasEnd);
  if (unended) onOddity(lineError(where, unended.line, `the block ${quoted(unended.name)} has no "end"`));
  for (const [key, usual] of Object.entries(UNSTUDIED_KEYS)) {
    const lines = blocks.flatMap(({ values }) => values.get(foldCase(key)) ?? []);
    const odd = lines.find(({ text }) => foldCase(text) !== usual && Number(text) !== Number(usual));
    if (odd) onOddity(lineError(where, odd.number, `${key} is ${quoted(odd.text)}, whose effect is unknown`));
  }

  const waypoints = blocks.map((block) => readWaypoint(block, where));
  const plumb = blocks[waypoints.findIndex(({ eye, target }) => eye[0] === target[0] && eye[1] === target[1])];
  if (plumb) {
    const cause = `the waypoint ${quoted(plumb.name)} has its eye at, over or under its target, and so no heading`;
    onOddity(lineError(where, plumb.line, cause));
  }
  const seconds = sumOf(waypoints, ({ dwellSeconds, edgeSeconds }) => dwellSeconds + edgeSeconds);
  checkLimit('briefingSeconds', seconds, `${where}: the length in seconds`);
  return { waypoints, seconds };
}

function readWaypoint(block: ConfigBlock, where: string): BriefingWaypoint {
  const has = (key: string): boolean => block.values.has(foldCase(key));
  const required = (key: string): ConfigLine => {
    const line = lineOf([block], key, where);
    if (!line) throw lineError(where, block.line, `the waypoint ${quoted(block.name)} has no ${key}`);
    return line;
  };
  const refusal = (key: string, expected: string): InputError =>
    lineError(where, required(key).number, `${key} is ${quoted(required(key).text)}; expected ${expected}`);
  const number = (key: string): number => {
    const { text } = required(key);
    if (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) && Math.abs(Number(text)) <= LARGEST_NUMBER)
      return Number(text);
    throw refusal(key, `a number within ±${LARGEST_NUMBER}, with a point for decimals`);
  };
  const seconds = (key: string): number => {
    if (number(key) < 0) throw refusal(key, '0 seconds or more');
    return number(key);
  };
  const choice = <Value>(key: string, values: Readonly<Record<string, Value>>): Value => {
    const name = foldCase(required(key).text);
    if (!Object.hasOwn(values, name)) throw refusal(key, `one of ${Object.keys(values).join(', ')}`);
    return values[name];
  };

  const [eye, target] = ['Camera', 'Target'].map((point) => ['X', 'Y', 'Z'].map((axis) => number(point + axis)));
  const wait = choice('WaitType', WAITS);
  const angularSpeed = wait === 'flyaround' ? (2 * Math.PI) / number('RotateTime') : 0;
  if (!Number.isFinite(angularSpeed)) throw refusal('RotateTime', 'the seconds of one orbit, which cannot be 0');
  if (!(number('EdgeTime') > 0)) throw refusal('EdgeTime', 'more than 0 seconds');
  return {
    eye,
    target,
    wait,
    dwellSeconds: has('WaitForTime') && choice('WaitForTime', SWITCHES) ? seconds('WaypointTime') : 0,
    angularSpeed,
    edge: choice('EdgeType', EDGES),
    edgeSeconds: number('EdgeTime'),
    fade: has('FadePercent') ? clamp(number('FadePercent') / 100, 0, 1) : 0,
    fadeSeconds: has('FadeTime') ? seconds('FadeTime') : 0,
  };
}
