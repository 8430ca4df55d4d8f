import type { Command } from 'commander';
import { addExample, addJsonFlag, nonEmpty } from './flags.ts';
import { finish } from './output.ts';

export function registerDemo(program: Command): void {
  const command = program
    .command('demo')
    .description('write the built-in game and its captures to disk')
    .argument('<dir>', 'a new or empty folder', nonEmpty);
  addExample(addJsonFlag(command), 'demo my-game').action(async (folder: string, { json }: { json?: boolean }) => {
    const { writeDemo } = await import('../run/write-demo.ts');
    const files = await writeDemo(folder);
    finish({ value: { folder, files }, text: `wrote ${files.length} files to ${folder}` }, json);
  });
}
