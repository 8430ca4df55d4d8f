/** What is selected in the report, all read from the URL, and the steps that change it. */
import { STATUSES } from '../../../comparison/reasons.ts';
import { GROUPINGS } from '../../../explain/causes.ts';
import type { CaseGroup } from '../../case-groups.ts';
import type { CaseResult, Results } from '../../results-schema.ts';
import { show, type UrlChanges, url } from '../url-state.ts';

/** A golden that was just written is no failure, whatever differed. */
export const SHOWN_STATUSES = [...STATUSES.slice(0, -2), 'updated', ...STATUSES.slice(-2)] as const;

/** What belongs to one cause or finding, and is cleared for the next so that its pixels are in view. */
const NO_FOCUS = { focus: undefined, before: undefined, zoom: undefined, at: undefined, pixel: undefined };

/** The cause or the finding whose pixels are shown. */
export type Focus = { readonly key: string } & (
  | { readonly kind: (typeof GROUPINGS)[number]; readonly name: string }
  | { readonly kind: 'finding'; readonly index: number }
);

export interface ReportSelection {
  readonly results: Results;
  readonly groups: ReadonlyMap<string, CaseGroup>;
  /** The group of cases that the list is narrowed to. */
  readonly group: CaseGroup | undefined;
  /** None for the summary, or if the URL names a case that is not there. */
  readonly chosen: CaseResult | undefined;
  readonly focus: Focus | undefined;
}

export interface ReportProps {
  readonly report: ReportSelection;
}

export function statusOf({ status, updated }: CaseResult): string {
  return updated && status !== 'passed' ? 'updated' : status;
}

export function selectionOf(results: Results, groups: ReportSelection['groups']): ReportSelection {
  const [name, group] = [url.get('case'), groups.get(url.get('only') ?? '')];
  const chosen = results.cases.find((result) => result.name === name);
  return { results, groups, group, chosen, focus: chosen && focusOf(results, chosen, group) };
}

/** While the list is narrowed to a cause or a finding, each case opens on it. */
function focusOf(results: Results, { findings = [] }: CaseResult, group: CaseGroup | undefined): Focus | undefined {
  const [key = '', kind, name] = /^(\w+):(.*)$/s.exec(url.get('focus') ?? group?.key ?? '') ?? [];
  const grouping = GROUPINGS.find((each) => each === kind);
  if (grouping) return { key, kind: grouping, name };
  if (kind !== 'finding') return undefined;
  const shared = url.get('focus') ? undefined : results.findings?.[Number(name)];
  const ofKind = findings.filter((each) => each.kind === shared?.kind);
  const own = ofKind.find(
    ({ object, remedy }) => String(remedy) === String(shared?.remedy) || (object && object === shared?.object),
  );
  const index = findings.indexOf(shared ? (own ?? ofKind[0]) : findings[Number(name)]);
  return index < 0 ? undefined : { key: `finding:${index}`, kind, index };
}

/** A report opens on what its cases share, if anything, and otherwise on its worst case. The URL then says which. */
export function openingOf({ cases, rootCauses, findings, trials, baseline }: Results): UrlChanges {
  if (url.get('case') !== undefined || url.get('batch')) return {};
  const isShared = rootCauses?.some(({ accept }) => accept) || findings?.length || trials?.length || baseline;
  return cases.length === 0 || (cases.length > 1 && isShared) ? { batch: 'all' } : { case: cases[0].name };
}

/** Opens a case or, without one, the summary. */
export function changesFor(result: CaseResult | undefined): UrlChanges {
  return { ...NO_FOCUS, veil: undefined, case: result?.name, batch: result ? undefined : 'all' };
}

/** Lists the group's cases alone, and opens the first unless one of them is open. */
export function narrowTo({ groups, chosen }: ReportSelection, key: string): void {
  const cases = groups.get(key)?.cases ?? [];
  const stays = chosen && cases.includes(chosen);
  show(
    { ...(!stays && changesFor(cases[0])), only: key, status: undefined, search: undefined },
    stays ? 'list' : 'picture',
  );
}

/** Without a key, all pixels are shown alike again, at the same zoom. */
export function focusOn({ group }: ReportSelection, key: string | undefined): void {
  show(key ? { ...NO_FOCUS, focus: key } : { focus: group && 'none', before: undefined });
}
