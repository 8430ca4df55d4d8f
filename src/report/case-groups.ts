/** The sets of cases that the HTML report can be narrowed to. The browser runs this, so it imports nothing of Node. */

import { rootCauseText } from '../comparison/root-causes.ts';
import { ascending, remember } from '../core/collections.ts';
import { GROUPINGS } from '../explain/causes.ts';
import type { CaseResult, Results } from './results-schema.ts';
import { TRENDS } from './terms.ts';

export interface CaseGroup {
  /** `kind:name`, such as `material:WATER`, `finding:0` or `trend:worse`. That of a root cause starts with `reason:`. */
  readonly key: string;
  readonly label: string;
  readonly cases: readonly CaseResult[];
}

/** By key. Those of `results.rootCauses` come first, in their order. */
export function caseGroups(results: Results): Map<string, CaseGroup> {
  const { cases, findings = [], rootCauses = [] } = results;
  const byName = new Map(cases.map((result, place) => [result.name, place]));
  const casesNamed = (names: readonly string[]): CaseResult[] =>
    names
      .flatMap((name) => byName.get(name) ?? [])
      .sort(ascending)
      .map((place) => cases[place]);
  const byCause = new Map<string, { key: string; label: string; cases: CaseResult[] }>();
  for (const result of cases) {
    for (const grouping of GROUPINGS) {
      for (const { name } of result.causes?.[grouping].filter(({ error }) => error > 0) ?? []) {
        const key = `${grouping}:${name}`;
        remember(byCause, key, () => ({ key, label: `error on ${grouping} ${name}`, cases: [] })).cases.push(result);
      }
    }
  }
  const byRootCause = rootCauses.map((cause, index) => ({
    key: `reason:${cause.accept ?? index}`,
    label: rootCauseText(cause),
    cases: casesNamed(cause.cases),
  }));
  const byFinding = findings.map(({ text, cases }, index) => ({
    key: `finding:${index}`,
    label: text,
    cases: casesNamed(cases),
  }));
  const byTrend = TRENDS.map((trend) => ({
    key: `trend:${trend}`,
    label: `beside the baseline: ${trend}`,
    cases: cases.filter(({ baseline }) => baseline?.trend === trend),
  }));
  const byCaveat = [...new Set(cases.flatMap(({ baseline }) => baseline?.caveats ?? []))].map((label, index) => ({
    key: `caveat:${index}`,
    label,
    cases: cases.filter(({ baseline }) => baseline?.caveats?.includes(label)),
  }));
  const groups = [...byRootCause, ...byCause.values(), ...byFinding, ...byTrend, ...byCaveat];
  return new Map(groups.map((group) => [group.key, group]));
}
