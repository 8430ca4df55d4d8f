/** What `--help` says. The reference's tables of flags are made from the same groups. */

import { Help, type HelpConfiguration } from 'commander';
import { BASELINE_OPTIONS, BATCH_OPTIONS, OUT_OPTIONS } from '../commands/run-options.ts';
import type { Option, OptionTable } from '../core/options.ts';
import * as cases from '../source/options.ts';
import { type CliCommand, COMMANDS } from './commands.ts';
import { PRINT_OPTIONS } from './output.ts';

const { mission, atmosphereSeconds, controlClockMs, seed, ...scene } = cases.SCENE_OPTIONS;
const { save, rules, ...redraw } = cases.REDRAW_OPTIONS;
const { out, ...batch } = BATCH_OPTIONS;

/** The flags that several commands take, by heading. A flag that is in none of these is its command's own. */
export const SHARED_FLAGS: Readonly<Record<string, OptionTable>> = {
  'Game and moment': { ...cases.GAME_OPTIONS, mission, save, rules, atmosphereSeconds, controlClockMs, seed },
  'Placing the camera': cases.VIEW_OPTIONS,
  'Sequences and files': { ...cases.SEQUENCE_OPTIONS, ...cases.OUTPUT_OPTIONS },
  Measuring: { ...cases.MEASURE_OPTIONS, ...cases.STRICTNESS_OPTIONS },
  'Findings and adjustments': cases.FINDING_OPTIONS,
  Baselines: BASELINE_OPTIONS,
  'Changing the scene': { ...scene, ...cases.EDIT_OPTIONS },
  Drawing: { ...redraw, ...cases.RECORDING_OPTIONS, ...cases.DEVICE_OPTIONS },
  'Batches and reports': batch,
  Output: { ...OUT_OPTIONS, ...PRINT_OPTIONS },
};

/** A command's flags by heading: the common ones, its own, and then the shared ones. Each stands once. */
export function flagGroupsOf({ options = {}, common = [] }: CliCommand): [string, Option[]][] {
  const left = new Set<Option>(Object.values({ ...options, ...PRINT_OPTIONS }));
  const take = (rows: readonly Option[]): Option[] => rows.filter((row) => left.delete(row));
  const first = take(common.map((name) => options[name]));
  const shared = Object.entries(SHARED_FLAGS).map(([heading, table]): [string, Option[]] => [
    heading,
    take(Object.values(table)),
  ]);
  return [['Common flags', first], ['More flags of this command', [...left]], ...shared];
}

export function descriptionOf(name: string, { summary, examples }: CliCommand): string {
  const lines = examples.map((example) => `  fparkan-render ${name} ${example}`.trimEnd());
  return `${summary[0].toUpperCase()}${summary.slice(1)}.\n\nExample${lines.length > 1 ? 's' : ''}:\n${lines.join('\n')}`;
}

/** A flag that is longer than this gets a line of its own, which leaves the descriptions room in 80 columns. */
const FLAG_COLUMNS = 26;

export const COMMAND_HELP: HelpConfiguration = {
  padWidth: () => FLAG_COLUMNS,
  formatItem(term, width, description, helper) {
    const item = Help.prototype.formatItem.call(helper, term.length > width ? '' : term, width, description, helper);
    return term.length > width ? `  ${term}\n${item}` : item;
  },
};

/** The program itself takes the flags of `render`, which would bury the commands. */
export function overview(): string {
  const commands = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(9)}${summary}`);
  return `Usage: fparkan-render [command] [inputs...] [options]

Commands:
${commands.join('\n')}

Examples:
  fparkan-render --demo
  fparkan-render compare shot.jpg --root "C:\\Games\\Parkan" --mission 3 --explain

With no command it renders, and takes the flags that "render --help" lists.
Every command has its own --help, and --version prints the version.
`;
}
