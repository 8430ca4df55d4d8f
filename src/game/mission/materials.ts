import { remember } from '../../core/collections.ts';
import { checkLimit } from '../../core/limits.ts';
import { deferredTexture, type Texture, texelCount, whiteTexture } from '../../frame/texture.ts';
import type { AnimationBlock, Mat0, MaterialPhase } from '../formats/mat0.ts';
import { foldCase } from '../formats/names.ts';
import type { Texm } from '../formats/texm.ts';
import { type GameReader, placeOfEntry } from './game-reader.ts';
import { Entries } from './resources.ts';

export const MATERIAL_ARCHIVE = 'Material.lib';
export const TEXTURE_ARCHIVE = 'Textures.lib';
export const LIGHTMAP_ARCHIVE = 'lightmap.lib';
export const DEFAULT_MATERIAL = 'DEFAULT';
const LIGHT_DISC_TABLE = { archive: 'system.rlb', entry: 'shade.wea' };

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

/** One way in which the world plays a material. A sample holds one result for each. */
export interface MaterialUse {
  /** Names it in the sample. */
  readonly key: string;
  readonly material: Material;
  readonly block: number;
  /** Played by a fraction and not by the clock. */
  readonly byFraction: boolean;
}

const UNTEXTURED = whiteTexture('untextured');

/** Stands in when `Material.lib` itself is unreadable, so that `verify` can go on. */
const BLANK: Mat0 = {
  category: 0,
  opaqueTextures: false,
  phases: [
    { ambient: [1, 1, 1], opacity: 1, diffuse: [0, 0, 0], specular: [0, 0, 0], power: 0, page: -1, texture: '' },
  ],
  blocks: [],
};

/** What each part of a mission is loaded with. */
export interface Loader {
  readonly reader: GameReader;
  readonly catalog: MaterialCatalog;
}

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

  /** Null, with a warning, for a material that the archive lacks. */
  materialIfAny(name: string): Material | null {
    const reference = { archive: MATERIAL_ARCHIVE, entry: name };
    return this.#reader.entry(Entries.effectMaterial, reference) && this.material(name);
  }

  /** What point lights paint on the ground: the first row of the game's own table for that. */
  lightDiscMaterial(): Material | null {
    const name = this.#reader.entry(Entries.lightDiscMaterials, LIGHT_DISC_TABLE)?.materials.at(0);
    return name === undefined ? null : this.materialIfAny(name);
  }

  /** The material, or what the game puts in its place. */
  material(wanted: string): Material {
    return remember(this.#resolved, wanted, () => this.#resolve(wanted));
  }

  #resolve(wanted: string): Material {
    const name = this.#read(wanted) ? wanted : (this.#standIn() ?? wanted);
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
    const texm = this.#reader.entry(Entries.lightmap, { archive: LIGHTMAP_ARCHIVE, entry: name });
    return texm && this.#texture('lightmap', name, texm);
  }

  #read(name: string): Mat0 | null {
    return this.#reader.entry(Entries.material, { archive: MATERIAL_ARCHIVE, entry: name });
  }

  /** `DEFAULT`, or else the archive's first entry. */
  #standIn(): string | undefined {
    const names = this.#reader.directory(MATERIAL_ARCHIVE).map(({ name }) => name);
    return names.map(foldCase).includes(foldCase(DEFAULT_MATERIAL)) ? DEFAULT_MATERIAL : names.at(0);
  }

  #phase({ texture: name, page, ...coefficients }: MaterialPhase, opaque: boolean): Phase {
    const reference = { archive: TEXTURE_ARCHIVE, entry: name };
    const texm = name === '' ? null : this.#reader.entry(Entries.texture, reference);
    if (!texm) return { ...coefficients, texture: UNTEXTURED, uvTransform: WHOLE_TEXTURE };
    if (page !== -1 && !texm.pages[page]) {
      this.#reader.warn('texture_page_missing', placeOfEntry(reference), `texture "${name}" has no page ${page}`);
    }
    const texture = this.#texture(opaque ? 'opaque' : 'plain', name, texm);
    return { ...coefficients, texture, uvTransform: pageTransform(texm, page) };
  }

  #texture(kind: 'plain' | 'opaque' | 'lightmap', name: string, texm: Texm): Texture {
    const { width, height, levelCount } = texm;
    return remember(this.#textures, `${kind} ${foldCase(name)}`, () => {
      this.#textureBytes += 4 * texelCount(width, height, levelCount);
      checkLimit('missionTextureBytes', this.#textureBytes, "the size of the mission's textures in bytes");
      return textureOf(name, texm, kind === 'opaque');
    });
  }
}

function textureOf(name: string, texm: Texm, isOpaque: boolean): Texture {
  const { width, height, levelCount } = texm;
  return deferredTexture({ name, width, height, levelCount }, () =>
    isOpaque ? withoutAlpha(texm.texels) : texm.texels,
  );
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
  const words = new Int32Array(texels.buffer, texels.byteOffset, texels.length / 4);
  return commonBits(words) >>> 24 === 255 ? texels : new Uint8Array(words.map((word) => word | 0xff000000).buffer);
}

function commonBits(words: Int32Array): number {
  let common = -1;
  for (let i = 0; i < words.length; i++) common &= words[i];
  return common;
}
