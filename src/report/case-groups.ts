/** The sets of cases that the HTML report can be narrowed to. The browser runs this, so it imports nothing of Node. */
import { remember } from '../core/collections.ts';
import { GROUPINGS } from '../explain/causes.ts';
import { type CaseResult, type Results, TRENDS } from './results.ts';

export interface CaseGroup {
  /** `kind:name`, such as `material:WATER`, `finding:0` or `trend:worse`. */
  readonly key: string;
  readonly label: string;
  readonly cases: readonly CaseResult[];
}

/** A number that is no part of a name, as those in `oak #7`, `boulder_1` and `LEAF.0` are. */
const FIGURE = /(?<![\p{L}\d_#.])(-?\d(?:,?\d)*(?:\.\d+)?)(?![\d_])/u;
/** What differs from frame to frame even where the fault is one. */
const INCIDENTAL = /^draw \d+, | \(and .* more draws?\)$|, within \d+×\d+ at \d+,\d+$/g;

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

/** Cases whose first reasons differ only in their figures and in the case's own name, commonest first. */
export function reasonGroups(cases: readonly CaseResult[]): CaseGroup[] {
  const alike = new Map<string, { cases: CaseResult[]; reasons: string[][] }>();
  for (const result of cases.filter(({ reasons }) => reasons.length > 0)) {
    const parts = withoutName(result.reasons[0], result.name).replace(INCIDENTAL, '').split(FIGURE);
    // "1 pixel differs" is as "2 pixels differ", and "over 99%" as "98%".
    const words = parts.map((part, at) => (at % 2 ? 'N' : part.replace(/s\b|over $/g, ''))).join('');
    const group = remember(alike, words, () => ({ cases: [], reasons: [] }));
    group.cases.push(result);
    group.reasons.push(parts);
  }
  return [...alike]
    .map(([words, { cases, reasons }]) => {
      const label = cases.length === 1 ? cases[0].reasons[0] : mergedText(reasons);
      return { key: `reason:${words}`, label, cases };
    })
    .sort((a, b) => b.cases.length - a.cases.length);
}

/** Only where it names a file, since a case may be called as an object is. */
function withoutName(reason: string, name: string): string {
  return reason.split(name).reduce((text, next) => {
    const isFileName = /[/\\]$/.test(text) ? /^([.:\s]|$)/.test(next) : /(^|\s)$/.test(text) && /^\.[a-z]/i.test(next);
    return `${text}${isFileName ? '*' : name}${next}`;
  });
}

/** The wording of the longest, which is the plural, with a range for each figure that varies. */
function mergedText(reasons: readonly (readonly string[])[]): string {
  const numberOf = (figure: string): number => Number(figure.replaceAll(',', ''));
  const longest = reasons.reduce((most, each) => (each.join('').length > most.join('').length ? each : most));
  const parts = longest.map((part, at) => {
    if (at % 2 === 0) return part.replace(/over $/, '');
    const figures = reasons.map((reason) => reason[at]).sort((a, b) => numberOf(a) - numberOf(b));
    return figures[0] === figures.at(-1) ? part : `${figures[0]}–${figures.at(-1)}`;
  });
  return parts.join('');
}
