/**
 * The options that concern one case. Each is defined here once, and so is a flag, a field of suites and an option of the
 * library. A command takes whichever groups it needs.
 */

import * as z from 'zod';
import { LIMITS } from '../core/limits.ts';
import {
  type Checked,
  choice,
  decimal,
  fraction,
  limit,
  listOf,
  numbersOf,
  option,
  path,
  share,
  size,
  text,
  toggle,
  type ValueType,
  valueType,
  wholeNumber,
} from '../core/options.ts';
import { parseEdit } from '../frame/edits.ts';
import { RASTERS } from '../frame/frame.ts';
import { VIEW_SCHEMAS } from '../game/camera/view-schemas.ts';
import { HUD_MASKS } from '../game/hud.ts';
import { RULE_NAMES, type Rules, ruleOf } from '../game/rules.ts';
import { type Adjustments, COLOUR_DEPTHS, TONE_RANGES } from '../image/adjust.ts';
import { PICTURE_NAME } from '../image/formats.ts';
import { rectSchema } from '../image/regions.ts';
import { BLUR_KINDS } from '../image/resample.ts';

const u16 = wholeNumber(0, 0xffff);
const u32 = wholeNumber(0, 0xffffffff);

/** A value such as `16` may be written without quotes. */
const ruleValues = z.strictObject(
  Object.fromEntries(
    RULE_NAMES.map((name) => {
      const { values, about } = ruleOf(name);
      const numbers = values.map(Number).filter(Number.isFinite);
      const value = z.literal([...values, ...numbers], `${name} is one of ${values.join(', ')}`);
      return [name, value.transform(String).optional().describe(about)];
    }),
  ),
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? `there is no rule "${issue.keys[0]}"; --list-rules lists them` : undefined,
  },
) as unknown as z.ZodType<Partial<Rules>, Partial<Rules>>;

const rules: ValueType<typeof ruleValues> = {
  schema: ruleValues,
  expected: null,
  fromText: (pair) => ({ [pair.split('=')[0].trim()]: pair.split('=').slice(1).join('=').trim() }),
  isRepeatable: true,
};

const HUD_MASK = new RegExp(`^hud:(${HUD_MASKS.names.join('|')})$`);

const rectOrWord = (given: string): unknown => (/^[\d, ]+$/.test(given) ? numbersOf(given) : given);

const mask: ValueType<z.ZodUnion<[typeof rectSchema, z.ZodString, z.ZodString]>> = {
  schema: z.union([rectSchema, z.string().regex(PICTURE_NAME), z.string().regex(HUD_MASK)]),
  expected: `x, y, width and height in whole pixels, a picture's file, or one of hud:${HUD_MASKS.names.join(', hud:')}`,
  fromText: rectOrWord,
  mapPaths: (value, change) => (typeof value === 'string' && !HUD_MASK.test(value) ? change(value) : value),
};

/** Far beyond any map, and far within single precision. */
const FURTHEST_MOVE = 1e6;

type TripleSchema = z.ZodTuple<[z.ZodNumber, z.ZodNumber, z.ZodNumber], null>;

const within = (most: number): z.ZodNumber => z.number().min(-most).max(most);
const tripleOf = (number: z.ZodNumber): TripleSchema => z.tuple([number, number, number]);
const numberOrList = (given: string): unknown => (/[, ]/.test(given) ? numbersOf(given) : numbersOf(given)[0]);

function byChannel([least, most]: readonly [number, number]): ValueType<z.ZodUnion<[z.ZodNumber, TripleSchema]>> {
  const number = z.number().min(least).max(most);
  const expected = `a number from ${least} to ${most}, or three for red, green and blue`;
  return valueType(z.union([number, tripleOf(number)]), expected, numberOrList);
}

const objectMove = valueType(
  z.strictObject({ object: text.schema, by: tripleOf(within(FURTHEST_MOVE)) }),
  'an object and how far it moves, as in 8:12.5,-3,0; in a suite {"object": "8", "by": [12.5, -3, 0]}',
  (given) => {
    const match = /^(.*):([^:]*)$/.exec(given);
    return match ? { object: match[1], by: numbersOf(match[2]) } : given;
  },
);

const blur = valueType(
  z.string().regex(new RegExp(`^(gauss:0\\.(?!00)\\d*[1-9]\\d*|(${BLUR_KINDS.join('|')}):([1-9]|1[0-5])(\\.\\d+)?)$`)),
  `one of ${BLUR_KINDS.join(', ')} and a size below 16, as in gauss:0.8 or scale:2`,
);

export const GAME_OPTIONS = {
  root: option(
    '--root <dir>',
    path,
    'the game folder (default: FPARKAN_ROOT, or the install that holds the input or the working folder)',
  ),
  demo: option('--demo', toggle, 'use the built-in game'),
};

/** What decides a frame, apart from its camera. A sample, a bundle or a recording has settled all of these. */
export const SCENE_OPTIONS = {
  mission: option(
    '--mission <path>',
    text,
    "a mission's path, or its number in --list-missions (default: the capture's)",
  ),
  atmosphereSeconds: option(
    '--atmosphere-seconds <seconds>',
    decimal,
    "the time of day, in seconds of the mission's schedule (default: the capture's)",
  ),
  controlClockMs: option(
    '--control-clock-ms <ms>',
    u32,
    'the scene clock of the last frame (default for a still: 3350)',
  ),
  seed: option('--seed <n>', u32, "seed weather, effects and random material phases (default: fparkan's seeds)"),
  hideObjects: option(
    '--hide-object <name>',
    listOf(text),
    'leave out objects, by name or number (see --list-objects); may be repeated',
  ),
  moveObjects: option('--move-object <name:x,y,z>', listOf(objectMove), 'move an object in the world; may be repeated'),
  turnCamera: option(
    '--turn-camera <right,up,roll>',
    valueType(tripleOf(within(360)), 'three angles in degrees, as in 1.5,0,-0.2', numbersOf),
    'turn the camera by so many degrees to the right, upwards and clockwise',
  ),
  moveCamera: option(
    '--move-camera <right,up,ahead>',
    valueType(tripleOf(within(FURTHEST_MOVE)), 'three distances, as in 0,1.5,-2', numbersOf),
    'move the camera along its own axes',
  ),
  widenCamera: option(
    '--widen-camera <degrees>',
    valueType(within(180), 'a number of degrees', numberOrList),
    "add to the camera's horizontal field of view",
  ),
  cockpit: option(
    '--cockpit <object|none>',
    text,
    "draw this unit's cockpit around the camera, or none (default: that of a unit at the eye)",
  ),
  previewRoots: option('--preview-roots <n>', wholeNumber(1, 0xffffffff), "load only the mission's first n objects"),
  staticAnimationFrame: option('--static-animation-frame <n>', u16, 'hold every model at this frame'),
  staticMaterialPhase: option('--static-material-phase <n>', u16, 'hold every animated material at this phase'),
  animationFps: option('--animation-fps <rate>', decimal, "loop every model's animation on the scene clock"),
};

const lookAt = valueType(VIEW_SCHEMAS.lookAt, "an object's name, or X,Y,Z, or X,Y on the ground", (given) => {
  const numbers = numbersOf(given.trim());
  return numbers.length > 1 && numbers.every((each) => typeof each === 'number') ? numbers : given;
});
const turn = valueType(VIEW_SCHEMAS.turn, 'degrees to the right and upwards, as in 30,-10', numbersOf);
const signedNumber = (given: string): unknown => (numbersOf(given).length === 1 ? numbersOf(given)[0] : given);

/** Where a camera that was not captured stands, and its lens. */
export const VIEW_OPTIONS = {
  view: option(
    '--view <view>',
    valueType(VIEW_SCHEMAS.view, 'start, unit:OBJECT, outside:OBJECT:PLACE (0 to 3), briefing:SECONDS or briefing'),
    "one of the game's own views: start, unit:OBJECT, outside:OBJECT:PLACE, briefing:SECONDS, or briefing with --frames",
  ),
  aim: option('--aim <right,up>', turn, "turn the turret of --view's unit, and the camera with it, by so many degrees"),
  look: option('--look <right,up>', turn, "turn only the camera of --view's unit, as the game's free look does"),
  lookAt: option(
    '--look-at <object|X,Y,Z>',
    lookAt,
    'frame an object (see --list-objects) or a point (default: the base)',
  ),
  orbit: option(
    '--orbit <degrees>',
    valueType(VIEW_SCHEMAS.orbit, 'degrees from -720 to 720', signedNumber),
    'from which side to look: 0 is from the south, 90 from the east',
  ),
  distance: option(
    '--distance <units>',
    valueType(VIEW_SCHEMAS.distance, 'a number from 0.05 to 1000000', decimal.fromText),
    'from how far to look (default: the target fills the picture)',
  ),
  eye: option(
    '--eye <X,Y,Z>',
    valueType(VIEW_SCHEMAS.eye, 'X,Y,Z, with a point for decimals', (given) => numbersOf(given.trim())),
    'where the camera stands',
  ),
  topDown: option('--top-down', toggle, 'look straight down, without fog, on the whole map or on --look-at'),
  fov: option(
    '--fov <degrees>',
    valueType(VIEW_SCHEMAS.fov, 'degrees from 5 to 170, or radians written as 1.3rad', decimal.fromText),
    "the horizontal field of view (default: the game's 1.3rad, about 74.5)",
  ),
  far: option(
    '--far <units>',
    valueType(VIEW_SCHEMAS.far, 'a number from 1 to 1000000', decimal.fromText),
    "how far the camera sees; beyond the game's 700 the fog moves back with it",
  ),
};

/** What a sample can be drawn again with, too. */
export const REDRAW_OPTIONS = {
  rules: option(
    '--rule <name=value>',
    rules,
    'set a rule of drawing that differs between builds or is unknown (see --list-rules); may be repeated',
  ),
  save: option('--save <file>', path, 'a saved game, whose objects replace those of the mission'),
  size: option('--size <WxH>', size, 'the size of a view that was not captured (default: 1280x720)'),
  wholeReflection: option(
    '--whole-reflection',
    toggle,
    "draw all of the water's reflection, and not only what shows; the picture is the same",
  ),
};

const edit: ValueType<z.ZodString> = {
  schema: z.string().superRefine((given, context) => {
    const parsed = parseEdit(given);
    if (typeof parsed === 'string') context.addIssue(`expected ${parsed}`);
  }),
  expected: null,
  // PowerShell turns the commas of an unquoted list into spaces.
  fromText: (given) => given.replace(/(?<=:gain=[\d. ]+) /g, ','),
};

/** What any frame takes, whatever it came from. */
export const EDIT_OPTIONS = {
  edits: option(
    '--edit <selection:change>',
    { ...listOf(edit), expected: null },
    'change some draws, as in all:fog=off or material=HULL:flip=v; may be repeated',
  ),
};

export const RECORDING_OPTIONS = {
  frame: option('--frame <n>', u32, 'which frame of a recording, from 0 (default: the last whole one with a scene)'),
};

export const DEVICE_OPTIONS = {
  raster: option(
    '--raster <kind>',
    choice(RASTERS),
    'exact (the default) gives the same bytes on every adapter; hardware is faster',
  ),
  adapter: option('--adapter <name>', text, 'part of the name of an adapter; doctor lists them'),
};

/** All that it takes to draw one frame of any input. */
export const FRAME_OPTIONS = {
  ...GAME_OPTIONS,
  ...SCENE_OPTIONS,
  ...REDRAW_OPTIONS,
  ...EDIT_OPTIONS,
  ...RECORDING_OPTIONS,
  ...DEVICE_OPTIONS,
};

export const SEQUENCE_OPTIONS = {
  fly: option('--fly <file>', path, 'fly the camera along this flight script'),
  frames: option('--frames <n>', wholeNumber(1, LIMITS.frames), 'draw a numbered sequence of so many frames'),
};

export const OUTPUT_OPTIONS = {
  image: option('--no-image', toggle, 'write the dump alone; needs no GPU'),
  dump: option('--no-dump', toggle, 'write no dump, as for the frames of a video'),
  saveSample: option('--save-sample', toggle, 'also write NAME.sample.json, for replay'),
  saveCapture: option('--save-capture', toggle, "also write the frame's camera as NAME.capture.json"),
  bundle: option('--bundle', toggle, 'also write NAME.bundle.zip, which replays without the game'),
  readbackOut: option('--readback-out <file>', path, 'also write the last frame as raw RGBA bytes, top row first'),
  readbackSequenceOut: option(
    '--readback-sequence-out <dir>',
    path,
    'also write every frame as raw RGBA bytes; needs --control-clock-ms',
  ),
};

export const TOLERANCE_OPTIONS = {
  maxMeanError: option(
    '--max-mean-error <levels>',
    limit(decimal),
    'fail if the mean absolute error is higher, in levels of 0 to 255',
  ),
  maxDifference: option(
    '--max-difference <levels>',
    limit(decimal),
    'fail if any channel of any pixel differs by more',
  ),
  maxDiffering: option('--max-differing <share>', limit(share), 'fail if more pixels differ at all, as 0.5% or 0.005'),
  minPsnr: option('--min-psnr <dB>', limit(decimal), 'fail if the PSNR is lower'),
};

/** pixelmatch misses an even shift in brightness, so its limit is here and never decides a golden. */
export const MEASURE_OPTIONS = {
  ...TOLERANCE_OPTIONS,
  maxChanged: option('--max-changed <share>', limit(share), 'fail if pixelmatch finds more pixels visibly changed'),
  threshold: option('--threshold <0..1>', limit(fraction), "pixelmatch's threshold (default: 0.1)"),
  masks: option(
    '--mask <x,y,w,h|picture|hud:NAME>',
    listOf(mask),
    "leave out a rectangle, what is white in a picture, or the game's HUD (such as hud:cockpit); may be repeated",
  ),
  regions: option('--regions <file>', path, 'report the mean colour of named rectangles'),
};

/** What is done to a picture before it is measured. They are the `Adjustments` of `image/adjust.ts`, in their order. */
const ADJUSTMENT_OPTIONS = {
  flip: option('--flip', toggle, 'turn the picture upside down before it is measured'),
  shift: option(
    '--shift <right,down>',
    valueType(
      z.tuple([within(LIMITS.pngSide), within(LIMITS.pngSide)]),
      'two numbers of pixels, as in 3,-1',
      numbersOf,
    ),
    'move the picture by so many pixels, and leave out the edge that this uncovers',
  ),
  blur: option('--blur <kind:size>', blur, `blur the picture: ${BLUR_KINDS.join(', ')}, as in gauss:1.2 or scale:2`),
  swapRedBlue: option('--swap-red-blue', toggle, "swap the picture's red and blue"),
  gamma: option('--gamma <g|r,g,b>', byChannel(TONE_RANGES.gamma), 'give the picture a gamma; above 1 brightens'),
  gain: option('--gain <factor|r,g,b>', byChannel(TONE_RANGES.gain), "multiply the picture's levels"),
  offset: option('--offset <levels|r,g,b>', byChannel(TONE_RANGES.offset), "add to the picture's levels"),
  colourDepth: option(
    '--colour-depth <how>',
    choice(COLOUR_DEPTHS),
    `count a 16-bit form of the picture as equal: ${COLOUR_DEPTHS.join(', ')}`,
  ),
};

export const FINDING_OPTIONS = {
  ...ADJUSTMENT_OPTIONS,
  adjustOther: option('--adjust-other', toggle, 'apply --gamma, --blur and their like to the other picture'),
  explain: option(
    '--explain',
    toggle,
    'look further for the cause, by drawing again with other cameras, hours, objects, rules and edits',
  ),
  findings: option('--no-findings', toggle, 'only measure, and do not look for the reason'),
};

export const STRICTNESS_OPTIONS = {
  strict: option('--strict', toggle, 'fail on any difference in the dump, even one that changes nothing drawn'),
  pixelsOnly: option('--pixels-only', toggle, 'fail on pixels alone, whatever the dump says'),
};

export const GOLDEN_OPTIONS = {
  alwaysDraw: option('--always-draw', toggle, "draw each frame, even one whose draws are its golden's"),
};

export const SCREENSHOT_OPTIONS = {
  candidateBytes: option(
    '--candidate-bytes <order>',
    choice(['rgba', 'bgra']),
    "the order of a raw candidate's bytes: rgba or bgra (default: whichever fits)",
  ),
  fitAtmosphere: option('--fit-atmosphere', toggle, 'find the day phase that fits each screenshot best'),
  screenshotFit: option(
    '--screenshot-fit <crop|scale|x,y,w,h>',
    valueType(
      z.union([z.enum(['crop', 'scale']), rectSchema]),
      'crop, scale, or x, y, width and height in whole pixels',
      rectOrWord,
    ),
    'where the frame lies in a screenshot of another size (default: it is searched for)',
  ),
};

export const CASE_OPTIONS = {
  ...FRAME_OPTIONS,
  ...VIEW_OPTIONS,
  ...SEQUENCE_OPTIONS,
  ...OUTPUT_OPTIONS,
  ...MEASURE_OPTIONS,
  ...FINDING_OPTIONS,
  ...STRICTNESS_OPTIONS,
  ...GOLDEN_OPTIONS,
  ...SCREENSHOT_OPTIONS,
};

export type CaseOptions = Checked<typeof CASE_OPTIONS>;

/** The same options with each path in them changed. */
export function mapPaths(options: CaseOptions, change: (path: string) => string): CaseOptions {
  const table: Record<string, ValueType> = CASE_OPTIONS;
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => [name, table[name].mapPaths?.(value, change) ?? value]),
  );
}

/** The files that these options make a case read. */
export function filesReadBy({ root, readbackOut, readbackSequenceOut, ...options }: CaseOptions): string[] {
  const paths: string[] = [];
  mapPaths(options, (path) => String(paths.push(path)));
  return paths;
}

/** Leaves out what concerns a whole run, such as where it writes. */
export function caseOptionsOf(options: object): CaseOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(CASE_OPTIONS, name)));
}

export function adjustmentsOf(options: CaseOptions): Adjustments {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(ADJUSTMENT_OPTIONS, name)));
}

export function isAdjusted(options: CaseOptions): boolean {
  return Object.values(adjustmentsOf(options)).some((value) => value !== false);
}
