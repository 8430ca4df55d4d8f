import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../src/core/package-root.ts';

/** One line of the table: a figure beside its baseline, and the ratio that was aimed at. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly baselineName: string;
  readonly baseline: number;
  readonly unit: 'ms' | 'MB';
  readonly mostRatio: number;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that a busy spell slows them all alike. */
export async function race(rounds: number, ...works: ((round: number) => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) times[i].push(await millisecondsOf(() => work(round)));
  }
  return times.map(median);
}

/** Exit code 1 only says that pictures differ. */
export function node(args: readonly string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && status !== 1) throw new Error(`node ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

export function command(args: readonly string[], env?: NodeJS.ProcessEnv): string {
  return node([packagePath('bin', 'fparkan-render.js'), ...args], env);
}

interface Usage {
  readonly ms: number;
  /** All in MB, of the process that used most. */
  readonly peak: number;
  readonly secondQuarter: number;
  readonly lastQuarter: number;
}

export async function usageOf(args: readonly string[], log: string): Promise<Usage> {
  rmSync(log, { force: true });
  const env = { MEMORY_LOG: log, NODE_OPTIONS: `--import=${pathToFileURL(packagePath('bench', 'memory-probe.js'))}` };
  const ms = await millisecondsOf(() => command(args, env));
  const samples: { pid: number; now: number; peak: number }[] = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const largest = samples.reduce((most, sample) => (sample.peak > most.peak ? sample : most));
  const sizes = samples.filter(({ pid }) => pid === largest.pid).map(({ now }) => now / 1e6);
  const quarter = (index: number): number =>
    median(sizes.slice((index * sizes.length) / 4, ((index + 1) * sizes.length) / 4));
  return { ms, peak: largest.peak / 1e6, secondQuarter: quarter(1), lastQuarter: quarter(3) };
}
