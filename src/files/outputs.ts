/** Before a run writes anything, it shows its inputs and its outputs to these checks. */
import { basename, dirname, join, resolve } from 'node:path';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { readInput, realPath, statsOf } from '../core/files.ts';
import { installAround } from '../source/game.ts';
import { identify } from '../source/kinds.ts';

const DEFAULT_OUT = 'out';
/** Of captures, screenshots, goldens, bundles, recordings and saved games. */
const INPUT_ENDING = /\.(png|jpe?g|bmp|webp|json|zip|trace|sav)$/i;
/** Of reports and raw frames, which no file of the game has. */
const LOOSE_OUTPUT_ENDING = /\.(xml|md|rgba|raw)$/i;

/** Nothing is written inside a game folder unless the user names a place there. */
export function outputFolder(out: string | undefined): string {
  if (out !== undefined) return out;
  const install = installAround(realPath(DEFAULT_OUT));
  if (!install) return DEFAULT_OUT;
  throw new InputError(
    `"${DEFAULT_OUT}" would lie inside the game folder ${install}; say where to write with --out DIR`,
  );
}

/** For a flag that names its output file outright, where one slip of the shell's completion could cost a file. */
export function checkNamedOutput(flag: string, path: string, usualEnding: string): void {
  const target = statsOf(path)?.isFile() ? realPath(path) : undefined;
  const isGameFile = target && !LOOSE_OUTPUT_ENDING.test(target) && installAround(dirname(target)) !== null;
  if (isGameFile || [path, target ?? ''].some((each) => INPUT_ENDING.test(each))) {
    throw new InputError(`${flag} ${path} could overwrite an input; name a ${usualEnding} file`);
  }
}

/** A set of files, which knows each by any spelling of its path and through any link. They need not exist. */
export class FileSet {
  readonly #keys = new Set<string>();
  readonly #folders = new Map<string, string>();

  constructor(paths: Iterable<string> = []) {
    for (const path of new Set(paths)) this.add(path);
  }

  add(path: string): void {
    for (const key of this.#keysOf(path)) this.#keys.add(key);
  }

  has(path: string): boolean {
    return this.#keysOf(path).some((key) => this.#keys.has(key));
  }

  #keysOf(path: string): string[] {
    const folder = dirname(resolve(path));
    const place = foldName(
      join(
        remember(this.#folders, folder, () => realPath(folder)),
        basename(path),
      ),
    );
    const stats = statsOf(path);
    // Some network drives number every file 0.
    return stats?.isFile() && stats.ino !== 0n ? [place, `${stats.dev} ${stats.ino}`] : [place];
  }
}

/** No output may land on an input, on another output, or on a capture or screenshot, which cannot be taken again. */
export function refuseCollisions(inputs: FileSet, outputs: readonly string[]): void {
  const written = new FileSet();
  for (const output of outputs) {
    const stats = statsOf(output);
    if (stats?.isDirectory()) throw new InputError(`${output} is a folder, where a file is to be written`);
    // A pipe or a device loses nothing.
    if (stats && !stats.isFile()) continue;
    if (inputs.has(output) || (stats && belongsToACapture(output))) {
      throw new InputError(`${output} is an input and would be overwritten; write somewhere else`);
    }
    if (written.has(output))
      throw new InputError(`${output} would be written twice; give each output a place of its own`);
    written.add(output);
  }
}

/** A capture that this program did not write, or a PNG with a JSON of its name. No two outputs are such a pair. */
function belongsToACapture(path: string): boolean {
  const stem = /^(.*)\.(json|png)$/i.exec(path)?.[1];
  if (stem === undefined) return false;
  if (statsOf(`${stem}.json`) && statsOf(`${stem}.png`)) return true;
  return /json$/i.test(path) && identify(path).kind === 'capture' && !isSavedCapture(path);
}

export function isSavedCapture(path: string): boolean {
  return readInput(path, 'jsonBytes').includes('"capture_status": "synthetic-camera-plan"');
}
