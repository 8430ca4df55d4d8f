import { readFrameBundle } from '../../frame/bundle-reader.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import type { GameFacts } from './dump.ts';
import { type Dump, parseDump } from './schema.ts';

/** A bundle with all that its dump says. `targets` is what the device made of it when it was written. */
export function readBundle(bytes: Uint8Array, fileName: string): DescribedFrame<GameFacts> & Pick<Dump, 'targets'> {
  const { frame, facts, dump } = readFrameBundle(bytes, fileName, parseDump);
  const { mission, rules, reflection, clocks, origins, sounds, targets } = dump;
  return {
    frame,
    facts: { ...facts, mission, rules, ...(reflection && { reflection }), clocks, origins, sounds },
    targets,
  };
}
