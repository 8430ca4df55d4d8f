/** The picture, with the heading and the tools above it and the timeline below. */
import { countText } from '../../../core/wording.ts';
import { levelSide } from '../../../frame/texture.ts';
import { sizeText } from '../../../image/picture.ts';
import { button, choice, type Markup, slider } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { cycled, useKeys } from '../keys.ts';
import { Stage } from '../stage.tsx';
import { url } from '../url-state.ts';
import { stepDraw } from './draw-list.tsx';
import { numbersText } from './draw-nodes.ts';
import { CHANNELS, frameScene, HIGHLIGHTS, PICTURES, textureScene } from './scenes.tsx';
import { changes, changesFor, goToTarget, openTexture, selected } from './selection.ts';

/** A band of the timeline has its name if it is at least this share of the draws. */
const MIN_NAMED_BAND = 1 / 12;
const TARGETS = { main: 'Frame', offscreen: 'Reflection' };

export function Heading(): Markup {
  const { node, frame, moment } = selected();
  const count = countText(node.draws.length, 'draw');
  const { pass, source, material } = frame.data.dump.draws[moment.draw] ?? {};
  const title = node.kind === 'draw' ? `${source.object} ${source.part}` : node.name;
  const written = `${countText(frame.data.written[moment.draw], 'pixel')} written`;
  const facts = {
    frame: [frame.data.name, count],
    pass: ['pass', count],
    object: [pass, count],
    draw: [pass, material, written],
  };
  const number = `${moment.sideName} ${node.parent ? numbersText(node) : ''}`.trim();
  return (
    <header id="verdict" aria-live="polite">
      <h2 title={title}>{[number && <span class="badge">{number}</span>, title]}</h2>
      <p>{facts[node.kind].filter(Boolean).join(' · ')}</p>
    </header>
  );
}

/** The frame's tools are only hidden while a texture is open, so that their keys lead back. */
export function Viewer(): Markup {
  const { frame, node, moment, texture, level } = selected();
  const load = () => (texture ? textureScene(texture, level) : frameScene());
  const display = ['picture', 'highlight', 'channels'].map((name) => url.get(name));
  const scene = useLoaded(load, texture?.hash ?? moment.target, node, level, ...display);
  const { width = 1, height = 1, levelCount = 1 } = texture ?? {};
  const sizeOf = (at: number): string => sizeText({ width: levelSide(width, at), height: levelSide(height, at) });
  const levels = Object.fromEntries(Array.from({ length: levelCount }, (_, at) => [at, `Level ${at}: ${sizeOf(at)}`]));
  const cycle = (name: string, choices: Record<string, string>) => (event: KeyboardEvent) => {
    const keys = Object.keys(choices);
    url.go({ [name]: cycled(keys, keys.indexOf(url.choice(name, choices)), event.shiftKey) });
  };
  useKeys({
    r: () => goToTarget(moment.target === 'main' ? 'offscreen' : 'main'),
    ...(texture
      ? { a: cycle('channels', CHANNELS), l: cycle('level', levels) }
      : { h: cycle('highlight', HIGHLIGHTS) }),
  });
  const hasBoth = frame.lastDrawTo('main') !== undefined && frame.lastDrawTo('offscreen') !== undefined;
  const showPicture = (picture: string): void => url.go({ picture, texture: undefined });
  return (
    <section id="viewer" aria-label="Picture" class={texture ? 'of-texture' : changes && 'of-two'}>
      <div class="tools" hidden={texture !== undefined}>
        {choice('picture', 'What to show', PICTURES, { shortcuts: 'CDIV', onChoose: showPicture })}
        {hasBoth && choice('target', 'Target (R)', TARGETS, { value: moment.target, onChoose: goToTarget })}
        {select('highlight', 'How to point out the chosen draws (H)', HIGHLIGHTS, url.choice('highlight', HIGHLIGHTS))}
      </div>
      <div class="tools" hidden={texture === undefined}>
        {button('← Frame', () => openTexture(undefined), { shortcut: 'Escape', disabled: !texture })}
        {select('level', 'Mip level (L)', levels, level)}
        {choice('channels', 'Channels (A)', CHANNELS)}
      </div>
      <Stage content={scene} isOfPairs={changes !== undefined && !texture} />
      <Timeline />
    </section>
  );
}

function select(name: string, title: string, texts: Record<string, string>, value: string | number): Markup {
  const choose = ({ target }: Event): void => url.go({ [name]: (target as HTMLSelectElement).value });
  return (
    <select id={name} title={title} value={value} onChange={choose}>
      {Object.entries(texts).map(([each, text]) => (
        <option value={each}>{text}</option>
      ))}
    </select>
  );
}

function Timeline(): Markup {
  const { frame, moment } = selected();
  const { order, nodes } = frame;
  const names = [...new Set(nodes.root.children.map(({ name }) => name))];
  // A pass has one colour wherever it comes.
  const bands = nodes.root.children.map(({ name, draws: { length } }) => (
    <span style={`flex: ${length}; --hue: ${250 + 137 * names.indexOf(name)}`}>
      {length > MIN_NAMED_BAND * order.length && name}
    </span>
  ));
  const scale = { max: order.length - 1, value: order.indexOf(moment.draw), 'aria-valuetext': `draw ${moment.draw}` };
  const scrubTo = (place: number): void => url.go(changesFor({ kind: 'draw', draws: [order[place]] }), 'scrub');
  return (
    <div id="timeline">
      <fieldset class="joined" aria-label="Step">
        {button('‹', () => stepDraw(-1), { label: 'Previous draw (K)', shortcut: 'K' })}
        {button('›', () => stepDraw(1), { label: 'Next draw (J)', shortcut: 'J' })}
      </fieldset>
      <div id="track">
        <div id="passes" aria-hidden="true">
          {bands}
        </div>
        {slider('scrubber', 'The last draw that is shown', scale, scrubTo)}
      </div>
    </div>
  );
}
