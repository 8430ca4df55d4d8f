/** Files that get committed or uploaded must not say what the user's home folder is called. */
import { homedir } from 'node:os';
import { dirname, relative, resolve, sep } from 'node:path';
import { isWithin, realPath } from '../core/files.ts';

/** A function that spells the paths in a text from the working folder, or from `~` where that lies outside the home. */
export function homeHider(): (text: string) => string {
  const [home, here] = [resolve(homedir()), process.cwd()];
  if (dirname(home) === home) return (text) => text;
  const way = relative(here, realPath(home));
  const isInside = isWithin(here, home);
  const literal = (path: string): string => path.replace(/[.*+?^${}()|[\]]/g, '\\$&').replaceAll(sep, '[\\\\/]');
  const absolute = `(?:${literal(home)}|${literal(realPath(home))})(?![^\\\\/"',:\\s])`;
  const nearby = isInside ? `(${literal(here + sep)})` : `${literal(way)}(?=[\\\\/])`;
  const pattern = new RegExp(`(?<![\\w.-])(?:${nearby}|${absolute})`, 'gi');
  return (text) =>
    isInside ? text.replace(pattern, (_, isHere) => (isHere ? '' : way || '.')) : text.replace(pattern, '~');
}
