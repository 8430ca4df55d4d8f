import { join } from 'node:path';
import { packagePath } from '../src/core/package-root.ts';
import { command, type Figure, node, race, usageOf } from './measure.ts';
import { FOLDER, renderArgs } from './workload.ts';

const MEMORY_GOAL_MB = 600;
const LOG = join(FOLDER, 'memory.log');

export async function cold(adapter: string): Promise<Figure[]> {
  const args = renderArgs(1);
  const raw = join(FOLDER, 'frame.rgba');
  command([...args, '--readback-out', raw]);
  const [floor, hardware, exact] = await race(
    9,
    () => node([packagePath('bench', 'floor.js'), adapter.split(':')[0], raw, join(FOLDER, 'floor.png')]),
    () => command([...args, '--raster', 'hardware']),
    () => command(args),
  );
  const against = { baselineName: 'the floor', baseline: floor, unit: 'ms' } as const;
  return [
    { name: 'one capture, cold, hardware', value: hardware, mostRatio: 4, ...against },
    { name: 'one capture, cold, exact', value: exact, mostRatio: 6, ...against },
  ];
}

export async function batch(): Promise<Figure[]> {
  const one = renderArgs(1);
  const [coldMs] = await race(5, () => command(one));
  const hundred = await usageOf(renderArgs(100), LOG);
  const hardware = await usageOf([...renderArgs(100), '--raster', 'hardware'], LOG);
  const thousand = await usageOf(renderArgs(1000), LOG);
  return [
    {
      name: 'each further frame of a batch',
      value: (thousand.ms - coldMs) / 999,
      baselineName: 'a cold run',
      baseline: coldMs,
      unit: 'ms',
      mostRatio: 1 / 3,
    },
    {
      name: '1,000 captures, time',
      value: thousand.ms,
      baselineName: '100 captures',
      baseline: hundred.ms,
      unit: 'ms',
      mostRatio: 10,
    },
    {
      name: '1,000 captures, peak memory',
      value: thousand.peak,
      baselineName: '100 captures',
      baseline: hundred.peak,
      unit: 'MB',
      mostRatio: 10,
    },
    {
      name: '1,000 captures, peak memory',
      value: thousand.peak,
      baselineName: 'the goal',
      baseline: MEMORY_GOAL_MB,
      unit: 'MB',
      mostRatio: 1,
    },
    {
      name: '100 captures, hardware, peak memory',
      value: hardware.peak,
      baselineName: 'the goal',
      baseline: MEMORY_GOAL_MB,
      unit: 'MB',
      mostRatio: 1,
    },
    {
      name: '1,000 captures, memory in the last quarter',
      value: thousand.lastQuarter,
      baselineName: 'the second quarter',
      baseline: thousand.secondQuarter,
      unit: 'MB',
      mostRatio: 1.1,
    },
  ];
}

export async function objects(): Promise<Figure[]> {
  const few = await usageOf(renderArgs(1, 200), LOG);
  const many = await usageOf(renderArgs(1, 2000), LOG);
  const against = { baselineName: '200 objects', mostRatio: 10 };
  return [
    { name: '2,000 objects, cold, time', value: many.ms, baseline: few.ms, unit: 'ms', ...against },
    { name: '2,000 objects, cold, peak memory', value: many.peak, baseline: few.peak, unit: 'MB', ...against },
  ];
}
