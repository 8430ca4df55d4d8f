import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../core/errors.ts';
import { statsOf } from '../core/files.ts';
import { installAround } from './game.ts';

const DEFAULT_OUT = 'out';
/** Of captures, screenshots, goldens and bundles. */
const INPUT_ENDING = /\.(png|json|zip)$/i;
/** Of reports and raw frames, which no file of the game has. */
const LOOSE_OUTPUT_ENDING = /\.(xml|md|rgba|raw)$/i;

/** Nothing is written inside a game folder unless the user names a place there. */
export function outputFolder(out: string | undefined): string {
  if (out !== undefined) return out;
  const install = installAround(existsSync(DEFAULT_OUT) ? realpathSync(DEFAULT_OUT) : '.');
  if (install)
    throw new InputError(
      `"${DEFAULT_OUT}" would lie inside the game folder ${install}; say where to write with --out DIR`,
    );
  return DEFAULT_OUT;
}

/** For a flag that names its output file outright, where one slip of the shell's completion could cost a file. */
export function checkNamedOutput(flag: string, path: string, usualEnding: string): void {
  const isGameFile = statsOf(path)?.isFile() && installAround(dirname(realpathSync(path))) !== null;
  if (INPUT_ENDING.test(path) || (isGameFile && !LOOSE_OUTPUT_ENDING.test(path))) {
    throw new InputError(`${flag} ${path} could overwrite an input; name a ${usualEnding} file`);
  }
}

/** By identity on disk, so that neither a link nor another spelling slips through. A screenshot cannot be taken again. */
export function refuseToOverwrite(inputs: readonly string[], outputs: readonly string[]): void {
  const identityOf = (path: string): string | undefined => {
    const stats = statsOf(path);
    return stats && `${stats.dev} ${stats.ino}`;
  };
  const kept = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
  const clash = outputs.find((output) => kept.has(identityOf(output) ?? '') || isHalfOfACapture(output));
  if (clash !== undefined) throw new InputError(`${clash} is an input and would be overwritten; write somewhere else`);
}

/** A JSON and a PNG of one name are a capture and its screenshot, whichever run reads them. No two outputs are such a pair. */
function isHalfOfACapture(path: string): boolean {
  const stem = /^(.*)\.(json|png)$/i.exec(path)?.[1];
  return stem !== undefined && existsSync(`${stem}.json`) && existsSync(`${stem}.png`);
}
