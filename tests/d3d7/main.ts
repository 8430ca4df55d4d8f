// Holds the exact rasteriser to real Direct3D 7 calls under Wine: npm run test:d3d7 [-- PART_OF_A_NAME...]
// It needs Debian's wine, wine64, xvfb, gcc-mingw-w64-x86-64-win32, libgl1, libglx-mesa0 and libgl1-mesa-dri.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExitCode } from '../../src/core/errors.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import type { Frame } from '../../src/frame/frame.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import type { Picture } from '../../src/image/picture.ts';
import { encodePng } from '../../src/image/png.ts';
import { callsOf } from './calls.ts';
import { SCENES } from './scenes.ts';

const MOST_MEAN_ERROR = 0.5;
const FAR_OFF_LEVELS = 8;
const MOST_FAR_OFF_SHARE = 0.001;
const PICTURES = packagePath('out', 'd3d7');

const parts = process.argv.slice(2);
const names = Object.keys(SCENES).filter((name) => parts.length === 0 || parts.some((part) => name.includes(part)));
if (names.length === 0) throw new Error(`no scene matches; there are ${Object.keys(SCENES).join(', ')}`);

const folder = mkdtempSync(join(tmpdir(), 'fparkan-d3d7-'));
const env = {
  ...process.env,
  WINEPREFIX: join(folder, 'wine'),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
  // Wine draws with llvmpipe, which otherwise takes one mip level for four pixels, and filters with 8-bit weights.
  LIBGL_ALWAYS_SOFTWARE: '1',
  GALLIVM_PERF: 'no_quad_lod,no_aos_sampling',
};

/** Output goes to a file, because Wine's helper processes would keep a pipe open. */
function run(command: string, ...args: string[]): void {
  const logPath = join(folder, 'log');
  const log = openSync(logPath, 'w');
  const { status, signal, error } = spawnSync(command, args, { cwd: folder, env, stdio: ['ignore', log, log] });
  closeSync(log);
  if (status !== 0)
    throw new Error(`${command} failed (${status ?? signal}): ${error?.message ?? readFileSync(logPath, 'utf8')}`);
}

function drawInWine(frame: Frame): Picture {
  writeFile(join(folder, 'calls'), callsOf(frame));
  rmSync(join(folder, 'pixels'), { force: true });
  run('wine', 'player.exe', 'calls', 'pixels');
  return { width: frame.width, height: frame.height, pixels: readFileSync(join(folder, 'pixels')) };
}

/** The mean over all colour channels, and the share of pixels in which some channel is far off. */
function errorsBetween({ pixels: ours }: Picture, { pixels: theirs }: Picture): { mean: number; farOff: number } {
  let [sum, farOff] = [0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    const errors = [at, at + 1, at + 2].map((i) => Math.abs(ours[i] - theirs[i]));
    sum += errors[0] + errors[1] + errors[2];
    if (Math.max(...errors) > FAR_OFF_LEVELS) farOff++;
  }
  const count = ours.length / 4;
  return { mean: sum / (3 * count), farOff: farOff / count };
}

const renderer = await Renderer.open({});
try {
  run(
    'x86_64-w64-mingw32-gcc',
    '-O1',
    '-Wall',
    '-o',
    'player.exe',
    packagePath('tests', 'd3d7', 'player.c'),
    '-lddraw',
  );
  // A server that is left to time out between scenes can end just as the next one starts.
  mkdirSync(env.WINEPREFIX);
  run('wineserver', '--persistent');
  run('wineboot', '--init');
  console.log(`${'scene'.padEnd(44)}  mean  off by more than ${FAR_OFF_LEVELS}`);
  for (const name of names) {
    const frame = SCENES[name]();
    checkFrame(frame, name);
    const theirs = drawInWine(frame);
    const ours = (await renderer.render(frame, { raster: 'exact' })).picture;
    writeFile(join(PICTURES, `${name}.wine.png`), encodePng(theirs));
    writeFile(join(PICTURES, `${name}.exact.png`), encodePng(ours));
    const { mean, farOff } = errorsBetween(ours, theirs);
    const passes = mean < MOST_MEAN_ERROR && farOff < MOST_FAR_OFF_SHARE;
    console.log(`${name.padEnd(44)}  ${mean.toFixed(2)}  ${(100 * farOff).toFixed(3)}%${passes ? '' : '  FAILED'}`);
    if (!passes) process.exitCode = ExitCode.Differences;
  }
  console.log(`The pictures are in ${PICTURES}`);
} finally {
  renderer.close();
  spawnSync('wineserver', ['--kill'], { env, stdio: 'ignore' });
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
