/** What the stage shows: the frame after a draw, or a texture. */
import { once } from '../../../core/collections.ts';
import { levelOf } from '../../../frame/texture.ts';
import { PrimitiveAssembly } from '../../../gpu/exact/assembly.ts';
import { SUBPIXELS } from '../../../gpu/exact/screen-triangle.ts';
import { type Picture, type Point, type Rect, wordsOf } from '../../../image/picture.ts';
import type { Playback } from '../../frame-page/playback.ts';
import { OVERDRAW_COLORS, type TargetPictureKind } from '../../pictures.ts';
import type { Markup } from '../controls.tsx';
import { findDifferences } from '../differences.ts';
import { pictureWith, rgbaAt } from '../pixels.ts';
import type { StageContent, StagePicture } from '../stage-view.ts';
import { swatch } from '../text.tsx';
import { url } from '../url-state.ts';
import type { LoadedFrame, UsedTexture } from './loaded-frame.ts';
import { type PlaybackPosition, prefixOf, selected } from './selection.ts';

export const PICTURES: Record<TargetPictureKind, string> = {
  color: 'Colour',
  depth: 'Depth',
  'draw-id': 'Owners',
  overdraw: 'Overdraw',
};
export const HIGHLIGHTS = {
  box: 'Mark: box',
  pixels: 'Mark: pixels',
  wireframe: 'Mark: wireframe',
  tests: 'Mark: tests',
  none: 'No mark',
};
export const CHANNELS = { rgba: 'RGBA', rgb: 'RGB', alpha: 'Alpha' };
type Highlight = keyof typeof HIGHLIGHTS;
type PictureMarks = Pick<StagePicture, 'lines' | 'regions' | 'overlays'>;

/** By `Outcome`, as words with red in the low byte. */
const TEST_COLORS = [0xd03c3ce6, 0xd0f08c3c, 0xd050c83c, 0xd050c83c];
const TEST_NAMES = ['failed the depth test', 'failed the alpha test', 'written'];
const PIXEL_COLORS = [0, 0, 0xb0dc3cff, 0xb0dc3cff];

const rgbOfWord = (word: number): number[] => [word & 255, (word >> 8) & 255, (word >> 16) & 255];

/** What some draws did, in all. */
export interface Footprint {
  /** Pixels by `Outcome`, counted once for each draw. */
  readonly outcomes: readonly number[];
  readonly fragments: number;
  /** The bounding box of all that they cover, hidden or not. */
  readonly bounds: Rect | undefined;
}

export function footprintOf(playback: Playback, draws: readonly number[]): Footprint {
  const { width, height } = playback.target;
  const outcomes = [0, 0, 0, 0];
  let [fragments, left, top, right, bottom] = [0, width, height, -1, -1];
  for (const draw of draws) {
    playback.eachRun(draw, (pixel, length, state) => {
      const x = pixel % width;
      outcomes[state & 3] += length;
      fragments += length * (state >>> 2);
      left = Math.min(left, x + length > width ? 0 : x);
      right = Math.max(right, Math.min(x + length, width) - 1);
      top = Math.min(top, Math.floor(pixel / width));
      bottom = Math.max(bottom, Math.floor((pixel + length - 1) / width));
    });
  }
  return { outcomes, fragments, bounds: right < 0 ? undefined : [left, top, right + 1 - left, bottom + 1 - top] };
}

export async function frameScene(): Promise<StageContent> {
  const { moments, moment } = selected();
  const [kind, highlight] = [url.choice('picture', PICTURES), url.choice('highlight', HIGHLIGHTS)];
  const sides = await Promise.all(moments.map((each) => sideOf(each, kind, highlight)));
  const playback = await moment.frame.playback(moment.target);
  return {
    sides,
    differences: once(() => findDifferences(sides[0].picture, sides[1].picture)),
    prefix: prefixOf(moment.target),
    remark: legendOf(kind, moment.marked.length > 0 ? highlight : 'none'),
    bounds: () => footprintOf(playback, moment.marked).bounds,
    savedSide: moments.indexOf(moment),
    onPick: (side) => ({ tab: 'pixel', ...(side !== undefined && { history: moments[side].sideName || undefined }) }),
  };
}

async function sideOf(moment: PlaybackPosition, kind: TargetPictureKind, highlight: Highlight): Promise<StagePicture> {
  const { frame, sideName: name, target, draw } = moment;
  const playback = await frame.playback(target);
  const when = draw < 0 ? 'before any draw' : `after draw ${draw}`;
  const label = [name, when, target === 'offscreen' && 'reflection', kind !== 'color' && kind].filter(Boolean);
  const at = ({ x, y }: Point): number => y * playback.target.width + x;
  const counts = kind === 'overdraw' ? playback.overdraw(draw) : undefined;
  return {
    label: label.join(' · '),
    name: counts ? `${name} fragments` : name,
    picture: playback.picture(kind, draw),
    ownerAt: (pixel) => `${name && `${name}: `}${ownerText(frame, playback.ownerAfter(draw, at(pixel)))}`,
    valuesAt: counts && ((pixel) => [counts[at(pixel)]]),
    ...(await marksOf(moment, playback, highlight)),
  };
}

export function ownerText({ data }: LoadedFrame, draw: number): string {
  if (draw < 0) return 'the clear colour';
  const { pass, source, material } = data.dump.draws[draw];
  return [`draw ${draw}, ${source.object} ${source.part}`, pass, material].filter(Boolean).join(' · ');
}

async function marksOf(moment: PlaybackPosition, playback: Playback, highlight: Highlight): Promise<PictureMarks> {
  const draws = moment.marked;
  if (draws.length === 0 || highlight === 'none') return {};
  if (highlight === 'wireframe') return { lines: await wireframeOf(moment) };
  if (highlight === 'box') {
    const { bounds } = footprintOf(playback, draws);
    return { regions: bounds && [{ name: '', rect: bounds }] };
  }
  const { width, height } = playback.target;
  const colors = highlight === 'tests' ? TEST_COLORS : PIXEL_COLORS;
  const words = new Uint32Array(width * height);
  // Of several draws on a pixel, the one that passed the most tests shows.
  for (const [outcome, color] of colors.entries()) {
    const mark = (pixel: number, length: number, state: number): unknown =>
      (state & 3) === outcome && words.fill(color, pixel, pixel + length);
    for (const draw of color ? draws : []) playback.eachRun(draw, mark);
  }
  return { overlays: [{ width, height, pixels: new Uint8Array(words.buffer) }] };
}

/** The triangles as the rasteriser gets them: culled, clipped and snapped. */
async function wireframeOf({ frame, target, marked }: PlaybackPosition): Promise<Path2D> {
  const [path, assembly] = [new Path2D(), new PrimitiveAssembly()];
  for (const draw of await frame.draws(marked)) {
    assembly.assemble(draw, frame.sizeOf(target), ({ x, y }) => {
      // A pixel is sampled at whole coordinates, and shown as the square that starts there.
      path.moveTo(x[2] / SUBPIXELS + 0.5, y[2] / SUBPIXELS + 0.5);
      for (let corner = 0; corner < 3; corner++) path.lineTo(x[corner] / SUBPIXELS + 0.5, y[corner] / SUBPIXELS + 0.5);
    });
  }
  return path;
}

function legendOf(kind: TargetPictureKind, highlight: Highlight): Markup {
  const entry = (color: number[], text: string): Markup => <span class="entry">{[swatch(color), text]}</span>;
  if (highlight === 'tests') return TEST_NAMES.map((name, outcome) => entry(rgbOfWord(TEST_COLORS[outcome]), name));
  if (kind !== 'overdraw') return kind === 'depth' && 'white at the eye, black at the far plane';
  const last = OVERDRAW_COLORS.length - 1;
  return [1, 3, 5, 7, 9, 11, last].map((count) =>
    entry(rgbOfWord(OVERDRAW_COLORS[count]).reverse(), count === last ? `${count} or more` : String(count)),
  );
}

export async function textureScene(texture: UsedTexture, level: number): Promise<StageContent> {
  const { name, isSigned } = texture;
  const channels = url.choice('channels', CHANNELS);
  const stored = levelOf(await texture.load(), level);
  const picture = visibleTexels(stored, isSigned, channels);
  const valuesAt = (texel: Point): number[] =>
    rgbaAt(stored, texel)?.map((byte) => (isSigned ? (byte ^ 128) - 128 : byte)) ?? [];
  const ownerAt = ({ x, y }: Point): string =>
    `its centre is at u ${((x + 0.5) / stored.width).toFixed(4)}, v ${((y + 0.5) / stored.height).toFixed(4)}`;
  const label = `${name} · level ${level}${channels === 'rgba' ? '' : ` · ${CHANNELS[channels]}`}`;
  const side = { label, name: 'RGBA', picture, valuesAt, ownerAt, ...(channels === 'rgba' && { stored }) };
  const remark = isSigned && 'signed texels: grey is 0, and alpha is not used';
  return { sides: [side], prefix: 'texture-', savedSide: 0, remark };
}

/** A bump map is shown opaque, with 128 added. */
export function visibleTexels(picture: Picture, isSigned: boolean, channels: string = 'rgba'): Picture {
  if (channels === 'rgba' && !isSigned) return picture;
  const words = wordsOf(picture).map((word) => (isSigned ? word ^ 0x80808080 : word));
  return pictureWith(picture, (at) => (channels === 'alpha' ? 0x010101 * (words[at] >>> 24) : words[at]) | (255 << 24));
}
