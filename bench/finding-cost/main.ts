/** What findings cost: the CPU time of whole commands, with their workers, beside the same with `--no-findings`. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import type { Picture } from '../../src/image/picture.ts';
import { encodePng } from '../../src/image/png.ts';
import { openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import { convolved, gaussian, randomOf, shifted, sixteenBit, toned, withHud } from '../../tests/generators/faults.ts';

const ROUNDS = 5;
const COPIES_IN_BATCH = 4;
const CAPTURE = packagePath('captures', 'noon.json');

const gamma = (picture: Picture): Picture => toned(picture, (level) => 255 * (level / 255) ** 0.85);

/** All are drawn by the other rasteriser, so the search never ends early on a perfect match. */
const SCREENSHOTS: Record<string, readonly [CaseOptions, ((picture: Picture) => Picture)?]> = {
  'noise alone': [{}],
  'a gamma': [{}, gamma],
  'a gamma, 16 bits and a HUD': [
    {},
    (picture) => withHud(sixteenBit(gamma(picture), 'ordered dither', 'zeros'), randomOf(5), 0.6),
  ],
  'a shift and a blur': [{}, (picture) => convolved(shifted(picture, 3, -2, 'repeated'), gaussian(1.2))],
  'another camera, hour and place of a unit': [
    { turnCamera: [2, 0, 0], atmosphereSeconds: 330, moveObjects: [{ object: '8', by: [0, -8, 0] }] },
  ],
};

const folder = mkdtempSync(join(tmpdir(), 'fparkan-cost-'));

/** Only a shell can say what the children of a child have used. */
function cpuSeconds(input: string, ...flags: string[]): number {
  const command = [
    process.execPath,
    packagePath('bin', 'fparkan-render.js'),
    'compare',
    input,
    '--jobs',
    '1',
    ...flags,
  ];
  const { status, stdout, stderr } = spawnSync('sh', ['-c', '"$@" >&2 && times', 'sh', ...command], {
    cwd: folder,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds),
    0,
  );
}

function row(name: string, input: string, withExplain: boolean): string {
  const rounds = Array.from({ length: ROUNDS }, () => [cpuSeconds(input, '--no-findings'), cpuSeconds(input)]);
  const [plain, found] = [0, 1].map((at) => rounds.map((round) => round[at]).sort((a, b) => a - b)[ROUNDS >> 1]);
  const explained = withExplain ? cpuSeconds(input, '--explain') : undefined;
  const more = `${found.toFixed(2)} s, ${(100 * (found / plain - 1)).toFixed(0)}% more`;
  return `| ${name} | ${plain.toFixed(2)} s | ${more} | ${explained ? `${explained.toFixed(0)} s, ${(explained / plain).toFixed(0)} times` : ''} |`;
}

console.log('| The screenshot has | `--no-findings` | By default | `--explain` |\n|---|---|---|---|');
for (const [number, [name, [options, spoil]]] of Object.entries(SCREENSHOTS).entries()) {
  const { picture } = (await drawPixels((await openStill(CAPTURE, options)).frame, { raster: 'hardware' })).rendered;
  const png = encodePng(spoil?.(picture) ?? picture);
  for (let copy = 0; copy < COPIES_IN_BATCH; copy++) {
    writeFile(join(folder, 'shots', `${number}-${copy}.json`), readFileSync(CAPTURE));
    writeFile(join(folder, 'shots', `${number}-${copy}.png`), png);
  }
  console.log(row(name, join('shots', `${number}-0.json`), true));
}
console.log(row(`a batch of ${COPIES_IN_BATCH} of each`, 'shots', false));
rmSync(folder, { recursive: true });
process.exit();
