/**
 * What the pixels of a frame read. Draws are made unlit, with a texture whose texels are numbers, so the picture holds those.
 * Only `--explain` needs that.
 */
import { once } from '../core/collections.ts';
import { type Draw, type Frame, readsOffscreen, type Stage } from '../frame/frame.ts';
import { PLAIN_PIPELINE, USUAL_DEPTH_COMPARE } from '../frame/pipeline.ts';
import { createTexture, levelSide, mostLevels, type Texture } from '../frame/texture.ts';
import { wordsOf } from '../image/picture.ts';
import { type DrawOptions, drawPixels } from './drawing.ts';

const OPAQUE = 255 << 24;

/**
 * Attribution gives a mirror all of its pixels. Here it reads the owners of the offscreen target, through its own bump map.
 *
 * @param owners those of the main target
 * @returns for each pixel the index of the draw that it reflects, or −1
 */
export async function reflectedOwners(frame: Frame, owners: Int32Array, { adapter }: DrawOptions): Promise<Int32Array> {
  const { offscreen, draws } = frame;
  const isMirror = draws.map(readsOffscreen);
  if (!offscreen || !owners.some((owner) => isMirror[owner])) return new Int32Array(owners.length).fill(-1);

  const { width, height } = offscreen;
  const places = draws.flatMap(({ target }, place) => (target === 'offscreen' ? place : []));
  const reflected = places.map((place): Draw => ({ ...draws[place], target: 'main' }));
  const reflection = { ...frame, width, height, offscreen: null, draws: reflected };
  const { rendered } = await drawPixels(reflection, { adapter, attribution: true });
  const words = (rendered.owners as Int32Array).map((owner) => ((places[owner] ?? -1) + 1) | OPAQUE);
  const texture = createTexture({ name: 'owners', width, height, levelCount: 1, texels: new Uint8Array(words.buffer) });
  const mirrors = draws.filter(readsOffscreen).map((draw) => ({
    ...draw,
    stages: draw.stages.map(
      (stage): Stage => (stage.texture === 'offscreen' ? { ...stage, texture, filter: 'point' } : stage),
    ),
  }));
  const read = await numbersRead(frame, mirrors, adapter);
  return read.map((number, pixel) => (isMirror[owners[pixel]] ? number - 1 : -1));
}

const SIDE = 256;

/** The product of the two holds a texel's u and v, and its mip level plus 1. */
const rulers = once((): Texture[] => {
  const rulerOf = (levelCount: number, wordAt: (texel: number, level: number) => number): Texture => {
    const levels = Array.from({ length: levelCount }, (_, level) =>
      Array.from({ length: levelSide(SIDE, level) ** 2 }, (_, texel) => wordAt(texel, level) | OPAQUE),
    );
    const texels = new Uint8Array(Int32Array.from(levels.flat()).buffer);
    return createTexture({ name: 'ruler', width: SIDE, height: SIDE, levelCount, texels });
  };
  return [
    rulerOf(1, (texel) => texel | 0xff0000),
    rulerOf(mostLevels(SIDE, SIDE), (_, level) => 0xffff | ((level + 1) << 16)),
  ];
});

/**
 * Where one stage of each draw reads its texture.
 *
 * @returns for each pixel the bytes u and v in 256ths, and 1 plus the mip level of a texture of that size; 0 for no draw
 */
export function texelPlaces(
  frame: Frame,
  readers: readonly (readonly [Draw, Stage])[],
  { adapter }: DrawOptions,
): Promise<Int32Array> {
  const draws = readers.map(([draw, stage]): Draw => {
    const uvSet = stage.uvSet ?? (draw.stages.indexOf(stage) as 0 | 1);
    const stages = rulers().map((texture): Stage => ({ ...stage, uvSet, texture, filter: 'point' }));
    return { ...draw, combiner: 'lightmap', stages };
  });
  return numbersRead(frame, draws, adapter);
}

/** The red, green and blue bytes of each pixel as one number, which is 0 where nothing is drawn. */
async function numbersRead(frame: Frame, lit: readonly Draw[], adapter: string | undefined): Promise<Int32Array> {
  const depth = { compare: USUAL_DEPTH_COMPARE, write: true } as const;
  const draws = lit.map((draw) => ({
    ...draw,
    colors: new Uint8Array(draw.colors.length).fill(255),
    pipeline: { ...PLAIN_PIPELINE, cull: draw.pipeline.cull, depth, specular: false, fog: false },
  }));
  const plain: Frame = { ...frame, clearColor: [0, 0, 0], colorFormat: 'rgb888', offscreen: null, draws };
  return wordsOf((await drawPixels(plain, { adapter })).rendered.picture).map((word) => word & ~OPAQUE);
}
