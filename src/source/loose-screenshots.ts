/** The screenshots that the user named, which have no capture yet. */
import { dirname, resolve } from 'node:path';
import { byName } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { foldName, splitEnding } from '../core/file-names.ts';
import { absenceOf, linkStatsOf, statsOf } from '../core/files.ts';
import { expandFolder, type FoundFiles, isFolder, pathsOf } from '../core/folders.ts';
import { checkLimit } from '../core/limits.ts';
import { endingAmong, isNamedAsPicture, PICTURE_NAME } from '../image/formats.ts';
import { commonFolder, nameOf } from './cases.ts';
import { CASE_ENDINGS, identify, isCaseFile } from './kinds.ts';

/** What `locate` writes beside a capture: our frame beside and over the screenshot, and a copy of that in its own format. */
export const LOCATED_ENDINGS = { sheet: '.located.png', copy: '.located-copy' } as const;
const OWN_PICTURE = /\.(render\.png|located\.png|located-copy\.\w+)$/i;

export interface LooseScreenshot {
  readonly path: string;
  /** Its path from the folder that all the inputs share, less its ending. */
  readonly name: string;
}

const filesOf = (input: string): FoundFiles | undefined =>
  linkStatsOf(input) && !isFolder(input) ? undefined : expandFolder(input);
/** A picture that this program did not write. */
const isScreenshot = (path: string): boolean => isNamedAsPicture(path) && !OWN_PICTURE.test(path);

/** Whether the inputs hold screenshots, and no case apart from the captures that `locate` wrote for them. */
export function areLooseScreenshots(inputs: readonly string[]): boolean {
  const isLocated = (path: string): boolean => {
    const split = splitEnding(path);
    return split?.role === 'capture' && statsOf(split.name + LOCATED_ENDINGS.sheet) !== undefined;
  };
  const hasCapture = (path: string): boolean => statsOf(path.replace(PICTURE_NAME, '.json')) !== undefined;
  const isCase = (path: string): boolean =>
    endingAmong(CASE_ENDINGS, path) !== undefined && !isLocated(path) && isCaseFile(identify(path));
  return (
    inputs.length > 0 &&
    inputs.every((input) => {
      const found = filesOf(input);
      const paths = found ? pathsOf(found) : [input];
      const shots = paths.filter(isScreenshot);
      return shots.length > 0 && !shots.some(hasCapture) && !paths.some(isCase);
    })
  );
}

/**
 * Takes files, folders and globs. In name order.
 *
 * @param masks pictures that a folder may hold, and that are no screenshots
 */
export function collectScreenshots(inputs: readonly string[], masks: readonly unknown[] = []): LooseScreenshot[] {
  const groups = inputs.map((input) => {
    const found = filesOf(input);
    if (!found && !linkStatsOf(input)) throw new InputError(`${input}: ${absenceOf(input, 'no such file or folder')}`);
    const paths = found ? pathsOf(found).filter(isScreenshot) : [input];
    if (paths.length === 0)
      throw new InputError(`${input}: the ${isFolder(input) ? 'folder holds' : 'glob matches'} no screenshot`);
    return { folder: found?.folder ?? dirname(input), paths };
  });
  const home = commonFolder(groups.map(({ folder }) => folder)) ?? '.';
  const paths = new Map(groups.flatMap((group) => group.paths).map((path) => [resolve(path), path]));
  for (const mask of masks) if (typeof mask === 'string' && paths.size > 1) paths.delete(resolve(mask));
  checkLimit('batchCases', paths.size, 'the number of screenshots');
  const shots = new Map<string, LooseScreenshot>();
  for (const path of paths.values()) {
    const name = nameOf({ path, kind: 'picture', mission: undefined, screenshots: [] }, home).replace(PICTURE_NAME, '');
    const other = shots.get(foldName(name));
    if (other) throw new InputError(`${other.path} and ${path} would share the capture "${name}"; rename one of them`);
    shots.set(foldName(name), { path, name });
  }
  return [...shots.values()].sort(byName);
}
