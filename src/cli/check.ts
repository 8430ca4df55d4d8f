import type { Command } from 'commander';
import type { CheckOptions } from '../run/batch/check.ts';
import { addBatchFlags, addToleranceFlags } from './batch-flags.ts';
import { printBatch } from './batch-output.ts';
import { addDrawFlags, addExample, addSceneFlags, nonEmpty, optionsOf, repeatable, type SceneFlags } from './flags.ts';

interface CheckFlags extends SceneFlags, Omit<CheckOptions, 'hideObjects'> {
  readonly json?: boolean;
}

export function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description('hold captures to their goldens, and say what changed')
    .argument('<captures...>', 'captures, bundles, folders, globs or a suite file', repeatable)
    .requiredOption('--golden <dir>', 'the folder of goldens', nonEmpty)
    .option('--update', 'write the goldens that are new or changed')
    .option('--prune', 'with --update, delete the goldens that have no capture');
  addDrawFlags(addSceneFlags(command.optionsGroup('Drawing:')));
  addToleranceFlags(command.optionsGroup('Tolerances, for --raster hardware:'));
  addBatchFlags(command.optionsGroup('Batch and reports:'));
  addExample(command, 'check captures --golden golden --update', 'check suite.json --golden golden --junit junit.xml');
  command.action(async (inputs: string[], flags: CheckFlags) => {
    const { check } = await import('../run/batch/check.ts');
    await printBatch((onProgress) => check(inputs, { ...optionsOf(flags), onProgress }), flags.json);
  });
}
