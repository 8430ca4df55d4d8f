/** The verdict and the pictures of a case. */
import { useMemo } from 'preact/hooks';
import { rootCauseText } from '../../../comparison/root-causes.ts';
import { countText, percentText } from '../../../core/wording.ts';
import { isRemediable } from '../../../explain/findings.ts';
import { headline } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import { button, choice, link, type Markup, toggle } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { useKeys } from '../keys.ts';
import { Stage } from '../stage.tsx';
import { url } from '../url-state.ts';
import { chosenCase, chosenFocus, chosenGroup, focusOn, groups, narrowTo, results, statusOf } from './report.ts';
import { caseScene, PAIRS } from './scenes.ts';
import { levels } from './sections.tsx';
import { type LoadedView, loadView } from './view-loader.ts';

/** A case loads after this delay, so that a held key runs through the list without loading every case on the way. */
const DEBOUNCE_MS = 40;

export function CaseVerdict(): Markup {
  const [asked, chosen] = [url.get('case'), chosenCase()];
  if (asked === undefined) return <h2>{headline(results)}</h2>;
  if (!chosen)
    return [
      <h2>This report has no case named "{asked}"</h2>,
      <p>The link may be from another run. Choose a case in the list.</p>,
    ];
  const { name, rootCauses, metrics, updated, status } = chosen;
  const reasons = rootCauses?.map(rootCauseText) ?? chosen.reasons;
  // No reason is given where nothing is to blame, as when the hardware rasteriser tells no pixel's owner.
  const unexplained = metrics?.differing
    ? `${countText(metrics.differing, 'pixel')} (${percentText(metrics.differing / metrics.pixels)}) ${metrics.differing === 1 ? 'differs' : 'differ'}, and the mean error is ${levels(metrics.meanError)}`
    : 'nothing differs';
  const update = updated && status === 'changed' ? ['the golden was replaced; the old one is shown'] : [];
  const lines = [...update, ...(reasons.length > 0 ? reasons : [unexplained])].map((line) => <li>{line}</li>);
  const badge = <span class={`badge ${statusOf(chosen)}`}>{statusOf(chosen)}</span>;
  return [<h2>{[badge, name]}</h2>, <ul>{lines}</ul>];
}

async function loadIfStillChosen(result: CaseResult | undefined): Promise<LoadedView | undefined> {
  await new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS));
  return result?.view && result === chosenCase() ? loadView(result.view) : undefined;
}

export function CasePictureView(): Markup {
  const [chosen, focus] = [chosenCase(), chosenFocus()];
  const loading = useMemo(() => loadIfStillChosen(chosen), [chosen]);
  const load = () => loading.then(async (view) => (chosen && view ? caseScene(chosen, view, focus) : ''));
  const display = ['pair', 'applied', 'veil'].map((name) => url.get(name));
  const scene = useLoaded(load, chosen, focus?.key, focus?.finding && url.get('mode'), ...display);
  const next = focus?.finding ? focus.index + 1 : 0;
  useKeys({ f: () => focusOn(chosen?.findings?.[next] && `finding:${next}`) });
  const hasThree = chosen?.candidate?.reference === 'screenshot' && !focus?.finding;
  return (
    <section id="viewer" aria-label="Pictures" hidden={!chosen?.view}>
      <FocusBar />
      {hasThree && choice('pair', 'Which two pictures', PAIRS)}
      <Stage content={scene} isOfPairs={chosen?.view !== undefined} />
    </section>
  );
}

function FocusBar(): Markup {
  const focus = chosenFocus();
  if (!focus) return null;
  const { key, finding } = focus;
  const isApplied = finding && isRemediable(finding);
  const rest = finding?.kind === 'noise' ? 'Noise' : 'Unexplained';
  const text = finding
    ? `${isApplied ? `Finding ${focus.index + 1}` : rest}: ${finding.text}`
    : `The ${focus.grouping} ${focus.name}`;
  const count = finding || key === chosenGroup()?.key ? 0 : (groups.get(key)?.cases.length ?? 0);
  return (
    <div id="focus">
      <span>{text}</span>
      {count > 1 && link(`list its ${count} cases`, () => narrowTo(key))}
      <fieldset>
        {isApplied && toggle('applied', 'Applied', 'A')}
        {toggle('veil', 'Its pixels', 'P', finding?.kind === 'noise')}
        {button('×', () => focusOn(undefined), { label: 'Show all pixels again', shortcut: 'Escape' })}
      </fieldset>
    </div>
  );
}
