import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { failureOf } from '../core/errors.ts';
import { registerCheck } from './check.ts';
import { registerCompare } from './compare.ts';
import { registerDemo } from './demo.ts';
import { registerDiff } from './diff.ts';
import { registerDoctor } from './doctor.ts';
import { registerInspect } from './inspect.ts';
import { note } from './output.ts';
import { registerRender } from './render.ts';
import { registerReplay } from './replay.ts';
import { registerReport } from './report.ts';
import { registerVerify } from './verify.ts';

const COMMANDS = [
  registerRender,
  registerReplay,
  registerCheck,
  registerCompare,
  registerDiff,
  registerReport,
  registerInspect,
  registerVerify,
  registerDemo,
  registerDoctor,
];

/** Runs the command line and sets `process.exitCode`. */
export async function main(args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const { version, description } = createRequire(import.meta.url)('../../package.json');
  const program = new Command('fparkan-render')
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride();
  for (const register of COMMANDS) register(program);
  // Last, or the commands would inherit it. The program's own action has better words for a stray argument.
  program.allowExcessArguments().helpCommand(true);
  // Commander would hand these to the program itself and run the command without them.
  program.hook('preSubcommand', (_, command) => {
    if (args[0] !== command.name()) program.error(`error: the command "${command.name()}" must come before any option`);
  });

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const failure = failureOf(error);
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) note(`error: ${failure.message}`);
    if (args.includes('--json')) console.log(JSON.stringify({ failure }));
    process.exitCode = failure.exitCode;
  }
}
