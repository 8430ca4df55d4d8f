/** What got better and worse since an earlier run. */

import { foldName } from '../core/file-names.ts';
import { type Cause, GROUPINGS } from '../explain/causes.ts';
import { outcomeOf } from './results.ts';
import type { CaseBaseline, CaseResult, CauseChange, Results } from './results-schema.ts';
import { resultsOf } from './summaries.ts';
import { CAUSES_KEPT } from './terms.ts';

export interface Baseline {
  readonly results: Results;
  /** A mean error that moves by no more than this is the same. */
  readonly margin: number;
  readonly failOnWorse: boolean;
  /** The cases of the whole batch. Any other that the baseline has is gone. */
  readonly names: readonly string[];
}

export function withBaseline(results: Results, baseline: Baseline): Results {
  const measured = baseline.results.cases.filter((each) => measuredError(each) !== undefined);
  const earlier = new Map(measured.map((each) => [foldName(each.name), each]));
  const cases = results.cases.map((result) => judged(result, earlier.get(foldName(result.name)), baseline));
  const present = new Set(baseline.names.map(foldName));
  const gone = measured.map(({ name }) => name).filter((name) => !present.has(foldName(name)));
  return resultsOf({ ...results, cases, gone });
}

/** `diff` never decodes equal files, so they pass without metrics. */
export function measuredError({ metrics, status }: CaseResult): number | undefined {
  return metrics?.meanError ?? (status === 'passed' ? 0 : undefined);
}

function judged(now: CaseResult, then: CaseResult | undefined, { margin, failOnWorse }: Baseline): CaseResult {
  const [meanError, before] = [measuredError(now), then && measuredError(then)];
  if (meanError === undefined) return now;
  if (!then || before === undefined) return { ...now, baseline: { trend: 'new', causes: [] } };
  const change = meanError - before;
  const trend = Math.abs(change) <= margin ? 'same' : change > 0 ? 'worse' : 'better';
  const caveats = [
    now.metrics &&
      then.metrics &&
      now.metrics.pixels !== then.metrics.pixels &&
      'over other pixels, as under another mask',
    now.candidate?.reference !== then.candidate?.reference && 'between other pictures, as with or without --candidate',
  ].flatMap((doubt) => (doubt ? `the baseline was measured ${doubt}` : []));
  const doubts = caveats.map((caveat) => `${now.name}: ${caveat}`);
  const causes = causeChanges(now, then);
  const baseline: CaseBaseline = { trend, meanError: before, change, ...(caveats.length > 0 && { caveats }), causes };
  const result = { ...now, baseline, ...(doubts.length > 0 && { warnings: [...(now.warnings ?? []), ...doubts] }) };
  if (trend !== 'worse' || !failOnWorse) return result;
  const reasons = [{ code: 'worse', figures: { change } } as const, ...now.reasonCodes];
  return { ...result, ...outcomeOf({ status: 'changed', reasons }) };
}

/**
 * Results keep only the largest causes, so one that a list lacks may have been as large as the last that it has. The
 * change that is given is then the least that it can be.
 */
function causeChanges(now: CaseResult, then: CaseResult): CauseChange[] {
  if (!now.causes || !then.causes) return [];
  const changes = GROUPINGS.flatMap((grouping) => {
    const [after, before] = [now, then].map(({ causes, metrics }) => {
      const list = causes?.[grouping] ?? [];
      const levelsOf = (cause: Cause | undefined): number => (cause?.error ?? 0) / (3 * (metrics?.pixels || 1));
      const ceiling = list.length < CAUSES_KEPT ? 0 : levelsOf(list.at(-1));
      return { levels: new Map(list.map((cause) => [cause.name, levelsOf(cause)])), ceiling };
    });
    return [...new Set([...after.levels.keys(), ...before.levels.keys()])].map((name) => {
      const known = after.levels.get(name) ?? before.levels.get(name) ?? 0;
      const [levels, old] = [after, before].map(({ levels, ceiling }) => levels.get(name) ?? Math.min(known, ceiling));
      return { grouping, name, change: levels - old };
    });
  });
  return changes.filter(({ change }) => change !== 0).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
}
