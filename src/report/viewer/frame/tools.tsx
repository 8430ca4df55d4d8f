/** The heading and the tools above the picture, and the timeline below it. */
import { countText } from '../../../core/wording.ts';
import { levelSide } from '../../../frame/texture.ts';
import { sizeText } from '../../../image/picture.ts';
import { button, Choice, type Markup } from '../controls.tsx';
import { cycled, useKeys } from '../keys.ts';
import { url } from '../url-state.ts';
import { stepDraw } from './draw-list.tsx';
import { numbersText } from './draw-nodes.ts';
import { CHANNELS, HIGHLIGHTS, PICTURES } from './scenes.tsx';
import { changesFor, goToTarget, openTexture, selected } from './selection.ts';

/** A band of the timeline has its name if it is at least this share of the draws. */
const MIN_NAMED_BAND = 1 / 12;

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

/** Those of the frame are only hidden while a texture is open, so that their keys lead back. */
export function Tools(): Markup {
  const { frame, moment, texture, level } = selected();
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
  const targets = { main: 'Frame', offscreen: 'Reflection' };
  return (
    <>
      <div class="tools" hidden={texture !== undefined}>
        <Choice
          name="picture"
          label="What to show"
          options={PICTURES}
          shortcuts="CDIV"
          onChoose={(picture) => url.go({ picture, texture: undefined })}
        />
        {hasBoth && (
          <Choice name="target" label="Target (R)" options={targets} value={moment.target} onChoose={goToTarget} />
        )}
        {select('highlight', 'How to point out the chosen draws (H)', HIGHLIGHTS, url.choice('highlight', HIGHLIGHTS))}
      </div>
      <div class="tools" hidden={texture === undefined}>
        {button('← Frame', () => openTexture(undefined), { shortcut: 'Escape', disabled: !texture })}
        {select('level', 'Mip level (L)', levels, level)}
        <Choice name="channels" label="Channels (A)" options={CHANNELS} />
      </div>
    </>
  );
}

function select(name: string, title: string, options: Record<string, string>, value: string | number): Markup {
  return (
    <select
      id={name}
      title={title}
      value={value}
      onChange={({ currentTarget }) => url.go({ [name]: currentTarget.value })}
    >
      {Object.entries(options).map(([each, text]) => (
        <option value={each}>{text}</option>
      ))}
    </select>
  );
}

export function Timeline(): Markup {
  const { frame, moment } = selected();
  const { order, nodes } = frame;
  const names = [...new Set(nodes.root.children.map(({ name }) => name))];
  // A pass has one colour wherever it comes.
  const bands = nodes.root.children.map(({ name, draws: { length } }) => (
    <span style={`flex: ${length}; --hue: ${250 + 137 * names.indexOf(name)}`}>
      {length > MIN_NAMED_BAND * order.length && name}
    </span>
  ));
  const scrubTo = (place: number): void => url.go(changesFor({ kind: 'draw', draws: [order[place]] }), 'scrub');
  return (
    <div id="timeline">
      <fieldset class="joined" aria-label="Step">
        {button('‹', () => stepDraw(-1), { label: 'Previous draw (K)' })}
        {button('›', () => stepDraw(1), { label: 'Next draw (J)' })}
      </fieldset>
      <div id="track">
        <div id="passes" aria-hidden="true">
          {bands}
        </div>
        <input
          id="scrubber"
          type="range"
          max={order.length - 1}
          value={order.indexOf(moment.draw)}
          aria-label="The last draw that is shown"
          aria-valuetext={`draw ${moment.draw}`}
          onInput={({ currentTarget }) => scrubTo(currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}
