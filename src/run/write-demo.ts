import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { writeOutput } from '../core/files.ts';
import { packagePath } from '../core/package-root.ts';
import { demoFiles } from '../demo/game.ts';

/** Writes the built-in game and its captures into a folder. Returns the paths within it. */
export async function writeDemo(folder: string): Promise<string[]> {
  const captures = readdirSync(packagePath('captures'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.json'),
  );
  const files = [
    ...[...demoFiles()].map(([path, produce]) => ({ path: join(path), content: produce() })),
    ...captures
      .sort()
      .map((name) => ({ path: join('captures', name), content: readFileSync(packagePath('captures', name)) })),
  ];
  // The built-in game has the same archive names as the real one, so a slip here could destroy an install.
  const clash = files.find(
    ({ path, content }) => existsSync(join(folder, path)) && !readFileSync(join(folder, path)).equals(content),
  );
  if (clash) throw new InputError(`${join(folder, clash.path)} would be overwritten; give a new one`);
  const isForeign =
    existsSync(folder) &&
    !existsSync(join(folder, files[0].path)) &&
    (!statSync(folder).isDirectory() || readdirSync(folder).length > 0);
  if (isForeign) throw new InputError(`${folder} is not an empty folder; give a new one`);
  for (const { path, content } of files) writeOutput(join(folder, path), content);
  return files.map(({ path }) => path);
}
