/** The frame page. */
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type FramePageData, INDEX_BLOCK } from '../../frame-page/data.ts';
import { useLoaded } from '../hooks.ts';
import { useKeys } from '../input.ts';
import { type KeyHelp, SidebarHead, start } from '../shell.tsx';
import { Stage } from '../stage.tsx';
import { url } from '../url-state.ts';
import { Choice } from '../widgets.tsx';
import { changesOf } from './changes.ts';
import { DrawList, listedDraws, stepDraw } from './draw-list.tsx';
import { DrawPanel } from './draw-panel.tsx';
import { ChangesPanel, FramePanel, stepCause } from './frame-panel.tsx';
import { LoadedFrame, REFLECTION, readBlock } from './loaded-frame.ts';
import { PixelPanel } from './pixel-panel.tsx';
import { frameScene, textureScene } from './scenes.tsx';
import { goToDraw, goToSide, openTexture, type PanelProps, prefixOf, selectionOf } from './selection.ts';
import { TexturePanel } from './texture-panel.tsx';
import { Heading, Timeline, Tools } from './tools.tsx';

const PANELS = { changes: ChangesPanel, draw: DrawPanel, pixel: PixelPanel, textures: TexturePanel, frame: FramePanel };
const TABS = { draw: 'Draw', pixel: 'Pixel', textures: 'Textures', frame: 'Frame' };
const KEYS: KeyHelp = {
  'J K': 'next and previous draw; in the list, arrows also open and close',
  '/': 'search the draws',
  'C D I V': 'colour, depth, owners, overdraw',
  R: 'the reflection, and back',
  H: 'point out the draw by a box, its pixels, its wireframe or its tests',
  Z: 'zoom to the draw',
  O: 'go to the draw that owns the chosen pixel',
  'T Esc': "the draw's next texture; back to the frame",
  'L A': "a texture's next mip level; its channels",
  S: 'save the picture',
};
const KEYS_OF_TWO: KeyHelp = { ...KEYS, '. ,': 'next and previous difference', X: "list the other frame's draws" };

const data: FramePageData = await new Response(await readBlock(INDEX_BLOCK)).json();
const frames = data.frames.map((frame) => new LoadedFrame(frame, data.textures));
const changes = data.comparison && (await changesOf(data.comparison, frames));
const subject = data.frames.map(({ name }) => name).join(' vs ');
const opening = data.pixel && {
  [`${prefixOf(data.frames[0].target)}pixel`]: `${data.pixel.x},${data.pixel.y}`,
  tab: 'pixel',
};
start(
  `${subject} · fparkan-render`,
  () => <FramePage selection={selectionOf(frames, changes)} />,
  () => (!location.hash && opening) || {},
);

function FramePage({ selection }: PanelProps): JSX.Element {
  const { frame, side, node, moment, probed, pixel, texture, level } = selection;
  const listed = useMemo(() => listedDraws(selection), [frame, url.get('search'), url.get('only')]);
  const load = () => (texture ? textureScene(texture, level) : frameScene(selection));
  const scene = useLoaded(
    load,
    texture?.hash ?? moment.target,
    node,
    level,
    ...['picture', 'highlight', 'channels'].map((name) => url.get(name)),
  );
  const step = (count: number): void => stepDraw(selection, listed, count);
  useKeys({
    '.': () => stepCause(selection, 1),
    ',': () => stepCause(selection, -1),
    x: () => goToSide(selection, 1 - side),
    async o() {
      const playback = await probed.frame.playback(probed.target);
      const owner = pixel ? playback.ownerAfter(probed.draw, pixel.y * playback.target.width + pixel.x) : -1;
      if (owner >= 0) goToDraw(owner, probed.sideName, { tab: undefined });
    },
    t() {
      const hashes = frame.data.dump.draws[moment.draw]?.textures.map(({ hash }) => hash ?? REFLECTION) ?? [];
      openTexture(hashes[hashes.indexOf(texture?.hash ?? '') + 1]);
    },
  });
  const tabs = (changes ? { changes: 'Changes', ...TABS } : TABS) as Record<keyof typeof PANELS, string>;
  const tab = url.choice('tab', tabs, node.parent ? 'draw' : changes ? 'changes' : 'frame');
  const Panel = PANELS[tab];
  return (
    <>
      <nav aria-label="Draws">
        <SidebarHead subject={subject} keys={changes ? KEYS_OF_TWO : KEYS} hasPairs={changes !== undefined} />
        <p class="warning">This page holds the game's textures and models. Do not publish it.</p>
        <DrawList selection={selection} listed={listed} />
      </nav>
      <main id="main">
        <Heading selection={selection} />
        <section id="viewer" aria-label="Picture" class={texture ? 'of-texture' : changes && 'of-two'}>
          <Tools selection={selection} />
          <Stage content={scene} isOfPairs={changes !== undefined && !texture} />
          <Timeline selection={selection} onStep={step} />
        </section>
        <aside aria-label="Details">
          <Choice name="tab" label="Details of" options={tabs} value={tab} />
          {/* From draw to draw the panel keeps its place, so that one field can be watched. */}
          <div id="details" key={tab === 'pixel' ? JSON.stringify(pixel) : tab}>
            <Panel selection={selection} />
          </div>
        </aside>
      </main>
    </>
  );
}
