// Holds the exact rasteriser to real Direct3D 7 calls under Wine: npm run test:d3d7 [-- PART_OF_A_NAME...]
import { join } from 'node:path';
import { ExitCode } from '../../src/core/errors.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import type { Picture } from '../../src/image/picture.ts';
import { encodePng } from '../../src/image/png.ts';
import { Player } from './player.ts';
import { SCENES } from './scenes.ts';

const MOST_MEAN_ERROR = 0.5;
const FAR_OFF_LEVELS = 8;
const MOST_FAR_OFF_SHARE = 0.001;
const PICTURES = packagePath('out', 'd3d7');

const parts = process.argv.slice(2);
const names = Object.keys(SCENES).filter((name) => parts.length === 0 || parts.some((part) => name.includes(part)));
if (names.length === 0) throw new Error(`no scene matches; there are ${Object.keys(SCENES).join(', ')}`);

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
const player = new Player();
try {
  console.log(`${'scene'.padEnd(44)}  mean  off by more than ${FAR_OFF_LEVELS}`);
  for (const name of names) {
    const frame = SCENES[name]();
    checkFrame(frame, name);
    const theirs = player.draw(frame);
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
  player.close();
}
