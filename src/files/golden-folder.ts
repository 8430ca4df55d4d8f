import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { ENDINGS, splitEnding } from '../core/file-names.ts';
import { isWithin, readInput, realPath } from '../core/files.ts';
import { type Disk, filesIn } from '../core/folders.ts';
import { decodeJson, formatRecord, validate } from '../core/json.ts';
import type { Case } from '../source/cases.ts';
import { isOfKind } from './outputs.ts';
import { reportFrameFolders } from './report-folder.ts';

const OWNER_SCHEMA = 'fparkan-owner-v1';
/** A report that has no results, as during its own run, is known by the name of its folder. */
const REPORT_FRAME = /(^|\/)(check|compare)(-\d+-of-\d+)?\/frames\//;

/** `NAME.owner.json`. Each golden has its own, so two branches or two shards never write the same file. */
const ownerSchema = z.object({
  schema: z.literal(OWNER_SCHEMA),
  capture: z.string().min(1),
  suite: z.string().min(1).optional(),
});

export interface GoldenFiles {
  readonly png: string;
  readonly dump: string;
  readonly owner: string;
}

/** The case that a golden was written for, by absolute paths. */
export interface Owner {
  readonly capture: string;
  readonly suite: string | undefined;
}

export interface Golden {
  readonly name: string;
  readonly files: GoldenFiles;
  /** Release 0.1.0 recorded none, and neither does a rendered frame that is used as a golden. */
  readonly owner: Owner | undefined;
  /** Why the record of its owner cannot be read. */
  readonly fault: string | undefined;
  /** It lies beyond a link, and so may belong to another project. */
  readonly isLinked: boolean;
}

export function goldenFiles(folder: string, name: string): GoldenFiles {
  const stem = join(folder, name);
  return { png: stem + ENDINGS.png, dump: stem + ENDINGS.dump, owner: stem + ENDINGS.owner };
}

export function readGoldenFolder(folder: string): Golden[] {
  const paths = filesIn(folder, { withHidden: true });
  const unlinked = new Set(filesIn(folder, { withHidden: true, followLinks: false }));
  const copies = reportFrameFolders(folder, paths);
  const found = new Map<string, Partial<GoldenFiles> & { isLinked: boolean }>();
  for (const path of paths.filter((each) => !copies.some((prefix) => each.startsWith(prefix)))) {
    const { name = '', role } = splitEnding(path) ?? {};
    if (role !== 'png' && role !== 'dump' && role !== 'owner') continue;
    Object.assign(
      remember(found, name, () => ({ isLinked: !unlinked.has(path) })),
      { [role]: join(folder, path) },
    );
  }
  return [...found].flatMap(([name, { isLinked, ...present }]) => {
    // A file of the user's may end like a dump.
    const isGolden = present.png ?? (present.dump && (present.owner ?? isOfKind(present.dump, 'dump')));
    if (!isGolden || (!present.owner && REPORT_FRAME.test(name))) return [];
    return [{ name, files: { ...goldenFiles(folder, name), ...present }, isLinked, ...readOwner(present.owner) }];
  });
}

export function readOwner(path: string | undefined): Pick<Golden, 'owner' | 'fault'> {
  if (path === undefined) return { owner: undefined, fault: undefined };
  try {
    const { capture, suite } = validate(ownerSchema, decodeJson(readInput(path, 'jsonBytes'), path), path);
    const place = (text: string): string =>
      text.startsWith('~/') ? join(realPath(homedir()), text.slice(2)) : resolve(realPath(dirname(path)), text);
    return { owner: { capture: place(capture), suite: suite && place(suite) }, fault: undefined };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { owner: undefined, fault: error.message };
  }
}

/** The text that ties a golden to this case. Undefined where no relative path leads there, as to another drive. */
export function ownerRecord({ owner }: GoldenFiles, { file, suite }: Case, disk: Disk): string | undefined {
  // As the disk spells them and not as they were typed, so that a record changes only when a file does.
  const spelled = (path: string): string => disk.find(path) ?? path;
  const folder = spelled(realPath(dirname(owner)));
  const home = spelled(realPath(homedir()));
  // From outside the home folder, the way to a file in it would spell out the user's name.
  const wayTo = (place: string): string =>
    isWithin(dirname(place), home) && !isWithin(folder, home)
      ? join('~', relative(home, place))
      : relative(folder, place).replace(/^~[\\/]/, './$&');
  const paths = [file.path, suite?.path].map((path) => path && wayTo(spelled(placeOf(path))));
  if (paths.some((path) => path && isAbsolute(path))) return undefined;
  const [capture, suitePath] = paths.map((path) => path?.replaceAll(sep, '/'));
  return formatRecord({ schema: OWNER_SCHEMA, capture, suite: suitePath });
}

/** The absolute path of a file, without links in its folders. A capture that is itself a link is a case of its own. */
export function placeOf(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}
