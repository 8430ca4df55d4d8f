import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { reading, statsOf } from '../core/files.ts';
import { filesIn, isFolder } from '../core/folders.ts';
import { checkInputs } from '../core/options.ts';
import { packagePath } from '../core/package-root.ts';
import { changeFiles } from '../core/write.ts';

/** Writes the built-in game and its captures into a folder. Returns the paths within it. */
export async function writeDemo(folder: string): Promise<string[]> {
  checkInputs([folder]);
  const { demoFiles } = await import('../demo/game.ts');
  const files = [
    ...[...demoFiles()].map(([path, produce]) => ({ path: join(path), content: produce() })),
    ...filesIn(packagePath('captures')).map((name) => ({
      path: join('captures', name),
      content: readFileSync(packagePath('captures', name)),
    })),
  ];
  const changes = files.map(({ path, content }) => ({ path: join(folder, path), content }));
  // The built-in game has the same archive names as the real one, so a slip here could destroy an install.
  const clash = changes.find(
    ({ path, content }) => statsOf(path) && !reading(path, () => readFileSync(path)).equals(content),
  );
  if (clash) throw new InputError(`${clash.path} would be overwritten; give a new folder`);
  const isForeign = statsOf(folder) && !statsOf(changes[0].path) && (!isFolder(folder) || filesIn(folder).length > 0);
  if (isForeign) throw new InputError(`${folder} is not an empty folder; give a new one`);
  changeFiles(changes.filter(({ path }) => !statsOf(path)));
  return files.map(({ path }) => path);
}
