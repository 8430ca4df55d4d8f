/** The sets of cases that the HTML report can be narrowed to. The browser runs this, so it imports nothing of Node. */

import { commonText } from '../comparison/reasons.ts';
import { groupBy, remember } from '../core/collections.ts';
import { GROUPINGS } from '../explain/causes.ts';
import type { CaseResult, Results } from './results-schema.ts';
import { TRENDS } from './terms.ts';

export interface CaseGroup {
  /** `kind:name`, such as `material:WATER`, `finding:0` or `trend:worse`. */
  readonly key: string;
  readonly label: string;
  readonly cases: readonly CaseResult[];
}

/** By key. */
export function caseGroups(results: Results): Map<string, CaseGroup> {
  const { cases, findings = [] } = results;
  const byCause = new Map<string, { key: string; label: string; cases: CaseResult[] }>();
  for (const result of cases) {
    for (const grouping of GROUPINGS) {
      for (const { name } of result.causes?.[grouping].filter(({ error }) => error > 0) ?? []) {
        const key = `${grouping}:${name}`;
        remember(byCause, key, () => ({ key, label: `error on ${grouping} ${name}`, cases: [] })).cases.push(result);
      }
    }
  }
  const byFinding = findings.map((finding, index) => {
    const names = new Set(finding.cases);
    return { key: `finding:${index}`, label: finding.text, cases: cases.filter(({ name }) => names.has(name)) };
  });
  const byTrend = TRENDS.map((trend) => ({
    key: `trend:${trend}`,
    label: `beside the baseline: ${trend}`,
    cases: cases.filter(({ baseline }) => baseline?.trend === trend),
  }));
  const groups = [...reasonGroups(cases), ...byCause.values(), ...byFinding, ...byTrend];
  return new Map(groups.map((group) => [group.key, group]));
}

/** Cases whose first reasons have one code and subject, commonest first. */
export function reasonGroups(cases: readonly CaseResult[]): CaseGroup[] {
  const withReasons = cases.filter(({ reasonCodes }) => reasonCodes.length > 0);
  const alike = groupBy(
    withReasons,
    ({ reasonCodes: [{ code, subject = '', isNote }] }) => `reason:${isNote ? 'note:' : ''}${code}:${subject}`,
  );
  return [...alike]
    .map(([key, cases]) => ({ key, label: commonText(cases.map(({ reasonCodes }) => reasonCodes[0])), cases }))
    .sort((a, b) => b.cases.length - a.cases.length);
}
