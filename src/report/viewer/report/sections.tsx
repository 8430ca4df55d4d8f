/** The parts that the details of a case and those of the whole batch have in common. */
import { numberText, pairsText, percentText, signedText } from '../../../core/wording.ts';
import { biasText, type Causes, GROUPINGS, largestCauses } from '../../../explain/causes.ts';
import type { Finding } from '../../../explain/findings.ts';
import type { BatchBaseline, RuleTrial } from '../../results-schema.ts';
import { MASK_PATH } from '../../terms.ts';
import { button, flagsToCopy, link, type Markup } from '../controls.tsx';
import { type CellRows, section, tag, withNote } from '../text.tsx';
import { choose, chosenCase, chosenFocus, groups } from './report.ts';

const CHANGES_SHOWN = 8;

export const levels = (value: number): string => `${numberText(value)} ${value === 1 ? 'level' : 'levels'}`;
const bar = (share: number): Markup => <div class="bar" style={`width: ${100 * share}%`} />;

/** The name of a cause, as a link if there is anything to see of it. */
export function causeLink(grouping: string, name: string): Markup {
  const key = `${grouping}:${name}`;
  const canShow = chosenCase() ? chosenCase()?.view : groups.has(key);
  return canShow ? link(name, () => choose(key), key === chosenFocus()?.key) : name;
}

/** The report may have moved since it was written, so a mask is named where it lies now, and is linked. */
function remedyToCopy(remedy: readonly string[]): Markup {
  const masks = remedy.map((argument) => MASK_PATH.exec(argument.split('/').slice(-2).join('/'))?.[0]);
  const isOnDisk = location.protocol === 'file:';
  const pathOf = (mask: string): string => {
    const { host, pathname } = new URL(mask, location.href);
    const path = decodeURIComponent(pathname).replace(/^\/(?=[a-z]:)/i, '');
    return isOnDisk ? (host && `//${host}`) + path : mask.split('/')[1];
  };
  const linkTo = (mask: string): Markup => (
    <small>
      <a href={mask} download>
        The mask
      </a>
      {!isOnDisk && ': save it where you run the command'}
    </small>
  );
  const links = masks.map((mask) => mask && linkTo(mask));
  return remedy.length > 0 && [flagsToCopy(masks.map((mask, at) => (mask ? pathOf(mask) : remedy[at]))), links];
}

export function causeSections(causes: Causes | undefined, count: number): Markup {
  const largest = causes && largestCauses(causes, count);
  return GROUPINGS.map((grouping) => {
    const rows = largest?.[grouping].map((cause) => [
      [withNote(causeLink(grouping, cause.name), biasText(cause)), bar(cause.share)],
      percentText(cause.share),
    ]);
    return section(`Share of the error by ${grouping}`, rows);
  });
}

type FindingCard = Pick<Finding, 'kind' | 'text' | 'share' | 'remedy'> & { readonly note: string };

export function findingSection(title: string, findings: readonly FindingCard[]): Markup {
  const cards = findings.map(({ kind, text, share, remedy = [], note }, index) => {
    const [key, head] = [`finding:${index}`, [tag(`${index + 1} · ${kind}`), <b>{percentText(share)} of the error</b>]];
    const face = [head, withNote(<p>{text}</p>, note), bar(share)];
    const card = button(face, () => choose(key), { isPressed: key === chosenFocus()?.key });
    return <div class="finding">{[card, remedyToCopy(remedy)]}</div>;
  });
  return cards.length > 0 && [<h3>{title}</h3>, cards];
}

export function trialSection(trials: readonly RuleTrial[] = []): Markup {
  const rows = trials.map(({ rules, meanError, bestIn }) => [
    withNote(pairsText(rules), bestIn ? `fits best in ${bestIn} of the frames` : ''),
    levels(meanError),
  ]);
  return section('Mean error under each rule, best first', rows);
}

/** How the mean error has changed since the baseline: in all, which `label` names, and on the causes that changed most. */
export function changeRows(label: Markup, { change = 0, causes = [] }: Partial<BatchBaseline>): CellRows {
  const cellOf = (amount: number): Markup => (
    <span class={['better', 'same', 'worse'][Math.sign(amount) + 1]}>{signedText(amount)} levels</span>
  );
  const ofCauses = causes
    .slice(0, CHANGES_SHOWN)
    .map((cause) => [[`on ${cause.grouping} `, causeLink(cause.grouping, cause.name)], cellOf(cause.change)]);
  return [[label, cellOf(change)], ...ofCauses];
}
