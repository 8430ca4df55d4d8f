import { byCodeUnits, remember } from '../core/collections.ts';
import { type Coverage, mergeCoverage } from '../core/coverage.ts';

/** What each counter of a recorded frame admits. `docs/reference/recordings.md` lists them for users. */
export const RECORDING_COVERAGE_REASONS = {
  recording_draw_skipped: 'recorded draws that are left out',
  recording_triangles_skipped: 'recorded triangles that are left out',
  recording_texture_unreadable: 'recorded draws with white in place of a texture',
  recording_mip_levels_missing: 'recorded draws whose texture lacks its smaller levels',
  recording_state_unsupported: 'recorded draws that are drawn without one of their states',
  recording_call_unsupported: 'recorded calls whose effect is not reproduced',
  recording_target_approx: 'render targets that are not reproduced exactly',
} as const;

export type RecordingCounter = keyof typeof RECORDING_COVERAGE_REASONS;

/** Something that cannot be reproduced. `cause` holds our own words and numbers, never text from the recording. */
export interface Fault {
  readonly counter: RecordingCounter;
  readonly cause: string;
}

export interface Omission extends Fault {
  readonly count: number;
}

export const POINTS_OR_LINES = 'they are points or lines';

export function isMissingTriangles({ counter, cause }: Fault): boolean {
  return (
    counter === 'recording_triangles_skipped' || (counter === 'recording_draw_skipped' && cause !== POINTS_OR_LINES)
  );
}

export class Omissions {
  readonly #counts = new Map<string, Fault & { count: number }>();

  add({ counter, cause }: Fault, count: number = 1): void {
    if (count > 0) remember(this.#counts, `${counter} ${cause}`, () => ({ counter, cause, count: 0 })).count += count;
  }

  /** Counts a render target that is not reproduced exactly. */
  addTarget(cause: string): void {
    this.add({ counter: 'recording_target_approx', cause });
  }

  list(): Omission[] {
    return [...this.#counts].sort(([a], [b]) => byCodeUnits(a, b)).map(([, omission]) => omission);
  }

  coverage(): Coverage {
    return mergeCoverage(...this.list().map(({ counter, count }) => ({ [counter]: count })));
  }
}

/** `recorded draws that are left out: 3 (they are points or lines)` */
export function omissionText({ counter, cause, count }: Omission): string {
  return `${RECORDING_COVERAGE_REASONS[counter]}: ${count} (${cause})`;
}
