import { remember } from '../../core/collections.ts';
import { checkLimit } from '../../core/limits.ts';
import { createTexture, type Texture } from '../../frame/texture.ts';
import { type AnimationBlock, type Mat0, type MaterialPhase, parseMat0 } from '../formats/mat0.ts';
import { foldCase } from '../formats/names.ts';
import { parseTexm, type Texm } from '../formats/texm.ts';
import type { GameReader } from './game-reader.ts';

export const MATERIAL_ARCHIVE = 'Material.lib';
export const TEXTURE_ARCHIVE = 'Textures.lib';
export const LIGHTMAP_ARCHIVE = 'lightmap.lib';
export const DEFAULT_MATERIAL = 'DEFAULT';

/** u0, v0, du, dv: `u' = u0 + u·du`. */
export type UvTransform = number[];
export const WHOLE_TEXTURE: UvTransform = [0, 0, 1, 1];

interface Phase extends Omit<MaterialPhase, 'texture' | 'page'> {
  readonly texture: Texture;
  readonly uvTransform: UvTransform;
}

export interface Material {
  readonly name: string;
  readonly category: number;
  readonly phases: readonly Phase[];
  readonly blocks: readonly AnimationBlock[];
}

/** One way in which the world plays a material. A frame's packet holds one result for each. */
export interface MaterialUse {
  /** Names it in the packet. */
  readonly key: string;
  readonly material: Material;
  readonly block: number;
  /** Played by a fraction and not by the clock. */
  readonly byFraction: boolean;
}

const UNTEXTURED = createTexture({
  name: 'untextured',
  width: 1,
  height: 1,
  levelCount: 1,
  texels: Uint8Array.of(255, 255, 255, 255),
});

/** Stands in when `Material.lib` itself is unreadable, so that `verify` can go on. */
const BLANK: Mat0 = {
  category: 0,
  opaqueTextures: false,
  phases: [
    { ambient: [1, 1, 1], opacity: 1, diffuse: [0, 0, 0], specular: [0, 0, 0], power: 0, page: -1, texture: '' },
  ],
  blocks: [],
};

/** Gathers the materials and textures of one mission, each once. */
export class MaterialCatalog {
  /** By lower-case name. */
  readonly materials: Map<string, Material> = new Map();
  readonly uses: Map<string, MaterialUse> = new Map();
  readonly #resolved = new Map<string, Material>();
  readonly #textures = new Map<string, Texture>();
  readonly #reader: GameReader;
  #textureBytes = 0;

  constructor(reader: GameReader) {
    this.#reader = reader;
  }

  has(name: string): boolean {
    return this.#read(name) !== null;
  }

  /** The material, or what the game puts in its place. */
  material(wanted: string): Material {
    return remember(this.#resolved, wanted, () => this.#resolve(wanted));
  }

  #resolve(wanted: string): Material {
    if (!this.has(wanted)) this.#reader.warn('material_missing', `${MATERIAL_ARCHIVE} has no material "${wanted}"`);
    const fallbacks = [DEFAULT_MATERIAL, this.#reader.directory(MATERIAL_ARCHIVE)[0]?.name ?? ''];
    const name = [wanted, ...fallbacks].find((candidate) => this.has(candidate)) ?? wanted;
    return remember(this.materials, foldCase(name), () => {
      const { category, opaqueTextures, phases, blocks } = this.#read(name) ?? BLANK;
      return { name, category, blocks, phases: phases.map((phase) => this.#phase(phase, opaqueTextures)) };
    });
  }

  use(name: string, block: number = 0, byFraction: boolean = false): MaterialUse {
    const material = this.material(name);
    const key = `${foldCase(material.name)} block ${block}${byFraction ? ' by fraction' : ''}`;
    return remember(this.uses, key, () => ({ key, material, block, byFraction }));
  }

  lightmap(name: string): Texture | null {
    const texm = this.#reader.entry({ archive: LIGHTMAP_ARCHIVE, entry: name }, parseTexm);
    if (!texm) this.#reader.warn('lightmap_missing', `${LIGHTMAP_ARCHIVE} has no lightmap "${name}"`);
    return texm && this.#texture('lightmap', name, texm);
  }

  #read(name: string): Mat0 | null {
    return this.#reader.entry({ archive: MATERIAL_ARCHIVE, entry: name }, parseMat0);
  }

  #phase({ texture: name, page, ...coefficients }: MaterialPhase, opaque: boolean): Phase {
    const texm = name === '' ? null : this.#reader.entry({ archive: TEXTURE_ARCHIVE, entry: name }, parseTexm);
    if (!texm) {
      if (name !== '') this.#reader.warn('texture_missing', `${TEXTURE_ARCHIVE} has no texture "${name}"`);
      return { ...coefficients, texture: UNTEXTURED, uvTransform: WHOLE_TEXTURE };
    }
    if (page !== -1 && !texm.pages[page])
      this.#reader.warn('texture_page_missing', `texture "${name}" has no page ${page}`);
    const texture = this.#texture(opaque ? 'opaque' : 'plain', name, texm);
    return { ...coefficients, texture, uvTransform: pageTransform(texm, page) };
  }

  #texture(kind: 'plain' | 'opaque' | 'lightmap', name: string, { width, height, levelCount, texels }: Texm): Texture {
    return remember(this.#textures, `${kind} ${foldCase(name)}`, () => {
      this.#textureBytes += texels.length;
      checkLimit('missionTextureBytes', this.#textureBytes, "the size of the mission's textures in bytes");
      return createTexture({
        name,
        width,
        height,
        levelCount,
        texels: kind === 'opaque' ? withoutAlpha(texels) : texels,
      });
    });
  }
}

/** Pages have no half-texel inset, and addressing still repeats over the whole texture. */
export function pageTransform(
  { width, height, pages }: Pick<Texm, 'width' | 'height' | 'pages'>,
  page: number,
): UvTransform {
  const rectangle = pages[page];
  if (!rectangle) return WHOLE_TEXTURE;
  return [rectangle.x / width, rectangle.y / height, rectangle.width / width, rectangle.height / height];
}

function withoutAlpha(texels: Uint8Array): Uint8Array {
  let opaque = texels;
  for (let i = 3; i < texels.length; i += 4) {
    if (texels[i] === 255) continue;
    if (opaque === texels) opaque = texels.slice();
    opaque[i] = 255;
  }
  return opaque;
}
