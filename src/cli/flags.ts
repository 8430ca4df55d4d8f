import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../core/limits.ts';
import { RASTERS } from '../frame/frame.ts';
import type { Size } from '../image/picture.ts';
import type { DrawOptions, SceneOptions } from '../run/options.ts';

const U16_MAX = 0xffff;
const U32_MAX = 0xffffffff;

/** Digits and a point only: `395,5`, `-1` and an empty value are refused, never read as something near them. */
export function decimal(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Math.fround(Number(text)))) return Number(text);
  throw new InvalidArgumentError('Expected a number, 0 or more, with a point for decimals.');
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^(\d+|0x[\da-f]+)$/i.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

/** An empty value is usually a shell variable that was never set. */
export function nonEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

export function repeatable(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, nonEmpty(text)];
}

export function size(text: string): Size {
  const [width, height] = (/^(\d+)[x×](\d+)$/i.exec(text) ?? []).slice(1).map(Number);
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= LIMITS.viewportSide) return { width, height };
  throw new InvalidArgumentError(`Expected WIDTHxHEIGHT, each from 1 to ${LIMITS.viewportSide}.`);
}

export function addGameFlags(command: Command): Command {
  return command
    .option(
      '--root <dir>',
      'the game folder; else FPARKAN_ROOT; else an install around the input or the working folder',
      nonEmpty,
    )
    .option('--demo', 'use the built-in game');
}

/** Includes the game flags. */
export function addSceneFlags(command: Command): Command {
  return addGameFlags(command)
    .option('--mission <path>', "a mission's path, or its number in --list-missions; beats the capture's", nonEmpty)
    .option('--atmosphere-seconds <seconds>', "the position in the day schedule; beats the capture's", decimal)
    .option('--control-clock-ms <ms>', 'the scene clock of the last frame', wholeNumber(0, U32_MAX))
    .option('--seed <n>', 'seeds weather, effects and random material phases', wholeNumber(0, U32_MAX))
    .option('--hide-object <name>', 'leave out an object, by name or number; may be repeated', repeatable)
    .option('--preview-roots <n>', "only the mission's first n objects", wholeNumber(1, U32_MAX))
    .option('--static-animation-frame <n>', 'hold every model at this frame', wholeNumber(0, U16_MAX))
    .option('--static-material-phase <n>', 'hold every animated material at this phase', wholeNumber(0, U16_MAX))
    .option('--animation-fps <rate>', "loop every model's animation on the scene clock", decimal);
}

export function addDrawFlags(command: Command): Command {
  const raster = new Option('--raster <kind>', 'exact (the default) gives the same bytes on every adapter');
  return addAdapterFlag(command.addOption(raster.choices(RASTERS)));
}

export function addAdapterFlag(command: Command): Command {
  return command.option('--adapter <name>', 'part of the name of an adapter; doctor lists them', nonEmpty);
}

export function addOutFlag(command: Command): Command {
  return command.option('--out <dir>', 'where to write (default: out)', nonEmpty);
}

export function addJobsFlag(command: Command): Command {
  return command.option('--jobs <n>', 'processes (default: as many as help)', wholeNumber(1, LIMITS.jobs));
}

export function addJsonFlag(command: Command): Command {
  return command.option('--json', 'print the result as one JSON value');
}

export function addExample(command: Command, ...lines: string[]): Command {
  return command.addHelpText(
    'after',
    `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  fparkan-render ${line}`).join('\n')}`,
  );
}

/** As commander hands over the scene and draw flags. */
export interface SceneFlags extends Omit<SceneOptions, 'hideObjects'>, DrawOptions {
  readonly hideObject?: readonly string[];
}

/** Flags have the names of the options that they set, except the one that is repeated to make a list. */
export function optionsOf<Flags extends SceneFlags>({
  hideObject,
  ...flags
}: Flags): Omit<Flags, 'hideObject'> & Pick<SceneOptions, 'hideObjects'> {
  return hideObject ? { ...flags, hideObjects: hideObject } : flags;
}
