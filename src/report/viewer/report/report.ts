import { STATUSES } from '../../../comparison/reasons.ts';
import { GROUPINGS } from '../../../explain/causes.ts';
import { type CaseGroup, caseGroups } from '../../case-groups.ts';
import type { CaseResult, Results } from '../../results-schema.ts';
import type { UrlChanges, UrlState } from '../url-state.ts';

/** A golden that was just written is no failure, whatever differed. */
export const SHOWN_STATUSES = [...STATUSES.slice(0, -2), 'updated', ...STATUSES.slice(-2)] as const;

/** The parameters of the URL that belong to one case, and are cleared when another is opened. */
const CASE_PARAMETERS = ['batch', 'case', 'focus', 'before', 'veil', 'zoom', 'at', 'pixel'];

/** The cause or the finding whose pixels are shown. */
export type Focus =
  | { readonly kind: (typeof GROUPINGS)[number]; readonly name: string }
  | { readonly kind: 'finding'; readonly index: number };

export function statusOf({ status, updated }: CaseResult): string {
  return updated && status !== 'passed' ? 'updated' : status;
}

/** The results, and the place in them that the URL names. */
export class ReportState {
  readonly results: Results;
  readonly url: UrlState;
  readonly groups: ReadonlyMap<string, CaseGroup>;
  readonly #byName: ReadonlyMap<string, CaseResult>;

  constructor(results: Results, url: UrlState) {
    this.results = results;
    this.url = url;
    this.groups = caseGroups(results);
    this.#byName = new Map(results.cases.map((result) => [result.name, result]));
  }

  /** A report opens on what most frames share, if anything, and otherwise on its worst case. */
  get chosen(): CaseResult | 'batch' | 'absent' {
    const name = this.url.get('case');
    if (name !== undefined) return this.#byName.get(name) ?? 'absent';
    const { findings, cases, trials, baseline } = this.results;
    const isSummaryFirst = cases.length > 1 && (findings?.length || trials?.length || baseline);
    return this.url.get('batch') || isSummaryFirst ? 'batch' : (cases.at(0) ?? 'batch');
  }

  /** The group of cases that the list is narrowed to. */
  get group(): CaseGroup | undefined {
    return this.groups.get(this.url.get('only') ?? '');
  }

  /** While the list is narrowed to a cause or a finding, each case opens on it. */
  get focus(): Focus | undefined {
    const { chosen, url } = this;
    const [, kind, name] = /^(\w+):(.*)$/s.exec(url.get('focus') ?? this.group?.key ?? '') ?? [];
    if (typeof chosen === 'string') return undefined;
    const grouping = GROUPINGS.find((each) => each === kind);
    if (grouping) return { kind: grouping, name };
    if (kind !== 'finding') return undefined;
    const shared = url.get('focus') ? undefined : this.results.findings?.[Number(name)];
    const ofKind = chosen.findings?.filter((each) => each.kind === shared?.kind) ?? [];
    const own = ofKind.find(
      ({ object, remedy }) => String(remedy) === String(shared?.remedy) || (object && object === shared?.object),
    );
    const finding = shared ? (own ?? ofKind[0]) : chosen.findings?.[Number(name)];
    return finding && { kind, index: chosen.findings?.indexOf(finding) ?? 0 };
  }

  changesFor(target: CaseResult | 'batch'): UrlChanges {
    const cleared = Object.fromEntries(CASE_PARAMETERS.map((name) => [name, undefined]));
    return { ...cleared, ...(target === 'batch' ? { batch: 'all' } : { case: target.name }) };
  }

  /** Lists the group's cases alone, and opens the first unless one of them is open. */
  narrowTo(key: string): void {
    const { chosen } = this;
    const cases = this.groups.get(key)?.cases ?? [];
    const stays = cases.length === 0 || (typeof chosen !== 'string' && cases.includes(chosen));
    this.url.push({ ...(!stays && this.changesFor(cases[0])), only: key, status: undefined, search: undefined });
  }

  /** Without a key, all pixels are shown alike again. */
  focusOn(key: string | undefined): void {
    this.url.push({ focus: key ?? (this.group && 'none'), before: undefined, pixel: undefined });
  }
}
