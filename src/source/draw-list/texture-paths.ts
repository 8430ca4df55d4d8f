/** The picture files that a draw list names. They are inputs, and must be known before any worker reads the list. */

import { dirname, join } from 'node:path';
import { catchInputError } from '../../core/errors.ts';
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
  const list = catchInputError(() => decodeJson(readInput(listPath, 'drawListBytes'), listPath));
  const values = Object.values(Object(list))
    .flat()
    .flatMap((state) => Object.values(Object(state)));
  const names = new Set(values.filter((value) => typeof value === 'string'));
  return [...names].filter(isPictureFile).map((name) => texturePath(listPath, name));
}
