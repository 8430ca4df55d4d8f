import { useEffect, useRef } from 'preact/hooks';
import { countText } from '../../../core/wording.ts';
import type { DumpTexture } from '../../../frame/dump-schema.ts';
import { filterText, levelOf } from '../../../frame/texture.ts';
import { sizeText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { button, link, type Markup } from '../controls.tsx';
import { canvasOf } from '../paint.ts';
import { nameLine } from '../text.tsx';
import type { LoadedFrame, UsedTexture } from './loaded-frame.ts';
import { visibleTexels } from './scenes.tsx';
import { narrowTo, openTexture, selected } from './selection.ts';

const THUMBNAIL_SIDE = 80;

/** One texture stage of a draw, with all its mip levels. */
export function stageCard(frame: LoadedFrame, stage: DumpTexture, index: number): Markup {
  const { name, hash, filter, address, addressV, uvSet = index, bumpMatrix } = stage;
  const texture = frame.textureOf(stage);
  const levels = Array.from({ length: texture.levelCount }, (_, level) => thumbnail(texture, level));
  const sampling = [
    `${sizeText(texture)}, ${countText(texture.levelCount, 'level')}`,
    filterText(filter),
    addressV ? `${address} in u, ${addressV} in v` : address,
    `UV set ${uvSet}`,
    ...(bumpMatrix ? [`bump matrix ${bytesText(bumpMatrix.map((value) => Number(value.toPrecision(4))))}`] : []),
  ];
  return (
    <div class="card" key={`${index} ${hash}`}>
      texture{index}: {link(name, () => openTexture(texture.hash))}
      <small>{sampling.join(' · ')}</small>
      <div class="levels">{levels}</div>
    </div>
  );
}

export function TexturePanel(): Markup {
  const { frame } = selected();
  const tiles = [...frame.textures].map(([hash, texture]) => (
    <div key={hash}>
      {thumbnail(texture, 0, nameLine(texture.name))}
      <small>{sizeText(texture)}</small>
      {link(countText(texture.draws.length, 'draw'), () => narrowTo(`texture:${hash}`))}
    </div>
  ));
  return [<h3>{countText(tiles.length, 'texture')}</h3>, <div class="gallery">{tiles}</div>];
}

function thumbnail(texture: UsedTexture, level: number, caption?: Markup): Markup {
  const options = { class: 'thumbnail', label: `Level ${level} of ${texture.name}` };
  return button([<Texels texture={texture} level={level} />, caption], () => openTexture(texture.hash, level), options);
}

/** The texture is unpacked when this comes into sight. */
function Texels({ texture, level }: { readonly texture: UsedTexture; readonly level: number }): Markup {
  const ref = useRef<HTMLCanvasElement>(null);
  const side = Math.round(Math.max(12, THUMBNAIL_SIDE * 0.62 ** level));
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // One that is damaged stays blank, and says so when it is opened.
      const loaded = await texture.load().catch(() => undefined);
      if (!loaded) return;
      const picture = visibleTexels(levelOf(loaded, level), texture.isSigned);
      canvas.width = canvas.height = Math.round(side * devicePixelRatio);
      const zoom = canvas.width / Math.max(picture.width, picture.height);
      const context = canvas.getContext('2d') as CanvasRenderingContext2D;
      Object.assign(context, { imageSmoothingEnabled: zoom < 1, imageSmoothingQuality: 'high' });
      context.drawImage(canvasOf(picture), 0, 0, picture.width * zoom, picture.height * zoom);
    });
    observer.observe(canvas);
    return () => observer.disconnect();
  }, [texture]);
  return <canvas ref={ref} class="checks" style={`width: ${side}px; height: ${side}px`} />;
}
