import { join } from 'node:path';
import { z } from 'zod';
import {
  checkOptions,
  choice,
  type Given,
  listOf,
  numbersOf,
  option,
  path,
  text,
  valueType,
  wholeNumber,
} from '../../core/options.ts';
import { viewName } from '../../source/game.ts';
import { identify, stemOf } from '../../source/kinds.ts';
import { caseOptionsOf, FRAME_OPTIONS, filesReadBy } from '../../source/options.ts';
import { FileSet, outputFolder, refuseCollisions } from '../outputs.ts';
import { OUT_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';
import { PICTURE_KINDS } from './pictures.ts';
import type { Inspection } from './task.ts';

const point = valueType(
  z.strictObject({ x: z.int().min(0), y: z.int().min(0) }),
  'X,Y in whole pixels from the top left',
  (given) => {
    const [x, y, ...more] = numbersOf(given);
    return more.length === 0 && typeof x === 'number' && typeof y === 'number' ? { x, y } : given;
  },
);

// Only the exact rasteriser knows how a pixel came about.
const { raster, ...EXACT_FRAME_OPTIONS } = FRAME_OPTIONS;

export const INSPECT_OPTIONS = {
  file: option('--legacy-camera-capture <file>', path, 'the same as the file argument'),
  pixel: option('--pixel <X,Y>', point, 'list every fragment that touched this pixel'),
  pictures: option(
    '--picture <kinds>',
    listOf(choice(PICTURE_KINDS), /[, ]+/),
    `what to write: ${PICTURE_KINDS.join(', ')} (default: all, or none with --pixel)`,
  ),
  until: option('--until <n>', wholeNumber(0, 2 ** 31), 'stop after this draw, numbered from 0 as in the dump'),
  passes: option('--pass <names>', listOf(text, /[, ]+/), 'draw only these passes'),
  objects: option('--object <name>', listOf(text), 'draw only objects whose name contains this; may be repeated'),
  materials: option('--material <name>', listOf(text), 'draw only materials whose name contains this; may be repeated'),
  ...EXACT_FRAME_OPTIONS,
  ...OUT_OPTIONS,
};

export type InspectOptions = Given<typeof INSPECT_OPTIONS>;

/** Draws a frame, or a part of it, with the exact rasteriser, and says what made a pixel or writes pictures of it. */
export async function inspect(given: InspectOptions): Promise<Inspection> {
  const checked = checkOptions(INSPECT_OPTIONS, given);
  const { file: path, pixel, pictures = pixel ? [] : PICTURE_KINDS, until, passes, objects, materials, out } = checked;
  const options = caseOptionsOf(checked);
  const file = path === undefined ? undefined : identify(path);
  // A history alone writes no file, so it may be asked for inside a game folder too.
  const stem = pictures.length === 0 ? '' : join(outputFolder(out), file ? stemOf(file) : await viewName(options));
  const files = Object.fromEntries(pictures.map((kind) => [kind, `${stem}.${kind}.png`]));
  refuseCollisions(
    new FileSet([...(file ? [file.path, ...file.screenshots] : []), ...filesReadBy(options)]),
    Object.values(files),
  );
  const selection = { until, passes, objects, materials };
  return pool.runOne('inspect', {
    path,
    options,
    pixel,
    selection,
    files,
    needsReflection: checked.pictures?.includes('reflection'),
  });
}
