import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFile } from '../../src/core/write.ts';
import { type Crowd, largeMissionCaptures, largeMissionFiles } from '../../tests/generators/large-mission.ts';

/** Everything that the benchmark writes goes here. */
export const FOLDER = mkdtempSync(join(tmpdir(), 'fparkan-bench-'));
export const OUT = join(FOLDER, 'out');

export const MISSIONS = {
  large: { objectCount: 200, isHeavy: false },
  heavy: { objectCount: 200, isHeavy: true },
} as const;

/** The folder of a game with such a crowd, written on first use. */
export function game(crowd: Crowd): string {
  const root = join(FOLDER, `game-${crowd.objectCount}-${crowd.isHeavy}`);
  if (!existsSync(root)) for (const [path, produce] of largeMissionFiles(crowd)) writeFile(join(root, path), produce());
  return root;
}

/** A folder of this many captures, named `0.json` and so on. */
export function captures(count: number): string {
  const folder = join(FOLDER, `captures-${count}`);
  if (existsSync(folder)) return folder;
  for (const [index, capture] of largeMissionCaptures(count).entries())
    writeFile(join(folder, `${index}.json`), JSON.stringify(capture));
  return folder;
}

export function renderArgs(captureCount: number, crowd: Crowd, out: string = OUT): string[] {
  const folder = captures(captureCount);
  const capture = captureCount > 1 ? folder : join(folder, '0.json');
  return ['--root', game(crowd), '--out', out, '--legacy-camera-capture', capture];
}
