import { Command, CommanderError } from 'commander';
import { Reports } from '../commands/batch/reports.ts';
import { BATCH_OPTIONS } from '../commands/run-options.ts';
import { failureOf, InputError } from '../core/errors.ts';
import { linkStatsOf } from '../core/files.ts';
import { OptionError, withoutStrayQuote } from '../core/options.ts';
import { packageInfo } from '../core/package-root.ts';
import { type CliCommand, COMMANDS } from './commands.ts';
import { addFlags, flagError, optionsOf } from './flags.ts';
import { COMMAND_HELP, descriptionOf, flagGroupsOf, overview } from './help.ts';
import { PRINT_OPTIONS, print, printAside, withProgress } from './output.ts';

/** Prints the outcome, and sets `process.exitCode`. */
export async function runCommandLine(args: readonly string[]): Promise<void> {
  const program = programFor(args);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    forgetRefusedRun(program.commands.find((command) => command.name() === args[0]));
    const failure = failureOf(error instanceof CommanderError ? new InputError(error.message) : error);
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) printAside(`error: ${failure.message}`);
    if (args.includes('--json')) console.log(JSON.stringify({ failure }));
    process.exitCode = failure.exitCode;
  }
}

function programFor(args: readonly string[]): Command {
  const [first = '-'] = args;
  const program = new Command('fparkan-render')
    .version(packageInfo().version)
    .configureHelp({ formatHelp: overview })
    .enablePositionalOptions()
    .exitOverride();
  for (const [name, definition] of Object.entries(COMMANDS)) {
    define(program.command(name).description(descriptionOf(name, definition)).configureHelp(COMMAND_HELP), definition);
  }
  // A bare word that names no file was meant as a command. Without an action of its own, commander suggests the nearest.
  const isCommand = /^[a-z][a-z-]*$/i.test(first) && !linkStatsOf(first);
  if (!isCommand) define(program, COMMANDS.render);
  // Commander would hand these to the program itself, and run the command without them.
  program.hook('preSubcommand', (_, command) => {
    if (first === command.name()) return;
    // They say where the verdict lies that must go.
    command.args = command.parseOptions(args.toSpliced(args.indexOf(command.name()), 1)).operands;
    forgetRefusedRun(command);
    program.error(`error: the command "${command.name()}" must come before any option`);
  });
  return program.helpCommand(true);
}

function define(command: Command, definition: CliCommand): void {
  const { args = {}, options = {}, run } = definition;
  for (const [notation, help] of Object.entries(args)) command.argument(notation, help);
  for (const [heading, rows] of flagGroupsOf(definition)) addFlags(command, heading, rows);
  command.optionsGroup('Output:').helpOption('-h, --help', 'print this help');
  command.action(async () => {
    const printing = optionsOf(command, PRINT_OPTIONS);
    const flags = optionsOf(command, options, (warning) => printAside(`warning: ${warning}`));
    try {
      const printout = await withProgress((onProgress) => {
        const all = 'onProgress' in options && !printing.quiet ? { ...flags, onProgress } : flags;
        return run(command.args.map(withoutStrayQuote), all as Record<string, never>);
      });
      print(printout, printing);
    } catch (error) {
      const isOfFlag = error instanceof OptionError && options[error.option]?.flag;
      throw isOfFlag ? flagError(command, options[error.option], error) : error;
    }
  });
}

/** A batch clears its last verdict as its first step, but a command line can be refused before that. */
function forgetRefusedRun(command: Command | undefined): void {
  const verdict = command && COMMANDS[command.name()].verdict;
  if (!command || !verdict) return;
  const { out, shard, junit, markdown } = BATCH_OPTIONS;
  try {
    Reports.open(verdict, command.args, optionsOf(command, { out, shard, junit, markdown }), true);
  } catch {
    // It is not even known where the report would go, and the user is about to be told why.
  }
}
