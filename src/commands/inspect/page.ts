import { sep } from 'node:path';
import { sumOf } from '../../core/collections.ts';
import { checkLimit } from '../../core/limits.ts';
import { TARGETS, type TargetName } from '../../frame/frame.ts';
import { withRenderer } from '../../gpu/drawing.ts';
import { stretchesOf } from '../../gpu/exact/fragment-log.ts';
import { targetOf } from '../../gpu/target.ts';
import { Blocks } from '../../report/frame-page/blocks.ts';
import type { FramePageData, PackedChanges, PageFrame } from '../../report/frame-page/data.ts';
import { changesOf, type PixelChanges, pixelsWritten } from '../../report/frame-page/pixel-changes.ts';
import { framePage } from '../../report/html.ts';
import { greyByDistance } from '../../report/pictures.ts';
import type { InspectedFrame } from './selection.ts';
import { texturesOf } from './textures.ts';

/** The HTML of a page that shows one frame or two. */
export async function framePageOf(
  inspected: readonly InspectedFrame[],
  rest: Pick<FramePageData, 'comparison' | 'pixel'>,
  adapter: string | undefined,
): Promise<Buffer> {
  const blocks = new Blocks();
  const read = inspected.flatMap(({ frame, drawn }) => texturesOf(frame, drawn));
  const distinct = [...new Map(read.map((texture) => [texture.hash, texture])).values()];
  const textureBytes = sumOf(distinct, ({ texels }) => texels.length);
  checkLimit('pageTextureBytes', textureBytes, "--html: the size of the page's textures in bytes");
  const textures = distinct.map((texture) => blocks.addTexture(texture));
  const frames: PageFrame[] = [];
  for (const each of inspected) {
    const { name, path, frame, dump, drawn, target, warnings } = each;
    const geometry = blocks.addGeometry(frame, dump, drawn);
    const written = frame.draws.map(() => 0);
    const changes: Record<TargetName, PackedChanges[]> = { main: [], offscreen: [] };
    for (const logged of frame.offscreen ? TARGETS : (['main'] as const)) {
      for await (const stretch of changesTo(logged, each, adapter)) {
        for (const draw of drawn) written[draw] += pixelsWritten(stretch, draw);
        changes[logged].push(blocks.addChanges(stretch));
      }
    }
    frames.push({
      name,
      path: path?.replaceAll(sep, '/'),
      dump,
      chosen: drawn,
      written,
      target,
      changes,
      ...geometry,
      warnings,
    });
  }
  return framePage(await blocks.elements({ frames, textures, ...rest }));
}

/** The first drawing counts each pixel's fragments, which is how much room its log needs. */
async function* changesTo(
  name: TargetName,
  inspected: InspectedFrame,
  adapter: string | undefined,
): AsyncGenerator<PixelChanges> {
  const { frame } = inspected;
  const { overdraw, reflection } = await withRenderer(adapter, (renderer) =>
    renderer.render(frame, { raster: 'exact', attribution: true, target: name }),
  );
  if (!overdraw) throw new Error('the exact rasteriser counted no fragments');
  const fragments = overdraw.reduce((sum, count) => sum + count, 0);
  checkLimit('pageFragments', fragments, '--html needs a smaller frame or fewer draws: the number of fragments');
  const [target, greyOf] = [targetOf(frame, name, reflection), greyByDistance(inspected)];
  for (const stretch of stretchesOf(overdraw)) {
    const log = await withRenderer(adapter, (renderer) => renderer.log(target, stretch));
    yield changesOf(log, frame.draws.length, greyOf);
  }
}
