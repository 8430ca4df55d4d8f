import { existsSync, statSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import { installAround } from './game.ts';

const DEFAULT_OUT = 'out';

/** Nothing is written inside a game folder unless the user names a place there. */
export function outputFolder(out: string | undefined): string {
  if (out !== undefined) return out;
  const install = installAround('.');
  if (install)
    throw new InputError(`the working folder is inside the game folder ${install}; say where to write with --out DIR`);
  return DEFAULT_OUT;
}

/** By identity on disk, so that neither a link nor another spelling slips through. A screenshot cannot be taken again. */
export function refuseToOverwrite(inputs: readonly string[], outputs: readonly string[]): void {
  const identityOf = (path: string): string | undefined => {
    const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
    return stats && `${stats.dev} ${stats.ino}`;
  };
  const kept = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
  const clash = outputs.find((output) => kept.has(identityOf(output) ?? ''));
  if (clash !== undefined) throw new InputError(`${clash} is an input and would be overwritten; write somewhere else`);
}
