/** The textures that a draw list names: the game's own, or picture files. */

import { win32 } from 'node:path';
import { remember } from '../../core/collections.ts';
import { InputError, withPlace } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { checkLimit } from '../../core/limits.ts';
import { createTexture, type Texture, texelCount } from '../../frame/texture.ts';
import { placeholderFor } from '../../frame/unstated.ts';
import type { GameFolder } from '../../game/mission/game-folder.ts';
import { GameReader } from '../../game/mission/game-reader.ts';
import { LIGHTMAP_ARCHIVE, TEXTURE_ARCHIVE } from '../../game/mission/materials.ts';
import { Entries } from '../../game/mission/resources.ts';
import { alphaPicture, decodeSamples, opaquePicture } from '../../image/codec.ts';
import { checkPicture } from '../../image/headers.ts';
import { isPictureFile, texturePath } from './texture-paths.ts';

/** Reads each texture once. A name that the game lacks gives a placeholder, as all do without a game. */
export function textureReader(
  listPath: string,
  game: GameFolder | undefined,
): (name: string, where: string) => Texture {
  const reader = game && new GameReader(game);
  const textures = new Map<string, Texture>();
  let byteCount = 0;
  const count = (width: number, height: number, levelCount: number): void => {
    byteCount += 4 * texelCount(width, height, levelCount);
    checkLimit('missionTextureBytes', byteCount, "the size of the list's textures in bytes");
  };

  const fromGame = (name: string): Texture => {
    const texm =
      reader?.entry(Entries.texture, { archive: TEXTURE_ARCHIVE, entry: name }) ??
      reader?.entry(Entries.lightmap, { archive: LIGHTMAP_ARCHIVE, entry: name });
    if (!texm) return placeholderFor(name);
    const { width, height, levelCount } = texm;
    count(width, height, levelCount);
    return createTexture({ name, width, height, levelCount, texels: texm.texels });
  };

  const fromFile = (name: string): Texture => {
    if (win32.isAbsolute(name)) throw new InputError(`${name} is absolute; give the path from the list's folder`);
    const path = texturePath(listPath, name);
    const file = checkPicture(readInput(path, 'pngBytes'), path);
    checkLimit('textureSide', Math.max(file.width, file.height), `${path}: the longer side`);
    count(file.width, file.height, 1);
    const samples = decodeSamples(file, path);
    const { width, height, pixels: texels } = opaquePicture(samples);
    const alphas = alphaPicture(samples)?.pixels;
    for (let at = 0; alphas && at < texels.length; at += 4) texels[at + 3] = alphas[at];
    return createTexture({ name, width, height, levelCount: 1, texels });
  };

  return (name, where) =>
    withPlace(where, () => remember(textures, name, () => (isPictureFile(name) ? fromFile : fromGame)(name)));
}
