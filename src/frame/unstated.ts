/**
 * A draw list need not say everything. What it leaves out has a default, so that it can be drawn alone, but beside
 * another frame that frame's values stand in, and so it is never a difference.
 */
import { type CombinerName, combinerName } from './combiner.ts';
import { type DescribedFrame, OFFSCREEN_TEXTURE } from './dump.ts';
import type { Draw, Stage, Unstated } from './frame.ts';
import { createTexture, type Texture, WHITE_TEXTURE } from './texture.ts';

/** What the dump keeps under `environment.drawList`: those fields of the frame itself that hold only defaults. */
export type DrawListFacts = { unstated: ('clearColor' | 'device')[] };

/** Also of a bundle that was made from one. */
export function isDrawList({ facts }: DescribedFrame): boolean {
  return 'drawList' in facts.environment;
}

/** `device` is the formats of the targets, and whether there is an offscreen one. */
export function frameOmits({ facts }: DescribedFrame, field: DrawListFacts['unstated'][number]): boolean {
  const { unstated } = Object(facts.environment.drawList);
  return Array.isArray(unstated) && unstated.includes(field);
}

export function omits({ unstated }: Draw, field: Unstated): boolean {
  return unstated?.includes(field) ?? false;
}

/** What texts call a frame that is paired by geometry. */
export function titleOf(isList: boolean): string {
  return isList ? 'the draw list' : 'the recording';
}

/** The fields that belong to each stage. */
export const STAGE_FIELDS = [
  { texture: 'texture', texels: 'texels', uvs: 'uvs' },
  { texture: 'texture2', texels: 'texels2', uvs: 'uvs2' },
] as const;

/** By the number of textures. */
export const USUAL_COMBINERS: readonly CombinerName[] = ['diffuse', 'modulate', 'lightmap'];

export const WHITE_STAGE: Stage = { texture: WHITE_TEXTURE, filter: 'trilinear', address: 'repeat' };

const [MAGENTA, BLACK] = [255, 0].map((level) => [level, 0, level, 255]);
const CHEQUER = createTexture({
  ...{ name: '', width: 2, height: 2, levelCount: 1 },
  texels: Uint8Array.from([MAGENTA, BLACK, BLACK, MAGENTA].flat()),
});

/** For a texture of which only the name is known. */
export function placeholderFor(name: string): Texture {
  return { ...CHEQUER, name };
}

export function isPlaceholder(texture: Stage['texture']): boolean {
  return texture !== 'offscreen' && texture.hash === CHEQUER.hash;
}

/** `draw`, with the state and the textures of `partner` wherever it states none. Its vertices stay as they are. */
export function withStateOf(partner: Draw, draw: Draw): Draw {
  if (!draw.unstated?.length) return draw;
  const from = (field: Unstated): Draw => (omits(draw, field) ? partner : draw);
  const stages = stagesOf(partner, draw);
  const isStagedAlike = stages.length === partner.stages.length;
  const combiner =
    omits(draw, 'combiner') && !isStagedAlike ? USUAL_COMBINERS[stages.length] : from('combiner').combiner;
  return {
    ...draw,
    // Another combiner would read a bump map as a colour, which the device cannot do.
    stages:
      combinerName(combiner) === combinerName(partner.combiner)
        ? stages
        : stages.map(({ bumpMatrix, ...stage }) => stage),
    combiner,
    textureFactor: from('combiner').textureFactor,
    fogColor: from('fogColor').fogColor,
    view: { ...draw.view, depthRange: from('depthRange').view.depthRange, clipPlane: from('clipPlane').view.clipPlane },
    pipeline: {
      cull: from('cull').pipeline.cull,
      specular: from('specular').pipeline.specular,
      fog: from('fog').pipeline.fog,
      alphaTest: from('alphaTest').pipeline.alphaTest,
      depth: from('depth').pipeline.depth,
      zBias: from('zBias').pipeline.zBias,
      blend: from('blend').pipeline.blend,
    },
  };
}

function stagesOf(partner: Draw, draw: Draw): Stage[] {
  return STAGE_FIELDS.flatMap((fields, index): Stage | [] => {
    const [own, other] = [draw.stages.at(index), partner.stages.at(index)];
    if (omits(draw, fields.texture)) return other ? { ...other, uvSet: undefined } : (own ?? []);
    if (!own || !other) return own ?? [];
    const namesake = omits(draw, fields.texels)
      ? partner.stages.find(({ texture }) => foldedNameOf(texture) === foldedNameOf(own.texture))
      : undefined;
    // A list has no offscreen target, and so no say in how it is read.
    if (namesake?.texture === 'offscreen') return { ...namesake, uvSet: undefined };
    return {
      texture: (namesake ?? own).texture,
      filter: (omits(draw, 'filter') ? other : own).filter,
      ...(omits(draw, 'address') ? { address: other.address, addressV: other.addressV } : { address: own.address }),
      bumpMatrix: namesake?.bumpMatrix,
    };
  });
}

/** As in the dump, in lower case. */
export function foldedNameOf(texture: Stage['texture']): string {
  return (texture === 'offscreen' ? OFFSCREEN_TEXTURE : texture.name).toLowerCase();
}
