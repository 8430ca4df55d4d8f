import { basename, dirname, join } from 'node:path';

/** What follows the name of a frame in each of its files. */
export const ENDINGS = {
  png: '.render.png',
  dump: '.frame.json',
  sample: '.sample.json',
  bundle: '.bundle.zip',
  capture: '.capture.json',
} as const;

export type OutputKind = keyof typeof ENDINGS;

/** In any letter case. */
export function hasEnding(path: string, kind: OutputKind): boolean {
  return path.toLowerCase().endsWith(ENDINGS[kind]);
}

/** A bundle that the user names may have been renamed, so any zip counts. */
export function isBundle(path: string): boolean {
  return /\.zip$/i.test(path);
}

/** The name of the frame that a capture, sample or bundle holds. */
export function stemOf(path: string): string {
  return basename(path).replace(/(\.sample|\.bundle)?\.(json|zip)$/i, '');
}

/** Where a capture's screenshot may lie, beside it: under the name that it gives, or else under its own. */
export function screenshotPaths(capturePath: string, nativeFramePng: string | null): string[] {
  const usual = basename(capturePath).replace(/(\.json)?$/i, '.png');
  return [...new Set([nativeFramePng ?? usual, usual])].map((name) => join(dirname(capturePath), name));
}
