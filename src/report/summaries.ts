/** What a batch says as a whole. All of it follows from the cases, so joined shards give what one run does. */

import { commonText, STATUSES, type Status } from '../comparison/reasons.ts';
import type { RootCause } from '../comparison/root-causes.ts';
import { byCodeUnits, byName, groupBy, remember, sumOf } from '../core/collections.ts';
import { worstOf } from '../core/errors.ts';
import { listText } from '../core/wording.ts';
import { largestCauses } from '../explain/causes.ts';
import { type Finding, isRemediable, type SharedFinding } from '../explain/findings.ts';
import type { BatchBaseline, CaseResult, CauseChange, Results, RuleTrial, SharedRootCause } from './results-schema.ts';
import { RESULTS_SCHEMA, TRENDS, type Trend } from './terms.ts';

/** In a remedy, numbers this near to each other are the same. */
const ALIKE = { share: 0.02, besides: 0.02 };
const CHANGES_KEPT = 30;
const CAUSES_SHOWN = 30;

interface ResultParts
  extends Omit<Results, 'schema' | 'exitCode' | 'counts' | 'rootCauses' | 'findings' | 'trials' | 'baseline'> {
  /** As in `BatchBaseline`. */
  readonly gone?: readonly string[];
}

export function resultsOf(parts: ResultParts): Results {
  const { job, batch, shard, inputs, accept, causes, passedOver, unjudged, cases } = parts;
  // Sums of fractions depend on their order, and the order in which cases finish must not show.
  const inOrder = cases.toSorted(byName);
  const [findings, trials] = [sharedFindings(inOrder), summedTrials(inOrder)];
  const baseline = summedBaseline(inOrder, parts.gone ?? []);
  const rootCauses = sharedRootCauses(inOrder);
  // A name that fits nothing in one shard may well fit in another.
  const warnings = [...new Set([...(parts.warnings ?? []), ...(shard ? [] : idleNameWarnings(accept, rootCauses))])];
  const lists = Object.entries({ findings, trials, passedOver, unjudged, warnings }).filter(([, list]) => list?.length);
  const countOf = (status: Status): [Status, number] => [status, cases.filter((each) => each.status === status).length];
  return {
    schema: RESULTS_SCHEMA,
    job,
    batch,
    shard,
    ...(inputs && { inputs }),
    exitCode: worstOf(cases.map(({ exitCode }) => exitCode)),
    counts: Object.fromEntries(STATUSES.map(countOf)) as Record<Status, number>,
    ...(rootCauses.length > 0 && { rootCauses }),
    ...(accept && { accept }),
    // A shard keeps what has no error in it, since another may add some to those pixels.
    ...(causes && { causes: shard ? causes : largestCauses(causes, Infinity) }),
    ...(baseline && { baseline }),
    ...Object.fromEntries(lists),
    cases: cases.toSorted(worstFirst),
  };
}

/** A case that has no causes of its own stands with those whose first reasons have the same code and subject. */
function sharedRootCauses(cases: readonly CaseResult[]): SharedRootCause[] {
  const traced = cases.flatMap(({ name, rootCauses = [] }) => rootCauses.map((cause) => ({ name, cause })));
  const byCause = [...groupBy(traced, ({ cause }) => cause.accept ?? cause.name).values()].map((group) => {
    const [{ detail, acceptedBy, ...cause }, ...others] = group.map((each): RootCause => each.cause);
    const names = [...new Set(group.flatMap((each) => each.cause.acceptedBy ?? []))];
    return {
      ...cause,
      ...(detail && others.every((other) => other.detail === detail) && { detail }),
      ...(names.length > 0 && { acceptedBy: names }),
      cases: group.map(({ name }) => name),
    };
  });
  const rest = cases.filter(({ rootCauses, reasonCodes: [first] }) => !rootCauses && first && !first.isNote);
  const byReason = [...groupBy(rest, ({ reasonCodes: [{ code, subject }] }) => `${code} ${subject}`).values()].map(
    (group): SharedRootCause => ({
      kind: 'other',
      name: commonText(group.map(({ reasonCodes }) => reasonCodes[0])),
      cases: group.map(({ name }) => name),
    }),
  );
  return [...byCause, ...byReason].sort((a, b) => b.cases.length - a.cases.length);
}

function idleNameWarnings(accept: readonly string[] = [], causes: readonly RootCause[]): string[] {
  const names = causes.flatMap((cause) => cause.accept ?? []);
  const known = names.length > 0 ? `The causes are: ${listText(names, CAUSES_SHOWN)}` : 'It has none to accept';
  return accept
    .filter((name) => !causes.some(({ acceptedBy }) => acceptedBy?.includes(name)))
    .map((name) => `--accept "${name}" names no cause of this run, or several kinds at once. ${known}`);
}

export function differsBeyondNoise({ findings = [] }: CaseResult): boolean {
  return findings.some(({ kind }) => kind !== 'noise');
}

/** The findings that more than half of the differing frames have, and at least two. Largest first. */
function sharedFindings(cases: readonly CaseResult[]): SharedFinding[] {
  const differing = cases.filter(differsBeyondNoise);
  const allError = sumOf(differing, ({ metrics }) => metrics?.meanError ?? 0);
  // `removed` is in levels of the case's mean error.
  const occurrences = differing.flatMap(({ name, metrics, findings = [] }) =>
    findings
      .filter(isRemediable)
      .map((finding) => ({ name, finding, removed: finding.share * (metrics?.meanError ?? 0) })),
  );
  const groups = groupBy(occurrences, ({ finding }) => subjectOf(finding));
  const shared = [...groups.values()].flatMap((group): SharedFinding[] => {
    // If most are alike, the middle one is among them.
    const inOrder = group.toSorted(
      (a, b) => numbersOf(a.finding)[0] - numbersOf(b.finding)[0] || byCodeUnits(a.finding.text, b.finding.text),
    );
    const { finding } = inOrder[inOrder.length >> 1];
    const alike = group.filter((each) => isAlike(finding, each.finding));
    if (alike.length < 2 || 2 * alike.length <= differing.length) return [];
    const { kind, text, summary = text, remedy, object } = finding;
    const hasOneRemedy = kind !== 'overlay' || alike.every((each) => String(each.finding.remedy) === String(remedy));
    return [
      {
        kind,
        ...(hasOneRemedy ? { text, remedy } : { text: summary }),
        ...(object && { object }),
        share: sumOf(alike, ({ removed }) => removed) / allError,
        cases: alike.map(({ name }) => name),
      },
    ];
  });
  return shared.sort((a, b) => b.share - a.share);
}

/** Best first. */
function summedTrials(cases: readonly CaseResult[]): RuleTrial[] {
  const tried = cases.flatMap(({ trials }) => (trials ? [trials] : []));
  const sums = new Map<string, { rules: RuleTrial['rules']; meanError: number; bestIn: number }>();
  for (const trials of tried) {
    const [least, most] = [trials[0].meanError, trials[trials.length - 1].meanError];
    for (const { rules, meanError } of trials) {
      const sum = remember(sums, JSON.stringify(rules), () => ({ rules, meanError: 0, bestIn: 0 }));
      sum.meanError += meanError / tried.length;
      sum.bestIn += Number(meanError === least && least < most);
    }
  }
  return [...sums.values()].sort((a, b) => a.meanError - b.meanError);
}

function summedBaseline(cases: readonly CaseResult[], gone: readonly string[]): BatchBaseline | undefined {
  const judged = cases.flatMap(({ baseline }) => baseline ?? []);
  if (judged.length === 0) return undefined;
  const countOf = (trend: Trend): [Trend, number] => [trend, judged.filter((each) => each.trend === trend).length];
  const count = judged.filter(({ trend }) => trend !== 'new').length || 1;
  const sums = new Map<string, { -readonly [Key in keyof CauseChange]: CauseChange[Key] }>();
  for (const { grouping, name, change } of judged.flatMap(({ causes }) => causes))
    remember(sums, `${grouping} ${name}`, () => ({ grouping, name, change: 0 })).change += change / count;
  return {
    counts: Object.fromEntries(TRENDS.map(countOf)) as Record<Trend, number>,
    change: sumOf(judged, ({ change = 0 }) => change) / count,
    causes: [...sums.values()].sort((a, b) => Math.abs(b.change) - Math.abs(a.change)).slice(0, CHANGES_KEPT),
    ...(gone.length > 0 && { gone }),
  };
}

/** What must be equal in two findings that are the same. Their numbers need only be near. */
function subjectOf({ kind, remedy = [], object }: Finding): string {
  if (kind === 'overlay') return kind;
  const words = kind === 'rule' ? remedy : remedy.map((argument) => argument.replace(/-?\d+\.?\d*/g, '0'));
  return JSON.stringify([kind, object, words]);
}

function numbersOf({ kind, remedy = [] }: Finding): number[] {
  const numbers = kind === 'overlay' ? null : String(remedy).match(/-?\d+\.?\d*/g);
  return numbers?.map(Number) ?? [0];
}

function isAlike(a: Finding, b: Finding): boolean {
  const others = numbersOf(b);
  return numbersOf(a).every(
    (value, at) => Math.abs(value - others[at]) <= ALIKE.share * Math.abs(value) + ALIKE.besides,
  );
}

function worstFirst(a: CaseResult, b: CaseResult): number {
  // Pictures of different sizes have no metrics, and are as wrong as can be.
  const meanErrorOf = ({ metrics, view, status }: CaseResult): number =>
    metrics?.meanError ?? (view && status !== 'error' ? 255 : 0);
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || meanErrorOf(b) - meanErrorOf(a) || byName(a, b);
}
