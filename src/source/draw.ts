import type { Raster } from '../frame/frame.ts';
import { dumpOf } from '../game/dump/dump.ts';
import type { Dump } from '../game/dump/schema.ts';
import { type Drawing, type DrawOptions, drawPixels } from '../gpu/drawing.ts';
import { targetHashes } from '../gpu/rendered.ts';
import type { SourceFrame } from './source.ts';

/** A frame that was stored with its rasteriser is drawn with that one again, unless the options name another. */
export async function draw(
  described: SourceFrame & { readonly raster?: Raster },
  options: DrawOptions,
): Promise<Drawing & { dump: Dump }> {
  const drawing = await drawPixels(described.frame, { ...options, raster: options.raster ?? described.raster });
  return { ...drawing, dump: dumpOf(described, targetHashes(drawing.rendered, drawing.raster)) };
}
