import { GitError } from '../core/git.ts';
import { HASH_DIGITS, hashOf } from '../core/hash.ts';
import { checkLimit } from '../core/limits.ts';
import { exists, type GameFolder, openFile } from './mission/game-folder.ts';

/** Part 2 is the sequel, which reuses the names of part 1's missions and maps. The 2001 disc is an early part 1. */
export type Edition = 'part 1' | '2001 disc' | 'part 2';

/** Only by which files there are. Their letter case proves nothing: copying, unpacking and Wine change it. */
export function editionOf(folder: GameFolder): Edition {
  if (['iron_3d_p2.exe', 'ui_factory.lib', 'ui/ui_factory.lib'].some((mark) => exists(folder, mark))) return 'part 2';
  return exists(folder, 'MISSIONS/Tutorial.01') ? '2001 disc' : 'part 1';
}

/** Which `Terrain.dll` an install has. That file does the game's drawing. */
export interface Build {
  /** Whose rules apply. A file that nobody has studied counts as `ru`. */
  readonly name: 'ru' | 'en';
  /** What the file is known as, or null for one that is absent or not on record. */
  readonly release: string | null;
  readonly isStudied: boolean;
  /** Null when the file is absent. */
  readonly file: { readonly bytes: number; readonly hash: string } | null;
}

const KNOWN_BUILDS: Readonly<Record<string, Omit<Build, 'file'>>> = {
  af87d1b2e728a0be: { name: 'ru', release: 'Russian GOG 2.0.0.4', isStudied: true },
  '6d3e68f0e15b297f': { name: 'en', release: 'English GOG 2.0.0.3, the 2002 disc or part 2', isStudied: true },
  '20123598f5fd9ee7': { name: 'ru', release: 'the 2001 disc', isStudied: false },
};

export function buildOf(folder: GameFolder): Build {
  try {
    const opened = openFile(folder, 'Terrain.dll');
    if (opened) checkLimit('gameEntryBytes', opened.size, `${opened.name}: the size in bytes`);
    return buildOfFile(opened && { bytes: opened.size, hash: hashOf(opened.read(0, opened.size)) });
  } catch (error) {
    // Only the size and hash are needed, and a Git LFS pointer holds both.
    if (!(error instanceof GitError && error.target)) throw error;
    return buildOfFile({ bytes: error.target.bytes, hash: error.target.sha256.slice(0, HASH_DIGITS) });
  }
}

export function buildOfFile(file: Build['file']): Build {
  return { ...(KNOWN_BUILDS[file?.hash ?? ''] ?? { name: 'ru', release: null, isStudied: false }), file };
}
