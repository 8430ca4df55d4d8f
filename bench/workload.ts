import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFile } from '../src/core/write.ts';
import { largeMissionCaptures, largeMissionFiles } from './large-mission.ts';

/** Everything that the benchmark writes goes here. */
export const FOLDER = mkdtempSync(join(tmpdir(), 'fparkan-bench-'));
export const OUT = join(FOLDER, 'out');

/** The folder of a game with this many objects, written on first use. */
export function game(objectCount: number = 200): string {
  const root = join(FOLDER, `game-${objectCount}`);
  if (!existsSync(root))
    for (const [path, produce] of largeMissionFiles({ objectCount, isHeavy: false }))
      writeFile(join(root, path), produce());
  return root;
}

/** A folder of this many captures, named `0.json` and so on. */
export function captures(count: number): string {
  const folder = join(FOLDER, `captures-${count}`);
  for (const [index, capture] of largeMissionCaptures(count).entries())
    writeFile(join(folder, `${index}.json`), JSON.stringify(capture));
  return folder;
}

export function renderArgs(captureCount: number, objectCount?: number): string[] {
  const folder = captures(captureCount);
  return [
    '--root',
    game(objectCount),
    '--out',
    OUT,
    '--legacy-camera-capture',
    captureCount > 1 ? folder : join(folder, '0.json'),
  ];
}
