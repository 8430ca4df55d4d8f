import { remember } from '../core/collections.ts';
import type { Coverage } from '../core/coverage.ts';
import { ExitCode, type Failure } from '../core/errors.ts';
import { countText, numberText, percentText, signedText } from '../core/wording.ts';
import type { Causes } from '../explain/causes.ts';
import type { Finding, SharedFinding } from '../explain/findings.ts';
import type { PhaseFit } from '../explain/phase-fit.ts';
import type { RuleValue } from '../explain/recorded-rules.ts';
import type { ObjectDifference } from '../frame/diff/by-geometry/differences.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import type { Metrics } from '../image/metrics.ts';
import type { RegionMeans } from '../image/regions.ts';

export const RESULTS_SCHEMA = 'fparkan-results-v1';

/** The file with a case's pictures, from the report's folder. It is named by a hash of its content. */
export const VIEW_PATH = /^views\/[0-9a-f]{16}\.js$/;

/** A mask that a finding wrote, from the report's folder. */
export const MASK_PATH = /^masks\/[0-9a-f]{16}\.png$/;

/** Of each grouping, in a case's own result. The batch's sums are of all. */
export const CAUSES_KEPT = 10;

export const JOBS = ['check', 'compare', 'diff'] as const;
export type Job = (typeof JOBS)[number];

/**
 * Worst first. `new` has no golden and `missing` is a golden with no capture. `measured` is a comparison that was
 * given no limit to pass.
 */
export const STATUSES = ['error', 'changed', 'missing', 'new', 'measured', 'passed'] as const;
export type Status = (typeof STATUSES)[number];

/** What each job calls the expected and the actual side. */
export const SIDES: Readonly<Record<Job, readonly [string, string]>> = {
  check: ['golden', 'render'],
  compare: ['screenshot', 'render'],
  diff: ['A', 'B'],
};

/** The error under one value of each rule that `--try` names. */
export interface RuleTrial {
  readonly rules: Readonly<Record<string, string>>;
  /** Over a batch, the mean of the frames' mean errors. */
  readonly meanError: number;
  /** Over a batch, the frames that it fits best, of those in which the rules make a difference. */
  readonly bestIn?: number;
}

export const TRENDS = ['worse', 'better', 'same', 'new'] as const;
export type Trend = (typeof TRENDS)[number];

/** How much more of the mean error lies on one pass, material or object than in the baseline, in levels. */
export interface CauseChange {
  readonly grouping: keyof Causes;
  readonly name: string;
  readonly change: number;
}

/** A case beside itself in `--baseline`. It is `new` if that run did not measure it. */
export interface CaseBaseline {
  readonly trend: Trend;
  /** In the baseline. */
  readonly meanError?: number;
  /** Now less then: above 0 it got worse. */
  readonly change?: number;
  /** The largest changes, either way, first. */
  readonly causes: readonly CauseChange[];
}

export interface BatchBaseline {
  readonly counts: Readonly<Record<Trend, number>>;
  /** Means over the cases that both runs measured. */
  readonly change: number;
  readonly causes: readonly CauseChange[];
  /** Cases that the baseline measured and this run does not have. */
  readonly gone?: readonly string[];
}

/** With `--candidate`, a case's own `metrics`, `causes` and `findings` are of the candidate against its reference. */
export interface CandidateResult {
  readonly path: string;
  /** Our render is the reference where there is no screenshot. */
  readonly reference: 'screenshot' | 'render';
  /** The candidate against our render. */
  readonly againstRender: Metrics;
  /** Our render against the screenshot. */
  readonly renderAgainstScreenshot?: Metrics;
  /** The candidate against the screenshot as it is, where the case's own metrics are of an adjusted pair. */
  readonly unadjusted?: Metrics;
}

export interface CaseResult {
  /** Unique in its batch, with `/` between folders. */
  readonly name: string;
  readonly status: Status;
  readonly exitCode: ExitCode;
  /** A few lines, the root cause first. */
  readonly reasons: readonly string[];
  /** The golden was written or removed, so the case does not fail. */
  readonly updated?: boolean;
  /** Absent where the pictures are equal files, or cannot be laid over each other. */
  readonly metrics?: Metrics;
  /** The largest few of each grouping. */
  readonly causes?: Causes;
  /** Why the pictures differ. Empty for equal pictures. */
  readonly findings?: readonly Finding[];
  /** Best first. */
  readonly trials?: readonly RuleTrial[];
  readonly candidate?: CandidateResult;
  readonly baseline?: CaseBaseline;
  readonly regions?: readonly RegionMeans[];
  readonly fit?: PhaseFit;
  readonly coverage?: Coverage;
  readonly warnings?: readonly string[];
  /** Such as what was taken from the install. */
  readonly notes?: readonly string[];
  /** The first differences between the dumps, one a line. */
  readonly differences?: readonly string[];
  /** Of a comparison with a recording. */
  readonly drawDifferences?: FramePairing['drawDifferences'];
  /** The recording's draws that belong to the game's interface, and are not compared. */
  readonly hud?: FramePairing['hud'];
  /** The values of rules that the recording shows. */
  readonly ruleValues?: readonly RuleValue[];
  /** The file with its pictures for the HTML report, relative to the report's folder. */
  readonly view?: string;
}

export type Verdict = Omit<CaseResult, 'name'>;

/** Share `index` of `count`, from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface Results {
  readonly schema: typeof RESULTS_SCHEMA;
  readonly job: Job;
  /** A hash of the names and options of the whole batch, which its shards have in common. */
  readonly batch: string;
  readonly shard: Shard | null;
  /** In a shard: a hash of each kind of file that the whole batch reads. */
  readonly inputs?: Readonly<Record<string, string>>;
  readonly exitCode: ExitCode;
  readonly counts: Readonly<Record<Status, number>>;
  /** Over all cases. */
  readonly causes?: Causes;
  /** What most frames share, largest first. */
  readonly findings?: readonly SharedFinding[];
  /** Best first. */
  readonly trials?: readonly RuleTrial[];
  readonly baseline?: BatchBaseline;
  /** Files that were found among the inputs and are no case. */
  readonly passedOver?: readonly string[];
  /** Goldens whose captures this run did not ask for. */
  readonly unjudged?: readonly string[];
  /** Of the run as a whole. */
  readonly warnings?: readonly string[];
  /** Worst first. */
  readonly cases: readonly CaseResult[];
}

/** What a case calls its expected and its actual picture. */
export function sidesOf(job: Job, { candidate }: Pick<CaseResult, 'candidate'>): readonly [string, string] {
  if (!candidate) return SIDES[job];
  return [SIDES.compare[candidate.reference === 'screenshot' ? 0 : 1], 'candidate'];
}

export function verdict(status: Status, reasons: readonly string[]): Verdict {
  const isGood = status === 'passed' || status === 'measured';
  return { status, exitCode: isGood ? ExitCode.Done : ExitCode.Differences, reasons };
}

export function errorCase(name: string, { message, exitCode }: Failure): CaseResult {
  return { name, status: 'error', exitCode, reasons: message.trim().split(/\r?\n/) };
}

/** `check, shard 1/4: 12 cases, 2 changed, 10 passed` */
export function headline({ job, shard, counts, cases, passedOver = [], unjudged = [] }: Results): string {
  const updated = cases.filter((each) => each.updated).length;
  const parts = STATUSES.filter((status) => counts[status] > 0).map((status) =>
    status === 'error' ? countText(counts.error, 'error') : `${counts[status]} ${status}`,
  );
  const title = shard ? `${job}, shard ${shard.index}/${shard.count}` : job;
  const tally = [countText(cases.length, 'case'), ...parts].join(', ');
  const besides = [
    updated > 0 && `${countText(updated, 'golden')} updated`,
    unjudged.length > 0 && `${countText(unjudged.length, 'golden')} not asked for`,
    passedOver.length > 0 && `${countText(passedOver.length, 'file')} passed over`,
  ];
  return [`${title}: ${tally}`, ...besides.filter(Boolean)].join('; ');
}

/** Labels and values, as every report shows them. */
export function metricRows(metrics: Metrics): [label: string, value: string][] {
  return [
    ['mean error', numberText(metrics.meanError)],
    ['by channel', metrics.meanErrorRgb.map(numberText).join(' ')],
    ['bias', metrics.biasRgb.map(signedText).join(' ')],
    ['PSNR', metrics.psnr === null ? '∞' : `${metrics.psnr.toFixed(1)} dB`],
    ['largest', String(metrics.largest)],
    ['changed', percentText(metrics.changed / metrics.pixels)],
  ];
}

/** Draw differences with the same words. It has no objects where it concerns the frame as a whole. */
export interface DifferenceGroup extends Omit<ObjectDifference, 'object'> {
  readonly objects: string[];
}

/** One cause, such as a filter, can differ in every object. Within a kind, what concerns most comes first. */
export function groupDifferences(differences: readonly ObjectDifference[]): DifferenceGroup[] {
  const groups = new Map<string, DifferenceGroup>();
  for (const { object, kind, text } of differences) {
    const { objects } = remember(groups, `${kind} ${text}`, () => ({ kind, text, objects: [] }));
    if (object !== null) objects.push(object);
  }
  const kinds = [...new Set(differences.map(({ kind }) => kind))];
  const reachOf = ({ objects }: DifferenceGroup): number => objects.length || differences.length;
  return [...groups.values()].sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || reachOf(b) - reachOf(a));
}

/** A golden that passed without a note says nothing; a comparison is worth reading whatever its verdict. */
export function notableCases({ job, cases }: Results): CaseResult[] {
  return cases.filter(
    ({ status, reasons, baseline }) =>
      job === 'compare' || status !== 'passed' || reasons.length > 0 || baseline?.trend === 'better',
  );
}
