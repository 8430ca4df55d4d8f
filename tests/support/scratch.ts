import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders = [];

/** A new empty folder, removed after the test file. */
export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), 'fparkan-')));
  return folders.at(-1);
}

export function removeScratch() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}
