import { join } from 'node:path';
import { faultOfName, foldName } from '../../core/file-names.ts';
import type { FileChange } from '../../core/write.ts';
import { FileSet, refuseCollisions } from '../../files/outputs.ts';
import type { Frame } from '../../frame/frame.ts';
import { levelOf, type Texture } from '../../frame/texture.ts';
import { encodePngWithAlpha } from '../../image/png.ts';
import type { SelectedFrame } from './selection.ts';

/** In characters, each of up to four bytes. Windows also limits a whole path. */
const LONGEST_NAME = 56;

export interface TextureExport {
  readonly folder: string;
  /** The files that the run reads. Those that it writes are known only once the frame is open. */
  readonly inputs: readonly string[];
}

export interface ExportedTexture {
  readonly name: string;
  readonly hash: string;
  /** One for each mip level, largest first. */
  readonly files: readonly string[];
}

/** Those that the draws of these numbers read, in the order of their first use. */
export function texturesOf(frame: Frame, draws: readonly number[]): Texture[] {
  const read = draws.flatMap((index) => frame.draws[index].stages.map(({ texture }) => texture));
  const textures = read.filter((texture) => texture !== 'offscreen');
  return [...new Map(textures.map((texture) => [`${texture.hash} ${texture.name}`, texture])).values()];
}

export function textureFiles(
  selected: SelectedFrame,
  { folder, inputs }: TextureExport,
): { textures: ExportedTexture[]; changes: FileChange[] } {
  const sources = texturesOf(selected.frame, selected.chosen);
  const fileNames = safeFileNames(sources.map(({ name }) => name));
  const textures = sources.map(({ name, hash, levelCount }, index) => ({
    name,
    hash,
    files: Array.from({ length: levelCount }, (_, level) => join(folder, level ? `mip${level}` : '', fileNames[index])),
  }));
  refuseCollisions(
    new FileSet(inputs),
    textures.flatMap(({ files }) => files.map((path) => ({ path, kind: 'png' }))),
  );
  const changes = textures.flatMap(({ files }, index) =>
    files.map((path, level) => ({ path, content: encodePngWithAlpha(levelOf(sources[index], level)) })),
  );
  return { textures, changes };
}

/** Names of PNGs that every system can hold and tells apart. A game's file may call a texture anything. */
export function safeFileNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    const letters = [...name.normalize('NFC').replace(/[^\p{L}\p{N}._-]|^[.-]|^$/gu, '_')];
    const plain = letters.slice(0, LONGEST_NAME).join('');
    const stem = faultOfName(`${plain}.png`) ? `_${plain}` : plain;
    let [file, number] = [`${stem}.png`, lastNumbers.get(foldName(stem)) ?? 1];
    while (taken.has(foldName(file))) file = `${stem}-${++number}.png`;
    taken.add(foldName(file));
    lastNumbers.set(foldName(stem), number);
    return file;
  });
}
