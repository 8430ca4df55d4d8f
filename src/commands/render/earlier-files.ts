import { ENDINGS, splitEnding } from '../../core/file-names.ts';
import { readInput, statsOf } from '../../core/files.ts';
import { identify } from '../../source/kinds.ts';
import { isSavedCapture } from '../outputs.ts';

/**
 * Of the files that stood under a name before this run, those that must go so that all under it is from one run. Only
 * this program's own are taken, which a dump of their name shows. What was saved of this very frame stays.
 *
 * @param stem the path of this run's first frame, less its ending
 */
export function staleFiles(earlier: readonly string[], stem: string, dumpText: string): string[] {
  return earlier.filter((path) => {
    const { name = '', role } = splitEnding(path) ?? {};
    const dumpPath = name + ENDINGS.dump;
    // With a record of its capture beside it, it is a golden, which only `check --prune` removes.
    if (identify(dumpPath).kind !== 'dump' || statsOf(name + ENDINGS.owner)) return false;
    if (role === 'dump' || role === 'png') return true;
    if (identify(path).kind !== role || (role === 'capture' && !isSavedCapture(path))) return false;
    return name !== stem || withoutTargets(readInput(dumpPath, 'recordBytes').toString()) !== withoutTargets(dumpText);
  });
}

/** A dump ends with what the device made of the frame, which is no part of the frame. */
function withoutTargets(dumpText: string): string {
  return dumpText.slice(0, dumpText.lastIndexOf('"targets":'));
}
