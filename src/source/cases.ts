import { dirname, join, relative, resolve, sep } from 'node:path';
import { byName } from '../core/collections.ts';
import { type Failure, failureOf, InputError } from '../core/errors.ts';
import { faultOfName, foldName, splitEnding } from '../core/file-names.ts';
import { absenceOf, linkStatsOf, statsOf } from '../core/files.ts';
import { Disk, expandFolder, isFolder, pathsOf } from '../core/folders.ts';
import { checkLimit } from '../core/limits.ts';
import type { OptionTable } from '../core/options.ts';
import { endingAmong, PICTURE_ENDINGS } from '../image/formats.ts';
import {
  CASE_ENDINGS,
  CASE_KINDS,
  frameSuffix,
  givesFrames,
  type InputFile,
  identify,
  isCaseFile,
  mayBeCapture,
  pathsOfInput,
  stemOf,
} from './kinds.ts';
import { type CaseOptions, caseOptionsOf, filesReadBy, VIEW_OPTIONS } from './options.ts';
import { readSuite } from './suite.ts';

export interface Case {
  readonly name: string;
  /** Of a suite's view, which has no file of its own, it is the suite. */
  readonly file: InputFile;
  /** The end of `name` that `--frame` adds. */
  readonly suffix?: string;
  /** The suite that lists it, and what that sets for it. */
  readonly suite?: { readonly path: string; readonly options: CaseOptions };
}

export function isView({ file, suite }: Partial<Case>): boolean {
  return file?.kind === 'suite' && file.path === suite?.path;
}

/** An argument or an entry of a suite that gave no case. */
export interface BadInput {
  readonly name: string;
  readonly failure: Failure;
}

export function badInput(name: string, message: string): BadInput {
  return { name, failure: failureOf(new InputError(message)) };
}

export interface Batch {
  /** In name order. */
  readonly cases: readonly Case[];
  readonly errors: readonly BadInput[];
  /** Files that were found and are no case, apart from this program's own dumps and pictures. */
  readonly passedOver: readonly InputFile[];
  /** False where an argument may have been meant to give other cases, as a suite that does not parse was. */
  readonly isComplete: boolean;
  /** The folder that all the arguments share, apart from suites. Their cases are named from it. */
  readonly home: string | undefined;
  readonly suites: readonly string[];
}

interface Gathering {
  readonly errors: BadInput[];
  readonly passedOver: InputFile[];
}

/** A link that leads nowhere and has no such ending stood for a folder, whose cases must not vanish with it. */
const FILE_ENDING = /\.[a-z]\w*$/i;

/** Takes files that give frames, folders, globs and suites. */
export function collectCases(inputs: readonly string[], given: CaseOptions = {}): Batch {
  const gathering: Gathering = { errors: [], passedOver: [] };
  const cases: Case[] = [];
  const add = (each: Case): void => {
    const suffix = each.suite?.options.frame === undefined ? frameSuffix(each.file, given) : '';
    cases.push(suffix ? { ...each, name: each.name + suffix, suffix } : each);
  };
  const loose = new Map<string, InputFile>();
  const folders: string[] = [];
  const suites: string[] = [];
  let isComplete = true;
  for (const input of new Map(inputs.map((each) => [resolve(each), each])).values()) {
    const file = isFile(input) ? identify(input) : undefined;
    if (file?.kind === 'broken' || file?.kind === 'unknown') isComplete = false;
    if (file?.kind === 'suite') {
      suites.push(input);
      for (const each of casesOfSuite(input, gathering)) add(each);
    } else if (file && !givesFrames(file.kind) && inputs.length > 1) {
      // A shell that expands `shots/*` hands over the pictures and logs as well.
      gathering.passedOver.push(file);
    } else {
      const { folder, files } = file ? { folder: dirname(input), files: [file] } : findCases(input, gathering);
      if (files.length > 0) folders.push(folder);
      for (const each of files) loose.set(resolve(each.path), each);
    }
  }
  const home = commonFolder(folders);
  for (const file of loose.values()) add({ name: nameOf(file, home ?? '.'), file });
  const { errors } = gathering;
  if (cases.length + errors.length === 0) throw new InputError('none of the files is a capture, a bundle or a suite');
  checkLimit('batchCases', cases.length, 'the number of cases');
  refuseSharedNames(cases);

  const used = new Set(
    cases
      .flatMap((each) => filesOf(each, each.suite?.options ?? {}))
      .concat(suites)
      .map(keyOf),
  );
  const isOutput = ({ path, kind }: InputFile): boolean =>
    ['owner', 'results', 'log'].includes(kind) || splitEnding(path)?.role === (kind === 'dump' ? 'dump' : 'png');
  const passedOver = new Map(gathering.passedOver.map((file) => [keyOf(file.path), file]));
  return {
    cases: cases.sort(byName),
    errors,
    passedOver: [...passedOver].flatMap(([key, file]) => (used.has(key) || isOutput(file) ? [] : file)),
    isComplete: isComplete && errors.length === 0,
    home,
    suites,
  };
}

/** A link that leads nowhere counts, so that it fails by name. */
function isFile(path: string): boolean {
  return linkStatsOf(path) !== undefined && !isFolder(path);
}

function keyOf(path: string): string {
  return foldName(resolve(path));
}

function findCases(input: string, { errors, passedOver }: Gathering): { folder: string; files: InputFile[] } {
  if (isFile(input)) return { folder: dirname(input), files: [identify(input)] };
  const found = expandFolder(input);
  const paths = found ? pathsOf(found) : [];
  const all = paths.filter((path) => endingAmong([...CASE_ENDINGS, ...PICTURE_ENDINGS], path)).map(identify);
  for (const path of paths.filter((each) => !FILE_ENDING.test(each) && !statsOf(each)))
    errors.push(badInput(path, `${path}: ${absenceOf(path, 'a link to a folder that is not there')}`));
  const disk = new Disk();
  const files = withoutSaved(
    all.filter((file) => isCaseFile(file) || (/\.json$/i.test(file.path) && mayBeCapture(file, disk))),
  );
  for (const file of all) passedOver.push(file);
  if (files.length === 0) {
    const cause = found
      ? `the ${isFolder(input) ? 'folder holds' : 'glob matches'} no capture`
      : absenceOf(input, 'no such file or folder');
    errors.push(badInput(input, `${input}: ${cause}`));
  }
  return { folder: found?.folder ?? '.', files };
}

/** Leaves out each draw list, bundle or sample that lies beside the file of its name that it was saved from. */
export function withoutSaved(files: readonly InputFile[]): InputFile[] {
  const placeOf = (file: InputFile): string => foldName(join(dirname(file.path), stemOf(file)));
  const rankOf = ({ kind }: InputFile): number => Math.max(0, CASE_KINDS.indexOf(kind));
  const first = new Map<string, number>();
  for (const file of files) first.set(placeOf(file), Math.min(rankOf(file), first.get(placeOf(file)) ?? Infinity));
  return files.filter(
    (file) => !['drawList', 'bundle', 'sample'].includes(file.kind) || rankOf(file) === first.get(placeOf(file)),
  );
}

export function casesOfSuite(path: string, gathering: Gathering = { errors: [], passedOver: [] }): Case[] {
  const cases: Case[] = [];
  const suiteFile: InputFile = { path, kind: 'suite', mission: undefined, screenshots: [] };
  for (const { input, name, options, phases } of readSuite(path)) {
    const files = input === undefined ? [suiteFile] : findCases(input, gathering).files;
    for (const file of files) {
      const stem = name ?? nameOf(file, dirname(path)) + frameSuffix(file, options);
      const fault = faultOfName(stem);
      if (fault)
        throw new InputError(`${path}: "${stem}" cannot name a file on every system: ${fault}. Give the case a "name"`);
      const variants = phases?.map(
        (seconds) => [`${stem}@${seconds}s`, { ...options, atmosphereSeconds: seconds }] as const,
      );
      for (const [name, own] of variants ?? [[stem, options] as const])
        cases.push({ name, file, suite: { path, options: own } });
      checkLimit('batchCases', cases.length, `${path}: the number of cases`);
    }
  }
  return cases;
}

/** The path from `home`, less its ending and whatever would lead out of a golden folder: `..` and a drive. */
export function nameOf(file: InputFile, home: string): string {
  const folders = relative(home, dirname(resolve(file.path))).split(sep);
  const inner = folders.filter((folder) => folder !== '..' && folder !== '').map((folder) => folder.replace(/:$/, ''));
  return [...inner, stemOf(file)].join('/');
}

export function commonFolder(folders: readonly string[]): string | undefined {
  const [first, ...others] = folders.map((folder) => resolve(folder).split(sep));
  if (!first) return undefined;
  const end = first.findIndex((segment, at) => others.some((other) => other[at] !== segment));
  return first.slice(0, end < 0 ? undefined : end).join(sep) + sep;
}

/** Two cases must never share a golden or an output, on any file system. */
export function refuseSharedNames(cases: readonly Case[]): void {
  const paths = new Map<string, string>();
  for (const { name, file } of cases) {
    const other = paths.get(foldName(name));
    if (other)
      throw new InputError(
        `two cases are named "${name}", from ${other} and ${file.path}; give each a "name" in a suite`,
      );
    paths.set(foldName(name), file.path);
  }
}

/** What a case is run with. A suite beats the command line, except that `--rule` beats a suite's rule. */
export function optionsOf(each: Case, table: OptionTable, given: CaseOptions): CaseOptions {
  const fields = Object.entries(each.suite?.options ?? {});
  const own: CaseOptions = Object.fromEntries(fields.filter(([name]) => isUsed(name, each, table)));
  // Each of these two says which game, so one replaces the other.
  const { root, demo, ...rest } = caseOptionsOf(given);
  const shared = own.root === undefined && !own.demo ? caseOptionsOf(given) : rest;
  return { ...shared, ...own, ...(own.rules && given.rules && { rules: { ...own.rules, ...given.rules } }) };
}

/** A view's options say what the case is, so every command uses them. */
function isUsed(field: string, each: Case, table: OptionTable): boolean {
  return field in table || (field in VIEW_OPTIONS && isView(each));
}

/** One suite can serve several commands, so a field that this one does not use is no error. It is not silent either. */
export function unusedFieldWarnings(cases: readonly Case[], table: OptionTable, command: string): string[] {
  const warnings = cases.flatMap((each) =>
    Object.keys(each.suite?.options ?? {}).flatMap((name) =>
      isUsed(name, each, table) ? [] : `${each.suite?.path}: ${command} does not use "${name}"`,
    ),
  );
  return [...new Set(warnings)];
}

/** Every file of the user's that belongs to a case, and that nothing may overwrite. Some may not exist. */
export function filesOf({ file, suite }: Case, options: CaseOptions): string[] {
  return [...pathsOfInput(file), ...(suite ? [suite.path] : []), ...filesReadBy(options)];
}
