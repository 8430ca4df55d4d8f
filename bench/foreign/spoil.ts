/** From a frame to the file that a user has: drawn by another rasteriser, and put through ImageMagick and ffmpeg. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { writeFile } from '../../src/core/write.ts';
import type { Frame } from '../../src/frame/frame.ts';
import type { Picture } from '../../src/image/picture.ts';
import { encodePng } from '../../src/image/png.ts';
import type { Dice } from './dice.ts';

/** The first four are those under which known causes are counted. */
export const LOSSES = ['jpeg', 'video', 'jpeg', 'antialiasing', 'webp', 'scaling', 'none', 'none'] as const;
export type Loss = (typeof LOSSES)[number];

/** The usual pattern of four samples, in pixels from the centre. */
const ROTATED_GRID = [
  [-0.125, -0.375],
  [0.375, -0.125],
  [-0.375, 0.125],
  [0.125, 0.375],
];

export interface Shot {
  readonly frame: Frame;
  draw(frame: Frame): Promise<Picture>;
  /** Arguments of `convert`, for causes that lie in the picture. */
  readonly retouch: readonly string[];
}

/** Writes `shot.png`, `shot.jpg` or `shot.webp` into the folder, and says what it did. */
export async function saveShot(
  { frame, draw, retouch }: Shot,
  loss: Loss,
  dice: Dice,
  folder: string,
): Promise<string> {
  const run = (command: string, ...args: string[]): unknown => execFileSync(command, args, { cwd: folder });
  const sampling = loss === 'antialiasing' ? dice.pick(['supersampled', 'four samples']) : undefined;
  // Direct3D 7 has a pixel's centre at its corner, so a frame of twice the size lies a quarter of a pixel off.
  const frames =
    sampling === 'supersampled'
      ? [resampled(frame, 2, 0.25, 0.25)]
      : sampling
        ? ROTATED_GRID.map(([right, down]) => resampled(frame, 1, right, down))
        : [frame];
  for (const [at, each] of frames.entries()) writeFile(join(folder, `drawn${at}.png`), encodePng(await draw(each)));
  const drawn = [...frames.keys()].map((at) => `drawn${at}.png`);
  const resolve = ['-evaluate-sequence', 'mean', '-scale', `${frame.width}x${frame.height}!`];
  const save = (...args: string[]): unknown =>
    run(process.env.CONVERT ?? 'convert', ...drawn, ...resolve, ...retouch, '-alpha', 'off', '-depth', '8', ...args);

  const quality = String(dice.whole(75, 92));
  if (loss === 'jpeg') {
    const chroma = dice.pick(['2x2', '2x2', '1x1']);
    save('-quality', quality, '-sampling-factor', chroma, 'shot.jpg');
    return `JPEG ${quality} ${chroma}`;
  }
  if (loss === 'webp') {
    save('-quality', quality, 'shot.webp');
    return `WebP ${quality}`;
  }
  if (loss === 'scaling') {
    const [filter, size] = [dice.pick(['Triangle', 'Lanczos', 'Catrom']), dice.pick(['125%', '150%', '200%'])];
    save('-filter', filter, '-resize', size, 'PNG24:shot.png');
    return `scaled to ${size} by ${filter}`;
  }
  if (loss === 'video') {
    const factor = String(dice.whole(18, 26));
    save('PNG24:still.png');
    const ffmpeg = (...args: string[]): unknown => run('ffmpeg', '-v', 'error', '-y', ...args);
    ffmpeg(
      ...`-loop 1 -i still.png -frames:v 5 -c:v libx264 -threads 1 -pix_fmt yuv420p -crf ${factor} clip.mp4`.split(' '),
    );
    ffmpeg('-i', 'clip.mp4', '-update', '1', 'shot.png');
    return `H.264 at CRF ${factor}`;
  }
  save('PNG24:shot.png');
  return sampling ?? 'lossless';
}

/** The frame at `scale` times its size, with all that it shows moved by so many of its present pixels. */
function resampled(frame: Frame, scale: number, right: number, down: number): Frame {
  const moves = [(2 * right) / frame.width, (-2 * down) / frame.height];
  const draws = frame.draws.map((draw) => {
    if (draw.target !== 'main') return draw;
    const { view, positions, inverseW } = draw;
    const clipFromWorld = view.clipFromWorld.map((value, at, all) => value + (moves[at % 4] ?? 0) * all[at | 3]);
    const viewport = view.viewport?.map((value) => scale * value);
    const placed =
      inverseW && positions.map((value, at) => (at % 3 < 2 ? scale * (value + [right, down][at % 3]) : value));
    return { ...draw, positions: placed ?? positions, view: { ...view, clipFromWorld, viewport } as typeof view };
  });
  return { ...frame, width: scale * frame.width, height: scale * frame.height, draws };
}
