import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside this package. `src/core/` and the bundles in `dist/js/` lie equally deep. */
export function packagePath(...segments: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...segments);
}

/** The build of `src/worker-main.ts`. */
export const WORKER_SCRIPT: string = packagePath('dist', 'js', 'worker-main.js');

export function packageInfo(): { readonly version: string; readonly description: string } {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
}
