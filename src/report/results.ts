import { reasonText, STATUSES } from '../comparison/reasons.ts';
import type { Verdict } from '../comparison/verdict.ts';
import { remember } from '../core/collections.ts';
import { ExitCode, type Failure } from '../core/errors.ts';
import { countText, numberText, percentText, signedText } from '../core/wording.ts';
import type { ObjectDifference } from '../frame/diff/by-geometry/differences.ts';
import type { Metrics } from '../image/metrics.ts';
import type { CaseOutcome, CaseResult, Results } from './results-schema.ts';
import type { Job } from './terms.ts';

/** What each job calls the expected and the actual side. */
export const SIDES: Readonly<Record<Job, readonly [string, string]>> = {
  check: ['golden', 'render'],
  compare: ['screenshot', 'render'],
  diff: ['A', 'B'],
};

/** What a case calls its expected and its actual picture. */
export function sidesOf(job: Job, { candidate }: Pick<CaseResult, 'candidate'>): readonly [string, string] {
  if (!candidate) return SIDES[job];
  return [SIDES.compare[candidate.reference === 'screenshot' ? 0 : 1], 'candidate'];
}

/** The only place where a reason becomes text. */
export function outcomeOf({ status, reasons }: Verdict): CaseOutcome {
  const isGood = status === 'passed' || status === 'measured';
  const exitCode = isGood ? ExitCode.Done : ExitCode.Differences;
  return { status, exitCode, reasons: reasons.map(reasonText), reasonCodes: reasons };
}

export function errorCase(name: string, { message, exitCode }: Failure): CaseResult {
  const code = (
    { [ExitCode.BadInput]: 'bad-input', [ExitCode.DeviceFailed]: 'device-failed', [ExitCode.Bug]: 'bug' } as const
  )[exitCode];
  const lines = message.trim().split(/\r?\n/);
  return { name, ...outcomeOf({ status: 'error', reasons: lines.map((detail) => ({ code, detail })) }), exitCode };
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

/**
 * A golden that passed without a note says nothing, and beside a list of edits its note only repeats one. A comparison is
 * worth reading whatever its verdict.
 */
export function notableCases({ job, cases, rootCauses = [] }: Results): CaseResult[] {
  const showsNotes = !rootCauses.some(({ accept }) => accept);
  return cases.filter(
    ({ status, reasons, baseline }) =>
      job === 'compare' || status !== 'passed' || (showsNotes && reasons.length > 0) || baseline?.trend === 'better',
  );
}
