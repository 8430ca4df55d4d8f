/** Reads a golden's picture and dump, and tells whether they already show the frame that would be drawn. */

import { isDeepStrictEqual } from 'node:util';
import { catchInputError, InputError } from '../../core/errors.ts';
import { linkStatsOf, readHead, readInput } from '../../core/files.ts';
import { GitError } from '../../core/git.ts';
import { hashOf } from '../../core/hash.ts';
import { asWritten, decodeJson, formatRecord } from '../../core/json.ts';
import type { GoldenFiles } from '../../files/golden-folder.ts';
import { targetsSchema } from '../../frame/dump-schema.ts';
import { type Dump, parseDump } from '../../game/dump/schema.ts';
import { EXACT_REVISION } from '../../gpu/rendered.ts';
import { type Picture, sameSize } from '../../image/picture.ts';
import { readPng } from '../../image/png.ts';
import { identify } from '../../source/kinds.ts';

export interface StoredGolden {
  readonly picture: Picture | undefined;
  readonly dump: Dump | undefined;
  /** The dump is the frame's own to the letter, apart from `targets`. */
  readonly isCurrent: boolean;
  /** Why a file that is there could not be read. */
  readonly damage: readonly string[];
}

/** `targets` is a dump's last member. */
const TARGETS_KEY = '\n  "targets": ';

/** The members `pipelines` and `draws`, which are nearly all of a dump, lie between these two. */
const [DRAWS_START, DRAWS_END] = ['\n  "pipelines": ', '\n  "sounds": '];

/** A guess from its text, so that the frame can be built to suit before the golden is parsed. */
export function seemsToHoldWholeReflection({ dump }: GoldenFiles): boolean {
  // Reading it in earnest says what is wrong.
  const bytes = catchInputError(() => readInput(dump, 'recordBytes'));
  return bytes !== undefined && !bytes.includes('"reflection": "read"') && bytes.includes('"target":"offscreen"');
}

/** `undrawn` is the dump of the frame that is to be judged. What a golden has in the same text need not be parsed. */
export function readGolden(files: GoldenFiles, undrawn: Dump): StoredGolden {
  const damage: string[] = [];
  const read = <Value>(path: string, parse: (path: string) => Value, kinds: readonly string[]): Value | undefined => {
    if (!linkStatsOf(path)) return undefined;
    try {
      return parse(path);
    } catch (error) {
      if (!(error instanceof InputError) || !isDamaged(path, error, kinds)) throw error;
      damage.push(error.message);
      return undefined;
    }
  };
  let isCurrent = false;
  const readDump = (path: string): Dump => {
    const bytes = readInput(path, 'recordBytes');
    const [stored, text] = [bytes.toString().replaceAll('\r\n', '\n'), formatRecord(undrawn)];
    const targets = targetsIfEqual(stored, text, path);
    isCurrent = targets !== undefined;
    if (targets) return { ...undrawn, targets };
    const rest = withoutEqualDraws(stored, text);
    const { pipelines, draws } = undrawn;
    return rest ? { ...parseDump(rest, path), pipelines, draws } : parseDump(bytes, path);
  };
  const picture = read(files.png, readPng, ['picture']);
  const dump = read(files.dump, readDump, ['dump', 'broken']);
  return { picture, dump, isCurrent, damage };
}

function targetsIfEqual(stored: string, text: string, path: string): Dump['targets'] | undefined {
  const end = text.lastIndexOf(TARGETS_KEY);
  if (stored.slice(0, end) !== text.slice(0, end)) return undefined;
  const { targets, ...more } = Object(decodeJson(Buffer.from(`{${stored.slice(end)}`), path));
  return Object.keys(more).length === 0 ? (targetsSchema.safeParse(targets).data ?? undefined) : undefined;
}

/** A new counter, rule or game file changes a dump and none of its draws. This gives the text with those emptied. */
function withoutEqualDraws(stored: string, text: string): string | undefined {
  const [theirs, ours] = [stored, text].map((each) =>
    each.slice(each.indexOf(DRAWS_START), each.lastIndexOf(DRAWS_END)),
  );
  if (theirs !== ours) return undefined;
  const start = stored.indexOf(DRAWS_START);
  return `${stored.slice(0, start)}"pipelines": [], "draws": [],${stored.slice(start + theirs.length)}`;
}

/** Only a damaged golden may be replaced: not one that Git holds elsewhere, that is closed to the user, or that is no golden. */
function isDamaged(path: string, error: InputError, kinds: readonly string[]): boolean {
  if (error instanceof GitError) return false;
  // This throws for a file that cannot be opened at all.
  readHead(path);
  return kinds.includes(identify(path).kind);
}

function deviceInputOf({ camera, device, pipelines, draws }: Dump): unknown[] {
  return [camera, device, pipelines, draws];
}

/** Git merges a dump line by line, and so may put the draws of two branches over the pixels of one. This shows it. */
export function withInputHash(dump: Dump): Dump {
  return { ...dump, targets: dump.targets && { ...dump.targets, input: inputHashOf(dump, dump.targets.color) } };
}

function inputHashOf(dump: Dump, color: string): string {
  return hashOf(JSON.stringify([color, deviceInputOf(dump)]));
}

/**
 * Whether the exact rasteriser would give the golden's picture. The device sees only the draws, so it does if those are
 * equal, the rasteriser is the one that drew the golden, and the PNG is the picture that it drew of them.
 */
export function showsFrame({ picture, dump, isCurrent }: StoredGolden, undrawn: Dump): boolean {
  const targets = dump?.targets;
  if (!picture || !dump || targets?.raster !== 'exact' || (targets.revision ?? 1) !== EXACT_REVISION) return false;
  const partOf = (each: Dump): unknown => deviceInputOf(dump.draws === undrawn.draws ? { ...each, draws: [] } : each);
  return (
    (isCurrent || isDeepStrictEqual(partOf(dump), asWritten(partOf(undrawn)))) &&
    (targets.input === undefined || targets.input === inputHashOf(undrawn, targets.color)) &&
    sameSize(picture, undrawn.camera) &&
    hashOf(picture.pixels) === targets.color
  );
}
