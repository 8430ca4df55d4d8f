import { join } from 'node:path';
import { closeRenderers, drawPixels } from '../src/commands/draw.ts';
import { formatRecord } from '../src/core/json.ts';
import { type DescribedFrame, dumpOf } from '../src/frame/dump.ts';
import type { Raster } from '../src/frame/frame.ts';
import { buildFrame } from '../src/game/draw/build-frame.ts';
import { stillSample } from '../src/game/sample/frame-loop.ts';
import type { Rendered } from '../src/gpu/rendered.ts';
import { encodePng } from '../src/image/png.ts';
import { openScene } from '../src/source/scene.ts';
import { type Figure, race } from './measure.ts';
import { captures, game } from './workload.ts';

const VIEWS = 8;

/** The steps of one frame, in a process that has already drawn each view. */
export async function warm(): Promise<Figure[]> {
  const [root, folder] = [game(), captures(VIEWS)];
  const draw = async ({ frame }: DescribedFrame, raster: Raster): Promise<Rendered> =>
    (await drawPixels(frame, { raster })).rendered;
  const views = await Promise.all(
    Array.from({ length: VIEWS }, async (_, index) => {
      const { mission, capture = null } = await openScene(join(folder, `${index}.json`), { root });
      const sample = stillSample(mission, { capture }, {});
      const described = buildFrame(mission, sample);
      await draw(described, 'hardware');
      return { mission, sample, described, picture: (await draw(described, 'exact')).picture };
    }),
  );

  const [build, encode] = await race(
    5 * VIEWS,
    (round) => formatRecord(dumpOf(buildFrame(views[round % VIEWS].mission, views[round % VIEWS].sample), null)),
    (round) => encodePng(views[round % VIEWS].picture),
  );
  const [exact, hardware] = await race(
    3 * VIEWS,
    (round) => draw(views[round % VIEWS].described, 'exact'),
    (round) => draw(views[round % VIEWS].described, 'hardware'),
  );
  await closeRenderers();
  return [
    {
      name: 'building a frame and its dump, warm',
      value: build,
      baselineName: 'encoding its PNG',
      baseline: encode,
      unit: 'ms',
      mostRatio: 1,
    },
    {
      name: 'drawing a frame, warm, exact',
      value: exact,
      baselineName: 'hardware',
      baseline: hardware,
      unit: 'ms',
      mostRatio: 3,
    },
  ];
}
