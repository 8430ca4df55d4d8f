/** The parts that the details of a case and those of the whole batch have in common. */
import { numberText, pairsText, percentText, signedText } from '../../../core/wording.ts';
import { biasText, type Causes, GROUPINGS, largestCauses } from '../../../explain/causes.ts';
import { type Finding, remedyText } from '../../../explain/findings.ts';
import type { CauseChange, RuleTrial } from '../../results-schema.ts';
import { button, type Cell, copyable, type DomContent, element, link, section, withNote } from '../dom.ts';

const CHANGES_SHOWN = 8;

export const levels = (value: number): string => `${numberText(value)} ${value === 1 ? 'level' : 'levels'}`;

/** What a click on a cause or a finding does, by its key. */
export interface Selectable {
  readonly chosen?: string;
  choose(key: string): void;
  /** Whether there is anything to see of it. */
  has(key: string): boolean;
}

function bar(share: number): HTMLElement {
  return element('div', { class: 'bar', style: `width: ${100 * share}%` });
}

export function choice({ chosen, choose, has }: Selectable, key: string, text: string): DomContent {
  if (!has(key)) return text;
  const created = link(() => choose(key), text);
  created.ariaPressed = String(key === chosen);
  return created;
}

export function causeSections(causes: Causes | undefined, count: number, selectable: Selectable): Node[] {
  if (!causes) return [];
  const largest = largestCauses(causes, count);
  return GROUPINGS.flatMap((grouping) =>
    section(
      `Share of the error by ${grouping}`,
      largest[grouping].map((cause) => [
        [...withNote(choice(selectable, `${grouping}:${cause.name}`, cause.name), biasText(cause)), bar(cause.share)],
        percentText(cause.share),
      ]),
    ),
  );
}

export function findingSection<Shown extends Pick<Finding, 'kind' | 'text' | 'share' | 'remedy'>>(
  title: string,
  findings: readonly Shown[],
  noteOf: (finding: Shown) => string,
  { chosen, choose }: Selectable,
): Node[] {
  const cards = findings.map((finding, index) => {
    const { kind, text, share, remedy } = finding;
    const key = `finding:${index}`;
    const opener = button(
      { 'aria-pressed': String(key === chosen) },
      () => choose(key),
      element('span', { class: 'tag' }, `${index + 1} · ${kind}`),
      element('b', {}, `${percentText(share)} of the error`),
      element('p', {}, text),
      element('small', {}, noteOf(finding)),
      bar(share),
    );
    return element('div', { class: 'finding' }, opener, remedy?.length ? copyable(remedyText(remedy)) : '');
  });
  return cards.length > 0 ? [element('h3', {}, title), ...cards] : [];
}

export function trialSection(trials: readonly RuleTrial[] = []): Node[] {
  const rowOf = ({ rules, meanError, bestIn }: RuleTrial): Cell[] => [
    withNote(pairsText(rules), bestIn ? `fits best in ${bestIn} of the frames` : ''),
    levels(meanError),
  ];
  return section('Mean error under each rule, best first', trials.map(rowOf));
}

export function changeCell(change: number): HTMLElement {
  const trend = change > 0 ? 'worse' : 'better';
  return element('span', { 'data-trend': change === 0 ? 'same' : trend }, `${signedText(change)} levels`);
}

export function causeChangeRows(causes: readonly CauseChange[], selectable: Selectable): Cell[][] {
  return causes
    .slice(0, CHANGES_SHOWN)
    .map(({ grouping, name, change }) => [
      [`on ${grouping} `, choice(selectable, `${grouping}:${name}`, name)],
      changeCell(change),
    ]);
}
