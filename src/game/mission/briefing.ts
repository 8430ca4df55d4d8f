import type { Briefing } from '../formats/briefing.ts';
import type { Problem } from './game-reader.ts';
import type { Mission } from './mission.ts';
import { Files } from './resources.ts';

export interface BriefingReading {
  /** Null where the mission has none, and where a problem says why it cannot be read. */
  readonly briefing: Briefing | null;
  readonly problems: readonly Problem[];
}

/** It is read only on request, so that a flaw in it costs no other view. */
export function readBriefing({ path, openReader }: Mission): BriefingReading {
  const reader = openReader();
  const folder = path.slice(0, path.lastIndexOf('/'));
  const name = reader.file(Files.briefingName, `${folder}/mission.cfg`);
  const briefing = name === null ? null : reader.file(Files.briefing, `${folder}/${name}`);
  return { briefing, problems: reader.problems };
}
