/** Warm calls of the library, beside what the same frames cost in a batch with one worker. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Session } from '../../src/index.ts';
import { command, type Figure, race, type Setup, scaled } from './measure.ts';
import { captures, game, MISSIONS, renderArgs } from './workload.ts';

const WARM_UP_FRAMES = 8;
const MEASURED_FRAMES = 12;

/** Each in milliseconds a frame. */
async function timesOf(copy: string, count: number): Promise<Record<'batch' | 'renderFrame' | 'drawFrame', number>> {
  const total = WARM_UP_FRAMES + count;
  const batches = [WARM_UP_FRAMES, total].map((frames) => [...renderArgs(frames, MISSIONS.heavy), '--jobs', '1']);
  const [short, long] = await race(1, ...batches.map((args) => () => command(copy, args)));

  const session: Session = (await import(pathToFileURL(join(copy, 'dist', 'js', 'index.js')).href)).openSession();
  const times = { batch: (long - short) / count, renderFrame: 0, drawFrame: 0 };
  try {
    for (let index = 0; index < total; index++) {
      const start = performance.now();
      const capture = join(captures(total), `${index}.json`);
      const { frame } = await session.renderFrame({ capture, root: game(MISSIONS.heavy) });
      const rendered = performance.now();
      await session.drawFrame(frame);
      if (index < WARM_UP_FRAMES) continue;
      times.renderFrame += (rendered - start) / count;
      times.drawFrame += (performance.now() - rendered) / count;
    }
  } finally {
    await session.close();
  }
  return times;
}

export async function session(setup: Setup): Promise<Figure[]> {
  const count = scaled(setup, MEASURED_FRAMES);
  const [now, before] = [await timesOf(setup.current, count), await timesOf(setup.baseline, count)];
  return (['renderFrame', 'drawFrame'] as const).flatMap((call): Figure[] => [
    { name: `a warm \`${call}\``, unit: 'ms', value: now[call], baseline: before[call] },
    {
      name: `a warm \`${call}\` ÷ a frame of a batch`,
      unit: '',
      value: now[call] / now.batch,
      baseline: before[call] / before.batch,
    },
  ]);
}
