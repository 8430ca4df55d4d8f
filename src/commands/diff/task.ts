import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import { type Dump, parseDump } from '../../frame/dump-schema.ts';
import { type Picture, type Size, sameSize } from '../../image/picture.ts';
import { decodePng, pictureIfReadable, plainPng } from '../../image/png.ts';
import { readChunks, sizeOf } from '../../image/png-chunks.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { openStill, optionsBeside } from '../../source/kinds.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';
import { type Areas, readAreas } from '../../source/screenshot.ts';
import { adjustedPair, findingsOf, type Subject } from '../batch/findings.ts';
import { judge } from '../batch/judge.ts';
import { type CaseJob, keepError, keepView } from '../batch/keep.ts';
import { draw } from '../draw.ts';

const SIDES = { side: 'actual', names: { expected: 'A', actual: 'B' }, isSymmetric: true } as const;

/** The files of one side of a case: a picture, a dump or both, or else one that gives a frame, and so both. */
export interface Side {
  readonly png?: string;
  readonly dump?: string;
  readonly source?: string;
}

export interface DiffJob extends CaseJob {
  readonly sides: readonly [Side, Side];
}

interface Content {
  readonly picture?: Picture;
  readonly png?: Uint8Array;
  readonly dump?: Dump;
  readonly owners?: Int32Array;
  readonly warnings?: readonly string[];
  readonly notes?: readonly string[];
}

export function diffTask(job: DiffJob): Promise<Verdict> {
  return judgeSides(job).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    const [expected, actual] = job.sides.map(({ png }) => (png === undefined ? undefined : pictureIfReadable(png)));
    return keepError(job, error, { expected, actual });
  });
}

async function judgeSides(job: DiffJob): Promise<Verdict> {
  const { sides, options } = job;
  const [a, b] = await readSides(job);
  const areas = a.picture && b.picture && sameSize(a.picture, b.picture) && areasOf(b.picture, options);
  const pictures = { expected: a.picture, actual: b.picture, expectedPng: a.png, actualPng: b.png, ...areas };
  const drawn = { owners: b.owners, draws: b.owners && b.dump?.draws };
  const subject: Subject | undefined =
    areas && a.picture && b.picture
      ? { expected: a.picture, actual: b.picture, mask: areas.mask, ...drawn, ...SIDES }
      : undefined;
  const adjusted = subject &&
    isAdjusted(options) && { ...adjustedPair(subject, options), expectedPng: undefined, actualPng: undefined };
  const evidence = { ...pictures, ...drawn, ...adjusted };
  const measured = judge({ ...evidence, dumps: a.dump && b.dump && [a.dump, b.dump] }, options);
  const { findingViews, ...found } = subject ? await findingsOf(job, subject, measured.metrics?.meanError ?? 0) : {};
  const judged = { ...measured, ...found };

  const [onlyInA, onlyInB] = [unpaired(sides[0], sides[1]), unpaired(sides[1], sides[0])];
  const lines = [...onlyInA.map((path) => `only in A: ${path}`), ...onlyInB.map((path) => `only in B: ${path}`)];
  const statusIfAlike = onlyInA.length > 0 ? 'missing' : 'new';
  const status = judged.status === 'changed' ? 'changed' : statusIfAlike;
  const result = lines.length > 0 ? { ...judged, ...verdict(status, [...judged.reasons, ...lines]) } : judged;
  const view = result.reasons.length > 0 && keepView(job, { ...evidence, findingViews });
  const remarks = (['warnings', 'notes'] as const)
    .map((kind) => [kind, [...new Set([a, b, areas || {}].flatMap((part: Content) => part[kind] ?? []))]] as const)
    .filter(([, lines]) => lines.length > 0);
  return {
    ...result,
    ...view,
    ...Object.fromEntries(remarks),
  };
}

/** The files of `side` that `other` has nothing to hold against. */
function unpaired(side: Side, other: Side): string[] {
  if (other.source) return [];
  if (side.source) return Object.keys(other).length > 0 ? [] : [side.source];
  return (['png', 'dump'] as const).flatMap((role) => (other[role] ? [] : (side[role] ?? [])));
}

function areasOf(size: Size, options: CaseOptions): Areas {
  return readAreas(options, size, [0, 0, size.width, size.height]);
}

async function readSides({ sides, options }: DiffJob): Promise<Content[]> {
  const [bytesA, bytesB] = sides.map(({ png }) => (png === undefined ? undefined : readInput(png, 'pngBytes')));
  // Most pairs are equal files, which need not be decoded.
  const areEqual = bytesA && bytesB?.equals(bytesA) && options.regions === undefined && !isAdjusted(options);
  // Neither two copies of one broken file nor a mask that does not fit may pass.
  if (areEqual) areasOf(sizeOf(readChunks(bytesA, sides[0].png ?? '')), options);

  const contents: Content[] = [];
  for (const [index, { png = '', dump, source }] of sides.entries()) {
    const bytes = areEqual ? undefined : [bytesA, bytesB][index];
    contents.push({
      ...(bytes && { picture: decodePng(bytes, png), png: plainPng(bytes, png) }),
      ...(dump && { dump: parseDump(readInput(dump, 'recordBytes'), dump) }),
      ...(source && (await drawSide(source, optionsBeside(source, sides[1 - index].source, options)))),
    });
  }
  return contents;
}

async function drawSide(path: string, options: CaseOptions): Promise<Content> {
  const still = await openStill(path, options);
  const { rendered, dump } = await draw(still, { ...options, attribution: true });
  const { warnings, notes } = still;
  // As it would be written, since JSON has no -0.
  return {
    picture: rendered.picture,
    owners: rendered.owners ?? undefined,
    dump: JSON.parse(formatRecord(dump)),
    warnings,
    notes,
  };
}
