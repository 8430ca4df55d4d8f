import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { type Dump, parseDump } from '../../frame/dump-schema.ts';
import type { Picture } from '../../image/picture.ts';
import type { FrameFiles } from './frame-files.ts';
import { readPicture } from './read-picture.ts';

export interface Golden {
  readonly picture: Picture | undefined;
  readonly dump: Dump | undefined;
  /** Why a file that is there could not be read. */
  readonly damage: readonly string[];
}

/** `drawn` is the text of the new dump and its value, which spares parsing a golden that has the same text. */
export function readGolden(files: FrameFiles, drawn?: { readonly text: string; readonly dump: Dump }): Golden {
  const damage: string[] = [];
  const read = <Value>(path: string, parse: (path: string) => Value): Value | undefined => {
    try {
      return existsSync(path) ? parse(path) : undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      damage.push(error.message);
      return undefined;
    }
  };
  const readDump = (path: string): Dump => {
    const bytes = readInput(path, 'recordBytes');
    return drawn && bytes.toString() === drawn.text ? drawn.dump : parseDump(bytes, path);
  };
  return { picture: read(files.png, readPicture), dump: read(files.dump, readDump), damage };
}
