import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { byName } from '../../core/collections.ts';
import { type Failure, failureOf, InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { checkLimit } from '../../core/limits.ts';
import { hasEnding } from '../file-names.ts';
import type { SceneOptions } from '../options.ts';
import type { AreaOptions } from './areas.ts';
import { kindOfFile, mayBeCapture } from './file-kind.ts';
import { expandGlob, type Found, filesIn, kindOfPath } from './find-files.ts';
import { parseSuite } from './suite.ts';

/** What a suite may set for one case. It beats the command line. */
type CaseOptions = AreaOptions &
  Pick<SceneOptions, 'mission' | 'atmosphereSeconds' | 'controlClockMs' | 'seed' | 'hideObjects'>;

interface BatchCase {
  readonly name: string;
  /** Of a capture or a bundle. */
  readonly path: string;
  readonly options: CaseOptions;
}

export interface BadArgument {
  readonly name: string;
  readonly failure: Failure;
}

export interface Batch {
  /** In name order. */
  readonly cases: readonly BatchCase[];
  /** One for each file, folder or glob that gave no capture. */
  readonly errors: readonly BadArgument[];
  /** False where an argument may have been meant to give other cases, as a suite that does not parse was. */
  readonly isComplete: boolean;
  /** The folder that the names of cases outside suites are relative to. */
  readonly home: string | undefined;
}

/** Takes captures, bundles, folders, globs and suites. */
export function collectCases(inputs: readonly string[]): Batch {
  const cases: BatchCase[] = [];
  const errors: BadArgument[] = [];
  const loose: Found[] = [];
  let isComplete = true;
  for (const input of new Set(inputs)) {
    const kind = kindOfPath(input) === 'file' ? kindOfFile(input) : undefined;
    // A shell that expands `shots/*` hands over the pictures and logs as well.
    if (kind === 'other' && inputs.length > 1) continue;
    if (kind === 'suite') addSuite(input, cases, errors);
    else loose.push(findCaptures(input, errors));
    if (kind === 'other' || kind === 'unknown' || kind === 'broken') isComplete = false;
  }
  const home = commonFolder(loose.filter(({ paths }) => paths.length > 0).map(({ folder }) => folder));
  const files = new Map(loose.flatMap(pathsOf).map((path) => [resolve(path), path]));
  for (const path of files.values()) cases.push({ name: nameOf(path, home ?? '.'), path, options: {} });
  if (cases.length + errors.length === 0) throw new InputError('none of the files is a capture, a bundle or a suite');
  checkLimit('batchCases', cases.length, 'the number of cases');
  refuseSharedNames(cases);
  return { cases: cases.sort(byName), errors, isComplete: isComplete && errors.length === 0, home };
}

function findCaptures(input: string, errors: BadArgument[]): Found {
  const kind = kindOfPath(input);
  if (kind === 'file') return { folder: dirname(input), paths: [basename(input)] };
  const found = kind ? { folder: input, paths: filesIn(input, '**/*') } : expandGlob(input);
  const { folder, paths } = found ?? { folder: '.', paths: [] };
  const captures = paths.filter((path) => mayBeCapture(join(folder, path)));
  // Beside captures, bundles are outputs.
  const chosen = captures.length > 0 ? captures : paths.filter((path) => hasEnding(path, 'bundle'));
  if (chosen.length === 0) {
    const cause = found ? `the ${kind ? 'folder holds' : 'glob matches'} no capture` : 'no such file or folder';
    errors.push({ name: input, failure: failureOf(new InputError(`${input}: ${cause}`)) });
  }
  return { folder, paths: chosen };
}

function addSuite(file: string, cases: BatchCase[], errors: BadArgument[]): void {
  const suite = parseSuite(readInput(file, 'jsonBytes'), file);
  const home = dirname(file);
  const located = (path: string): string => (isAbsolute(path) ? path : join(home, path.replaceAll('\\', '/')));
  for (const entry of suite.cases) {
    const given = [...Object.entries(suite.defaults ?? {}), ...Object.entries(entry)].filter(
      ([, value]) => value !== null,
    );
    const { capture, name, note, atmosphereSeconds, masks, regions, ...scene } = Object.fromEntries(
      given,
    ) as WithoutNull<typeof entry>;
    const options: CaseOptions = {
      ...scene,
      ...(masks && { masks: masks.map((mask) => (typeof mask === 'string' ? located(mask) : mask)) }),
      ...(regions && { regions: located(regions) }),
    };
    for (const path of pathsOf(findCaptures(located(capture), errors))) {
      const stem = name?.replaceAll('\\', '/') ?? nameOf(path, home);
      for (const phase of [atmosphereSeconds].flat()) {
        cases.push({
          name: Array.isArray(atmosphereSeconds) ? `${stem}@${phase}s` : stem,
          path,
          options: phase === undefined ? options : { ...options, atmosphereSeconds: phase },
        });
        checkLimit('batchCases', cases.length, `${file}: the number of cases`);
      }
    }
  }
}

type WithoutNull<Fields> = { [Key in keyof Fields]: Exclude<Fields[Key], null> };

function pathsOf({ folder, paths }: Found): string[] {
  return paths.map((path) => join(folder, path));
}

/** The path from `home`, less its ending and whatever would lead out of a golden folder: `..` and a drive. */
function nameOf(path: string, home: string): string {
  const segments = relative(home, path).split(sep);
  return segments
    .filter((segment) => segment !== '..' && segment !== '')
    .map((segment) => segment.replace(/:$/, ''))
    .join('/')
    .replace(/(?<=.)(\.json|(\.bundle)?\.zip)$/i, '');
}

function commonFolder(folders: readonly string[]): string | undefined {
  const [first, ...others] = folders.map((folder) => resolve(folder).split(sep));
  if (!first) return undefined;
  const end = first.findIndex((segment, at) => others.some((other) => other[at] !== segment));
  return first.slice(0, end < 0 ? undefined : end).join(sep) + sep;
}

/** Two cases must never share a golden, even on a disk that ignores letter case. */
function refuseSharedNames(cases: readonly BatchCase[]): void {
  const paths = new Map<string, string>();
  for (const { name, path } of cases) {
    const other = paths.get(name.toLowerCase());
    if (other) {
      throw new InputError(`two cases are named "${name}", from ${other} and ${path}; give each a "name" in a suite`);
    }
    paths.set(name.toLowerCase(), path);
  }
}
