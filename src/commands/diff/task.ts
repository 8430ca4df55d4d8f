import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import type { FramePairing } from '../../frame/diff/by-geometry/pair-frames.ts';
import { isRecorded, partToCompare } from '../../frame/recorded.ts';
import { type Dump, parseDump } from '../../game/dump/schema.ts';
import { decodePair, decodePicture, pictureIfReadable, plainPng } from '../../image/decode.ts';
import { checkPicture } from '../../image/headers.ts';
import { joinMasks, type Mask } from '../../image/mask.ts';
import { type Picture, type Size, sameSize } from '../../image/picture.ts';
import { hasLimit } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { draw } from '../../source/draw.ts';
import { identify, openStill, optionsBeside, type StillSource } from '../../source/kinds.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';
import { type Areas, readAreas } from '../../source/screenshot.ts';
import { adjustedPair, findingsOf, type Subject } from '../batch/findings.ts';
import { judge, pixelText } from '../batch/judge.ts';
import { type CaseJob, keepError, keepView } from '../batch/keep.ts';
import { drawRecorded, pairingLines, withHud } from '../batch/recorded.ts';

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
  /** Of a recorded frame that is held to one of ours. */
  readonly recorded?: {
    readonly pairing: FramePairing;
    readonly hudMask: Mask | undefined;
    readonly coverage: Coverage;
  };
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
  const recorded = a.recorded ?? b.recorded;
  const areas =
    a.picture && b.picture && sameSize(a.picture, b.picture) && areasOf(b.picture, options, recorded?.hudMask);
  const pictures = { expected: a.picture, actual: b.picture, expectedPng: a.png, actualPng: b.png, ...areas };
  // Only our own frame has names, and its owners serve both pictures if those are of one size.
  const named = b.recorded && areas ? a : b;
  const drawn = { owners: named.owners, draws: named.owners && named.dump?.draws };
  const subject: Subject | undefined =
    areas && a.picture && b.picture
      ? { expected: a.picture, actual: b.picture, mask: areas.mask, ...drawn, ...SIDES }
      : undefined;
  const adjusted = subject &&
    isAdjusted(options) && { ...adjustedPair(subject, options), expectedPng: undefined, actualPng: undefined };
  const evidence = { ...pictures, ...drawn, ...adjusted };
  const measured = judge({ ...evidence, dumps: a.dump && b.dump && [a.dump, b.dump] }, options);
  const hasPictures = sides.every(({ png, source }) => png ?? source);
  if (measured.status === 'passed' && !hasPictures && a.dump && b.dump) refuseUnjudgedPixels([a.dump, b.dump], options);
  // With a recording the draws say why the pictures differ, and nothing need be inferred from pixels.
  const wantsFindings = subject && !recorded;
  const { findingViews, ...found } = wantsFindings
    ? await findingsOf(job, subject, measured.metrics?.meanError ?? 0)
    : {};
  const judged = { ...measured, ...found, ...(recorded && judgeDraws(recorded, measured, options)) };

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

/** For a case that would pass with no pictures, of which a dump holds only a hash, or nothing. */
function refuseUnjudgedPixels(dumps: readonly Dump[], { pixelsOnly }: CaseOptions): void {
  const [a, b] = dumps.map(({ targets }) => targets?.color);
  if (a && b && a !== b) {
    throw new InputError(
      'the hashes of the pictures differ, and a limit or a mask cannot be applied to a hash; give the PNGs',
    );
  }
  if (pixelsOnly && !(a && b)) {
    throw new InputError(
      '--pixels-only has nothing to judge: a dump that was written with --no-image says nothing of pixels',
    );
  }
}

/** The draws decide. Rounding and 16-bit textures change pixels too, so those count only where an option says so. */
function judgeDraws(
  { pairing, coverage }: NonNullable<Content['recorded']>,
  pixels: Verdict,
  options: CaseOptions,
): Verdict {
  const { drawDifferences, hud } = pairing;
  const pixelsCount = options.strict || options.pixelsOnly || hasLimit(options);
  const fails = (drawDifferences.length > 0 && !options.pixelsOnly) || (pixelsCount && pixels.status === 'changed');
  const { metrics } = pixels;
  const pixelLines = metrics && !pixelsCount ? [pixelText(metrics)] : pixels.reasons;
  const reasons = [...pairingLines(pairing), ...(metrics?.differing === 0 ? ['no pixel differs'] : pixelLines)];
  return { ...verdict(fails ? 'changed' : 'passed', reasons), drawDifferences, hud, coverage };
}

/** The files of `side` that `other` has nothing to hold against. */
function unpaired(side: Side, other: Side): string[] {
  if (other.source) return [];
  if (side.source) return Object.keys(other).length > 0 ? [] : [side.source];
  return (['png', 'dump'] as const).flatMap((role) => (other[role] ? [] : (side[role] ?? [])));
}

function areasOf(size: Size, options: CaseOptions, hudMask?: Mask): Areas {
  return withHud(readAreas(options, size, [0, 0, size.width, size.height]), hudMask);
}

async function readSides({ sides, options }: DiffJob): Promise<Content[]> {
  const pictures = readPictures(sides, options);
  const stills: (StillSource | undefined)[] = [];
  // A recording may take minutes to read, so a fault of the other side is found first.
  for (const index of sides[0].source && identify(sides[0].source).kind === 'recording' ? [1, 0] : [0, 1]) {
    const { source } = sides[index];
    if (source) stills[index] = await openStill(source, optionsBeside(source, sides[1 - index].source, options));
  }
  const [a, b] = stills;
  if (a && b && isRecorded(b)) return drawWithRecording(a, b, options);
  if (a && b && isRecorded(a)) return (await drawWithRecording(b, a, options)).reverse();

  const contents: Content[] = [];
  for (const [index, { dump }] of sides.entries()) {
    const still = stills[index];
    contents.push({
      ...pictures[index],
      ...(dump && { dump: parseDump(readInput(dump, 'recordBytes'), dump) }),
      ...(still && (await drawSide(still, options))),
    });
  }
  const isMixed = contents.filter(({ dump }) => dump && 'recording' in dump.environment).length === 1;
  if (!isMixed || !contents.every(({ dump }) => dump)) return contents;
  const warning =
    'a dump holds no geometry, so its draws cannot be paired with recorded ones; give two bundles, or a bundle and a recording';
  return contents.map((content) => ({ ...content, warnings: [...(content.warnings ?? []), warning] }));
}

/** Most pairs are equal files, which give no pictures, since they need not be decoded. */
function readPictures(sides: DiffJob['sides'], options: CaseOptions): (Content | undefined)[] {
  const files = sides.map(({ png }) =>
    png === undefined ? undefined : { path: png, bytes: readInput(png, 'pngBytes') },
  );
  const [a, b] = files;
  if (a && b?.bytes.equals(a.bytes) && options.regions === undefined && !isAdjusted(options)) {
    // Neither two copies of one broken file nor a mask that does not fit may pass.
    areasOf(checkPicture(a.bytes, a.path), options);
    return [];
  }
  const pictures = a && b ? decodePair(a, b) : files.map((file) => file && decodePicture(file.bytes, file.path));
  return files.map((file, index) => file && { picture: pictures[index], png: plainPng(file.bytes, file.path) });
}

/** A recording's draws have no names, and need not be grouped as ours are, so its dump is not compared. */
async function drawWithRecording(ours: StillSource, recorded: StillSource, options: CaseOptions): Promise<Content[]> {
  const pairing = (await import('../../frame/diff/by-geometry/pair-frames.ts')).pairFrames(ours, recorded);
  const device = { ...options, raster: options.raster ?? ours.raster };
  const { picture, mask, notes } = await drawRecorded(
    recorded,
    partToCompare(recorded, ours.frame),
    device,
    pairing.hud,
  );
  const { width, height } = ours.frame;
  const masksOurHud = pairing.ourHud.length > 0 && sameSize(ours.frame, picture);
  const ourMask = masksOurHud
    ? (await drawRecorded(ours, [0, 0, width, height], device, pairing.ourHud)).mask
    : undefined;
  const hud = [...pairing.ourHud.map((each) => ({ ...each, part: `${each.part} of A` })), ...pairing.hud];
  const roles = isRecorded(ours) ? ['both frames are recorded: A is called ours, and B the recording'] : [];
  return [
    await drawSide(ours, options),
    {
      picture,
      recorded: { pairing: { ...pairing, hud }, hudMask: joinMasks(mask, ourMask), coverage: recorded.facts.coverage },
      warnings: recorded.warnings,
      notes: [...recorded.notes, ...notes, ...roles],
    },
  ];
}

async function drawSide(still: StillSource, options: CaseOptions): Promise<Content> {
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
