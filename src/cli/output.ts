import type { Coverage } from '../core/coverage.ts';
import type { ExitCode } from '../core/errors.ts';
import { COVERAGE_REASONS } from '../game/counters.ts';

/** Names from game files and captures must not be able to steer the terminal. Line breaks and tabs stay. */
function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** For everything that is not the result. */
export function note(text: string): void {
  console.error(harmless(text));
}

export function noteWarnings(warnings: Iterable<string>): void {
  for (const warning of new Set(warnings)) note(`warning: ${warning}`);
}

export function noteCoverage(coverage: Coverage): void {
  const reasons: Readonly<Record<string, string>> = COVERAGE_REASONS;
  for (const [name, count] of Object.entries(coverage))
    note(`render_coverage ${name}=${count} (${reasons[name] ?? 'unknown'})`);
}

/** The result on stdout: as JSON, with the text on stderr, or as text. The process ends once both have drained. */
export function finish(
  result: { readonly value: unknown; readonly text: string; readonly exitCode?: ExitCode },
  json: boolean = false,
): void {
  if (json) {
    note(result.text);
    console.log(JSON.stringify(result.value));
  } else {
    console.log(harmless(result.text));
  }
  process.exitCode = result.exitCode;
}
