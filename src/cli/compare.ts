import type { Command } from 'commander';
import type { CompareOptions } from '../run/batch/compare.ts';
import { addBatchFlags, addMeasureFlags, type MaskFlag } from './batch-flags.ts';
import { printBatch } from './batch-output.ts';
import { addDrawFlags, addExample, addSceneFlags, optionsOf, repeatable, type SceneFlags } from './flags.ts';

interface CompareFlags extends SceneFlags, Omit<CompareOptions, 'hideObjects' | 'masks'> {
  readonly mask?: readonly MaskFlag[];
  readonly json?: boolean;
}

export function registerCompare(program: Command): void {
  const command = program
    .command('compare')
    .description("measure captures against the game's screenshots, and say where the error comes from")
    .argument('<captures...>', 'captures, folders, globs or a suite file', repeatable)
    .option('--fit-atmosphere', 'find the day phase that fits each screenshot best');
  addMeasureFlags(command.optionsGroup('Measuring:'));
  addDrawFlags(addSceneFlags(command.optionsGroup('Drawing:')));
  addBatchFlags(command.optionsGroup('Batch and reports:'));
  addExample(
    command,
    'compare shots --root "C:\\Games\\Parkan" --mask 0,900,1280,124',
    'compare frame.json --mask hud.png --fit-atmosphere --regions regions.json',
  );
  command.action(async (inputs: string[], { mask: masks, ...flags }: CompareFlags) => {
    const { compare } = await import('../run/batch/compare.ts');
    await printBatch((onProgress) => compare(inputs, { ...optionsOf(flags), masks, onProgress }), flags.json);
  });
}
