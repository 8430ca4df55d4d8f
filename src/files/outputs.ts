/** A run replaces a file only by one of the same kind and name. It shows all its outputs to this check before it writes any. */
import { basename, dirname, extname, join, resolve } from 'node:path';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { leadingSchema, readHead, realPath, statsOf } from '../core/files.ts';
import { FOREIGN_ENDINGS, formatOf, isNamedAsPicture, PICTURE_ENDINGS } from '../image/formats.ts';
import { installAround } from '../source/game.ts';

const DEFAULT_OUT = 'out';
/** Enough for a page's style and markup, which come before its results. */
const SEARCHED_BYTES = 2 ** 20;
/** Capture tools write them in either case. */
const SCREENSHOT_ENDINGS = [...PICTURE_ENDINGS, ...FOREIGN_ENDINGS].flatMap((each) => [each, each.toUpperCase()]);

const opensWith = (pattern: RegExp) => (path: string) => pattern.test(readHead(path).toString('latin1'));
const holds = (text: string) => (path: string) => readHead(path, SEARCHED_BYTES).includes(text);
const hasSchema = (family: string) => (path: string) => leadingSchema(path)?.startsWith(`fparkan-${family}-`) ?? false;

/** The kinds of file that this program writes: what each is called, and how a file that is there is known for one. */
const KINDS = {
  png: ['a PNG', opensWith(/^\x89PNG/)],
  picture: ['a picture', (path) => formatOf(readHead(path).toString('latin1')) !== undefined],
  dump: ['a dump', hasSchema('frame')],
  sample: ['a sample', hasSchema('sample')],
  bundle: ['a bundle', opensWith(/^PK/)],
  capture: ['a capture that this program saved', holds('"capture_status": "synthetic-camera-plan"')],
  // A camera that was saved on purpose is exact, and one that is searched for must not take its place.
  located: ['a capture that locate wrote', holds('.located-copy.')],
  owner: ["the record of a golden's capture", hasSchema('owner')],
  results: ['from an earlier report', hasSchema('results')],
  report: ['from an earlier report', holds('id="results">{"schema":"fparkan-results-')],
  view: ['from an earlier report', opensWith(/^receiveView\(/)],
  html: ['a page of this program', holds('<title>fparkan-render')],
  junit: ['a JUnit file', opensWith(/^[^<]{0,4}(<\?xml[^>]*>)?\s*<testsuites?[\s/>]/)],
  markdown: ['a Markdown file', isMarkdown],
  raw: ['a raw frame', isRawFrame],
} satisfies Record<string, [noun: string, is: (path: string) => boolean]>;

export type OutputKind = keyof typeof KINDS;

export interface Output {
  readonly path: string;
  /** A golden has none: its own case says whether it is damaged, and so may be replaced. */
  readonly kind?: OutputKind;
}

export function isOfKind(path: string, kind: OutputKind): boolean {
  return (statsOf(path)?.isFile() ?? false) && KINDS[kind][1](path);
}

/** CI systems give their summaries no ending. */
function isMarkdown(path: string): boolean {
  const ending = extname(realPath(path));
  const isText = (): boolean => readHead(path).every((byte) => byte >= '\t'.charCodeAt(0));
  return /^\.(md|markdown)$/i.test(ending) || opensWith(/^## \S+ fparkan-render /)(path) || (!ending && isText());
}

/** It has no header, and all its pixels are opaque. */
function isRawFrame(path: string): boolean {
  const head = readHead(path);
  const isOpaque = head.length % 4 === 0 && head.every((byte, at) => at % 4 < 3 || byte === 255);
  return isOpaque || /\.(rgba|raw)$/i.test(realPath(path));
}

/** Nothing is written inside a game folder unless the user names a place there. */
export function outputFolder(out: string | undefined): string {
  if (out !== undefined) return out;
  const install = installAround(realPath(DEFAULT_OUT));
  if (!install) return DEFAULT_OUT;
  throw new InputError(
    `"${DEFAULT_OUT}" would lie inside the game folder ${install}; say where to write with --out DIR`,
  );
}

/** A set of files, which knows each by any spelling of its path and through any link. They need not exist. */
export class FileSet {
  readonly #keys = new Set<string>();
  readonly #folders = new Map<string, string>();

  constructor(paths: Iterable<string> = []) {
    for (const path of new Set(paths)) this.add(path);
  }

  add(path: string): void {
    for (const key of this.#keysOf(path)) this.#keys.add(key);
  }

  has(path: string): boolean {
    return this.#keysOf(path).some((key) => this.#keys.has(key));
  }

  #keysOf(path: string): string[] {
    const folder = dirname(resolve(path));
    const realFolder = remember(this.#folders, folder, () => realPath(folder));
    const place = foldName(join(realFolder, basename(path)));
    const stats = statsOf(path);
    // Some network drives number every file 0.
    return stats?.isFile() && stats.ino !== 0n ? [place, `${stats.dev} ${stats.ino}`] : [place];
  }
}

/** No output may land on an input, on another output, on a file of another kind, or on a capture or its screenshot. */
export function refuseCollisions(inputs: FileSet, outputs: readonly Output[]): void {
  const written = new FileSet();
  for (const { path, kind } of outputs) {
    const stats = statsOf(path);
    if (stats?.isDirectory()) throw new InputError(`${path} is a folder, where a file is to be written`);
    // A pipe or a device loses nothing.
    if (stats && !stats.isFile()) continue;
    if (inputs.has(path) || isScreenshotOrItsCapture(path)) {
      throw new InputError(`${path} is an input and would be overwritten; write somewhere else`);
    }
    if (kind && stats?.size && !isOfKind(path, kind)) {
      throw new InputError(
        `${path} is not ${KINDS[kind][0]}, and would be overwritten; move it, or write somewhere else`,
      );
    }
    if (written.has(path)) throw new InputError(`${path} would be written twice; give each output a place of its own`);
    written.add(path);
  }
}

/** A picture in any format and a JSON of one name are a screenshot and its capture. No two outputs are such a pair. */
export function isScreenshotOrItsCapture(path: string): boolean {
  const others = isNamedAsPicture(path) ? ['.json'] : /\.json$/i.test(path) ? SCREENSHOT_ENDINGS : [];
  const stem = path.slice(0, -extname(path).length);
  return statsOf(path) !== undefined && others.some((ending) => statsOf(stem + ending));
}
