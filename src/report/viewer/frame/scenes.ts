/** What the stage shows: the frame after a draw, or a texture. */
import { countText } from '../../../core/wording.ts';
import { levelOf } from '../../../frame/texture.ts';
import { PrimitiveAssembly } from '../../../gpu/exact/assembly.ts';
import { SUBPIXELS } from '../../../gpu/exact/screen-triangle.ts';
import type { Picture, Point, Rect, Size } from '../../../image/picture.ts';
import type { Playback } from '../../frame-page/playback.ts';
import { OVERDRAW_COLORS, type TargetPictureKind } from '../../pictures.ts';
import { type DomContent, element, swatch } from '../dom.ts';
import { rgbaAt } from '../paint.ts';
import type { StageContent, StagePicture } from '../stage.ts';
import { colorReadout } from '../stage-controls.ts';
import type { LoadedFrame } from './loaded-frame.ts';
import { type PlaybackPosition, prefixOf, SIDE_NAMES } from './selection.ts';

export const HIGHLIGHTS = ['box', 'pixels', 'wireframe', 'tests', 'none'] as const;
export type Highlight = (typeof HIGHLIGHTS)[number];

export const CHANNELS = ['rgba', 'rgb', 'alpha'] as const;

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

/** `labels` has one for each moment. */
export async function frameScene(
  moments: readonly PlaybackPosition[],
  labels: readonly string[],
  kind: TargetPictureKind,
  highlight: Highlight,
): Promise<StageContent> {
  const shown = await Promise.all(
    moments.map(async (moment, index) => {
      const playback = await moment.frame.playback(moment.target);
      const lines = highlight === 'wireframe' ? await wireframeOf(moment, playback.target) : undefined;
      playback.seek(moment.draw);
      const label = [labels[index], moment.draw < 0 ? 'before any draw' : `after draw ${moment.draw}`];
      const side: StagePicture = {
        label: [...label, moment.target === 'offscreen' && 'reflection', kind !== 'color' && kind]
          .filter(Boolean)
          .join(' · '),
        picture: playback.picture(kind),
        channels: kind === 'color' ? 3 : 0,
        lines,
        ...highlightOf(playback, moment.marked, highlight),
      };
      const overdraw = kind === 'overdraw' ? playback.overdraw() : undefined;
      const ownerAt = (pixel: number): string => ownerText(moment.frame, playback.ownerAfter(moment.draw, pixel));
      return { side, name: labels[index], ownerAt, overdraw };
    }),
  );
  const readout = (pixel: Point): DomContent[] => {
    const inside = shown.filter(({ side }) => rgbaAt(side.picture, pixel));
    const at = ({ width }: Size): number => pixel.y * width + pixel.x;
    const owners = inside.map(({ side, name, ownerAt }) =>
      [name && `${name}:`, ownerAt(at(side.picture))].join(' ').trim(),
    );
    const counts = inside.flatMap(({ side, name, overdraw }) =>
      overdraw ? element('span', {}, `${name} ${countText(overdraw[at(side.picture)], 'fragment')}`) : [],
    );
    const colors = inside.map(({ side, name }) => ({ ...side, label: name }));
    const text = owners.join('   ');
    return [
      ...(kind === 'overdraw' ? counts : colorReadout(colors, pixel)),
      element('span', { class: 'owner', title: text }, text),
    ];
  };
  const remark = legendOf(kind, moments[0].marked.length > 0 ? highlight : 'none');
  return {
    sides: shown.map(({ side }) => side),
    prefix: prefixOf(moments[0].target),
    remark,
    onPick: { tab: 'pixel' },
    readout,
  };
}

export function sideLabels(moments: readonly PlaybackPosition[], frames: readonly LoadedFrame[]): string[] {
  return moments.map(({ frame }) => (frames.length > 1 ? SIDE_NAMES[frames.indexOf(frame)] : ''));
}

export function ownerText({ data }: LoadedFrame, draw: number): string {
  if (draw < 0) return 'the clear colour';
  const { pass, source, material } = data.dump.draws[draw];
  return [`draw ${draw}, ${source.object} ${source.part}`, pass, material].filter(Boolean).join(' · ');
}

function highlightOf(playback: Playback, draws: readonly number[], highlight: Highlight): Partial<StagePicture> {
  if (highlight === 'box') {
    const { bounds } = footprintOf(playback, draws);
    return { regions: bounds && [{ name: '', rect: bounds }] };
  }
  if (draws.length === 0 || (highlight !== 'pixels' && highlight !== 'tests')) return {};
  const { width, height } = playback.target;
  const colors = highlight === 'tests' ? TEST_COLORS : PIXEL_COLORS;
  const words = new Uint32Array(width * height);
  // Of several draws on a pixel, the one that passed the most tests shows.
  for (const [outcome, color] of colors.entries()) {
    for (const draw of color ? draws : []) {
      playback.eachRun(
        draw,
        (pixel, length, state) => (state & 3) === outcome && words.fill(color, pixel, pixel + length),
      );
    }
  }
  return { overlays: [{ width, height, pixels: new Uint8Array(words.buffer) }] };
}

/** The triangles as the rasteriser gets them: culled, clipped and snapped. */
async function wireframeOf({ frame, marked }: PlaybackPosition, size: Size): Promise<Path2D> {
  const [path, assembly] = [new Path2D(), new PrimitiveAssembly()];
  for (const draw of await frame.draws(marked)) {
    assembly.assemble(draw, size, ({ x, y }) => {
      // A pixel is sampled at whole coordinates, and shown as the square that starts there.
      path.moveTo(x[2] / SUBPIXELS + 0.5, y[2] / SUBPIXELS + 0.5);
      for (let corner = 0; corner < 3; corner++) path.lineTo(x[corner] / SUBPIXELS + 0.5, y[corner] / SUBPIXELS + 0.5);
    });
  }
  return path;
}

function legendOf(kind: TargetPictureKind, highlight: Highlight): DomContent[] {
  const entry = (color: number[], text: string): DomContent => element('span', { class: 'entry' }, swatch(color), text);
  if (highlight === 'tests') return TEST_NAMES.map((name, outcome) => entry(rgbOfWord(TEST_COLORS[outcome]), name));
  if (kind === 'depth') return ['white at the eye, black at the far plane'];
  if (kind !== 'overdraw') return [];
  const last = OVERDRAW_COLORS.length - 1;
  return [1, 3, 5, 7, 9, 11, last].map((count) =>
    entry(rgbOfWord(OVERDRAW_COLORS[count]).reverse(), count === last ? `${count} or more` : String(count)),
  );
}

export async function textureScene(
  frame: LoadedFrame,
  hash: string,
  level: number,
  channels: string,
): Promise<StageContent> {
  const texture = await frame.texture(hash);
  const stored = levelOf(texture, level);
  const readout = (texel: Point): DomContent[] => {
    const rgba = rgbaAt(stored, texel) ?? [];
    const uv = [(texel.x + 0.5) / stored.width, (texel.y + 0.5) / stored.height].map((value) => value.toFixed(4));
    return [
      element('span', {}, swatch(rgba), `RGBA ${rgba.join(' ')}`),
      element('span', { class: 'owner' }, `its centre is at u ${uv[0]}, v ${uv[1]}`),
    ];
  };
  const side = { label: `${texture.name} · level ${level}`, picture: channelsOf(stored, channels) };
  return { sides: [{ ...side, channels: channels === 'rgba' ? 4 : 3 }], prefix: 'texture-', readout };
}

function channelsOf(picture: Picture, channels: string): Picture {
  if (channels === 'rgba') return picture;
  const pixels = picture.pixels.slice();
  for (let at = 0; at < pixels.length; at += 4) {
    if (channels === 'alpha') pixels.fill(pixels[at + 3], at, at + 3);
    pixels[at + 3] = 255;
  }
  return { ...picture, pixels };
}
