import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { writeFile } from '../../src/core/write.ts';
import { decodePng, encodePng } from '../../src/image/png.ts';
import { command, type Figure, node, race, type Setup } from './measure.ts';
import { FOLDER, MISSIONS, OUT, renderArgs } from './workload.ts';

const PAIRS = 100;
const DIFFERENT = 10;
const NAMES = Array.from({ length: PAIRS }, (_, index) => `${index}.png`);

interface OdiffServer {
  compare(a: string, b: string, output: string, options: { threshold: number }): Promise<unknown>;
  stop(): void;
}

/** odiff is only this benchmark's baseline, so it is installed here and not with the project. */
function installOdiff(): () => OdiffServer {
  node([process.env.npm_execpath ?? 'npm', 'install', '--prefix', FOLDER, 'odiff-bin@4.5.0']);
  const { ODiffServer } = createRequire(join(FOLDER, 'package.json'))('odiff-bin');
  return () => new ODiffServer();
}

export async function diff(setup: Setup): Promise<Figure[]> {
  const startOdiff = installOdiff();
  command(setup.baseline, renderArgs(DIFFERENT, MISSIONS.large));
  const frames = NAMES.slice(0, DIFFERENT).map((_, index) => readFileSync(join(OUT, `${index}.render.png`)));
  const changed = frames.map(withWhiteRows);
  const reencoded = frames.map((png) => PNG.sync.write(PNG.sync.read(png), { colorType: 2, filterType: 1 }));
  const folderOf = (name: string, first: readonly Uint8Array[], rest: readonly Uint8Array[]): string => {
    for (const [index, file] of NAMES.entries())
      writeFile(join(FOLDER, name, file), first[index] ?? rest[index % DIFFERENT]);
    return join(FOLDER, name);
  };
  const a = folderOf('a', frames, frames);
  return [
    ...(await against('from two encoders', [a, folderOf('b', changed, reencoded)], setup, startOdiff)),
    ...(await against('from one encoder', [a, folderOf('c', changed, frames)], setup, startOdiff)),
  ];
}

/** odiff runs as one server for each core, which is its fastest way. Both write a picture of each difference. */
async function against(name: string, [a, b]: string[], setup: Setup, startOdiff: () => OdiffServer): Promise<Figure[]> {
  const withOdiff = async (): Promise<void> => {
    const servers = Array.from({ length: availableParallelism() }, startOdiff);
    await Promise.all(
      NAMES.map((file, i) =>
        servers[i % servers.length].compare(join(a, file), join(b, file), join(FOLDER, file), { threshold: 0 }),
      ),
    );
    for (const server of servers) server.stop();
  };
  const withCopy =
    (copy: string, ...flags: string[]) =>
    () =>
      command(copy, ['diff', a, b, '--out', OUT, ...flags], { mayDiffer: true });
  const { current, baseline } = setup;
  const ours = [withCopy(current), withCopy(current, '--no-findings'), withCopy(baseline, '--no-findings')];
  const [odiff, withFindings, now, before] = await race(5, withOdiff, ...ours);
  return [
    { name: `${PAIRS} pairs, ${name}: odiff`, unit: 'ms', value: odiff },
    { name: 'diff --no-findings ÷ odiff', unit: '', value: now / odiff, baseline: before / odiff },
    { name: 'diff, which also says why, ÷ odiff', unit: '', value: withFindings / odiff },
  ];
}

function withWhiteRows(png: Uint8Array): Uint8Array {
  const picture = decodePng(png, 'a frame');
  picture.pixels.fill(255, 4 * picture.width * 500, 4 * picture.width * 550);
  return encodePng(picture);
}
