/** Files that get committed or uploaded must not say what the user's home folder is called. */
import { homedir } from 'node:os';
import { dirname, relative, sep } from 'node:path';
import { isWithin, realPath } from '../core/files.ts';

/** A function that spells the paths in a text from the working folder, or from `~` where that lies outside the home. */
export function homeHider(): (text: string) => string {
  const [home, here] = [homedir(), process.cwd()];
  if (dirname(home) === home) return (text) => text;
  const way = relative(here, realPath(home));
  const isInside = isWithin(here, home);
  const anySlash = (path: string): string => path.replace(/[.*+?^${}()|[\]]/g, '\\$&').replaceAll(sep, '[\\\\/]');
  const homes = [home, realPath(home), ...(isInside ? [] : [way])].map(anySlash).join('|');
  const workingFolder = isInside ? `(${anySlash(here + sep)})|` : '';
  const pattern = new RegExp(`(?<![\\w.-])(?:${workingFolder}(?:${homes})(?![^\\\\/"',:\\s]))`, 'gi');
  return (text) => text.replace(pattern, (_, isHere) => (isInside ? (isHere ? '' : way || '.') : '~'));
}
