/** The library's way to store a frame of the program's own making. */
import { checkOptions, type Given, option, toggle } from '../core/options.ts';
import { writeBundle as zipBundle } from '../frame/bundle.ts';
import { checkFrame } from '../frame/check-frame.ts';
import { NO_FACTS } from '../frame/dump.ts';
import type { Frame } from '../frame/frame.ts';
import type { DrawListFacts } from '../frame/unstated.ts';
import { dumpOf } from '../game/dump/dump.ts';

const BUNDLE_OPTIONS = {
  hasOurNames: option(null, toggle, 'its draws are named as this program names them, and are compared by those names'),
};

export type BundleOptions = Given<typeof BUNDLE_OPTIONS>;

/** The bytes of a `.bundle.zip`. Unless it has our names, it is paired by geometry, as a draw list that omits nothing. */
export function writeBundle(given: Frame, options: BundleOptions = {}): Uint8Array {
  const { hasOurNames } = checkOptions(BUNDLE_OPTIONS, options);
  checkFrame(given, 'the frame');
  if (hasOurNames) return zipBundle(given, dumpOf({ frame: given, facts: NO_FACTS }, null));
  const frame = { ...given, draws: given.draws.map((draw) => ({ ...draw, unstated: draw.unstated ?? [] })) };
  const drawList: DrawListFacts = { unstated: [] };
  return zipBundle(frame, dumpOf({ frame, facts: { ...NO_FACTS, environment: { drawList } } }, null));
}
