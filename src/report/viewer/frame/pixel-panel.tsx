/** A pixel's history. */
import { groupBy } from '../../../core/collections.ts';
import { clamp } from '../../../core/math.ts';
import { countText } from '../../../core/wording.ts';
import { levelSide } from '../../../frame/texture.ts';
import type { Fragment } from '../../../gpu/exact/fragment.ts';
import { FragmentOutcome } from '../../../gpu/exact/fragment-log.ts';
import type { Point } from '../../../image/picture.ts';
import type { Touch } from '../../frame-page/playback.ts';
import { bytesText, eventLines, eventsOf, type PixelEvent } from '../../pixel-history.ts';
import { link, type Markup, unbroken } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { fieldSection, hint, swatch, table, tag } from '../text.tsx';
import { sourceLine } from './draw-list.tsx';
import { colorText, inspectCommand } from './draw-panel.tsx';
import { ownerText } from './scenes.tsx';
import { goToDraw, openTexture, type PlaybackPosition, selected } from './selection.ts';

/** More fragments would take the browser seconds to lay out. */
const FRAGMENTS_SHOWN = 500;
/** A colour, or a pair of coordinates. */
const TUPLE = /(\([-\d., ]+\))/;
const NO_PIXEL = 'Click a pixel, or type its place, to see every fragment that touched it.';
const DISAGREEMENT = "These values disagree with the rasteriser's own record, which is a bug. Trust inspect --pixel.";

export function PixelPanel(): Markup {
  const { probed, pixel, node } = selected();
  const load = async (): Promise<Markup[]> => (pixel ? historyOf(probed, pixel) : [hint(NO_PIXEL)]);
  const history = useLoaded(load, `${probed.sideName} ${pixel?.x} ${pixel?.y}`, node);
  return typeof history === 'string' ? hint(history) : history;
}

async function historyOf(moment: PlaybackPosition, pixel: Point): Promise<Markup[]> {
  const { frame, sideName, target, draw } = moment;
  const playback = await frame.playback(target);
  const touches = playback.touchesAt(pixel.y * playback.target.width + pixel.x);
  const draws = touches.map((touch) => touch.draw);
  const fragments = await frame.trace(target, draws, pixel);
  const color = playback.colorAfter(draw, pixel);
  const owning = fragments.findLast((fragment) => fragment.tookOwnership && fragment.draw <= draw);
  const owner = owning
    ? link(ownerText(frame, owning.draw), () => goToDraw(owning.draw, sideName))
    : ownerText(frame, -1);
  const events = eventsOf(fragments.slice(-FRAGMENTS_SHOWN), frame.data.dump);
  const [left, { clearColor }] = [fragments.length - events.length, playback.target];
  const title = `Pixel ${pixel.x},${pixel.y}${sideName && ` of ${sideName}`}${draw < 0 ? '' : ` after draw ${draw}`}`;
  return [
    fieldSection(title, { colour: colorText(color), owner }),
    !agree(fragments, touches) && <p class="warning">{DISAGREEMENT}</p>,
    <h3>History: {countText(fragments.length, 'fragment')}</h3>,
    <p class="event">{[swatch(clearColor), `cleared to ${bytesText(clearColor)}`]}</p>,
    left > 0 && <p class="event">{countText(left, 'fragment')} that inspect --pixel lists</p>,
    events.map((event, at) => eventCard(moment, event, fragments[left + at] === owning)),
    inspectCommand(moment, '--pixel', `${pixel.x},${pixel.y}`),
  ];
}

/** The page computes a pixel's history on the CPU, and checks it against what the device logged. */
function agree(fragments: readonly Fragment[], touches: readonly Touch[]): boolean {
  const byDraw = groupBy(fragments, ({ draw }) => draw);
  return touches.every(({ draw, outcome, fragments: count, color }) => {
    const own = byDraw.get(draw) ?? [];
    const ownsAlike = own.some(({ tookOwnership }) => tookOwnership) === (outcome === FragmentOutcome.Owns);
    return own.length === count && ownsAlike && String(color ?? own[0].before) === String(own.at(-1)?.after);
  });
}

function eventCard(moment: PlaybackPosition, event: PixelEvent, isOwner: boolean): Markup {
  const { draw, triangle, description, after, passedDepthTest, passedAlphaTest } = event;
  const failure = passedDepthTest ? !passedAlphaTest && 'failed alpha' : 'failed depth';
  const rows = eventLines(event).map(({ name, text, color, stage }) => [
    stage === undefined ? name : link(name, () => openTexel(moment, event, stage)),
    [color && swatch(color), unbroken(text, TUPLE)],
  ]);
  const where = link(`${draw} [${description.pass}], triangle ${triangle}`, () => goToDraw(draw, moment.sideName));
  const verdict = tag(failure || (isOwner ? 'owner' : 'written'));
  return (
    <details
      class={draw > moment.draw ? 'event later' : 'event'}
      open={isOwner || String(moment.marked) === String(draw)}
    >
      <summary>
        {[swatch(failure ? event.source : after), <b>{draw}</b>, sourceLine(description.source), verdict]}
      </summary>
      {table([['draw', where], ...rows], 'fields')}
    </details>
  );
}

/** Opens a stage's texture at the larger of the two mip levels that were read, with the cursor on the nearest texel. */
function openTexel({ frame }: PlaybackPosition, { description, stages }: PixelEvent, stage: number): void {
  const { address, addressV = address } = description.textures[stage];
  const { uv, mipLevel } = stages[stage];
  const texture = frame.textureOf(description.textures[stage]);
  const level = Math.floor(mipLevel);
  const [x, y] = [address, addressV].map((mode, axis) => {
    const whole = mode === 'clamp' ? 0 : Math.floor(uv[axis]);
    const within = mode === 'mirror' && whole % 2 !== 0 ? 1 + whole - uv[axis] : uv[axis] - whole;
    const side = levelSide(axis === 0 ? texture.width : texture.height, level);
    return clamp(Math.floor(within * side), 0, side - 1);
  });
  openTexture(texture.hash, level, { x, y });
}
