import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInProcess } from '../../scripts/in-process.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { grain } from '../../src/demo/art/noise.ts';
import { encodePng } from '../../src/image/png.ts';
import { diff, render } from '../../src/index.ts';
import { TINY_MISSION, tinyFiles } from '../../tests/generators/tiny-files.ts';
import type { LimitCase } from './game-cases.ts';

runInProcess();

/** One copy of the largest picture is 268 MB. */
const LARGEST_PICTURE_MB = 4000;

/** Noise packs badly, like the worst screenshot. `shift` makes another picture. */
function noisePng(side: number, shift: number): Uint8Array {
  const words = new Uint32Array(side * side).map((_, at) => 2 ** 24 * grain(at % side, Math.floor(at / side) + shift));
  return encodePng({ width: side, height: side, pixels: new Uint8Array(words.buffer) });
}

function writePair(folder: string, side: number, name: string = 'shot.png'): void {
  for (const [shift, each] of ['a', 'b'].entries()) writeFile(join(folder, each, name), noisePng(side, shift));
}

async function diffPairs(folder: string, options: object = {}): Promise<void> {
  const { results } = await diff(join(folder, 'a'), join(folder, 'b'), { out: join(folder, 'out'), ...options });
  const refused = results.cases.find(({ status }) => status === 'error');
  if (refused) throw new Error(refused.reasons.join());
}

export const COMMAND_CASES: readonly LimitCase[] = [
  {
    limits: ['pngSide'],
    input: '`diff` of two pictures of noise, with its report',
    megabytes: LARGEST_PICTURE_MB,
    prepare: (folder) => writePair(folder, LIMITS.pngSide),
    run: diffPairs,
  },
  {
    limits: ['regions'],
    input: '`diff` of two 2048×2048 pictures, each region nearly all of them',
    prepare(folder) {
      writePair(folder, 2048);
      const regions = Array.from({ length: LIMITS.regions }, (_, i) => ({
        name: `r${i}`,
        rect: [i % 32, i >> 5, 2000, 2000],
      }));
      writeFile(join(folder, 'regions.json'), JSON.stringify(regions));
    },
    run: (folder) => diffPairs(folder, { regions: join(folder, 'regions.json') }),
  },
  {
    limits: ['batchCases'],
    input: '`diff` of equal 8×8 pictures, with its report',
    prepare(folder) {
      const png = noisePng(8, 0);
      for (let i = 0; i < 2 * LIMITS.batchCases; i++) writeFile(join(folder, 'ab'[i % 2], `${i >> 1}.png`), png);
    },
    run: diffPairs,
  },
  {
    limits: ['drawListBytes', 'drawListDraws'],
    input: '`render` of a draw list of small triangles',
    prepare(folder) {
      // Each vertex takes 15 bytes.
      const count =
        3 * Math.floor(Math.min(LIMITS.frameElements / 2, LIMITS.drawListBytes / 16) / LIMITS.drawListDraws / 3);
      const cornerOf = (draw: number, at: number): number[] => [
        (draw % 89) + 10.5 + (at % 3),
        50 + at,
        10.5 + (at % 2),
      ];
      const draws = Array.from({ length: LIMITS.drawListDraws }, (_, draw) => ({
        positions: Array.from({ length: count }, (_, at) => cornerOf(draw, at)).flat(),
      }));
      const camera = { eye: [50, 0, 10], forward: [0, 1, 0] };
      const text = JSON.stringify({ schema: 'fparkan-draws-v1', width: 640, height: 480, camera, draws });
      writeFile(join(folder, 'a.draws.json'), text.padEnd(LIMITS.drawListBytes));
    },
    run: (folder) => render({ capture: join(folder, 'a.draws.json'), out: join(folder, 'out') }),
  },
  {
    limits: ['frames'],
    input: 'the dumps of a sequence over a bare map',
    prepare(folder) {
      for (const [path, produce] of tinyFiles({})) writeFile(join(folder, 'game', path), produce());
    },
    run: (folder) =>
      render({
        root: join(folder, 'game'),
        mission: TINY_MISSION,
        frames: LIMITS.frames,
        image: false,
        out: join(folder, 'out'),
      }),
  },
  {
    limits: ['viewportSide', 'jsonBytes'],
    input: 'a padded capture of the built-in game, drawn on llvmpipe',
    megabytes: LARGEST_PICTURE_MB,
    prepare(folder) {
      const capture = JSON.parse(readFileSync(packagePath('captures', 'noon.json'), 'utf8'));
      const viewport = [0, 0, LIMITS.viewportSide, LIMITS.viewportSide];
      const text = JSON.stringify({
        ...capture,
        viewport,
        geometry_projection: { ...capture.geometry_projection, viewport },
      });
      writeFile(join(folder, 'large.json'), text.padEnd(LIMITS.jsonBytes));
    },
    run: (folder) => render({ capture: join(folder, 'large.json'), demo: true, out: join(folder, 'out') }),
  },
];
