import type { Command } from 'commander';
import type { DiffOptions } from '../run/batch/diff.ts';
import { addBatchFlags, addMeasureFlags, type MaskFlag } from './batch-flags.ts';
import { printBatch } from './batch-output.ts';
import { addExample, nonEmpty } from './flags.ts';

interface DiffFlags extends Omit<DiffOptions, 'masks'> {
  readonly mask?: readonly MaskFlag[];
  readonly json?: boolean;
}

export function registerDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('say how two PNGs, two dumps or two folders of them differ; needs no game and no GPU')
    .argument('<a>', 'what is expected', nonEmpty)
    .argument('<b>', 'what is held to it', nonEmpty);
  addMeasureFlags(command.optionsGroup('Measuring:'));
  addBatchFlags(command.optionsGroup('Batch and reports:'));
  addExample(command, 'diff old/noon.frame.json new/noon.frame.json', 'diff golden out --max-difference 1');
  command.action(async (a: string, b: string, { mask: masks, json, ...flags }: DiffFlags) => {
    const { diff } = await import('../run/batch/diff.ts');
    await printBatch((onProgress) => diff(a, b, { ...flags, masks, onProgress }), json);
  });
}
