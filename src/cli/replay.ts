import type { Command } from 'commander';
import type { ReplayOptions } from '../run/render.ts';
import { addDrawFlags, addExample, addGameFlags, addJsonFlag, addOutFlag, size } from './flags.ts';
import { finishRendering } from './rendering.ts';

export function registerReplay(program: Command): void {
  const command = program
    .command('replay')
    .description('draw a saved pending sample or a bundle again')
    .argument('<file>', 'NAME.sample.json, which needs its game, or NAME.bundle.zip, which does not')
    .option('--size <WxH>', 'another size, for a sample of a free flight', size)
    .option('--no-image', 'write the dump alone; needs no GPU')
    .option('--bundle', 'also write NAME.bundle.zip');
  addJsonFlag(addOutFlag(addDrawFlags(addGameFlags(command))));
  addExample(command, 'replay out/noon.bundle.zip --out again').action(
    async (file: string, { json, ...options }: ReplayOptions & { json?: boolean }) => {
      const { replay } = await import('../run/render.ts');
      finishRendering(await replay(file, options), json);
    },
  );
}
