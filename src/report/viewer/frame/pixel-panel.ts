/** A pixel's history. */
import { clamp } from '../../../core/math.ts';
import { countText } from '../../../core/wording.ts';
import { levelSide } from '../../../frame/texture.ts';
import type { Fragment } from '../../../gpu/exact/fragment.ts';
import { FragmentOutcome } from '../../../gpu/exact/fragment-log.ts';
import type { Touch } from '../../frame-page/playback.ts';
import { bytesText, eventLines, eventsOf, type PixelEvent } from '../../pixel-history.ts';
import { type Cell, copyable, type DomContent, element, link, swatch, table } from '../dom.ts';
import { rgbaAt } from '../paint.ts';
import { sourceLine } from './draw-nodes.ts';
import { REFLECTION } from './loaded-frame.ts';
import { ownerText } from './scenes.ts';
import { type FrameSelection, SIDE_NAMES } from './selection.ts';

/** More fragments would take the browser seconds to lay out. */
const FRAGMENTS_SHOWN = 500;

/** The draw that owns the chosen pixel at the present moment, or -1. */
export async function ownerOf({ moment, pixel }: FrameSelection): Promise<number> {
  if (!pixel) return -1;
  const playback = await moment.frame.playback(moment.target);
  return playback.ownerAfter(moment.draw, pixel.y * playback.target.width + pixel.x);
}

export async function pixelPanel(selection: FrameSelection): Promise<Node[]> {
  const { moment, pixel, node } = selection;
  const { frame, target, draw } = moment;
  if (!pixel) return [element('p', { class: 'hint' }, 'Click a pixel to see every fragment that touched it.')];
  const playback = await frame.playback(target);
  const touches = playback.touchesAt(pixel.y * playback.target.width + pixel.x);
  const covering = touches.map((touch) => touch.draw);
  const fragments = await frame.trace(target, covering, pixel);
  playback.seek(draw);
  const color = rgbaAt(playback.picture('color'), pixel)?.slice(0, 3) ?? [];
  const owning = fragments.findLast((fragment) => fragment.tookOwnership && fragment.draw <= draw);
  const owner = owning
    ? link(() => selection.goToDraw(owning.draw), ownerText(frame, owning.draw))
    : ownerText(frame, -1);
  const events = eventsOf(fragments.slice(-FRAGMENTS_SHOWN), frame.data.dump);
  const left = fragments.length - events.length;
  const { clearColor } = playback.target;
  const flags = `${node.kind === 'frame' && target === 'main' ? '' : `--until ${draw} `}--pixel ${pixel.x},${pixel.y}`;
  const fault = "These values disagree with the rasteriser's own record, which is a bug. Trust inspect --pixel.";
  const side = selection.comparison ? ` of ${SIDE_NAMES[selection.side]}` : '';
  return [
    element('h3', {}, `Pixel ${pixel.x},${pixel.y}${side}${draw < 0 ? '' : ` after draw ${draw}`}`),
    table('fields', [
      ['colour', [swatch(color), bytesText(color)]],
      ['owner', owner],
    ]),
    ...(agree(fragments, touches) ? [] : [element('p', { class: 'warning' }, fault)]),
    element('h3', {}, `History: ${countText(fragments.length, 'fragment')}`),
    element('p', { class: 'event' }, swatch(clearColor), `cleared to ${bytesText(clearColor)}`),
    ...(left > 0
      ? [element('p', { class: 'event' }, `${countText(left, 'fragment')} that inspect --pixel lists`)]
      : []),
    ...events.map((event, at) => eventNode(selection, event, fragments[left + at] === owning)),
    element('h3', {}, 'The same from inspect'),
    copyable(flags),
  ];
}

/** The page computes a pixel's history on the CPU, and checks it against what the device logged. */
function agree(fragments: readonly Fragment[], touches: readonly Touch[]): boolean {
  let next = 0;
  const eachAgrees = touches.every(({ draw, outcome, fragments: count, color }) => {
    next += count;
    const own = fragments.slice(next - count, next);
    if (own.length < count || own.some((fragment) => fragment.draw !== draw)) return false;
    const owns = own.some(({ tookOwnership }) => tookOwnership);
    return owns === (outcome === FragmentOutcome.Owns) && String(color ?? own[0].before) === String(own.at(-1)?.after);
  });
  return eachAgrees && next === fragments.length;
}

function eventNode(selection: FrameSelection, event: PixelEvent, isOwner: boolean): HTMLElement {
  const { draw, triangle, description, after, passedDepthTest, passedAlphaTest } = event;
  const { node, moment } = selection;
  const failure = passedDepthTest ? !passedAlphaTest && 'failed alpha' : 'failed depth';
  const verdict = failure || (isOwner ? 'owner' : 'written');
  const summary = element(
    'summary',
    {},
    swatch(failure ? event.source : after),
    element('b', {}, String(draw)),
    ...sourceLine(description.source),
    element('span', { class: 'tag', 'data-kind': verdict }, verdict),
  );
  const rows = eventLines(event).map(({ name, text, color, stage }): Cell[] => [
    stage === undefined ? name : link(() => openTexel(selection, event, stage), name),
    [color ? swatch(color) : '', ...withWholeTuples(text)],
  ]);
  const where = link(() => selection.goToDraw(draw), `${draw} [${description.pass}], triangle ${triangle}`);
  const isOpen = isOwner || (node.kind === 'draw' && draw === moment.draw);
  const attributes = { class: `event ${draw > moment.draw ? 'later' : ''}`, ...(isOpen && { open: '' }) };
  return element('details', attributes, summary, table('fields', [['draw', where], ...rows]));
}

/** No line breaks within a colour or a pair of coordinates. */
function withWholeTuples(text: string): DomContent[] {
  return text.split(/(\([-\d., ]+\))/).map((part, at) => (at % 2 ? element('span', { class: 'tuple' }, part) : part));
}

/** Opens a stage's texture at the larger of the two mip levels that were read, with the cursor on the nearest texel. */
async function openTexel(selection: FrameSelection, { description, stages }: PixelEvent, stage: number): Promise<void> {
  const { hash, address, addressV = address } = description.textures[stage];
  const { uv, mipLevel } = stages[stage];
  const texture = await selection.frame.texture(hash ?? REFLECTION);
  const level = Math.floor(mipLevel);
  const [x, y] = [address, addressV].map((mode, axis) => {
    const whole = mode === 'clamp' ? 0 : Math.floor(uv[axis]);
    const within = mode === 'mirror' && whole % 2 !== 0 ? 1 + whole - uv[axis] : uv[axis] - whole;
    const side = levelSide(axis === 0 ? texture.width : texture.height, level);
    return clamp(Math.floor(within * side), 0, side - 1);
  });
  selection.openTexture(texture.hash, level, { x, y });
}
