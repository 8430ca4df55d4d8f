/** The causes of a run or of one case, and the flags that accept those that are ticked. */
import { type RootCause, rootCauseTitle } from '../../../comparison/root-causes.ts';
import { countText } from '../../../core/wording.ts';
import { flagsToCopy, link, type Markup } from '../controls.tsx';
import { section, withNote } from '../text.tsx';
import { show, url } from '../url-state.ts';
import { changesFor, chosenCase, groups, narrowTo, results } from './report.ts';

const CAUSES_SHOWN = 15;
const CASES_SHOWN = 6;

export function RootCauseList(): Markup {
  const chosen = chosenCase();
  const { job, rootCauses = [] } = results;
  // Only names that the results have get into the command, whatever a link may hold.
  const asked = url.get('accept')?.split('\n') ?? [];
  const ticked = rootCauses.flatMap(({ accept }) => (accept && asked.includes(accept) ? accept : []));
  const tickBox = ({ accept = '', acceptedBy }: RootCause, title: string): Markup => {
    const isTicked = ticked.includes(accept);
    const names = isTicked ? ticked.filter((each) => each !== accept) : [...ticked, accept];
    const tick = (): void => url.go({ accept: names.join('\n') || undefined });
    return (
      <label>
        <input type="checkbox" checked={isTicked || !!acceptedBy} disabled={!!acceptedBy} onChange={tick} />
        {title}
      </label>
    );
  };
  // The first groups are those of the causes, in their order.
  const ofCauses = [...groups.values()];
  const entries = rootCauses.flatMap((cause, at) => {
    const [{ key, cases }, title] = [ofCauses[at], rootCauseTitle(cause)];
    const own = chosen
      ? chosen.rootCauses?.find(({ accept, name }) => accept === cause.accept && name === cause.name)
      : cause;
    if (!own) return [];
    const canTick = job === 'check' && cause.accept && cases.some(({ updated }) => !updated);
    const links = cases.slice(0, CASES_SHOWN).map((each) => [link(each.name, () => show(changesFor(each))), ' ']);
    const names = !chosen && <small class="cases">{[links, cases.length > CASES_SHOWN && '…']}</small>;
    const text = [withNote(canTick ? tickBox(cause, title) : title, own.detail), names];
    return { canTick, cells: [text, link(countText(cases.length, 'case'), () => narrowTo(key))] };
  });
  const title = rootCauses.some(({ accept }) => accept) ? 'Causes' : 'Reasons';
  const rows = entries.map(({ cells }) => cells);
  const command = entries.some(({ canTick }) => canTick) && <div id="accept">{acceptCommand(ticked)}</div>;
  return [section(title, rows, CAUSES_SHOWN), command];
}

function acceptCommand(names: readonly string[]): Markup {
  if (names.length === 0) return 'Tick the causes that you meant, for the flags that accept them.';
  const isTicked = ({ accept = '' }: RootCause): boolean => names.includes(accept);
  const reached = results.cases.filter(({ rootCauses, updated }) => !updated && rootCauses?.some(isTicked));
  const held = reached.filter(({ rootCauses }) =>
    rootCauses?.some((each) => !isTicked(each) && !each.acceptedBy),
  ).length;
  const outcome =
    countText(reached.length - held, 'golden') + (held > 0 ? `, and other causes hold back ${held} more` : '');
  const flags = ['--update', ...names.flatMap((name) => ['--accept', name])];
  return [`Add this to the check that made this report. It rewrites ${outcome}.`, flagsToCopy(flags)];
}
