/** How shards show that they are parts of one run: each sums up the whole batch, and not only its own share. */

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { byCodeUnits, remember } from '../../core/collections.ts';
import { catchInputError } from '../../core/errors.ts';
import { reading, statsOf } from '../../core/files.ts';
import { Disk, filesIn } from '../../core/folders.ts';
import { hashOf } from '../../core/hash.ts';
import { LIMITS } from '../../core/limits.ts';
import { packageInfo } from '../../core/package-root.ts';
import { readInstall } from '../../game/install.ts';
import { diskFolder } from '../../game/mission/game-folder.ts';
import { findRoot } from '../../source/game.ts';
import type { InputFile } from '../../source/kinds.ts';
import { type CaseOptions, mapPaths } from '../../source/options.ts';

export interface ProvenItem {
  readonly name: string;
  readonly options: CaseOptions;
  /** The input that is drawn, if one is. */
  readonly file?: InputFile;
  /** Every file that belongs to it, apart from goldens. Some may not exist. */
  readonly inputs: readonly string[];
  /** The goldens that it is held to. */
  readonly goldens?: readonly string[];
}

/** What a mission can read. Music, films and saved games are not among them. */
const GAME_FILE = /^([^/]+\.(rlb|lib)|terrain\.dll|(missions|data|units)\/.*\.(tma|ske|wea|msh|dat|cfg))$/i;

/** Of the cases and their options. Paths and the adapter may differ between the runners of one batch. */
export function batchHash(items: readonly ProvenItem[], settings: object = {}): string {
  const cases = items.map(({ name, options: { root, adapter, ...options } }) => [
    name,
    sorted(mapPaths(options, () => '')),
  ]);
  return hashOf(JSON.stringify([cases, sorted(settings)]));
}

/** A hash for each kind of thing that the batch reads, under the words that `report` uses when one differs. */
export function proofOf(items: readonly ProvenItem[]): Record<string, string> {
  const hashes = new Map<string, string>();
  // A screenshot is found in any letter case.
  const disk = new Disk();
  const hashOne = (path: string): string =>
    catchInputError(() => hashFile(disk.find(resolve(path)) ?? path)) ?? 'unreadable';
  const hashAll = (paths: readonly string[]): string =>
    hashOf(paths.map((path) => remember(hashes, path, () => hashOne(path))).join());
  const games = new Map<string | null, string>();
  const hashGame = (root: string | null): string =>
    remember(games, root, () =>
      root === null
        ? 'built-in'
        : hashAll(gameFiles(root).map((path) => join(root, path))) +
          JSON.stringify(readInstall(diskFolder(root)).rules),
    );
  return {
    'versions of the program': packageInfo().version,
    'captures or other input files': hashAll(items.flatMap(({ inputs }) => inputs)),
    goldens: hashAll(items.flatMap(({ goldens = [] }) => goldens)),
    'game files': hashOf(items.flatMap(rootsOf).map(hashGame).join()),
  };
}

function sorted(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return members.sort(([a], [b]) => byCodeUnits(a, b)).map(([key, member]) => [key, sorted(member)]);
}

function rootsOf({ file, options }: ProvenItem): (string | null)[] {
  if (!file || !needsGame(file, options)) return [];
  // Where no game is found, the case itself will fail.
  return (
    catchInputError(() => [findRoot(options, { input: file.path, mission: options.mission ?? file.mission })]) ?? []
  );
}

/** A finished frame needs none, unless `compare` builds ours beside it. */
function needsGame({ kind }: InputFile, { root, mission }: CaseOptions): boolean {
  return kind === 'bundle' ? mission !== undefined : kind !== 'recording' || (root ?? mission) !== undefined;
}

function gameFiles(root: string): string[] {
  const paths = filesIn(root).filter((path) => GAME_FILE.test(path));
  return paths.sort((a, b) => byCodeUnits(a.toLowerCase(), b.toLowerCase()));
}

function hashFile(path: string): string {
  const stats = statsOf(path);
  // A recording can be gigabytes, and no edit leaves its size as it was.
  if (!stats?.isFile() || stats.size > LIMITS.bundleBytes) return String(stats?.isFile() && stats.size);
  const bytes = reading(path, () => readFileSync(path));
  // Git may give each runner other line endings.
  return hashOf(/\.json$/i.test(path) ? bytes.toString('latin1').replaceAll('\r\n', '\n') : bytes);
}
