/** The one place that says what kind of file the user named, and which frames it gives. */

import { basename, dirname, join, resolve } from 'node:path';
import { once } from '../core/collections.ts';
import { catchInputError, InputError } from '../core/errors.ts';
import { leadingSchema, readHead, readInput } from '../core/files.ts';
import type { Disk } from '../core/folders.ts';
import { decodeJson } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { endingAmong, formatOf, isNamedAsPicture, PICTURE_ENDINGS } from '../image/formats.ts';
import { isRecording } from '../trace/stream/signatures.ts';
import { texturePaths } from './draw-list/texture-paths.ts';
import {
  type CaseOptions,
  RECORDING_OPTIONS,
  REDRAW_OPTIONS,
  SCENE_OPTIONS,
  SEQUENCE_OPTIONS,
  VIEW_OPTIONS,
} from './options.ts';
import type { Opener } from './source.ts';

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

interface InputKind {
  readonly noun: string;
  is(clues: Clues): boolean;
}

export interface FrameKind extends InputKind {
  /** A kind's code is loaded only when it is used. */
  read(path: string): Promise<Opener>;
  /** What to take off its file's name, to name its case. */
  readonly endings: readonly string[];
  /** Those of its options that not every kind takes. */
  readonly takes: readonly string[];
  /** It holds whole frames, and needs no game. */
  readonly isWhole?: boolean;
  /** Another program made it, so its draws do not have our names. */
  readonly isForeign?: boolean;
  /** Opening it may take minutes. */
  readonly isSlow?: boolean;
}

const CAMERA_OPTIONS = Object.keys({ ...SCENE_OPTIONS, ...VIEW_OPTIONS, ...SEQUENCE_OPTIONS, ...REDRAW_OPTIONS });

const isNamed =
  (pattern: RegExp) =>
  ({ path }: Clues): boolean =>
    pattern.test(path);
const hasSchema =
  (family: string) =>
  ({ schema }: Clues): boolean =>
    String(schema()).startsWith(`fparkan-${family}-`);

const isListOfCases = (value: unknown): boolean =>
  Array.isArray(value) &&
  value.some((entry) => typeof entry === 'string' || 'capture' in Object(entry) || 'view' in Object(entry));

/** The first that fits applies. */
const KINDS = {
  picture: { noun: 'a picture', is: ({ path, head }) => isNamedAsPicture(path) || formatOf(head) !== undefined },
  bundle: {
    noun: 'a bundle',
    is: ({ path, head }) => /\.zip$/i.test(path) || head.startsWith('PK\x03\x04'),
    read: async (path) => (await import('./stored.ts')).readBundleFile(path),
    takes: [],
    isWhole: true,
    endings: ['.bundle.zip', '.zip'],
  },
  recording: {
    noun: 'a recording',
    is: ({ path, head }) => isRecording(Buffer.from(head, 'latin1'), path),
    // Nothing is read until the options say which frame is wanted.
    read: async (path) => ({ open: async (options) => (await import('./recording.ts')).openRecording(path, options) }),
    takes: Object.keys(RECORDING_OPTIONS),
    isWhole: true,
    isForeign: true,
    isSlow: true,
    endings: ['.trace', '.trace.gz', '.trace.br', '.trace.zst', '.trace.xz'],
  },
  archive: { noun: 'an archive, which must be unpacked first', is: ({ head }) => /^(7z\xbc\xaf|Rar!)/.test(head) },
  save: { noun: 'a saved game, which goes with --save', is: isNamed(/\.sav$/i) },
  log: { noun: 'a log', is: isNamed(/\.log$/i) },
  drawList: {
    noun: 'a draw list',
    // By its name first, since many JSON writers sort keys, and a large file is not parsed to find its schema.
    is: (clues) => isNamed(/\.draws\.json$/i)(clues) || hasSchema('draws')(clues),
    read: async (path) => (await import('./draw-list/read.ts')).readDrawListFile(path),
    takes: [],
    isWhole: true,
    isForeign: true,
    endings: ['.draws.json', '.json'],
  },
  dump: { noun: 'a dump, which holds no geometry', is: hasSchema('frame') },
  results: { noun: 'the results of a batch', is: hasSchema('results') },
  owner: { noun: "the record of a golden's capture", is: hasSchema('owner') },
  reflection: { noun: "a dump of the game's reflection", is: hasSchema('reflection') },
  sample: {
    noun: 'a sample',
    is: hasSchema('sample'),
    read: async (path) => (await import('./stored.ts')).readSampleFile(path),
    takes: Object.keys(REDRAW_OPTIONS),
    endings: ['.sample.json', '.json'],
  },
  capture: {
    noun: 'a capture',
    is: (clues) => hasSchema('legacy-camera')(clues) || clues.has('selector0_words'),
    read: async (path) => (await import('./scene.ts')).readCaptureFile(path),
    takes: CAMERA_OPTIONS,
    endings: ['.json'],
  },
  suite: {
    noun: 'a suite',
    is: (clues) => hasSchema('suite')(clues) || clues.has('cases') || isListOfCases(clues.json()),
  },
  flight: {
    noun: 'a flight script',
    is: ({ has }) => has('steps') || has('waypoints'),
    read: async (fly) => ({
      open: async (options) => (await import('./scene.ts')).openScene(undefined, { ...options, fly }),
    }),
    takes: CAMERA_OPTIONS,
    endings: ['.json'],
  },
  regions: { noun: 'a list of regions', is: ({ has, json }) => Array.isArray(json()) || has('rect') || has('regions') },
} satisfies Record<string, InputKind | FrameKind>;

/** `unknown` is JSON of no kind. `broken` cannot be read, and may be meant as anything. */
export type KindName = keyof typeof KINDS | 'unknown' | 'broken';

/** The kinds that give frames. */
export const FRAME_KINDS: { readonly [Name in KindName]?: FrameKind } = Object.fromEntries(
  Object.entries(KINDS).filter(([, kind]) => 'read' in kind),
);

/** The kinds that a folder gives as cases. Of two files with one name, the later kind was saved from the earlier. */
export const CASE_KINDS: readonly KindName[] = ['capture', 'recording', 'drawList', 'bundle', 'sample'];

const kindOf = (name: KindName): InputKind => (KINDS as Record<string, InputKind>)[name] ?? KINDS.capture;

/** A file that the user named or that a folder held. */
export interface InputFile {
  readonly path: string;
  readonly kind: KindName;
  /** For a capture: the mission that it names, and where its screenshot may lie. */
  readonly mission: string | undefined;
  readonly screenshots: readonly string[];
  /** For a draw list: the picture files that it names. */
  readonly textures?: readonly string[];
}

export function identify(path: string): InputFile {
  try {
    const clues = cluesOf(path);
    const kind = (Object.keys(KINDS) as KindName[]).find((name) => kindOf(name).is(clues)) ?? 'unknown';
    if (kind === 'drawList') return { path, kind, mission: undefined, screenshots: [], textures: texturePaths(path) };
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

/** The file, and those that it names or that belong to it. Some may not exist. */
export function pathsOfInput({ path, screenshots, textures = [] }: InputFile): string[] {
  return [path, ...screenshots, ...textures];
}

/** What is of no known kind is opened as a capture, whose reader then says what is wrong with it. */
export function givesFrames(kind: KindName): boolean {
  return 'read' in kindOf(kind);
}

export function nounOf(kind: KindName): string {
  return kindOf(kind).noun;
}

/** Of all the kinds that give frames. */
export const CASE_ENDINGS: readonly string[] = [
  ...new Set(Object.values(FRAME_KINDS).flatMap(({ endings }) => endings)),
];

/**
 * Whether a folder gives it as a case. A file that cannot be read does if it is named as a recording or a zip, or begins as
 * a capture, so that it fails with the cause. Any zip counts as a bundle when it is named, but a folder may hold others.
 */
export function isCaseFile({ path, kind }: InputFile): boolean {
  if (kind === 'broken' && /\.json$/i.test(path))
    return catchInputError(() => leadingSchema(path))?.startsWith('fparkan-legacy-camera-') ?? false;
  if (kind === 'broken') return endingAmong(CASE_ENDINGS, path) !== undefined;
  if (kind !== 'bundle') return CASE_KINDS.includes(kind);
  // We put the manifest first. A bundle that was packed again has it anywhere.
  const hasManifest = (length?: number): boolean => readHead(path, length).includes('manifest.json');
  return /\.bundle\.zip$/i.test(path) || hasManifest() || hasManifest(LIMITS.bundleBytes);
}

/** The name of its case: the file's own, less the ending of its kind. */
export function stemOf({ path, kind }: InputFile): string {
  const name = basename(path);
  const ending = (FRAME_KINDS[kind] ?? KINDS.capture).endings.find((each) => name.toLowerCase().endsWith(each));
  return (ending && name.slice(0, -ending.length)) || name;
}

/** What follows a recording's name when a frame is asked for by number, so that two frames are two outputs. */
export function frameSuffix({ kind }: InputFile, { frame }: CaseOptions): string {
  return kind === 'recording' && frame !== undefined ? `-frame${frame}` : '';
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
  const json = once(() => decodeJson(readInput(path, 'jsonBytes'), path));
  const leading = /^(?:\xef\xbb\xbf)?\{\s*"schema":\s*"([^"]*)"/.exec(head)?.[1];
  return { path, head, json, schema: () => leading ?? Object(json()).schema, has: (key) => key in Object(json()) };
}
