/** The one place that says what kind of file the user named, and which frames it gives. */
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { splitEnding } from '../core/file-names.ts';
import { readHead, readInput } from '../core/files.ts';
import type { Disk } from '../core/folders.ts';
import { decodeJson } from '../core/json.ts';
import { formatOf, isNamedAsPicture, PICTURE_ENDINGS } from '../image/formats.ts';
import { isRecording } from '../trace/stream/signatures.ts';
import { type CaseOptions, RECORDING_OPTIONS, REDRAW_OPTIONS, SCENE_OPTIONS } from './options.ts';
import type { Source, SourceFrame } from './source.ts';

interface Clues {
  readonly path: string;
  /** The first bytes, one character each. */
  readonly head: string;
  /** Of a JSON file. It is not parsed if it opens with its `schema`, as this program's large files do. */
  schema(): unknown;
  /** Whether a JSON file is an object with this key. */
  has(key: string): boolean;
  json(): unknown;
}

interface Kind {
  readonly noun: string;
  is(clues: Clues): boolean;
  /** For the kinds that give frames. A kind's code is loaded only when it is used. */
  open?(path: string, options: CaseOptions): Promise<Source>;
  /** What to take off its file's name, to name its case. */
  readonly endings?: readonly string[];
}

const isNamed =
  (pattern: RegExp) =>
  ({ path }: Clues): boolean =>
    pattern.test(path);
const hasSchema =
  (family: string) =>
  ({ schema }: Clues): boolean =>
    String(schema()).startsWith(`fparkan-${family}-`);

/** The first that fits applies. A folder gives the cases of only one kind: the first of `CASE_KINDS` that it holds. */
const KINDS = {
  picture: { noun: 'a picture', is: ({ path, head }) => isNamedAsPicture(path) || formatOf(head) !== undefined },
  bundle: {
    noun: 'a bundle',
    is: ({ path, head }) => /\.zip$/i.test(path) || head.startsWith('PK\x03\x04'),
    open: async (path, options) => (await import('./stored.ts')).openBundle(path, options),
    endings: ['.bundle.zip', '.zip'],
  },
  recording: {
    noun: 'a recording',
    is: ({ path, head }) => isRecording(Buffer.from(head, 'latin1'), path),
    open: async (path, options) => (await import('./recording.ts')).openRecording(path, options),
    endings: ['.trace', '.trace.gz', '.trace.br', '.trace.zst', '.trace.xz'],
  },
  save: { noun: 'a saved game, which goes with --save', is: isNamed(/\.sav$/i) },
  log: { noun: 'a log', is: isNamed(/\.log$/i) },
  dump: { noun: 'a dump, which holds no geometry', is: hasSchema('frame') },
  results: { noun: 'the results of a batch', is: hasSchema('results') },
  owner: { noun: "the record of a golden's capture", is: hasSchema('owner') },
  reflection: { noun: "a dump of the game's reflection", is: hasSchema('reflection') },
  sample: {
    noun: 'a sample',
    is: hasSchema('sample'),
    open: async (path, options) => (await import('./stored.ts')).openSample(path, options),
    endings: ['.sample.json', '.json'],
  },
  capture: {
    noun: 'a capture',
    is: (clues) => hasSchema('legacy-camera')(clues) || clues.has('selector0_words'),
    open: async (path, options) => (await import('./scene.ts')).openScene(path, options),
    endings: ['.json'],
  },
  suite: { noun: 'a suite', is: (clues) => hasSchema('suite')(clues) || clues.has('cases') },
  flight: {
    noun: 'a flight script',
    is: ({ has }) => has('steps') || has('waypoints'),
    open: async (path, options) => (await import('./scene.ts')).openScene(undefined, { ...options, fly: path }),
    endings: ['.json'],
  },
  regions: { noun: 'a list of regions', is: ({ has, json }) => Array.isArray(json()) || has('rect') || has('regions') },
} satisfies Record<string, Kind>;

/** `unknown` is JSON of no kind. `broken` cannot be read, and may be meant as anything. */
export type KindName = keyof typeof KINDS | 'unknown' | 'broken';

/** Beside captures, bundles and samples are outputs. A bundle may have been cut from a recording, and opens sooner. */
export const CASE_KINDS: readonly KindName[] = ['capture', 'bundle', 'sample', 'recording'];

const kindOf = (name: KindName): Kind => (KINDS as Record<string, Kind>)[name] ?? KINDS.capture;

/** A file that the user named or that a folder held. */
export interface InputFile {
  readonly path: string;
  readonly kind: KindName;
  /** For a capture: the mission that it names, and where its screenshot may lie. */
  readonly mission: string | undefined;
  readonly screenshots: readonly string[];
}

export function identify(path: string): InputFile {
  try {
    const clues = cluesOf(path);
    const kind = (Object.keys(KINDS) as KindName[]).find((name) => kindOf(name).is(clues)) ?? 'unknown';
    if (kind !== 'capture' && kind !== 'unknown') return { path, kind, mission: undefined, screenshots: [] };
    const fields: Record<string, unknown> = Object(clues.json());
    const [mission, screenshot] = [fields.mission_path, fields.native_frame_png].map((value) =>
      typeof value === 'string' && value !== '' ? value : undefined,
    );
    return { path, kind, mission, screenshots: screenshotPaths(path, screenshot) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { path, kind: 'broken', mission: undefined, screenshots: screenshotPaths(path) };
  }
}

/** What is of no known kind is opened as a capture, whose reader then says what is wrong with it. */
export function givesFrames(kind: KindName): boolean {
  return kindOf(kind).open !== undefined;
}

export function nounOf(kind: KindName): string {
  return kindOf(kind).noun;
}

/** Of all the kinds that give frames. */
export const CASE_ENDINGS: readonly string[] = [
  ...new Set(Object.values<Kind>(KINDS).flatMap(({ endings = [] }) => endings)),
];

/** The name of its case: the file's own, less the ending of its kind. */
export function stemOf({ path, kind }: InputFile): string {
  const name = basename(path);
  const ending = kindOf(kind).endings?.find((each) => name.toLowerCase().endsWith(each));
  return (ending && name.slice(0, -ending.length)) || name;
}

/** What follows a recording's name when a frame is asked for by number, so that two frames are two outputs. */
export function frameSuffix({ kind }: InputFile, { frame }: CaseOptions): string {
  return kind === 'recording' && frame !== undefined ? `-frame${frame}` : '';
}

/** Without a path, the camera is one of the options' own making. */
export async function openSource(path: string | undefined, options: CaseOptions): Promise<Source> {
  if (path === undefined) {
    refuseFrameOption('none is given', options);
    return (await import('./scene.ts')).openScene(undefined, options);
  }
  const { kind } = identify(path);
  // The reader of what it was meant to be says best what is wrong with it.
  const { noun, open } = kindOf(kind === 'broken' && splitEnding(path)?.role === 'sample' ? 'sample' : kind);
  if (!open)
    throw new InputError(`${path} is ${noun}; expected a capture, a sample, a bundle, a recording or a flight script`);
  if (kind !== 'recording' && kind !== 'broken') refuseFrameOption(`${path} is ${noun}`, options);
  return open(path, options);
}

export function refuseFrameOption(cause: string, { frame }: CaseOptions): void {
  if (frame !== undefined) throw new InputError(`--frame chooses a frame of a recording, and ${cause}`);
}

export type StillSource = Omit<Source, 'frames' | 'frameCount'> & SourceFrame;

/** For a command that takes one frame. */
export async function openStill(path: string | undefined, options: CaseOptions): Promise<StillSource> {
  return stillOf(await openSource(path, options), path);
}

export function stillOf({ frames, frameCount, ...source }: Source, path: string | undefined): StillSource {
  if (frameCount !== 1) {
    throw new InputError(
      `${path} gives ${frameCount} frames, and one is needed; render it with --save-sample, and name one of those`,
    );
  }
  const [frame] = frames;
  return { ...source, ...frame };
}

/** The options that only some kinds take. */
const OWN_OPTIONS: { readonly [Kind in KindName]?: readonly string[] } = {
  capture: Object.keys({ ...SCENE_OPTIONS, ...REDRAW_OPTIONS }),
  flight: Object.keys({ ...SCENE_OPTIONS, ...REDRAW_OPTIONS }),
  sample: Object.keys(REDRAW_OPTIONS),
  recording: Object.keys(RECORDING_OPTIONS),
};

/** For one of two frames. What only the other's kind takes is meant for that one alone. */
export function optionsBeside(source: string, other: string | undefined, options: CaseOptions): CaseOptions {
  if (other === undefined) return options;
  const kinds = [source, other].map((path) => identify(path).kind);
  const [own = [], others = []] = kinds.map((kind) => OWN_OPTIONS[kind]);
  // Beside a capture, a sample keeps the rules that it was taken with.
  const isOwn = (name: string): boolean =>
    own.includes(name) && !(name === 'rules' && kinds.join() === 'sample,capture');
  const given = Object.fromEntries(Object.entries(options).filter(([name]) => isOwn(name) || !others.includes(name)));
  // These hold all of the reflection.
  return kinds[1] === 'recording' || kinds[1] === 'bundle' ? { ...given, wholeReflection: true } : given;
}

/** Where a capture's screenshot may lie, beside it: under the name that it gives, or else under its own, in any format. */
export function screenshotPaths(capturePath: string, named?: string | null, endings = PICTURE_ENDINGS): string[] {
  const own = basename(capturePath).replace(/\.json$/i, '');
  const stems = named ? [named.replace(/\.\w+$/, ''), own] : [own];
  const names = endings.flatMap((ending) => stems.map((stem) => stem + ending));
  return [...new Set(named ? [named, ...names] : names)].map((name) => join(dirname(capturePath), name));
}

/** JSON of no kind beside a screenshot was meant as a capture, and must fail as one. */
export function mayBeCapture({ kind, screenshots }: InputFile, disk: Disk): boolean {
  return (
    kind === 'capture' ||
    kind === 'broken' ||
    (kind === 'unknown' && screenshots.some((path) => disk.find(resolve(path))))
  );
}

function cluesOf(path: string): Clues {
  const head = readHead(path).toString('latin1');
  let parsed: { value: unknown } | undefined;
  const json = (): unknown => {
    parsed ??= { value: decodeJson(readInput(path, 'jsonBytes'), path) };
    return parsed.value;
  };
  const leading = /^(?:\xef\xbb\xbf)?\{\s*"schema":\s*"([^"]*)"/.exec(head)?.[1];
  return { path, head, json, schema: () => leading ?? Object(json()).schema, has: (key) => key in Object(json()) };
}
