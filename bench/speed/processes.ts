import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { SOFTWARE_ADAPTER } from '../../src/gpu/drawing.ts';
import { type Copies, command, type Figure, node, race, usageOf } from './measure.ts';
import { FOLDER, MISSIONS, OUT, renderArgs } from './workload.ts';

const COLD_GOALS = { exact: 6, hardware: 4 };
const FRAMES_A_SECOND_GOALS = { large: 100, heavy: 50 };
const MEMORY_GOAL_MB = 400;
const NAMES = ['large', 'heavy'] as const;

export async function cold({ current, released }: Copies, adapter: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const mission of NAMES) {
    const args = renderArgs(1, MISSIONS[mission]);
    const raw = join(FOLDER, 'frame.rgba');
    command(current, [...args, '--readback-out', raw]);
    const [floor, ...times] = await race(
      7,
      () => node([packagePath('bench', 'speed', 'floor.js'), adapter.split(':')[0], raw, join(FOLDER, 'floor.png')]),
      ...Object.keys(COLD_GOALS).flatMap((raster) =>
        [current, released].map((copy) => () => command(copy, [...args, '--raster', raster])),
      ),
    );
    figures.push({ name: `${mission}: the floor`, unit: 'ms', value: floor });
    for (const [i, [raster, goal]] of Object.entries(COLD_GOALS).entries()) {
      const name = `${mission}: one cold capture ÷ the floor, ${raster}`;
      figures.push({ name, unit: '×', value: times[2 * i] / floor, released: times[2 * i + 1] / floor, goal });
    }
  }
  return figures;
}

export async function batch({ current, released }: Copies, adapter: string, count: number): Promise<Figure[]> {
  const hasGpu = !SOFTWARE_ADAPTER.test(adapter);
  const figures: Figure[] = [];
  for (const mission of NAMES) {
    const args = renderArgs(count, MISSIONS[mission]);
    const before = await usageOf(released, args);
    const hashesBefore = targetHashes(count);
    const now = await usageOf(current, args);
    const changed = targetHashes(count).findIndex((hashes, index) => hashes !== hashesBefore[index]);
    if (changed >= 0) throw new Error(`frame ${changed} of the ${mission} mission is not what the last release draws`);
    const name = `${mission}, ${count} captures`;
    figures.push(
      {
        name: `${name}: throughput`,
        unit: 'frames a second',
        value: (1000 * count) / now.ms,
        released: (1000 * count) / before.ms,
        goal: hasGpu ? FRAMES_A_SECOND_GOALS[mission] : undefined,
      },
      {
        name: `${name}: CPU time a frame`,
        unit: 'ms',
        value: now.cpuMs / count,
        released: before.cpuMs / count,
        goal: hasGpu ? before.cpuMs / count / 3 : undefined,
      },
      {
        name: `${name}: peak memory of a worker`,
        unit: 'MB',
        value: now.peak,
        released: before.peak,
        goal: MEMORY_GOAL_MB,
      },
      {
        name: `${name}: its memory, last quarter ÷ second`,
        unit: '×',
        value: now.lastQuarter / now.secondQuarter,
        released: before.lastQuarter / before.secondQuarter,
        goal: 1.1,
      },
    );
  }
  return figures;
}

/** Of each frame's colours, depths and reflection. */
function targetHashes(count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const dump = readFileSync(join(OUT, `${index}.frame.json`));
    return dump.toString('utf8', dump.lastIndexOf('"targets"'));
  });
}

export async function objects({ current, released }: Copies): Promise<Figure[]> {
  const growthOf = async (copy: string): Promise<{ time: number; memory: number }> => {
    const few = await usageOf(copy, renderArgs(1, MISSIONS.large));
    const many = await usageOf(copy, renderArgs(1, { ...MISSIONS.large, objectCount: 2000 }));
    return { time: many.ms / few.ms, memory: many.peak / few.peak };
  };
  const [now, before] = [await growthOf(current), await growthOf(released)];
  return (['time', 'memory'] as const).map((kind) => ({
    name: `2,000 objects ÷ 200, cold, ${kind}`,
    unit: '×',
    value: now[kind],
    released: before[kind],
    goal: 10,
  }));
}
