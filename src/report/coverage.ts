import { COVERAGE_REASONS } from '../game/counters.ts';
import { RECORDING_COVERAGE_REASONS } from '../trace/counters.ts';

const REASONS = new Map(Object.entries({ ...COVERAGE_REASONS, ...RECORDING_COVERAGE_REASONS }));

/** What a counter of the game or of a recording admits. A file of a later release may have others. */
export function coverageReasonOf(name: string): string | undefined {
  return REASONS.get(name);
}
