/** Another engine's draw list, as a source of one frame. */
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { listText } from '../../core/wording.ts';
import type { Frame } from '../../frame/frame.ts';
import type { Texture } from '../../frame/texture.ts';
import { isPlaceholder } from '../../frame/unstated.ts';
import { raise } from '../../game/counters.ts';
import type { GameFolder } from '../../game/mission/game-folder.ts';
import { openGame } from '../game.ts';
import type { CaseOptions } from '../options.ts';
import { type Opener, wholeFrameSource } from '../source.ts';
import { frameOfDrawList } from './frame.ts';
import { parseDrawList } from './parse.ts';
import { textureReader } from './textures.ts';

/** It needs the game only to draw the textures that it gives by name. */
export function readDrawListFile(path: string): Opener {
  const list = parseDrawList(readInput(path, 'drawListBytes'), path);
  return {
    async open(options) {
      const { frame, facts } = frameOfDrawList(list, path, textureReader(path, await gameIfAny(path, options)));
      const coverage = {};
      raise(coverage, 'listed_texture_missing', placeholderNames(frame).length);
      const source = wholeFrameSource(path, { frame, facts: { ...facts, coverage } }, options);
      return { ...source, warnings: placeholderWarnings(frame) };
    },
  };
}

async function gameIfAny(input: string, options: CaseOptions): Promise<GameFolder | undefined> {
  try {
    return (await openGame(options, { input })).folder;
  } catch (error) {
    if (error instanceof InputError && options.root === undefined) return undefined;
    throw error;
  }
}

function placeholderNames({ draws }: Frame): string[] {
  const textures = draws.flatMap(({ stages }) => stages.map(({ texture }) => texture));
  return [...new Set(textures.filter(isPlaceholder).map((texture) => (texture as Texture).name))];
}

/** The warnings of a list whose frame has become `drawn`, with textures that only our frame holds. */
export function warningsBeside(
  { frame, warnings }: { readonly frame: Frame; readonly warnings: readonly string[] },
  drawn: Frame,
): string[] {
  const outdated = placeholderWarnings(frame);
  return [...warnings.filter((each) => !outdated.includes(each)), ...placeholderWarnings(drawn)];
}

function placeholderWarnings(frame: Frame): string[] {
  const names = listText(placeholderNames(frame));
  return names
    ? [
        `a magenta chequer is drawn for textures of the draw list that neither the game (--root or --demo) nor a frame beside the list holds: ${names}`,
      ]
    : [];
}
