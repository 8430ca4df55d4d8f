/** The report's results, what the URL selects of them, and the steps that change that. */
import { GROUPINGS } from '../../../explain/causes.ts';
import type { Finding } from '../../../explain/findings.ts';
import { type CaseGroup, caseGroups } from '../../case-groups.ts';
import type { CaseResult, Results } from '../../results-schema.ts';
import { byId } from '../shell.tsx';
import { show, type UrlChanges, url } from '../url-state.ts';

/** What belongs to one cause or finding, and is cleared for the next so that its pixels are in view. */
const NO_FOCUS = { focus: undefined, applied: undefined, zoom: undefined, at: undefined, pixel: undefined };

/** The cause or the finding whose pixels are shown. */
export type Focus = { readonly key: string } & (
  | { readonly grouping: (typeof GROUPINGS)[number]; readonly name: string; readonly finding?: undefined }
  | { readonly finding: Finding; readonly index: number }
);

export const results: Results = JSON.parse(byId('results').textContent);
export const groups: ReadonlyMap<string, CaseGroup> = caseGroups(results);
const casesByName = new Map<unknown, CaseResult>(results.cases.map((result) => [result.name, result]));

/** None for the summary, or if the URL names a case that is not there. */
export const chosenCase = (): CaseResult | undefined => casesByName.get(url.get('case'));
/** The group of cases that the list is narrowed to. */
export const chosenGroup = (): CaseGroup | undefined => groups.get(url.get('only') ?? '');

/** A golden that was just written is no failure, whatever differed. */
export function statusOf({ status, updated }: CaseResult): string {
  return updated && status !== 'passed' ? 'updated' : status;
}

/** While the list is narrowed to a cause or a finding, each case opens on it. */
export function chosenFocus(): Focus | undefined {
  const { findings = [] } = chosenCase() ?? {};
  const [key = '', kind, name] = /^(\w+):(.*)$/s.exec(url.get('focus') ?? chosenGroup()?.key ?? '') ?? [];
  const grouping = GROUPINGS.find((each) => each === kind);
  if (grouping && chosenCase()) return { key, grouping, name };
  if (kind !== 'finding') return undefined;
  const shared = url.get('focus') ? undefined : results.findings?.[Number(name)];
  const ofKind = findings.filter((each) => each.kind === shared?.kind);
  const isOwn = ({ object, remedy }: Finding): boolean =>
    String(remedy) === String(shared?.remedy) || (!!object && object === shared?.object);
  const index = findings.indexOf(shared ? (ofKind.find(isOwn) ?? ofKind[0]) : findings[Number(name)]);
  return index < 0 ? undefined : { key: `finding:${index}`, finding: findings[index], index };
}

/** A report opens on what its cases share, if anything, and otherwise on its worst case. The URL then says which. */
export function opening(): UrlChanges {
  const { cases, rootCauses, findings, trials, baseline } = results;
  if (url.get('case') !== undefined || url.get('batch')) return {};
  const isShared = rootCauses?.some(({ accept }) => accept) || findings?.length || trials?.length || baseline;
  return cases.length === 0 || (cases.length > 1 && isShared) ? { batch: 'all' } : { case: cases[0].name };
}

/** Opens a case or, without one, the summary. */
export function changesFor(result: CaseResult | undefined): UrlChanges {
  return { ...NO_FOCUS, veil: undefined, case: result?.name, batch: result ? undefined : 'all' };
}

/** Lists the group's cases alone, and opens the first unless one of them is open. */
export function narrowTo(key: string): void {
  const cases = groups.get(key)?.cases ?? [];
  const changes = { only: key, status: undefined, search: undefined };
  if (cases.includes(chosenCase() as CaseResult)) show(changes, 'list');
  else show({ ...changesFor(cases[0]), ...changes });
}

/** Without a key, all pixels are shown alike again, at the same zoom. */
export function focusOn(key: string | undefined): void {
  show(key ? { ...NO_FOCUS, focus: key } : { focus: chosenGroup() && 'none', applied: undefined });
}

/** A click on a cause or a finding. In a case it shows its pixels, and in the summary its cases. */
export function choose(key: string): void {
  if (chosenCase()) focusOn(key === chosenFocus()?.key ? undefined : key);
  else narrowTo(key);
}
