import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sumOf } from '../../src/core/collections.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { FOLDER, OUT } from './workload.ts';

/** One line of the table. Less is better. */
export interface Figure {
  readonly name: string;
  /** Empty for a ratio or a count. */
  readonly unit: 's' | 'ms' | 'MB' | '';
  readonly value: number;
  readonly baseline?: number;
}

export interface Setup {
  /** The folders of the two built copies of the package that are measured. */
  readonly current: string;
  readonly baseline: string;
  /** Multiplies the numbers of frames and rounds. */
  readonly scale: number;
}

export function scaled({ scale }: Setup, count: number): number {
  return Math.max(2, Math.round(scale * count));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Each piece of work starts with no output of an earlier one. */
async function millisecondsOf(work: () => unknown): Promise<number> {
  rmSync(OUT, { recursive: true, force: true });
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that a busy spell slows them all alike. */
export async function race(rounds: number, ...works: (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) times[i].push(await millisecondsOf(work));
  }
  return times.map(median);
}

interface RunOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** Allows exit code 1, which only says that pictures differ. */
  readonly mayDiffer?: boolean;
}

export function node(args: readonly string[], { env, mayDiffer }: RunOptions = {}): string {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && !(mayDiffer && status === 1))
    throw new Error(`node ${args.join(' ')} failed:\n${stdout.slice(-2000)}${stderr}`);
  return stdout;
}

export function command(copy: string, args: readonly string[], options?: RunOptions): string {
  return node([join(copy, 'bin', 'fparkan-render.js'), ...args], options);
}

export interface Usage {
  readonly ms: number;
  /** Of all processes and their threads. */
  readonly cpuMs: number;
  /** These three in MB, of the worker that used most. */
  readonly peak: number;
  readonly secondQuarter: number;
  readonly lastQuarter: number;
}

export async function usageOf(copy: string, args: readonly string[]): Promise<Usage> {
  const log = join(FOLDER, 'usage.log');
  rmSync(log, { force: true });
  const env = {
    USAGE_LOG: log,
    NODE_OPTIONS: `--import=${pathToFileURL(packagePath('bench', 'speed', 'usage-probe.js'))}`,
  };
  const ms = await millisecondsOf(() => command(copy, args, { env }));
  const samples: { pid: number; isWorker: boolean; now: number; peak: number; cpuMs: number }[] = readFileSync(
    log,
    'utf8',
  )
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const lastSamples = [...new Map(samples.map((sample) => [sample.pid, sample])).values()];
  // The command's own peak starts at the size of the benchmark, from which it was forked.
  const largest = lastSamples
    .filter(({ isWorker }) => isWorker)
    .reduce((most, sample) => (sample.peak > most.peak ? sample : most));
  const sizes = samples.filter(({ pid }) => pid === largest.pid).map(({ now }) => now / 1e6);
  const quarter = (index: number): number =>
    median(sizes.slice((index * sizes.length) / 4, ((index + 1) * sizes.length) / 4));
  const cpuMs = sumOf(lastSamples, (sample) => sample.cpuMs);
  return { ms, cpuMs, peak: largest.peak / 1e6, secondQuarter: quarter(1), lastQuarter: quarter(3) };
}
