import { isDeepStrictEqual } from 'node:util';
import { ExitCode, InputError } from '../../core/errors.ts';
import { linkStatsOf, readHead, readInput } from '../../core/files.ts';
import { GitError } from '../../core/git.ts';
import { formatRecord } from '../../core/json.ts';
import { changeFiles, type FileChange } from '../../core/write.ts';
import type { GoldenFiles } from '../../files/golden-folder.ts';
import { dumpDifferences } from '../../game/dump/differences.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import { holdsWholeReflection } from '../../game/dump/reflection.ts';
import { type Dump, parseDump } from '../../game/dump/schema.ts';
import { RULE_NAMES, type RuleName, recordedRules, ruleOf } from '../../game/rules.ts';
import { pictureIfReadable } from '../../image/decode.ts';
import { type Picture, sameSize } from '../../image/picture.ts';
import { encodePng, readPng } from '../../image/png.ts';
import { hasLimit } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { draw } from '../../source/draw.ts';
import { identify, openStill } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import { type Evidence, judge } from '../batch/judge.ts';
import { type CaseJob, keepError, keepFrame, keepView } from '../batch/keep.ts';
import { checkStrictness, TOLERANCE_NEEDS_HARDWARE } from '../batch/strictness.ts';

interface CaptureJob {
  readonly path: string;
  readonly update: boolean;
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

interface StoredGolden {
  readonly picture: Picture | undefined;
  readonly dump: Dump | undefined;
  /** Why a file that is there could not be read. */
  readonly damage: readonly string[];
}

const UPDATED = { updated: true, exitCode: ExitCode.Done } as const;

export async function checkTask(job: CheckJob): Promise<Verdict> {
  return job.capture ? checkCapture(job, job.capture) : checkLeftover(job, job.leftover);
}

async function checkCapture(job: CheckJob, capture: CaptureJob): Promise<Verdict> {
  const { files, options } = job;
  if (capture.fault) throw new InputError(capture.fault);
  checkStrictness(options);
  const still = await openStill(capture.path, options);
  const { rendered, raster, dump: drawn } = await draw(still, options);
  if (hasLimit(options) && raster !== 'hardware') throw new InputError(TOLERANCE_NEEDS_HARDWARE);
  // Compared as written, since JSON has no -0.
  const text = formatRecord(drawn);
  const dump: Dump = JSON.parse(text);
  const golden = readGolden(files, { text, dump });
  if (golden.dump && dump.reflection && holdsWholeReflection(golden.dump) && !capture.update) {
    return checkCapture({ ...job, options: { ...options, wholeReflection: true } }, capture);
  }
  const [expected, actual] = [golden.picture, rendered.picture];
  if (golden.damage.length > 0 && !capture.update) {
    return keepError(job, new InputError([...golden.damage, '--update replaces it'].join('\n')), { expected, actual });
  }
  const pixelsAreEqual =
    !!expected && sameSize(expected, actual) && Buffer.compare(expected.pixels, actual.pixels) === 0;
  // Few cases fail, so owners are not worth asking for the first time.
  const needsOwners = expected && !pixelsAreEqual && raster === 'exact';
  const owners = needsOwners ? (await draw(still, { ...options, attribution: true })).rendered.owners : null;
  const evidence = { expected, actual, owners: owners ?? undefined, draws: dump.draws };
  const judged = judgeGolden(job, golden, evidence, dump);
  const newRules =
    judged.status === 'changed' && golden.dump ? await newRulesThatShow(capture.path, options, golden.dump, dump) : [];
  const result = { ...judged, reasons: [...newRules, ...judged.reasons], warnings: still.warnings, notes: still.notes };
  const passes = result.status === 'passed';

  const actualPng = passes ? undefined : encodePng(actual);
  const view = actualPng && keepView(job, { ...evidence, actualPng });
  if (!capture.update) {
    if (actualPng) keepFrame(job, actualPng, text);
    const owner = !passes && capture.belongsTo ? [`this golden was written for ${capture.belongsTo}`] : [];
    return { ...result, reasons: [...owner, ...result.reasons], ...view };
  }

  if (!passes) checkMayReplace(files, capture, golden.dump, dump);
  // A golden that passes within a tolerance stays as it is, or it would drift with every update.
  const isDumpStale = (!passes || pixelsAreEqual) && !capture.belongsTo && !isDeepStrictEqual(golden.dump, dump);
  const changes: FileChange[] = [
    ...(actualPng && !pixelsAreEqual ? [{ path: files.png, content: actualPng }] : []),
    ...(isDumpStale ? [{ path: files.dump, content: text }] : []),
  ];
  changeFiles([...changes, ...recordChange(files, capture)].map((change) => ({ ...change, isStored: true })));
  return { ...result, ...view, ...((changes.length > 0 || !passes) && UPDATED) };
}

function judgeGolden(
  { files, options, capture }: CheckJob,
  golden: StoredGolden,
  evidence: Evidence,
  dump: Dump,
): Verdict {
  if (golden.damage.length > 0) return verdict('changed', golden.damage);
  if (!golden.picture && !golden.dump) {
    return verdict('new', [capture?.update ? 'the golden was written' : 'there is no golden; --update writes it']);
  }
  if (golden.picture && golden.dump) return judge({ ...evidence, dumps: [golden.dump, dump] }, options);
  if (golden.picture && options.pixelsOnly) return judge(evidence, options);
  return verdict('changed', [`half of the golden is gone: ${golden.dump ? files.png : files.dump}`]);
}

/**
 * A golden of an earlier release does not record the rules that came later, and was drawn as if each had its old value.
 * Of those that now have another, this names the ones that really change the draws.
 */
async function newRulesThatShow(path: string, options: CaseOptions, old: Dump, dump: Dump): Promise<string[]> {
  if (identify(path).kind !== 'capture') return [];
  const before = recordedRules();
  const shown: RuleName[] = [];
  for (const name of RULE_NAMES.filter((each) => !(each in old.rules) && dump.rules[each] !== before[each])) {
    const other = await openStill(path, { ...options, rules: { ...options.rules, [name]: before[name] } });
    if (dumpDifferences(JSON.parse(formatRecord(dumpOf(other, null))), dump).changesFrame) shown.push(name);
  }
  if (shown.length === 0) return [];
  const changes = shown.map((name) => `${name} ${before[name]} → ${dump.rules[name]}`).join(', ');
  // Setting one rule back can move the default of another: quality=2 turns on the light discs.
  const moved = RULE_NAMES.filter((name) => {
    const { defaultIf, values } = ruleOf(name);
    return shown.some((each) => each === defaultIf?.when) && values[0] !== before[name];
  });
  const flags = [...new Set([...shown, ...moved])].map((name) => `--rule ${name}=${before[name]}`);
  return [`the rules changed: ${changes}; ${flags.join(' ')} draws as before`];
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

/** `drawn` is the text of the new dump and its value, which spares parsing a golden that has the same text. */
function readGolden(files: GoldenFiles, drawn?: { readonly text: string; readonly dump: Dump }): StoredGolden {
  const damage: string[] = [];
  const read = <Value>(path: string, parse: (path: string) => Value, kinds: readonly string[]): Value | undefined => {
    if (!linkStatsOf(path)) return undefined;
    try {
      return parse(path);
    } catch (error) {
      if (!(error instanceof InputError) || !isDamaged(path, error, kinds)) throw error;
      damage.push(error.message);
      return undefined;
    }
  };
  const readDump = (path: string): Dump => {
    const bytes = readInput(path, 'recordBytes');
    return drawn && bytes.toString() === drawn.text ? drawn.dump : parseDump(bytes, path);
  };
  return {
    picture: read(files.png, readPng, ['picture']),
    dump: read(files.dump, readDump, ['dump', 'broken']),
    damage,
  };
}

/** Only a damaged golden may be replaced: not one that Git holds elsewhere, that is closed to the user, or that is no golden. */
function isDamaged(path: string, error: InputError, kinds: readonly string[]): boolean {
  if (error instanceof GitError) return false;
  // This throws for a file that cannot be opened at all.
  readHead(path);
  return kinds.includes(identify(path).kind);
}

function checkLeftover(job: CheckJob, { capture, isGone, droppedFrom, prune }: Partial<LeftoverJob> = {}): Verdict {
  const { files } = job;
  const view = keepView(job, { expected: pictureIfReadable(files.png) });
  if (!isGone) {
    const cause = capture
      ? `its capture was ${capture}, which is not there, and lies outside the folders of this run`
      : 'the golden has no capture here, and does not record whose it is';
    const reason = `${cause}. Run --update with its capture, or delete the golden by hand`;
    return { ...verdict('missing', [reason]), ...view };
  }
  const cause = droppedFrom ? `${droppedFrom} no longer lists it` : `its capture ${capture} is gone`;
  if (!prune)
    return {
      ...verdict('missing', [`${cause}; --update --prune deletes the golden`]),
      ...view,
    };
  changeFiles(Object.values(files).map((path) => ({ path, content: null })));
  return {
    ...verdict('missing', [`${cause}, and the golden was deleted`]),
    ...view,
    ...UPDATED,
  };
}
