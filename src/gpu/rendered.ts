import { hashOf } from '../core/hash.ts';
import type { FrameDump } from '../frame/dump-schema.ts';
import type { Raster } from '../frame/frame.ts';
import type { Picture } from '../image/picture.ts';

/** Every array runs row by row from the top. */
export interface Rendered {
  readonly picture: Picture;
  /** 0 is nearest, and 1 is where no draw wrote depth. */
  readonly depth: Float32Array;
  /** The offscreen target, as draws read it. The dump has the same name for it. */
  readonly reflection: Picture | null;
  /**
   * For each pixel the index in `frame.draws` of the last draw that left a clear mark on it, or -1 for the clear
   * colour. Only with attribution.
   */
  readonly owners: Int32Array | null;
  /** For each pixel the number of fragments that cover it, seen or not. Only with attribution. */
  readonly overdraw: Int32Array | null;
}

/**
 * Raise it with any change to the bytes that the exact rasteriser gives for the same draws. `check` trusts a golden of
 * this revision without drawing it again. Dumps leave revision 1 out.
 */
export const EXACT_REVISION: number = 1;

export function targetHashes(
  { picture, depth, reflection }: Rendered,
  raster: Raster,
): NonNullable<FrameDump['targets']> {
  return {
    raster,
    ...(raster === 'exact' && EXACT_REVISION > 1 && { revision: EXACT_REVISION }),
    color: hashOf(picture.pixels),
    depth: hashOf(depth),
    reflection: reflection && hashOf(reflection.pixels),
  };
}
