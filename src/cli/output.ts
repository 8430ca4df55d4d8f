import { Console } from 'node:console';
import { Socket } from 'node:net';
import { clearLine, cursorTo } from 'node:readline';
import type { Writable } from 'node:stream';
import type { Remarks } from '../comparison/side.ts';
import type { Coverage } from '../core/coverage.ts';
import { ExitCode } from '../core/errors.ts';
import { causeOf } from '../core/files.ts';
import { type Checked, option, toggle } from '../core/options.ts';
import type { OnProgress } from '../core/progress.ts';
import { countText, printable } from '../core/wording.ts';
import { wholeWrites } from '../core/write.ts';
import { coverageReasonOf } from '../report/coverage.ts';

export const PRINT_OPTIONS = {
  json: option('--json', toggle, 'print the result as one JSON value'),
  quiet: option(
    '-q, --quiet',
    toggle,
    'print no counters, notes, progress or lists of files; warnings and verdicts stay',
  ),
  coverage: option('--coverage', toggle, 'list every coverage counter on a terminal too'),
};

/** What a command has to say. */
export interface Printout extends Remarks {
  /** For `--json`. */
  readonly value: unknown;
  readonly text: string;
  /** The same for a terminal, already free of control characters apart from its colours. */
  readonly coloredText?: string;
  /** The text only confirms what was asked for, so `--quiet` leaves it out. */
  readonly isRoutine?: boolean;
  /** Where to look next. */
  readonly pointer?: string;
  readonly exitCode?: ExitCode;
}

const PROGRESS_EVERY_MS = 100;
/** A run that is over sooner shows no progress at all. */
const PROGRESS_AFTER_MS = 500;

/** Makes it an error when results cannot be printed whole, as with `> report.txt` on a full disk. */
export function watchOutput(): void {
  const { fd } = process.stdout;
  // Pipes and terminals are sockets.
  const stdout: Writable = process.stdout instanceof Socket ? process.stdout : wholeWrites(fd);
  globalThis.console = new Console(stdout, process.stderr);
  process.stderr.on('error', () => {});
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave before the output ends. Windows can call that EOF.
    if (error.code === 'EPIPE' || error.code === 'EOF') return;
    printAside(`error: cannot write to standard output: ${causeOf(error)}`);
    process.exitCode = Math.max(Number(process.exitCode ?? 0), ExitCode.BadInput);
  });
}

/** Results go to stdout, and all else to stderr. With `--json` the text goes to stderr as well. */
export function print(
  printout: Printout,
  { json, quiet, coverage: listsCounters }: Checked<typeof PRINT_OPTIONS>,
): void {
  const { value, text, coloredText, isRoutine, warnings = [], notes = [], coverage = {}, pointer, exitCode } = printout;
  for (const warning of new Set(warnings)) printAside(`warning: ${warning}`);
  if (!quiet) for (const note of new Set(notes)) printAside(`note: ${note}`);
  if (!quiet || listsCounters) printCoverage(coverage, listsCounters || !process.stderr.isTTY);
  const showsText = !(quiet && isRoutine);
  if (json) {
    if (showsText) printAside(text);
    console.log(JSON.stringify(value));
  } else if (showsText) {
    console.log(
      coloredText && process.stdout.isTTY && process.stdout.hasColors() ? coloredText : printable(text, '\n\t'),
    );
  }
  if (pointer && !quiet) printAside(pointer);
  process.exitCode = exitCode;
}

export function printAside(text: string): void {
  console.error(printable(text, '\n\t'));
}

function printCoverage(coverage: Coverage, inFull: boolean): void {
  const counters = Object.entries(coverage);
  if (inFull)
    for (const [name, count] of counters)
      printAside(`render_coverage ${name}=${count} (${coverageReasonOf(name) ?? 'unknown'})`);
  else if (counters.length > 0)
    printAside(
      `${countText(counters.length, 'coverage counter')} for what is approximated or left out; --coverage lists them`,
    );
}

/** Keeps one line of progress on a terminal while `work` runs. */
export async function withProgress<Result>(work: (onProgress: OnProgress) => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  const startMs = performance.now();
  let shownMs = 0;
  // The first item also pays for loading and for the device, so the pace is taken from those after it.
  let first: { done: number; total: number; ms: number } | undefined;
  const show = (line: string): void => {
    cursorTo(stderr, 0);
    stderr.write(line);
    clearLine(stderr, 1);
  };
  try {
    return await work((done, total, unit) => {
      const elapsedMs = performance.now() - startMs;
      if (!stderr.isTTY || done === 0) return;
      // A task may count one thing after another, as when it reads a file and then draws.
      if (first?.total !== total || done < first.done) first = { done, total, ms: elapsedMs };
      if (elapsedMs < Math.max(PROGRESS_AFTER_MS, shownMs + PROGRESS_EVERY_MS)) return;
      shownMs = elapsedMs;
      const leftMs = ((elapsedMs - first.ms) * (total - done)) / (done - first.done);
      const count = `${done}/${total}${unit ? ` ${unit}` : ''}`;
      show(done > first.done ? `${count}, ${Math.ceil(leftMs / 1000)} s left` : count);
    });
  } finally {
    if (shownMs > 0) show('');
  }
}
