import { compareSides } from '../../comparison/comparison.ts';
import { explainWarnings } from '../../comparison/findings.ts';
import { POLICIES } from '../../comparison/policy.ts';
import type { Reason } from '../../comparison/reasons.ts';
import { storedRedrawOf } from '../../comparison/redraw.ts';
import { drawnSide, type Side } from '../../comparison/side.ts';
import { verdictOf } from '../../comparison/verdict.ts';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { unnamedAmong } from '../../frame/recorded.ts';
import { parseDump } from '../../game/dump/schema.ts';
import { decodePair, decodeWithLoss, pictureIfReadable } from '../../image/decode.ts';
import { checkPicture } from '../../image/headers.ts';
import { sameSize, wholeOf } from '../../image/picture.ts';
import type { CaseOutcome } from '../../report/results-schema.ts';
import { openStills } from '../../source/input.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';
import { readAreas } from '../../source/screenshot.ts';
import { type CaseJob, keepComparison, keepError } from '../batch/keep.ts';

const ORIGINS = ['a', 'b'] as const;
const UNPAIRABLE =
  'a dump holds no geometry, so its draws cannot be paired with recorded or listed ones; give two bundles, or a bundle and a recording or draw list';

/** The files of one side of a case: a picture, a dump or both, or else one that gives a frame, and so both. */
export interface SideFiles {
  readonly png?: string;
  readonly dump?: string;
  readonly source?: string;
}

export interface DiffJob extends CaseJob {
  readonly sides: readonly [SideFiles, SideFiles];
}

export function diffTask(job: DiffJob): Promise<CaseOutcome> {
  return judgeFiles(job).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    const [expected, actual] = job.sides.map(({ png }) => (png === undefined ? undefined : pictureIfReadable(png)));
    return keepError(job, error, { expected, actual });
  });
}

async function judgeFiles(job: DiffJob): Promise<CaseOutcome> {
  const { sides, options } = job;
  const [expected, actual] = await readSides(job);
  const size = expected.picture && actual.picture && sameSize(expected.picture, actual.picture) && actual.picture;
  const areas = size ? readAreas(options, size, wholeOf(size)) : undefined;
  const comparison = await compareSides({ expected, actual, areas }, POLICIES.diff, options);
  const { status, reasons } = verdictOf(comparison, options);

  const [onlyInA, onlyInB] = ['A', 'B'].map((subject, at) =>
    unpaired(sides[at], sides[1 - at]).map((detail): Reason => ({ code: 'only-in', subject, detail })),
  );
  const statusIfAlike = onlyInA.length > 0 ? 'missing' : onlyInB.length > 0 ? 'new' : status;
  const verdict = {
    status: status === 'changed' ? status : statusIfAlike,
    reasons: [...reasons, ...onlyInA, ...onlyInB],
  };
  const outcome = keepComparison(job, comparison, verdict, { isShown: verdict.reasons.length > 0 });
  return { ...outcome, warnings: [...outcome.warnings, ...explainWarnings(comparison, options)] };
}

/** The files of `side` that `other` has nothing to hold against. */
function unpaired(side: SideFiles, other: SideFiles): string[] {
  if (other.source) return [];
  if (side.source) return Object.keys(other).length > 0 ? [] : [side.source];
  return (['png', 'dump'] as const).flatMap((role) => (other[role] ? [] : (side[role] ?? [])));
}

async function readSides({ sides, options }: DiffJob): Promise<Side[]> {
  const pictures = readPictures(sides, options);
  const opened = await openStills(
    sides.flatMap(({ source }) => source ?? []),
    options,
  );
  const [a, b] = sides.map(({ source }) => (source === undefined ? undefined : opened.shift()));
  const unnamed = a && b && unnamedAmong([a, b]);
  if (a && b && unnamed !== undefined) {
    const { pairedSides } = await import('../../comparison/paired-sides.ts');
    return unnamed === 1 ? pairedSides('a', a, b, options) : (await pairedSides('b', b, a, options)).reverse();
  }
  const read: Side[] = [];
  for (const [index, still] of [a, b].entries()) {
    const [origin, path] = [ORIGINS[index], sides[index].dump];
    const dump = path === undefined ? undefined : parseDump(readInput(path, 'recordBytes'), path);
    const drawn = still && (await drawnSide(origin, still, options));
    // Only the frame that `--edit` goes to is drawn again.
    const isEdited = !a || !b || origin === (options.adjustOther ? 'a' : 'b');
    const redraw = still && drawn && isEdited ? storedRedrawOf(still, drawn.rendered, options) : undefined;
    read.push(drawn ? { ...drawn, redraw } : { origin, dump, ...pictures[index] });
  }
  const isMixed = ['recording', 'drawList'].some(
    (kind) => read.filter(({ dump }) => dump && kind in dump.environment).length === 1,
  );
  if (!isMixed || !read.every(({ dump }) => dump)) return read;
  return read.map((side) => ({ ...side, warnings: [...(side.warnings ?? []), UNPAIRABLE] }));
}

/** Most pairs are equal files, which need not be decoded. */
function readPictures(sides: DiffJob['sides'], options: CaseOptions): (Omit<Side, 'origin'> | undefined)[] {
  const files = sides.map(({ png }) =>
    png === undefined ? undefined : { path: png, bytes: readInput(png, 'pngBytes') },
  );
  const [a, b] = files;
  if (a && b?.bytes.equals(a.bytes) && options.regions === undefined && !isAdjusted(options)) {
    // Neither two copies of one broken file nor a mask that does not fit may pass.
    const file = checkPicture(a.bytes, a.path);
    readAreas(options, file, wholeOf(file));
    // Only a PNG has checksums, which show it to be whole.
    if (file.format === 'PNG') return [{ png: a.bytes }, { png: b.bytes }];
  }
  if (a && b) return decodePair(a, b);
  // A frame has no alpha, so beside one that of a file says nothing.
  return files.map((file) => file && decodeWithLoss(file.bytes, file.path));
}
