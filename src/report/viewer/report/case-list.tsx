/** The sidebar: the filters and the rows. */
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { groupBy } from '../../../core/collections.ts';
import { countText, numberText } from '../../../core/wording.ts';
import type { CaseResult } from '../../results-schema.ts';
import { button, type Markup } from '../controls.tsx';
import { useKeys } from '../keys.ts';
import { RowList, rowAfter } from '../row-list.tsx';
import { listHead, searchField } from '../shell.tsx';
import { nameLine } from '../text.tsx';
import { show, type UrlChanges, url } from '../url-state.ts';
import { changesFor, chosenCase, chosenGroup, results, statusOf } from './report.ts';

const TREND_MARKS = { worse: '▲', better: '▼', same: '', new: '' } as const;
const BY_STATUS = groupBy(results.cases, statusOf);

export function CaseList(): Markup {
  const [chosen, group] = [chosenCase(), chosenGroup()];
  const [search = '', status = ''] = [url.get('search'), url.get('status')];
  const casesWith = (text: string, wanted: string): CaseResult[] =>
    (group?.cases ?? results.cases).filter((result) => matches(result, text, wanted));
  const cases = useMemo(() => casesWith(search, status), [search, status, group]);
  // A case that a filter hides gives way to the first that it lets through.
  const changesWith = (text: string, wanted: string): UrlChanges => {
    const left = casesWith(text, wanted);
    return left.length > 0 && (chosen ? !left.includes(chosen) : text || wanted) ? changesFor(left[0]) : {};
  };
  const filterOf = (name: string, count: number): Markup => {
    const filter = (): void => url.go({ status: name || undefined, ...changesWith(search, name) });
    const options = { class: name && `dot ${name}`, isPressed: name === status };
    return button(`${name || 'all'} ${count}`, filter, options);
  };
  // `undefined` is the row of the whole batch. A case that the report lacks is `null`, which no row is.
  const [rows, row] = [[undefined, ...cases], url.get('case') === undefined ? undefined : (chosen ?? null)];
  const choose = (next?: CaseResult | null): void => show(next === row ? {} : changesFor(next ?? undefined));
  const [j, k] = [1, -1].map((count) => () => choose(rowAfter(rows, row, count)));
  useKeys({ j, k });
  const unit = cases.some(({ metrics }) => metrics?.differing) ? 'mean error, levels' : '';
  return (
    <>
      <fieldset id="filters" aria-label="Filter by status">
        {filterOf('', results.cases.length)}
        {[...BY_STATUS].map(([name, { length }]) => filterOf(name, length))}
      </fieldset>
      {searchField('Name, reason or finding', { ArrowDown: j, ArrowUp: k }, (text) => changesWith(text, status))}
      {listHead(group?.label, cases.length > 0 ? countText(cases.length, 'case') : 'No case matches', unit)}
      <RowList role="listbox" rows={rows} chosen={row} rowOf={rowOf} onChoose={choose} />
    </>
  );
}

function matches(result: CaseResult, search: string, status: string): boolean {
  if (status && statusOf(result) !== status) return false;
  const { name, reasons, findings = [] } = result;
  const texts = [name, ...reasons, ...findings.map(({ text }) => text)];
  return !search || texts.join('\n').toLowerCase().includes(search.trim().toLowerCase());
}

function rowOf(result?: CaseResult | null): JSX.Element {
  if (!result) return <div class="batch">Whole batch</div>;
  const { name, metrics, baseline } = result;
  const [status, trend] = [statusOf(result), baseline?.trend];
  return (
    <div class={`dot ${status}`} title={`${name}: ${status}${trend ? `; beside the baseline: ${trend}` : ''}`}>
      {nameLine(name)}
      {trend && <span class={trend}>{TREND_MARKS[trend]}</span>}
      <small>{metrics?.differing ? numberText(metrics.meanError) : status}</small>
    </div>
  );
}
