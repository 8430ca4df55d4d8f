/** The commands that draw: a batch, an unchanged `check`, and one cold capture. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { remember } from '../../src/core/collections.ts';
import { command, type Figure, race, type Setup, scaled, type Usage, usageOf } from './measure.ts';
import { captures, FOLDER, game, MISSIONS, OUT, renderArgs } from './workload.ts';

const FRAMES_A_CORE = 32;
const COLD_ROUNDS = 7;

const frameCountOf = (setup: Setup): number => scaled(setup, FRAMES_A_CORE * availableParallelism());

const batches = new Map<string, Promise<Usage & { folder: string }>>();

/** Each copy draws the batch once. What it wrote then serves as its goldens. */
function drawnBy(copy: string, count: number): Promise<Usage & { folder: string }> {
  return remember(batches, copy, async () => {
    const folder = join(FOLDER, `batch-${batches.size}`);
    return { ...(await usageOf(copy, renderArgs(count, MISSIONS.heavy, folder))), folder };
  });
}

function pixelHashes(folder: string, index: number): string {
  const { color, depth } = JSON.parse(readFileSync(join(folder, `${index}.frame.json`), 'utf8')).targets;
  return color + depth;
}

export async function batch(setup: Setup): Promise<Figure[]> {
  const count = frameCountOf(setup);
  const [before, now] = [await drawnBy(setup.baseline, count), await drawnBy(setup.current, count)];
  const figure = (name: string, unit: Figure['unit'], read: (usage: Usage) => number): Figure => ({
    name: `a batch of ${count}: ${name}`,
    unit,
    value: read(now),
    baseline: read(before),
  });
  const changed = Array.from({ length: count }).filter(
    (_, index) => pixelHashes(before.folder, index) !== pixelHashes(now.folder, index),
  );
  return [
    figure('with PNGs and dumps', 's', ({ ms }) => ms / 1000),
    figure('CPU time a frame', 'ms', ({ cpuMs }) => cpuMs / count),
    figure('peak memory of a worker', 'MB', ({ peak }) => peak),
    figure('its memory, last quarter ÷ second', '', ({ lastQuarter, secondQuarter }) => lastQuarter / secondQuarter),
    {
      name: `a batch of ${count}: frames whose colours or depths are not the baseline's`,
      unit: '',
      value: changed.length,
    },
  ];
}

export async function check(setup: Setup): Promise<Figure[]> {
  const { current, baseline } = setup;
  const count = frameCountOf(setup);
  const secondsOf = async (copy: string, writer: string): Promise<number> => {
    const golden = ['--golden', (await drawnBy(writer, count)).folder];
    const args = ['check', captures(count), ...golden, '--root', game(MISSIONS.heavy), '--out', OUT];
    const [ms] = await race(1, () => command(copy, args));
    return ms / 1000;
  };
  const before = await secondsOf(baseline, baseline);
  const name = `an unchanged \`check\` of ${count}`;
  return [
    { name, unit: 's', value: await secondsOf(current, current), baseline: before },
    {
      name: `${name}, on the baseline's goldens`,
      unit: 's',
      value: await secondsOf(current, baseline),
      baseline: before,
    },
  ];
}

export async function cold(setup: Setup): Promise<Figure[]> {
  const args = renderArgs(1, MISSIONS.heavy);
  const runs = [setup.current, setup.baseline].map((copy) => () => command(copy, args));
  // This fills the driver's cache of shaders.
  await race(1, ...runs);
  const [value, baseline] = await race(scaled(setup, COLD_ROUNDS), ...runs);
  return [{ name: 'one cold capture', unit: 'ms', value, baseline }];
}

export async function objects({ current, baseline }: Setup): Promise<Figure[]> {
  const growthOf = async (copy: string): Promise<{ time: number; memory: number }> => {
    const few = await usageOf(copy, renderArgs(1, MISSIONS.large));
    const many = await usageOf(copy, renderArgs(1, { ...MISSIONS.large, objectCount: 2000 }));
    return { time: many.ms / few.ms, memory: many.peak / few.peak };
  };
  const [now, before] = [await growthOf(current), await growthOf(baseline)];
  return (['time', 'memory'] as const).map((kind) => ({
    name: `2,000 objects ÷ 200, cold, ${kind}`,
    unit: '',
    value: now[kind],
    baseline: before[kind],
  }));
}
