import { remember } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import type { DumpTexture } from '../../../frame/dump-schema.ts';
import { filterText, levelOf, type Texture } from '../../../frame/texture.ts';
import { sizeText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { button, element, link, nameLine } from '../dom.ts';
import { canvasOf } from '../paint.ts';
import { REFLECTION } from './loaded-frame.ts';
import type { FrameSelection } from './selection.ts';

const THUMBNAIL_SIDE = 80;

/** One texture stage of a draw, with all its mip levels. */
export async function stageCard(selection: FrameSelection, stage: DumpTexture, index: number): Promise<HTMLElement> {
  const { name, hash, filter, address, addressV, uvSet = index, bumpMatrix } = stage;
  const texture = await selection.frame.texture(hash ?? REFLECTION);
  const levels = Array.from({ length: texture.levelCount }, (_, level) => {
    const label = `Level ${level} of ${name}, ${sizeText(levelOf(texture, level))}`;
    const canvas = thumbnail(Math.max(12, THUMBNAIL_SIDE * 0.62 ** level));
    paintThumbnail(canvas, texture, level);
    return button(
      { class: 'thumbnail', title: label, 'aria-label': label },
      () => selection.openTexture(texture.hash, level),
      canvas,
    );
  });
  const sampling = [
    `${sizeText(texture)}, ${countText(texture.levelCount, 'level')}`,
    filterText(filter),
    addressV ? `${address} in u, ${addressV} in v` : address,
    `UV set ${uvSet}`,
    ...(bumpMatrix ? [`bump matrix ${bytesText(bumpMatrix.map((value) => Number(value.toPrecision(4))))}`] : []),
  ];
  return element(
    'div',
    { class: 'card' },
    `texture${index}: `,
    link(() => selection.openTexture(texture.hash), name),
    element('small', {}, sampling.join(' · ')),
    element('div', { class: 'levels' }, ...levels),
  );
}

/** All the textures of the frame. Each is unpacked when it comes into sight. */
export function texturePanel(selection: FrameSelection): Node[] {
  const { frame } = selection;
  const uses = new Map<string, { name: string; draws: Set<number> }>();
  for (const draw of frame.order) {
    for (const { hash, name } of frame.data.dump.draws[draw].textures) {
      remember(uses, hash ?? REFLECTION, () => ({ name, draws: new Set<number>() })).draws.add(draw);
    }
  }
  const inSight = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
      inSight.unobserve(target);
      const canvas = target as HTMLCanvasElement;
      void frame.texture(canvas.dataset.hash ?? '').then((texture) => paintThumbnail(canvas, texture, 0));
    }
  });
  const tiles = [...uses].map(([hash, { name, draws }]) => {
    const canvas = thumbnail(THUMBNAIL_SIDE);
    canvas.dataset.hash = hash;
    inSight.observe(canvas);
    const size = frame.textures.get(hash) ?? frame.data.dump.device.offscreen;
    const users = link(() => selection.url.push({ search: name }), countText(draws.size, 'draw'));
    return element(
      'div',
      {},
      button({ class: 'thumbnail', title: name }, () => selection.openTexture(hash), canvas, nameLine(name)),
      element('small', {}, size ? sizeText(size) : '', element('div', {}, users)),
    );
  });
  return [element('h3', {}, countText(uses.size, 'texture')), element('div', { class: 'gallery' }, ...tiles)];
}

function thumbnail(side: number): HTMLCanvasElement {
  const [style, pixels] = [`width: ${Math.round(side)}px`, String(Math.round(side * devicePixelRatio))];
  return element('canvas', { class: 'checks', width: pixels, height: pixels, style }) as HTMLCanvasElement;
}

function paintThumbnail(canvas: HTMLCanvasElement, texture: Texture, level: number): void {
  const picture = levelOf(texture, level);
  const zoom = canvas.width / Math.max(picture.width, picture.height);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.imageSmoothingEnabled = zoom < 1;
  context.imageSmoothingQuality = 'high';
  context.drawImage(canvasOf(picture), 0, 0, picture.width * zoom, picture.height * zoom);
}
