import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ODiffServer } from 'odiff-bin';
import { decodePng, encodePng } from '../src/compare/png.ts';
import { writeOutput } from '../src/core/files.ts';
import { command, type Figure, race } from './measure.ts';
import { FOLDER, OUT, renderArgs } from './workload.ts';

const PAIRS = 100;
const DIFFERENT = 10;

/** odiff runs as its server, which spares it a process for each pair. Both write a picture of each difference. */
export async function diff(): Promise<Figure[]> {
  command(await renderArgs(DIFFERENT));
  const [a, b] = ['a', 'b'].map((side) => join(FOLDER, side));
  const names = Array.from({ length: PAIRS }, (_, index) => `${index}.png`);
  for (const [index, name] of names.entries()) {
    const png = readFileSync(join(OUT, `${index % DIFFERENT}.render.png`));
    await writeOutput(join(a, name), png);
    await writeOutput(join(b, name), index < DIFFERENT ? withWhiteRows(png) : png);
  }

  const withOdiff = async (): Promise<void> => {
    const server = new ODiffServer();
    await Promise.all(
      names.map((name) => server.compare(join(a, name), join(b, name), join(FOLDER, name), { threshold: 0 })),
    );
    server.stop();
  };
  const [ours, odiff] = await race(5, () => command(['diff', a, b, '--out', OUT]), withOdiff);
  return [
    {
      name: `diff of ${PAIRS} PNG pairs, ${DIFFERENT} different`,
      value: ours,
      baselineName: 'odiff',
      baseline: odiff,
      unit: 'ms',
      mostRatio: 1,
    },
  ];
}

function withWhiteRows(png: Uint8Array): Uint8Array {
  const picture = decodePng(png, 'a frame');
  picture.pixels.fill(255, 4 * picture.width * 500, 4 * picture.width * 550);
  return encodePng(picture);
}
