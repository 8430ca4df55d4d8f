import { remember } from '../../core/collections.ts';
import { checkLimit } from '../../core/limits.ts';
import { createTexture, filterModes, type Texture } from '../../frame/texture.ts';
import type { Fault } from '../counters.ts';
import { decodeTexels, isInPalette } from '../device/pixel-formats.ts';
import type { StoredTexture } from '../device/steps.ts';
import type { RecordedStage } from './draw-state.ts';

const colorsKnown = new WeakMap<StoredTexture, boolean>();

function hasKnownColors(texture: StoredTexture): boolean {
  const { format, levels, palette } = texture;
  return (
    format.kind !== 'palette' ||
    remember(colorsKnown, texture, () => levels.every((level) => isInPalette(level, palette)))
  );
}

export function unreadable(cause: string): Fault {
  return { counter: 'recording_texture_unreadable', cause };
}

/** What the recording lacks of a stage's texture. Null if nothing. */
export function textureFaultOf({ texture, filter, bumpMatrix }: RecordedStage): Fault | null {
  if (texture.kind === 'lost') return unreadable(texture.cause);
  if ((texture.format.kind === 'bump') !== (bumpMatrix !== undefined)) {
    return unreadable('a bump map is read as colours, or colours as a bump map');
  }
  if (texture.kind === 'stored' && !hasKnownColors(texture))
    return unreadable('apitrace records the colours of a palette only in SetEntries');
  if (!texture.lacksLevels || filterModes(filter).mip === 'none') return null;
  return { counter: 'recording_mip_levels_missing', cause: 'the recording holds no texels for them' };
}

/** Decodes each texture of a frame once. They have no names, so they are numbered in the order of their first use. */
export class TextureDecoder {
  readonly #where: string;
  readonly #bySnapshot = new Map<StoredTexture, Texture>();
  readonly #byHash = new Map<string, Texture>();

  constructor(where: string) {
    this.#where = where;
  }

  /** The texture must have no fault that makes it unreadable. */
  decode(snapshot: StoredTexture): Texture {
    return remember(this.#bySnapshot, snapshot, () => {
      const { width, height, format, levels, palette } = snapshot;
      checkLimit('textureSide', Math.max(width, height), `${this.#where}: a texture's side`);
      const texels = new Uint8Array(decodeTexels(Buffer.concat(levels), format, palette) as Buffer);
      const name = `texture ${this.#byHash.size + 1}`;
      const texture = createTexture({ name, width, height, levelCount: levels.length, texels });
      return remember(this.#byHash, texture.hash, () => texture);
    });
  }
}
