/** The frame page. */
import { messageOf } from '../../../core/errors.ts';
import { type FramePageData, INDEX_BLOCK } from '../../frame-page/data.ts';
import { byId, nameLine } from '../dom.ts';
import { PictureStage } from '../stage.ts';
import { bindStage } from '../stage-controls.ts';
import { UrlState } from '../url-state.ts';
import { bindControls } from './controls.ts';
import { DrawList } from './draw-list.ts';
import { readBlock } from './loaded-frame.ts';
import { FrameSelection, prefixOf } from './selection.ts';
import { FrameView } from './view.ts';

try {
  open(await new Response(await readBlock(INDEX_BLOCK)).json());
} catch (error) {
  byId('notice').textContent = `This page cannot be read: ${messageOf(error)}. Write it again with inspect --html.`;
}

function open(data: FramePageData): void {
  const url = new UrlState(() => {
    list.show();
    view.show();
  });
  const selection = new FrameSelection(url, data);
  const stage = new PictureStage(url);
  const list = new DrawList(selection);
  const view = new FrameView(selection, stage);
  const title = data.frames.map(({ name }) => name).join(' vs ');
  document.title = `${title} · fparkan-render`;
  byId('subject').replaceChildren(nameLine(title));
  byId('subject').title = title;
  document.body.classList.toggle('two-frames', data.frames.length > 1);
  bindStage(stage);
  bindControls(selection, stage, list, view);
  const { pixel, frames } = data;
  const opensPixel = pixel && !location.hash;
  url.replace(opensPixel ? { [`${prefixOf(frames[0].target)}pixel`]: `${pixel.x},${pixel.y}`, tab: 'pixel' } : {});
  byId('draws').focus({ preventScroll: true });
}
