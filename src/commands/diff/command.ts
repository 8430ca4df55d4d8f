import { basename, join } from 'node:path';
import { byName, remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { foldName, splitEnding } from '../../core/file-names.ts';
import { linkStatsOf } from '../../core/files.ts';
import { filesIn, isFolder } from '../../core/folders.ts';
import { checkLimit } from '../../core/limits.ts';
import { checkInputs, checkOptions, type Given } from '../../core/options.ts';
import { reportFrameFolders } from '../../files/report-folder.ts';
import { endingAmong, isNamedAsPicture, PICTURE_ENDINGS } from '../../image/formats.ts';
import {
  CASE_ENDINGS,
  CASE_KINDS,
  givesFrames,
  type InputFile,
  identify,
  nounOf,
  refuseFrameOption,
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
import { refuseSceneOptions } from '../../source/source.ts';
import { type Reported, Reports } from '../batch/reports.ts';
import { runBatch } from '../batch/run-batch.ts';
import { checkStrictness } from '../batch/strictness.ts';
import { BASELINE_OPTIONS, BATCH_OPTIONS } from '../run-options.ts';
import type { Side } from './task.ts';

export const DIFF_OPTIONS = {
  ...MEASURE_OPTIONS,
  ...FINDING_OPTIONS,
  ...BASELINE_OPTIONS,
  ...STRICTNESS_OPTIONS,
  ...FRAME_OPTIONS,
  ...BATCH_OPTIONS,
};

export type DiffOptions = Given<typeof DIFF_OPTIONS>;

interface Pair {
  readonly name: string;
  readonly sides: [Side, Side];
}

interface Pairs {
  readonly pairs: readonly Pair[];
  readonly passedOver: readonly { readonly path: string }[];
}

/** Two pictures, dumps or frames of any kind, or two folders of them. Pictures and dumps need no game and no GPU. */
export async function diff(a: string, b: string, given: DiffOptions = {}): Promise<Reported> {
  const reports = Reports.open('diff', [a, b], given);
  const options = checkOptions(DIFF_OPTIONS, given);
  checkStrictness(options);
  const absent = checkInputs([a, b]).find((path) => !linkStatsOf(path));
  if (absent) throw new InputError(`${absent}: no such file or folder`);
  if (isFolder(a) !== isFolder(b)) throw new InputError(`only one of ${a} and ${b} is a folder; give two of one kind`);

  const { pairs, passedOver } = isFolder(a) ? pairFolders(a, b) : pairFiles(a, b);
  const own = caseOptionsOf(options);
  if (!pairs.some(({ sides }) => sides.some(({ source }) => source))) {
    refuseSceneOptions(a, own, 'rules', 'size', 'raster');
    refuseFrameOption(`neither ${a} nor ${b} is one`, own);
  }
  const items = pairs.map(({ name, sides }) => ({
    name,
    options: own,
    file: sides.map(({ source }) => (source === undefined ? undefined : identify(source))).find(Boolean),
    inputs: [...sides.flatMap((side) => Object.values(side)), ...filesReadBy(own)],
    job: { sides },
  }));
  return runBatch(reports, { command: 'diff', items, inputs: [a, b], passedOver }, options);
}

/** A file that cannot be read counts as what its name says, so that its case fails with the cause. */
function roleOf({ path, kind }: InputFile): keyof Side | undefined {
  if (kind === 'picture' || (kind === 'broken' && isNamedAsPicture(path))) return 'png';
  if (kind === 'dump' || (splitEnding(path)?.role === 'dump' && kind !== 'capture')) return 'dump';
  return givesFrames(kind) ? 'source' : undefined;
}

function pairFiles(a: string, b: string): Pairs {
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

function pairFolders(a: string, b: string): Pairs {
  const folders = [a, b];
  const listings = folders.map((folder) =>
    filesIn(folder).filter((path) => endingAmong([...CASE_ENDINGS, ...PICTURE_ENDINGS], path)),
  );
  const pairs = new Map<string, Pair>();
  const passedOver: InputFile[] = [];
  for (const [side, folder] of folders.entries()) {
    // A report that only one side holds is no part of what was to be compared.
    const copies = reportFrameFolders(folder, listings[side]).filter(
      (prefix) => !isFolder(join(folders[1 - side], prefix)),
    );
    const found = listings[side].map((path) => ({ path, file: identify(join(folder, path)) }));
    const wanted = found.filter(({ path }) => !copies.some((prefix) => path.startsWith(prefix)));
    const drawn = wanted.filter(({ file }) => roleOf(file) === 'png' || roleOf(file) === 'dump');
    // Beside pictures and dumps, captures and bundles are only what those were made from.
    const tiers = [drawn, ...CASE_KINDS.map((kind) => wanted.filter(({ file }) => file.kind === kind))];
    const chosen = new Set(tiers.find((tier) => tier.length > 0));
    for (const each of found) {
      const role = chosen.has(each) && roleOf(each.file);
      if (role) addTo(pairs, side, role, each.path, each.file);
      else if (each.file.kind !== 'owner') passedOver.push(each.file);
    }
  }
  if (pairs.size === 0)
    throw new InputError(`neither ${a} nor ${b} holds a picture, a dump or anything that gives frames`);
  checkLimit('batchCases', pairs.size, 'the number of cases');
  return { pairs: [...pairs.values()].sort(byName), passedOver };
}

/** @param path from its side's folder */
function addTo(pairs: Map<string, Pair>, side: number, role: keyof Side, path: string, file: InputFile): void {
  const sourceName = path.slice(0, -basename(path).length) + stemOf(file);
  const name = role === 'source' ? sourceName : (splitEnding(path)?.name ?? path);
  const { sides } = remember(pairs, foldName(name), (): Pair => ({ name, sides: [{}, {}] }));
  const twin = sides[side][role];
  if (twin) throw new InputError(`${twin} and ${file.path} are one name on Windows and macOS; rename one of them`);
  sides[side] = { ...sides[side], [role]: file.path };
}
