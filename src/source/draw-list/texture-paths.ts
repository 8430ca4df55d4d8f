/** The picture files that a draw list names. They are inputs, and must be known before any worker reads the list. */
import { dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { decodeJson } from '../../core/json.ts';
import { endingAmong, PICTURE_ENDINGS } from '../../image/formats.ts';

export function isPictureFile(name: string): boolean {
  return endingAmong(PICTURE_ENDINGS, name) !== undefined;
}

/** A name in a draw list is a path from the list's folder, as any system writes it. */
export function texturePath(listPath: string, name: string): string {
  return join(dirname(listPath), name.replaceAll('\\', '/'));
}

/** Any field of a draw or of the defaults counts. A list that does not parse names none, and fails when it is read. */
export function texturePaths(listPath: string): string[] {
  const names = new Set<string>();
  try {
    const list = Object(decodeJson(readInput(listPath, 'drawListBytes'), listPath));
    for (const state of Object.values(list).flat())
      for (const value of Object.values(Object(state))) if (typeof value === 'string') names.add(value);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return [...names].filter(isPictureFile).map((name) => texturePath(listPath, name));
}
