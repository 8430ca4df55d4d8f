/** The verdict and the pictures of a case. */
import { useMemo } from 'preact/hooks';
import { rootCauseText } from '../../../comparison/root-causes.ts';
import { once } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { isRemediable } from '../../../explain/findings.ts';
import { headline } from '../../results.ts';
import { useLoaded } from '../hooks.ts';
import { useKeys } from '../input.ts';
import { Stage } from '../stage.tsx';
import { url } from '../url-state.ts';
import { badge, Choice, iconButton, link, type Markup, toggle } from '../widgets.tsx';
import { chosenCase, chosenFocus, chosenGroup, focusOn, groups, narrowTo, results, statusOf } from './report.ts';
import { caseScene, PAIRS } from './scenes.tsx';
import { levels } from './sections.tsx';
import { loadView } from './view-loader.ts';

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
    ? `${countText(metrics.differing, 'pixel')} of ${metrics.pixels.toLocaleString('en')} ${metrics.differing === 1 ? 'differs' : 'differ'}, and the mean error is ${levels(metrics.meanError)}`
    : 'nothing differs';
  const update = updated && status === 'changed' ? ['the golden was replaced; the old one is shown'] : [];
  const lines = [...update, ...(reasons.length > 0 ? reasons : [unexplained])].map((line) => <li>{line}</li>);
  return [<h2>{[badge(statusOf(chosen), statusOf(chosen)), name]}</h2>, <ul>{lines}</ul>];
}

export function CasePictureView(): Markup {
  const [chosen, focus] = [chosenCase(), chosenFocus()];
  const view = useMemo(() => once(() => loadView(chosen?.view ?? '')), [chosen]);
  const delay = useMemo(() => new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS)), [chosen]);
  const load = async (isWanted: () => boolean) => {
    await delay;
    return chosen?.view && isWanted() ? caseScene(chosen, await view(), focus) : '';
  };
  const display = ['pair', 'applied', 'veil'].map((name) => url.get(name));
  const scene = useLoaded(load, chosen, focus?.key, focus?.kind === 'finding' && url.get('mode'), ...display);
  const next = focus?.kind === 'finding' ? focus.index + 1 : 0;
  useKeys({
    f: () => focusOn(chosen?.findings?.[next] && `finding:${next}`),
    ...(focus && { Escape: () => focusOn(undefined) }),
  });
  const hasThree = chosen?.candidate?.reference === 'screenshot' && focus?.kind !== 'finding';
  return (
    <section id="viewer" aria-label="Pictures" hidden={!chosen?.view}>
      <FocusBar />
      {hasThree && (
        <div class="tools">
          <Choice name="pair" label="Which two pictures" options={PAIRS} />
        </div>
      )}
      <Stage content={scene} isOfPairs={chosen?.view !== undefined} />
    </section>
  );
}

function FocusBar(): Markup {
  const [chosen, focus, group] = [chosenCase(), chosenFocus(), chosenGroup()];
  if (!focus) return null;
  const finding = focus.kind === 'finding' ? chosen?.findings?.[focus.index] : undefined;
  const isApplied = finding && isRemediable(finding);
  const rest = finding?.kind === 'noise' ? 'Noise' : 'Unexplained';
  const text =
    focus.kind === 'finding'
      ? `${isApplied ? `Finding ${focus.index + 1}` : rest}: ${finding?.text}`
      : `The ${focus.kind} ${focus.name}`;
  const count = finding || focus.key === group?.key ? 0 : (groups.get(focus.key)?.cases.length ?? 0);
  return (
    <div id="focus" class="banner">
      <span>{text}</span>
      {count > 1 && link(`list its ${count} cases`, () => narrowTo(focus.key))}
      {isApplied && toggle('applied', 'Applied', 'A')}
      {toggle('veil', 'Its pixels', 'P')}
      {iconButton('×', 'Show all pixels again', () => focusOn(undefined))}
    </div>
  );
}
