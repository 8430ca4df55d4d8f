/** The frame page. */
import { choice, type Markup } from '../controls.tsx';
import { useKeys } from '../keys.ts';
import { type KeyHelp, sidebarHead, start } from '../shell.tsx';
import { url } from '../url-state.ts';
import { DrawList } from './draw-list.tsx';
import { DrawPanel } from './draw-panel.tsx';
import { ChangesPanel, FramePanel, stepCause } from './frame-panel.tsx';
import { PixelPanel } from './pixel-panel.tsx';
import { changes, data, goToDraw, goToSide, openTexture, prefixOf, SIDE_NAMES, selected } from './selection.ts';
import { TexturePanel } from './texture-panel.tsx';
import { Heading, Viewer } from './viewer.tsx';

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

const subject = data.frames.map(({ name }) => name).join(' vs ');
const opening = data.pixel && {
  [`${prefixOf(data.frames[0].target)}pixel`]: `${data.pixel.x},${data.pixel.y}`,
  tab: 'pixel',
};
start(`${subject} · fparkan-render`, FramePage, () => (!location.hash && opening) || {});

function FramePage(): Markup {
  const { frame, side, node, moment, probed, pixel, texture } = selected();
  useKeys({
    '.': () => stepCause(false),
    ',': () => stepCause(true),
    x: () => goToSide(SIDE_NAMES[1 - side]),
    async o() {
      const playback = await probed.frame.playback(probed.target);
      const owner = pixel ? playback.ownerAfter(probed.draw, pixel.y * playback.target.width + pixel.x) : -1;
      if (owner >= 0) goToDraw(owner, probed.sideName, { tab: undefined });
    },
    t() {
      const hashes = frame.data.dump.draws[moment.draw]?.textures.map((stage) => frame.textureOf(stage).hash) ?? [];
      openTexture(hashes[hashes.indexOf(texture?.hash ?? '') + 1]);
    },
  });
  const tabs = (changes ? { changes: 'Changes', ...TABS } : TABS) as Record<keyof typeof PANELS, string>;
  const tab = url.choice('tab', tabs, node.parent ? 'draw' : changes ? 'changes' : 'frame');
  const Panel = PANELS[tab];
  return (
    <>
      <nav aria-label="Draws">
        {sidebarHead(subject, changes ? KEYS_OF_TWO : KEYS, changes !== undefined)}
        <p class="warning">This page holds the game's textures and models. Do not publish it.</p>
        <DrawList />
      </nav>
      <main id="main">
        <Heading />
        <Viewer />
        <aside aria-label="Details">
          {choice('tab', 'Details of', tabs, { value: tab })}
          {/* From draw to draw the panel keeps its place, so that one field can be watched. */}
          <div id="details" key={tab === 'pixel' ? JSON.stringify(pixel) : tab}>
            <Panel />
          </div>
        </aside>
      </main>
    </>
  );
}
