import { basename, dirname, join, parse } from 'node:path';
import { checkFindingOptions, checkStrictness } from '../../comparison/policy.ts';
import { byName, groupBy, remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { ENDINGS, foldName, splitEnding } from '../../core/file-names.ts';
import { absenceOf, linkStatsOf } from '../../core/files.ts';
import { filesIn, isFolder } from '../../core/folders.ts';
import { checkLimit } from '../../core/limits.ts';
import { checkInputs, checkOptions, type Given } from '../../core/options.ts';
import { reportFrameFolders } from '../../files/report-folder.ts';
import { endingAmong, isNamedAsPicture, PICTURE_ENDINGS } from '../../image/formats.ts';
import { withoutSaved } from '../../source/cases.ts';
import { finishedMomentError, refuseIdleOptions } from '../../source/input.ts';
import {
  CASE_ENDINGS,
  FRAME_KINDS,
  givesFrames,
  type InputFile,
  identify,
  isCaseFile,
  nounOf,
  stemOf,
} from '../../source/kinds.ts';
import {
  caseOptionsOf,
  FINDING_OPTIONS,
  FRAME_OPTIONS,
  filesReadBy,
  MEASURE_OPTIONS,
  STRICTNESS_OPTIONS,
} from '../../source/options.ts';
import { type Reported, Reports } from '../batch/reports.ts';
import { runBatch } from '../batch/run-batch.ts';
import { BASELINE_OPTIONS, BATCH_OPTIONS } from '../run-options.ts';
import type { SideFiles } from './task.ts';

export const DIFF_OPTIONS = {
  ...MEASURE_OPTIONS,
  ...FINDING_OPTIONS,
  ...BASELINE_OPTIONS,
  ...STRICTNESS_OPTIONS,
  ...FRAME_OPTIONS,
  ...BATCH_OPTIONS,
};

export type DiffOptions = Given<typeof DIFF_OPTIONS>;

interface FilePair {
  readonly name: string;
  readonly sides: [SideFiles, SideFiles];
}

interface FilePairs {
  readonly pairs: readonly FilePair[];
  readonly passedOver: readonly { readonly path: string }[];
}

/** Two pictures, dumps or frames of any kind, or two folders of them. Pictures and dumps need no game and no GPU. */
export async function diff(a: string, b: string, given: DiffOptions = {}): Promise<Reported> {
  const reports = Reports.open('diff', [a, b], given);
  const options = checkOptions(DIFF_OPTIONS, given);
  checkStrictness(options);
  checkFindingOptions(options);
  const absent = checkInputs([a, b]).find((path) => !linkStatsOf(path));
  if (absent) throw new InputError(`${absent}: ${absenceOf(absent, 'no such file or folder')}`);
  if (isFolder(a) !== isFolder(b)) throw new InputError(`only one of ${a} and ${b} is a folder; give two of one kind`);

  const { pairs, passedOver } = isFolder(a) ? pairFolders(a, b) : pairFiles(a, b);
  const own = caseOptionsOf(options);
  if (!pairs.some(({ sides }) => sides.some(({ source }) => source))) {
    const idle = (['size', 'raster', 'edits'] as const).find((name) => own[name] !== undefined);
    if (idle) throw finishedMomentError(a, idle);
    refuseIdleOptions(a, 'picture', own);
  }
  const items = pairs.map(({ name, sides }) => {
    const sources = sides.flatMap(({ source }) => (source === undefined ? [] : identify(source)));
    const textures = sources.flatMap((each) => each.textures ?? []);
    const inputs = [...sides.flatMap((side) => Object.values(side)), ...textures, ...filesReadBy(own)];
    return { name, options: own, file: sources.at(0), inputs, job: { sides } };
  });
  return runBatch(reports, { command: 'diff', items, inputs: [a, b], passedOver }, options);
}

/** A file that cannot be read counts as what its name says, so that its case fails with the cause. */
function roleOf({ path, kind }: InputFile): keyof SideFiles | undefined {
  if (kind === 'picture' || (kind === 'broken' && isNamedAsPicture(path))) return 'png';
  if (kind === 'dump' || (splitEnding(path)?.role === 'dump' && kind !== 'capture')) return 'dump';
  return givesFrames(kind) ? 'source' : undefined;
}

function pairFiles(a: string, b: string): FilePairs {
  const files = [a, b].map(identify);
  const roles = files.map((file) => {
    const role = roleOf(file);
    if (!role)
      throw new InputError(`${file.path} is ${nounOf(file.kind)}; diff takes pictures, dumps and what gives frames`);
    return role;
  });
  if (roles.includes('png') && roles.includes('dump')) {
    throw new InputError(`one of ${a} and ${b} is a picture and one a dump, which have nothing in common`);
  }
  return { pairs: [{ name: basename(b), sides: [{ [roles[0]]: a }, { [roles[1]]: b }] }], passedOver: [] };
}

function pairFolders(a: string, b: string): FilePairs {
  const folders = [a, b];
  const listings = folders.map((folder) =>
    filesIn(folder).filter((path) => endingAmong([...CASE_ENDINGS, ...PICTURE_ENDINGS], path)),
  );
  const listed = new Set(listings.flat().map(foldName));
  const pairs = new Map<string, FilePair>();
  const passedOver: InputFile[] = [];
  for (const [side, folder] of folders.entries()) {
    // A report that only one side holds is no part of what was to be compared.
    const copies = reportFrameFolders(folder, listings[side]).filter(
      (prefix) => !isFolder(join(folders[1 - side], prefix)),
    );
    const found = listings[side].map((path) => ({ path, file: identify(join(folder, path)) }));
    const wanted = found.filter(({ path }) => !copies.some((prefix) => path.startsWith(prefix)));
    const chosen = new Set(judgedAmong(wanted.map(({ file }) => file)));
    for (const each of found) {
      const role = chosen.has(each.file) && roleOf(each.file);
      if (role) addTo(pairs, side, role, caseNameOf(each.path, each.file, listed), each.file.path);
      else if (each.file.kind !== 'owner') passedOver.push(each.file);
    }
  }
  if (pairs.size === 0)
    throw new InputError(`neither ${a} nor ${b} holds a picture, a dump or anything that gives frames`);
  pairAcrossFormats(pairs);
  checkLimit('batchCases', pairs.size, 'the number of cases');
  return { pairs: [...pairs.values()].sort(byName), passedOver };
}

/**
 * Pictures, dumps and whatever gives frames, but not what another of them stands for: a dump stands for the file of its
 * name that it was drawn from, and any picture for the capture of its name. Goldens lie in another folder than their
 * captures, so it may stand for one elsewhere that needs the game, unless it has its own beside it.
 */
function judgedAmong(files: readonly InputFile[]): InputFile[] {
  const nameOf = (file: InputFile): string =>
    foldName(basename(splitEnding(file.path)?.name ?? (roleOf(file) === 'png' ? parse(file.path).name : stemOf(file))));
  const placeOf = (file: InputFile): string => foldName(join(dirname(file.path), nameOf(file)));
  const sources = withoutSaved(files.filter(isCaseFile));
  const sourcePlaces = new Set(sources.map(placeOf));
  const [pictures, dumps] = ['png', 'dump'].map((role) => files.filter((file) => roleOf(file) === role));
  const [isShown, isDumped] = [pictures, dumps].map((list) => {
    const places = new Set(list.map(placeOf));
    const names = new Set(list.filter((file) => !sourcePlaces.has(placeOf(file))).map(nameOf));
    return (file: InputFile) =>
      places.has(placeOf(file)) || (!FRAME_KINDS[file.kind]?.isWhole && names.has(nameOf(file)));
  });
  const judged = sources.filter((file) => !isDumped(file) && !(file.kind === 'capture' && isShown(file)));
  return [...judged, ...pictures, ...dumps];
}

/** `path` and `others` are from their sides' folders. A file that gives frames keeps its ending beside a PNG of its name. */
function caseNameOf(path: string, file: InputFile, others: ReadonlySet<string>): string {
  if (roleOf(file) !== 'source') return splitEnding(path)?.name ?? path;
  const name = path.slice(0, -basename(path).length) + stemOf(file);
  return others.has(foldName(name + ENDINGS.png)) ? path : name;
}

/** `shot.png` in A and `shot.jpg` in B are one case, with A's name, if neither has any other partner. */
function pairAcrossFormats(pairs: Map<string, FilePair>): void {
  const lone = [...pairs].filter(
    ([key, { sides }]) => endingAmong(PICTURE_ENDINGS, key) && !sides[0].png !== !sides[1].png,
  );
  for (const namesakes of groupBy(lone, ([key]) => key.slice(0, key.lastIndexOf('.'))).values()) {
    const [inA, inB] = [0, 1].map((side) => namesakes.flatMap(([, pair]) => (pair.sides[side].png ? pair : [])));
    if (inA.length !== 1 || inB.length !== 1) continue;
    inA[0].sides[1] = inB[0].sides[1];
    pairs.delete(foldName(inB[0].name));
  }
}

function addTo(pairs: Map<string, FilePair>, side: number, role: keyof SideFiles, name: string, path: string): void {
  const { sides } = remember(pairs, foldName(name), (): FilePair => ({ name, sides: [{}, {}] }));
  const twin = sides[side][role];
  if (twin) throw new InputError(`${twin} and ${path} are one name on Windows and macOS; rename one of them`);
  sides[side] = { ...sides[side], [role]: path };
}
