import { isDeepStrictEqual } from 'node:util';
import { type Comparison, compareSides } from '../../comparison/comparison.ts';
import { checkStrictness, POLICIES, TOLERANCE_NEEDS_HARDWARE } from '../../comparison/policy.ts';
import type { Reason } from '../../comparison/reasons.ts';
import { type DrawnSide, drawnSide, type Side } from '../../comparison/side.ts';
import { type Verdict, verdictOf } from '../../comparison/verdict.ts';
import { ExitCode, InputError } from '../../core/errors.ts';
import { linkStatsOf, readInput } from '../../core/files.ts';
import { asWritten, formatRecord } from '../../core/json.ts';
import { changeFiles, type FileChange } from '../../core/write.ts';
import type { GoldenFiles } from '../../files/golden-folder.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import { holdsWholeReflection } from '../../game/dump/reflection.ts';
import type { Dump } from '../../game/dump/schema.ts';
import { pictureIfReadable } from '../../image/decode.ts';
import { samePixels } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { hasLimit } from '../../image/tolerance.ts';
import { outcomeOf } from '../../report/results.ts';
import type { CaseOutcome } from '../../report/results-schema.ts';
import { type Input, loadInput, type Still } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { type CaseJob, keepComparison, keepError, keepFrame, keepView } from '../batch/keep.ts';
import { readGolden, type StoredGolden, seemsToHoldWholeReflection, showsFrame, withInputHash } from './golden.ts';
import { traceChange } from './root-causes.ts';

interface CaptureJob {
  readonly path: string;
  /** The case is a view of its options, and `path` is its suite. */
  readonly isView?: boolean;
  readonly update: boolean;
  /** With it, only a golden whose every cause one of these names is updated. */
  readonly accept?: readonly string[];
  /** Why the case cannot be judged at all. */
  readonly fault?: string;
  /** The text of the file that ties the golden to this capture. */
  readonly record?: string;
  /** As in `PairedCase`. */
  readonly belongsTo?: string;
  readonly rival?: string;
}

interface LeftoverJob {
  /** The capture that it records, if any. */
  readonly capture: string | undefined;
  /** That capture is known to be gone, and not just out of this run's sight. */
  readonly isGone: boolean;
  /** The suite that no longer lists it, where that is how it is gone. */
  readonly droppedFrom?: string;
  readonly prune: boolean;
}

/** A case, or a golden that has none. */
export interface CheckJob extends CaseJob {
  readonly files: GoldenFiles;
  readonly capture?: CaptureJob;
  readonly leftover?: LeftoverJob;
}

const UPDATED = { updated: true, exitCode: ExitCode.Done } as const;

export async function checkTask(job: CheckJob): Promise<CaseOutcome> {
  return job.capture ? checkCapture(job, job.capture) : checkLeftover(job, job.leftover);
}

async function checkCapture(job: CheckJob, capture: CaptureJob): Promise<CaseOutcome> {
  const { files, options } = job;
  if (capture.fault) throw new InputError(capture.fault);
  checkStrictness(options);
  const input = await loadInput(capture.isView ? undefined : capture.path);
  const { still, undrawn, golden } = await openBesideGolden(input, job, capture.update);
  const raster = options.raster ?? still.raster ?? 'exact';
  if (hasLimit(options) && raster !== 'hardware') throw new InputError(TOLERANCE_NEEDS_HARDWARE);
  // Whoever names an adapter wants to know what that one draws.
  const mustDraw = options.alwaysDraw || options.adapter !== undefined || raster !== 'exact';
  const { warnings, notes } = still;
  const { picture, dump, attribution } =
    !mustDraw && golden.picture && golden.dump && showsFrame(golden, undrawn)
      ? {
          picture: golden.picture,
          dump: golden.isCurrent ? golden.dump : { ...undrawn, targets: golden.dump.targets },
          attribution: undefined,
        }
      : await drawBeside(golden, still, options);
  if (golden.damage.length > 0 && (!capture.update || capture.accept)) {
    const error = new InputError(
      [...golden.damage, `--update ${capture.accept ? 'without --accept ' : ''}replaces it`].join('\n'),
    );
    return keepError(job, error, { expected: golden.picture, actual: picture });
  }
  const expected: Side = { origin: 'golden', picture: golden.picture, dump: golden.dump };
  const actual: Side = { origin: 'render', picture, dump, attribution, warnings, notes };
  const fault = faultOf(job, golden);
  const comparison: Comparison = fault
    ? { expected, actual, policy: POLICIES.check }
    : await compareSides({ expected, actual }, POLICIES.check, options);
  const { status, reasons } = fault ?? verdictOf(comparison, options);
  const passes = status === 'passed';
  const { accept } = capture;
  const { causes: rootCauses, reasons: ofRules } =
    status === 'changed' && !fault && golden.dump
      ? await traceChange({ input, options, still, dump, golden: { ...golden, dump: golden.dump }, accept })
      : { causes: [], reasons: [] };
  const isAccepted = !accept || (rootCauses.length > 0 && rootCauses.every(({ acceptedBy }) => acceptedBy));
  const firstReasons: Reason[] = [
    ...(!passes && capture.belongsTo ? [{ code: 'others-golden', detail: capture.belongsTo } as const] : []),
    ...ofRules,
  ];
  const png = passes ? undefined : encodePng(picture);
  const verdict = { status, reasons: [...firstReasons, ...reasons] };
  const outcome = {
    ...keepComparison(job, { ...comparison, actual: { ...actual, png } }, verdict, { isShown: !passes }),
    ...(rootCauses.length > 0 && { rootCauses }),
  };
  if (!capture.update || !isAccepted) {
    if (png) keepFrame(job, png, formatRecord(dump));
    return outcome;
  }

  if (!passes) checkMayReplace(files, capture, golden.dump, dump);
  const pixelsAreEqual = golden.picture !== undefined && samePixels(golden.picture, picture);
  // A golden that passes within a tolerance stays as it is, or it would drift with every update.
  const stored = withInputHash(dump);
  const isDumpStale =
    (!passes || pixelsAreEqual) &&
    !capture.belongsTo &&
    !isDeepStrictEqual(asWritten(golden.dump ?? null), asWritten(golden.dump?.targets?.input ? stored : dump));
  const changes: FileChange[] = [
    ...(png && !pixelsAreEqual ? [{ path: files.png, content: png }] : []),
    ...(isDumpStale ? [{ path: files.dump, content: formatRecord(stored) }] : []),
  ];
  changeFiles([...changes, ...recordChange(files, capture)].map((change) => ({ ...change, isStored: true })));
  return { ...outcome, ...((changes.length > 0 || !passes) && UPDATED) };
}

/** A golden that holds the whole reflection, as those of 0.2.0 do, is held to the whole one until it is updated. */
async function openBesideGolden(
  input: Input,
  { files, options }: CheckJob,
  update: boolean,
): Promise<{ still: Still; undrawn: Dump; golden: StoredGolden }> {
  const open = (isWhole: boolean): Promise<Still> =>
    input.still(isWhole ? { ...options, wholeReflection: true } : options);
  const guess = !update && seemsToHoldWholeReflection(files);
  const still = await open(guess);
  const undrawn = dumpOf(still, null);
  const golden = readGolden(files, undrawn);
  if (update || !golden.dump || holdsWholeReflection(golden.dump) === guess) return { still, undrawn, golden };
  const other = await open(!guess);
  return { still: other, undrawn: dumpOf(other, null), golden: { ...golden, isCurrent: false } };
}

/** Each pixel's draw is found only where the pixels are likely to differ, or turn out to. */
async function drawBeside(
  { picture, isCurrent }: StoredGolden,
  still: Still,
  options: CaseOptions,
): Promise<DrawnSide> {
  const side = await drawnSide('render', still, { ...options, attribution: picture !== undefined && !isCurrent });
  const lacksOwners = picture && !side.attribution && side.dump.targets?.raster === 'exact';
  return lacksOwners && !samePixels(picture, side.picture) ? drawnSide('render', still, options) : side;
}

/** The verdict on a golden that cannot be compared. */
function faultOf({ files, options, capture }: CheckJob, { picture, dump, damage }: StoredGolden): Verdict | undefined {
  if (damage.length > 0)
    return { status: 'changed', reasons: damage.map((detail) => ({ code: 'damaged-golden', detail })) };
  const ifNew = capture?.accept ? 'not-accepted' : capture?.update ? 'golden-written' : 'no-golden';
  if (!picture && !dump) return { status: 'new', reasons: [{ code: ifNew }] };
  if (picture && (dump || options.pixelsOnly)) return undefined;
  return { status: 'changed', reasons: [{ code: 'half-golden', detail: dump ? files.png : files.dump }] };
}

function checkMayReplace(
  files: GoldenFiles,
  { path, belongsTo, rival }: CaptureJob,
  old: Dump | undefined,
  dump: Dump,
): void {
  if (belongsTo) {
    throw new InputError(
      `${files.png} belongs to ${belongsTo}. Give this case another name, or delete ${files.owner} to hand the golden over`,
    );
  }
  const poseOf = ({ camera: { eye, forward } }: Dump): unknown => [eye, forward];
  if (rival && old && !isDeepStrictEqual(poseOf(old), poseOf(dump))) {
    throw new InputError(
      `${files.png} shows another camera than ${path}, and may be the golden of ${rival}. Update that capture by itself first, or delete the golden`,
    );
  }
}

function recordChange({ owner: path }: GoldenFiles, { record }: CaptureJob): FileChange[] {
  if (record === undefined) return [];
  const old = linkStatsOf(path) && readInput(path, 'jsonBytes').toString().replaceAll('\r\n', '\n');
  return old === record ? [] : [{ path, content: record }];
}

function checkLeftover(job: CheckJob, { capture, isGone, droppedFrom, prune }: Partial<LeftoverJob> = {}): CaseOutcome {
  const view = keepView(job, { expected: pictureIfReadable(job.files.png) });
  const missing = (detail: string): CaseOutcome => ({
    ...outcomeOf({ status: 'missing', reasons: [{ code: 'no-case', detail }] }),
    ...view,
  });
  if (!isGone) {
    const cause = capture
      ? `it was written for ${capture}, which is not there, and this run cannot tell whether that was only moved`
      : 'the golden has no capture here, and does not record whose it is';
    return missing(`${cause}. Run --update with its case, or delete the golden by hand`);
  }
  const cause = droppedFrom ? `${droppedFrom} no longer lists it` : `its capture ${capture} is gone`;
  if (!prune) return missing(`${cause}; --update --prune deletes the golden`);
  changeFiles(Object.values(job.files).map((path) => ({ path, content: null })));
  return { ...missing(`${cause}, and the golden was deleted`), ...UPDATED };
}
