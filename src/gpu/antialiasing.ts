/** Draws a frame as a driver or a wrapper does that forces antialiasing on the game. Only `--explain` needs that. */
import { remember } from '../core/collections.ts';
import type { Draw, Frame } from '../frame/frame.ts';
import { SAMPLINGS, type Sampling } from '../frame/sampling.ts';
import { wordsOf } from '../image/picture.ts';
import { type DrawOptions, drawPixels } from './drawing.ts';
import type { Rendered } from './rendered.ts';

/** Depth is linear across a triangle, so the samples of a pixel within one have the centre's as their mean, but for this. */
const DEPTH_ROUNDING = 2 ** -21;

/** The depth and the owners are those of each pixel's first sample. */
export async function drawAntialiased(
  frame: Frame,
  sampling: Sampling,
  options: DrawOptions,
): Promise<Pick<Rendered, 'picture' | 'depth' | 'owners'>> {
  const { scale, offsets, shadesOnce } = SAMPLINGS[sampling];
  const { width, height } = frame;
  const draw = async (each: Frame, attribution?: boolean): Promise<Rendered> =>
    (await drawPixels(each, { ...options, attribution: attribution || shadesOnce })).rendered;
  const samples: Rendered[] = [];
  for (const [at, offset] of offsets.entries())
    samples.push(await draw(displaced(frame, scale, offset), at === 0 && options.attribution));

  const firstSampleOf = (pixel: number): number =>
    scale * (scale * width * Math.floor(pixel / width) + (pixel % width));
  const steps = Array.from({ length: scale * scale }, (_, at) => scale * width * Math.floor(at / scale) + (at % scale));
  const sums = new Uint16Array(4 * width * height);
  for (const { picture } of samples) {
    for (let pixel = 0; pixel < width * height; pixel++) {
      const first = firstSampleOf(pixel);
      for (const step of steps)
        for (let channel = 0; channel < 4; channel++)
          sums[4 * pixel + channel] += picture.pixels[4 * (first + step) + channel];
    }
  }
  const [pixels, count] = [new Uint8Array(sums.length), samples.length * steps.length];
  for (let at = 0; at < sums.length; at++) pixels[at] = (sums[at] + count / 2) / count;
  const picture = { width, height, pixels };
  if (shadesOnce) return withPlainInteriors(await draw(frame), samples, wordsOf(picture));

  const [{ depth, owners }] = samples;
  return {
    picture,
    depth: new Float32Array(width * height).map((_, pixel) => depth[firstSampleOf(pixel)]),
    owners: owners && new Int32Array(width * height).map((_, pixel) => owners[firstSampleOf(pixel)]),
  };
}

/** Multisampling shades a pixel once for each triangle, so only a pixel that an edge crosses takes the samples' mean. */
function withPlainInteriors(plain: Rendered, samples: readonly Rendered[], means: Int32Array): Rendered {
  const words = wordsOf(plain.picture);
  for (let pixel = 0; pixel < words.length; pixel++) {
    let [bend, isShared] = [0, false];
    for (const { depth, owners } of samples) {
      bend += depth[pixel] - plain.depth[pixel];
      isShared ||= owners?.[pixel] !== plain.owners?.[pixel];
    }
    if (isShared || Math.abs(bend) > DEPTH_ROUNDING * samples.length) words[pixel] = means[pixel];
  }
  return plain;
}

/** The frame at `scale` times its size, with all that it shows moved right and down by so many of its own pixels. */
function displaced(frame: Frame, scale: number, [right, down]: readonly number[]): Frame {
  const inClipSpace = ({ view }: Draw): Draw['view'] => {
    const [x, y, width, height] = view.viewport ?? [0, 0, frame.width, frame.height];
    const clipFromWorld = view.clipFromWorld.slice();
    for (let column = 0; column < 16; column += 4) {
      clipFromWorld[column] += ((2 * right) / width) * clipFromWorld[column + 3];
      clipFromWorld[column + 1] -= ((2 * down) / height) * clipFromWorld[column + 3];
    }
    return { ...view, clipFromWorld, viewport: [scale * x, scale * y, scale * width, scale * height] };
  };
  const onScreen = (value: number, at: number): number =>
    at % 3 === 2 ? value : scale * (value + (at % 3 === 0 ? right : down));
  const views = new Map<Draw['view'], Draw['view']>();
  const draws = frame.draws.map((draw) =>
    draw.target === 'main'
      ? {
          ...draw,
          view: remember(views, draw.view, () => inClipSpace(draw)),
          positions: draw.inverseW ? draw.positions.map(onScreen) : draw.positions,
        }
      : draw,
  );
  return { ...frame, width: scale * frame.width, height: scale * frame.height, draws };
}
