/** Ranks the frame's textures by how well they would fit some draws. */
import { groupBy, sumOf } from '../core/collections.ts';
import { clamp } from '../core/math.ts';
import { stagesMeant } from '../frame/edits.ts';
import { levelOf, type Texture } from '../frame/texture.ts';
import type { Picture } from '../image/picture.ts';
import { drawClaim } from './edit-claims.ts';
import type { EditProbe } from './edit-probes.ts';
import type { Round } from './edit-trial.ts';
import { type Group, pixelsOf, type Residual } from './residual.ts';
import { changeOf } from './search.ts';

/** Textures are ranked on at most this many pixels. */
const MAX_TEXTURED_PIXELS = 500;

/** Many textures are hardly all replaced by one. */
export function hasOneTexture({ frame }: Residual, { places }: Group): boolean {
  return new Set(places.map((place) => frame.draws[place].stages[0]?.texture)).size === 1;
}

/** What `likelyTextures` needs to know of a probe's draws. */
export async function texturingOf(
  { now, redraw, residuals: [{ frame }] }: Round,
  { edit, group }: EditProbe,
): Promise<{ unlit: Picture; places: Int32Array }> {
  const readers = group.places
    .map((place) => frame.draws[place])
    .filter(({ target }) => target === 'main')
    .flatMap((draw) =>
      stagesMeant(draw, edit)
        .slice(0, 1)
        .map((stage) => [draw, stage] as const),
    );
  const unlit = await redraw.picture(changeOf([...now.claims, drawClaim({ ...edit, change: 'gain', value: '0' })]));
  return { unlit, places: await redraw.texelPlaces(frame, readers) };
}

/**
 * The frame's textures that fit the target better than the group's own, best first. A level is linear in the texel, so two
 * pictures and the place that each pixel reads tell how any texture would look, without drawing it.
 *
 * @param black the sampled picture with the group unlit, and `white` with it untextured
 * @param places as `Redraw.texelPlaces` gives them, sampled
 */
export function likelyTextures(
  residual: Residual,
  group: Group,
  [black, white]: readonly Picture[],
  places: Int32Array,
): string[] {
  const { frame, expected, surfaces } = residual;
  const owned = pixelsOf({ ...residual, owners: surfaces }, group).filter((pixel) => places[pixel] > 0);
  const pixels = owned.filter((_, at) => at % Math.ceil(owned.length / MAX_TEXTURED_PIXELS) === 0);
  const errorWith = (texture: Texture): number => {
    const levels = Array.from({ length: texture.levelCount }, (_, level) => levelOf(texture, level));
    const finer = Math.round(Math.log2(Math.max(texture.width, texture.height) / 256));
    return sumOf(pixels, (pixel) => {
      const [u, v, level] = [0, 8, 16].map((bit) => (places[pixel] >> bit) & 255);
      const texels = levels[clamp(level - 1 + finer, 0, levels.length - 1)];
      return sumOf([0, 1, 2], (channel) => {
        const at = 4 * pixel + channel;
        const texel = bilinear(texels, (u + 0.5) / 256, (v + 0.5) / 256, channel);
        const lit = ((white.pixels[at] - black.pixels[at]) * texel) / 255;
        return Math.abs(expected.pixels[at] - black.pixels[at] - lit);
      });
    });
  };
  const own = stagesMeant(frame.draws[group.places[0]], group)[0]?.texture as Texture | undefined;
  const toBeat = own ? errorWith(own) : Infinity;
  // Of textures with the same texels, one is enough.
  return [...groupBy(residual.textures, ({ hash }) => hash).values()]
    .map(([first]) => first)
    .filter(({ name }) => name !== 'none')
    .map((texture) => ({ name: texture.name, error: errorWith(texture) }))
    .filter(({ error }) => error < toBeat)
    .sort((a, b) => a.error - b.error)
    .map(({ name }) => name);
}

/** The texture repeats. */
function bilinear({ width, height, pixels }: Picture, u: number, v: number, channel: number): number {
  const [x, y] = [(u + 1) * width - 0.5, (v + 1) * height - 0.5];
  let sum = 0;
  for (let corner = 0; corner < 4; corner++) {
    const weight = (corner & 1 ? x % 1 : 1 - (x % 1)) * (corner & 2 ? y % 1 : 1 - (y % 1));
    const [column, row] = [(Math.floor(x) + (corner & 1)) % width, (Math.floor(y) + (corner >> 1)) % height];
    sum += weight * pixels[4 * (row * width + column) + channel];
  }
  return sum;
}
